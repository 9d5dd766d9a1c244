"""Calling the objective, and the record of every call."""

import math
import os
import traceback
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from ectest import experiment
from ectest._checks import Floats
from ectest.spo._instances import Instance
from ectest.spo._space import Config, Space
from ectest.store import Key, Run, decode

Objective = Callable[..., Any]  # of (config, seed), or of (config, instance, seed)
Problem = Config | tuple[Config, Any]  # what the loop hands to a run, beside the seed
TRIED_CONFIGS = 256  # whose arguments are checked before a program is tuned


class Call(NamedTuple):
    config: Config
    seed: int
    instance: Instance | None = None

    @property
    def problem(self) -> Problem:
        return self.config if self.instance is None else (self.config, self.instance.value)


@dataclass(frozen=True)
class Trial:
    config: Config
    seed: int
    phase: str
    step: int
    value: float  # NaN if the run failed
    error: str = ""
    cause: BaseException | None = None
    kept: Mapping[str, Any] = field(default_factory=dict)  # what came with the value
    instance: Any = None  # the label of its instance, if it had one


class Runner:
    """Makes batches of calls, inside a ``with`` block. ``total`` sizes the progress bar.

    The calls go through the loop of `ectest.run`. With a store, workers or a timeout, each works
    on its own copy of the objective. Otherwise the objective itself is called, but still with a
    copy of the instance.
    """

    def __init__(
        self,
        objective: Objective,
        total: int,
        *,
        jobs: int = 1,
        store: str | os.PathLike[str] | None = None,
        progress: bool = True,
        accept: Mapping[str, str] | None = None,
        client: Any = None,
        timeout: float | None = None,
    ) -> None:
        self._stored = store is not None
        self._direct = store is None and jobs == 1 and client is None and timeout is None
        self._copiers: dict[int, Callable[[], Any]] = {}  # by the id of an instance's value
        self._raised: dict[int, BaseException] = {}  # by seed, in the batch under way
        self._loop = experiment.Loop(
            {"objective": objective},
            total,
            store=store,
            jobs=jobs,
            accept=accept,
            client=client,
            progress=progress,
            timeout=timeout,
            through=self._call_directly if self._direct else _call,
            copy=not self._direct,
        )
        self.notes = self._loop.notes  # what the loop has warned of so far

    def __enter__(self) -> Self:
        self._loop.__enter__()
        return self

    def __exit__(self, *error: Any) -> None:
        self._loop.__exit__(*error)

    def run(self, calls: Iterable[tuple[Any, ...]], phase: str, step: int = 0) -> list[Trial]:
        """One run for each `Call`, in their order. A failure is a result like any other."""
        self._raised.clear()
        listed = [Call(*call) for call in calls]
        if self._direct:
            self._prepare_copies(call.instance for call in listed if call.instance is not None)
        named = [(self._key(call, number), call) for number, call in enumerate(listed)]
        runs = self._loop.run({key: call.problem for key, call in named})
        return [self._trial(runs[key], call, phase, step) for key, call in named]

    def _prepare_copies(self, instances: Iterable[Instance]) -> None:
        for instance in instances:
            if id(instance.value) not in self._copiers:
                owner = f"the instance {instance.label!r}"
                self._copiers[id(instance.value)] = self._loop.deep_copier(owner, instance.value)

    def _key(self, call: Call, number: int) -> Key:
        """What the loop calls this run.

        A name in a store tells all configurations apart. So an option that was edited is a new
        one, and only a change to the objective can be refused. Stores that were made before
        names had details hold their runs under a coarser name, which is then used.
        """
        config, seed, instance = call
        if not self._stored:
            return "objective", f"configuration {number + 1}", seed
        if instance is not None:
            name = f"{_name(config, experiment.fine_digest)} on {instance.digest}"
            return "objective", name, seed
        fine = "objective", _name(config, experiment.fine_digest), seed
        coarse = "objective", _name(config, experiment.digest), seed
        return coarse if coarse != fine and self._loop.is_stored(coarse) else fine

    def _call_directly(self, objective: Objective, problem: Problem, seed: int) -> dict[str, Any]:
        """Keep what the objective raises, so that a debugger can lead to it."""
        if isinstance(problem, tuple):  # or a run could leave its progress to the next one
            config, instance = problem
            problem = config, self._copiers[id(instance)]()
        try:
            return _call(objective, problem, seed)
        except (Exception, SystemExit) as error:
            traceback.clear_frames(error.__traceback__)  # keep the lines, but free the run's memory
            self._raised[seed] = error
            raise

    def _trial(self, run: Run, call: Call, phase: str, step: int) -> Trial:
        label = None if call.instance is None else call.instance.label
        trial = partial(Trial, call.config, call.seed, phase, step, instance=label)
        value = math.nan if run.value is None else run.value
        if math.isfinite(value):
            return trial(value, kept=decode(run.kept))
        if run.error is None or run.error == experiment.NAN:
            return trial(math.nan, f"the objective returned {value}")
        cause = self._raised.get(run.seed) or RuntimeError(run.traceback or run.error)
        return trial(math.nan, run.error, cause)


def check_placeholders(objective: Objective, space: Space, instances: list[Instance]) -> None:
    """Refuse a `Program` that fits only some calls. The search would take the others for bad."""
    if not isinstance(objective, experiment.Program):
        return
    configs = space.configs(space.sample[:TRIED_CONFIGS])
    inputs = [(instance.value,) for instance in instances] or [()]
    for config in configs:
        objective.command(config, *inputs[0], 0)
    for instance in inputs:
        objective.command(configs[0], *instance, 0)


def _call(objective: Objective, problem: Problem, seed: int) -> dict[str, Any]:
    if not isinstance(problem, tuple):
        return experiment.call_objective(objective, problem, seed)
    config, instance = problem
    return experiment.call_objective(lambda c, s: objective(c, instance, s), config, seed)


def _name(config: Config, digest: Callable[[Any], str]) -> str:
    """The configuration's name in a store. The repr of an object may differ between processes."""
    plain = (bool, int, float, str, type(None))
    return ", ".join(
        f"{name!a}: {ascii(value) if type(value) in plain else digest(value)}"
        for name, value in config.items()
    )


def table(runs: Iterable[Trial], parameters: Iterable[str] = ()) -> pd.DataFrame:
    """One row a run. A parameter that shares its name with a column gets ``config.`` in front.

    An inactive parameter is missing. ``parameters`` get a column even if they are never active.
    """
    listed = list(runs)
    names = dict.fromkeys([*parameters, *(name for run in listed for name in run.config)])
    own = ["seed", "value", "phase", "step", "error"]
    if any(run.instance is not None for run in listed):
        own.insert(0, "instance")
    columns = {}
    for name in names:
        label = name
        while label in own or (label != name and label in names):
            label = f"config.{label}"
        values = [run.config[name] for run in listed if name in run.config]
        rows = [row for row, run in enumerate(listed) if name in run.config]
        mixed = len(set(map(type, values))) > 1  # or pandas would turn [None, 3] into [nan, 3.0]
        columns[label] = pd.Series(values, rows, object if mixed else None).reindex(
            range(len(listed))
        )
    return pd.DataFrame(columns | {key: [getattr(run, key) for run in listed] for key in own})


def lost_instances(runs: list[Trial]) -> list[Any]:
    """The labels of the instances on which every call has failed."""
    worked = {run.instance for run in runs if not run.error}
    return list(dict.fromkeys(run.instance for run in runs if run.instance not in worked))


def values(runs: Iterable[Trial]) -> Floats:
    return np.array([run.value for run in runs])
