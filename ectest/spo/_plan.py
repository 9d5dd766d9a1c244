"""What a study fixes before anything runs: its checks, its calls and its text."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any

from ectest import _checks
from ectest._printing import Text
from ectest._render import Section
from ectest.spo import _ablation, _steps
from ectest.spo._budget import share_out
from ectest.spo._instances import Instance, listed
from ectest.spo._runs import Objective, check_placeholders
from ectest.spo._space import Choice, Float, Int, Rule, Space
from ectest.spo._tune import check_objective

FEWEST_INSTANCES = 3  # to judge on
_WORDS = (
    *("goal", "claim", "problem", "constraints", "initialisation"),
    *("termination", "algorithm", "measure"),
)


@dataclass(frozen=True, eq=False)
class Plan:
    """The arguments of `Study`, which describes them."""

    objective: Objective
    space: Mapping[str, Float | Int | Choice]
    _: KW_ONLY
    start: Mapping[str, Any]
    goal: str
    claim: str
    unimportant: float
    seed: int
    problem: str = "not stated"
    constraints: str = "not stated"
    initialisation: str = "not stated"
    termination: str = "not stated"
    algorithm: str = "not stated"
    measure: str = "not stated"
    budget: int = 200
    runs: int = 50
    alpha: float = 0.05
    solved: float | None = None
    stuck: float | None = None
    good_enough: float | None = None
    pilot_runs: int = 10
    instances: Iterable[Any] | Mapping[Any, Any] | None = field(default=None, repr=False)
    test_instances: Iterable[Any] | Mapping[Any, Any] | None = field(default=None, repr=False)
    forbidden: Rule | None = None
    tunings: int = 1
    control: bool | None = None
    ablation: bool | None = None

    def __post_init__(self) -> None:
        check_objective(self.objective)
        space = Space(self.space, self.forbidden)
        # Copies, so that a later change to the caller's dicts cannot rewrite the plan.
        object.__setattr__(self, "start", space.check(self.start))
        object.__setattr__(self, "space", space.parameters)
        share_out(self.budget, space, has_start=True)  # refuses a budget that is too small
        for name in _WORDS:
            if not isinstance(text := getattr(self, name), str) or not text.strip():
                raise ValueError(f"{name} must be some words, not {text!r}")
        _checks.number(self.unimportant, "unimportant", minimum=0)
        _checks.whole(self.seed, "seed")
        _checks.whole(self.runs, "runs", minimum=2)
        _checks.whole(self.pilot_runs, "pilot_runs")
        if self.good_enough is not None:
            _checks.number(self.good_enough, "good_enough")
        if _checks.probability(self.alpha, "alpha") >= 0.5:
            raise ValueError(f"alpha must be below 0.5, not {self.alpha!r}")
        limits = {"solved": self.solved, "stuck": self.stuck}
        given = [_checks.number(value, name) for name, value in limits.items() if value is not None]
        if len(given) == 2 and given[0] >= given[1]:
            raise ValueError(f"solved must be below stuck, as lower is better, but got {limits}")
        _checks.whole(self.tunings, "tunings", minimum=1)
        for name in ("control", "ablation"):
            if getattr(self, name) is not None:
                _checks.flag(getattr(self, name), name)
        for name in ("instances", "test_instances"):
            if (given := getattr(self, name)) is not None:
                copy = {instance.label: instance.value for instance in listed(given, name)}
                kept = copy if isinstance(given, Mapping) else list(copy.values())
                object.__setattr__(self, name, kept)
        self._check_instances()
        instances = [one for one in (*self._training, *self._judged) if one is not None]
        check_placeholders(self.objective, space, instances)

    def _check_instances(self) -> None:
        if self.instances is None:
            if self.test_instances is not None:
                raise ValueError("test_instances needs instances, on which the search can train")
            return
        name = "instances" if self.test_instances is None else "test_instances"
        judged = listed(getattr(self, name), name)
        if len(judged) < FEWEST_INSTANCES:
            raise ValueError(
                f"the verdict counts instances, and {name} has only {len(judged)}. It needs at "
                f"least {FEWEST_INSTANCES}, and 20 or more are better. More runs do not help"
            )
        training = [] if self.test_instances is None else listed(self.instances)
        seen = {instance.identity: f"instances[{instance.label!r}]" for instance in training}
        for instance in judged:
            here = f"{name}[{instance.label!r}]"
            if (there := seen.setdefault(instance.identity, here)) != here:
                raise ValueError(
                    f"{here} is the same as {there}. Training and test instances must not "
                    "overlap, and an instance that is judged may be listed only once. A copy of a "
                    "file counts as that file"
                )

    @property
    def hypothesis(self) -> str:
        """S-3. It is not free text, so that it always says what the test and the curve ask."""
        return Text(self._hypothesis)

    @property
    def calls(self) -> dict[str, int]:
        """The most calls of the objective that each part of the study makes."""
        searches = self.tunings if self._has_control else 0
        compared, judged = 1 + self.tunings + searches, math.prod(self._shape(self._judged))
        parts = {
            "pilot": self.pilot_runs,
            "tuning": self.tunings * self.budget,
            "random search": searches * self.budget,
        }
        if self._selects:
            selecting = math.prod(self._shape(self._training))
            parts[f"{self._selection_name} runs"] = compared * selecting
        parts[f"{self._verdict_name} runs"] = compared * judged
        if self._has_ablation:
            candidates, each = _ablation.shares(len(self.start), self.budget, self.runs)
            parts["ablation choice"] = candidates * each
            parts["ablation"] = (len(self.start) - 1) * judged
        return {part: calls for part, calls in parts.items() if calls}

    def __str__(self) -> str:
        return _steps.text(self._sections())

    @cached_property
    def _space(self) -> Space:
        return Space(self.space, self.forbidden)

    @property
    def _training(self) -> list[Instance] | list[None]:
        return [None] if self.instances is None else listed(self.instances)

    @property
    def _judged(self) -> list[Instance] | list[None]:
        """The instances on which the verdict rests."""
        return self._training if self.test_instances is None else listed(self.test_instances)

    @property
    def _selects(self) -> bool:
        """Whether the configurations also get runs that have no part in the verdict."""
        return self.test_instances is not None or self.tunings > 1

    @property
    def _selection_name(self) -> str:
        """What the report calls those runs."""
        return "selection" if self.test_instances is None else "training"

    @property
    def _verdict_name(self) -> str:
        """What the report calls the runs that give the verdict."""
        return "fresh" if self.test_instances is None else "test"

    @property
    def _units(self) -> str:
        """The units of evidence, with their number."""
        if self.instances is None:
            return f"{self.runs} fresh seeds"
        kind = "training" if self.test_instances is None else "test"
        return f"{len(self._judged)} {kind} instances"

    @property
    def _lost_instance(self) -> str:
        """The rule on failures that is easiest to break by chance."""
        repeats, _ = self._shape(self._judged)
        return (
            "There is no test if, on some instance, only one of two configurations has a result. "
            f"Each runs {_steps.times(repeats)} on each instance. If runs fail by chance, raise "
            "runs, so that this is unlikely."
        )

    @property
    def _broad(self) -> bool:
        """Whether the study goes beyond one tuning on one problem."""
        return self.instances is not None or self.tunings > 1

    @property
    def _has_control(self) -> bool:
        return self._broad if self.control is None else self.control

    @property
    def _has_ablation(self) -> bool:
        return self._broad if self.ablation is None else self.ablation

    @property
    def _plain(self) -> bool:
        """Whether the study is just one tuning on one problem, and one comparison."""
        return not (self._broad or self._has_control or self._has_ablation)

    def _shape(self, instances: list[Instance] | list[None]) -> tuple[int, int]:
        """The runs of a configuration on each unit of evidence, and the number of those units."""
        units = self.runs if self.instances is None else len(instances)
        return math.ceil(self.runs / units), units

    @property
    def _hypothesis(self) -> str:
        tuned, test = "the tuned one", "a paired t-test"
        if self.tunings > 1:
            tuned = "a tuned one, on average over tunings"
            test = f"a crossed t-test over {self.tunings} tunings"
        words = (
            "θ is the mean of the objective at the first configuration minus its mean at "
            f"{tuned}. H₀: θ ≤ 0, against θ > 0, by {test} with α = {self.alpha:g} on "
            f"{self._units}. An improvement of up to θ_un = {self.unimportant:g} is unimportant."
        )
        if self.instances is None:
            return words
        return f"{words} Each instance counts once, with the mean of its runs."

    def _further_plans(self) -> list[_steps.Block]:
        if self._plain:
            return []
        blocks: list[_steps.Block] = []
        if self.instances is not None:
            repeats, _ = self._shape(self._judged)
            blocks.append(
                f"Each run of the search is on one of {len(self._training)} training instances. "
                f"For the verdict, each configuration runs {_steps.times(repeats)} on each of the "
                f"{self._units}."
            )
        if self.tunings > 1:
            blocks.append(
                f"The tuning is made {self.tunings} times. The configuration with the lowest mean "
                f"in the {self._selection_name} runs will be recommended."
            )
        calls = self.calls | {"in all": sum(self.calls.values())}
        columns = {"part": list(calls), "most calls": list(map(str, calls.values()))}
        return [*blocks, Section("", [], columns, ("most calls",))]

    def _sections(self) -> _steps.Steps:
        count = 0 if self.instances is None else len(self._training)
        shares = share_out(self.budget, self._space, has_start=True, instances=count)
        return {
            "S-1 Pre-experimental planning": [self.goal],
            "S-2 Scientific claim": [self.claim],
            "S-3 Statistical hypothesis": [self._hypothesis],
            "S-4 Specification": [
                f"(a) Problem: {self.problem}",
                f"(b) Constraints: {self.constraints}",
                f"(c) Initialisation: {self.initialisation}",
                f"(d) Termination: {self.termination}",
                f"(e) Algorithm: {self.algorithm}",
                _steps.ranges(self.space, self.start),
                *([] if self.forbidden is None else [_steps.FORBIDDEN]),
                _steps.initial_design(self.start, shares, self.seed, self.good_enough),
                f"(g) Performance measure: {self.measure}",
                *_steps.limits(self.solved, self.stuck),
                *self._further_plans(),
            ],
        }
