"""The runs after the tunings: the control, the choice, the comparison and the ablation."""

import enum
import itertools
import math

import numpy as np
import pandas as pd

from ectest import _checks, seeding
from ectest._checks import Floats
from ectest.spo import _ablation, _control, _runs
from ectest.spo._findings import Findings
from ectest.spo._gain import Gain, gain
from ectest.spo._pilot import Pilot
from ectest.spo._plan import Plan
from ectest.spo._rounds import Case, Cases, Rounds, best_first
from ectest.spo._runs import Trial
from ectest.spo._space import Config
from ectest.spo._tune import Tuning

Results = dict[str, Floats]  # for "first", "tuned" and "random", by configuration, repeat and unit


class Stream(enum.IntEnum):
    """Each part has random numbers of its own, so switching one off changes no other."""

    PILOT, TUNING, CONTROL, SELECTION, ABLATION = range(1, 6)


def stream(plan: Plan, *part: int) -> np.random.Generator:
    return np.random.default_rng([plan.seed, *part])


class Judging:
    def __init__(self, plan: Plan, pilot: Pilot, tunings: list[Tuning], rounds: Rounds) -> None:
        self.plan, self.pilot, self.tunings, self.rounds = plan, pilot, tunings, rounds
        self.first = dict(plan.start)
        self.cases = self._fresh_cases()

    def findings(self) -> Findings:
        plan, configs = self.plan, self._configurations()
        gains, chosen = {}, self.tunings[0]
        if plan._selects:
            repeats, units = plan._shape(plan._training)
            cases = Cases(plan._training, stream(plan, Stream.SELECTION)).take(repeats * units)
            selection = self._run(configs, cases, repeats, f"{plan._selection_name} ")
            chosen = self.tunings[best_first(selection["tuned"].reshape(plan.tunings, -1))[0]]
            gains[plan._selection_name] = self._gains(selection, fewest=1)

        results = self._run(configs, self.cases, plan._shape(plan._judged)[0])
        gains[plan._verdict_name] = self._gains(results)
        verdict = gains[plan._verdict_name]["tuned"]
        lead = self._gain(results["random"], results["tuned"]) if "random" in results else None
        ablation = self._ablation(chosen, results) if plan._has_ablation else None

        compared = [run for run in self.rounds.made if run.phase in ("first", "tuned")]
        others = [run for run in self.rounds.made if run.phase not in ("first", "tuned")]
        return Findings(
            plan,
            chosen,
            self._numbered(table(compared, plan)),
            verdict.test("greater", plan.alpha) if verdict else None,
            verdict.curve(plan.alpha) if verdict else None,
            self.pilot,
            _lengths_by_phase(compared),
            tunings=tuple(self.tunings),
            control=lead.test("two-sided", plan.alpha) if lead else None,
            ablation=ablation,
            other_runs=table(others, plan) if others else None,
            _gains=gains,
            _notes_on_runs=tuple(self.rounds.runner.notes),
        )

    def _fresh_cases(self) -> list[Case]:
        """Those that give the verdict. Every run on an instance has another seed."""
        tables = [self.pilot.runs, *(tuning.history for tuning in self.tunings)]
        used = {seed for runs in tables for seed in runs["seed"]}
        count = math.prod(self.plan._shape(self.plan._judged))
        offered = seeding.seeds(len(used) + count, master=self.plan.seed)
        fresh = [seed for seed in offered if seed not in used][:count]
        return list(zip(fresh, itertools.cycle(self.plan._judged)))

    def _configurations(self) -> dict[str, list[Config]]:
        configs = {"first": [self.first], "tuned": [tuning.best for tuning in self.tunings]}
        if self.plan._has_control:
            configs["random"] = [self._random_search(n) for n in range(self.plan.tunings)]
        return configs

    def _random_search(self, number: int) -> Config:
        plan, rng = self.plan, stream(self.plan, Stream.CONTROL, number)
        cases = Cases(plan._training, rng)
        return _control.random_search(plan._space, self.first, plan.budget, self.rounds, cases, rng)

    def _run(
        self, configs: dict[str, list[Config]], cases: list[Case], repeats: int, prefix: str = ""
    ) -> Results:
        shape = (-1, repeats, len(cases) // repeats)
        return {
            name: self.rounds.run(group, cases, prefix + name).reshape(shape)
            for name, group in configs.items()
        }

    def _gain(self, before: Floats, after: Floats, fewest: int = 2) -> Gain | None:
        pilot_failed = bool(self.pilot.runs["value"].isna().any())
        return gain(before, after, pilot_failed, self.plan.instances is not None, fewest)

    def _gains(self, results: Results, fewest: int = 2) -> dict[str, Gain | None]:
        """Over the first configuration."""
        rows = {}
        if self.plan.tunings > 1:
            rows = {f"tuning {n}": one[None] for n, one in enumerate(results["tuned"], 1)}
        rows["tuned"] = results["tuned"]
        if "random" in results:
            rows["random search"] = results["random"]
        return {name: self._gain(results["first"], after, fewest) for name, after in rows.items()}

    def _ablation(self, chosen: Tuning, results: Results) -> pd.DataFrame:
        """The path's two ends have been run already."""
        plan, cases = self.plan, Cases(self.plan._training, stream(self.plan, Stream.ABLATION))
        _, runs = _ablation.shares(len(self.first), plan.budget, plan.runs)
        path = _ablation.choose_path(plan._space, self.first, chosen.best, runs, self.rounds, cases)
        first, tuned = results["first"][0], results["tuned"][self.tunings.index(chosen)]
        between = self.rounds.run([config for _, config in path[:-1]], self.cases, "ablation")
        along = [first, *between.reshape(-1, *first.shape), tuned] if path else []
        gains = [self._gain(a[None], b[None]) for a, b in itertools.pairwise(along)]
        return _ablation.table(self.first, path, gains, chosen._surface)

    def _numbered(self, compared: pd.DataFrame) -> pd.DataFrame:
        if self.plan.tunings == 1:
            return compared
        numbers = np.arange(len(compared)) // len(self.cases)
        return compared.rename(columns={"tuning": "config.tuning"}).assign(tuning=numbers)


def table(runs: list[Trial], plan: Plan) -> pd.DataFrame:
    return _runs.table(runs, plan.space).drop(columns="step")


def _lengths_by_phase(runs: list[Trial]) -> dict[str, Floats] | None:
    if not any("run_length" in run.kept for run in runs):
        return None
    phases = ("first", "tuned")
    return {phase: run_lengths([run for run in runs if run.phase == phase]) for phase in phases}


def run_lengths(runs: list[Trial]) -> Floats:
    """Infinite for a run that failed or never reached its target."""
    name = 'the objective\'s "run_length", unless it is None for never,'
    lengths = []
    for given in (run.kept.get("run_length") for run in runs):
        missing = isinstance(given, float | np.floating) and not given < math.inf
        lengths.append(math.inf if given is None or missing else _checks.number(given, name, 0))
    return np.array(lengths)
