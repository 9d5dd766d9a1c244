"""Rounds in which several configurations run on the same instances, with the same seeds."""

import itertools
from collections.abc import Sequence

import numpy as np

from ectest import seeding
from ectest._checks import Floats
from ectest.spo import _runs
from ectest.spo._instances import Instance
from ectest.spo._runs import Runner, Trial
from ectest.spo._space import Config

Case = tuple[int, Instance | None]  # a seed, and the instance that it is used on


class Cases:
    """An endless supply. It goes round the instances, and takes each ``repeats`` times in a row."""

    def __init__(
        self, instances: Sequence[Instance | None], rng: np.random.Generator, repeats: int = 1
    ) -> None:
        self._master = int(rng.integers(2**63))
        order = np.repeat(rng.permutation(len(instances)), repeats)
        self._instances = itertools.cycle([instances[i] for i in order.tolist()])
        self._taken = 0

    def take(self, count: int) -> list[Case]:
        self._taken += count
        seeds = seeding.seeds(self._taken, master=self._master)[-count:] if count else []
        return [(seed, next(self._instances)) for seed in seeds]


class Rounds:
    def __init__(self, runner: Runner) -> None:
        self.runner = runner
        self.made: list[Trial] = []

    def run(self, configs: Sequence[Config], cases: list[Case], phase: str) -> Floats:
        """The results, with a row for each configuration and a column for each case."""
        calls = [(config, *case) for config in configs for case in cases]
        made = self.runner.run(calls, phase) if calls else []
        self.made += made
        return _runs.values(made).reshape(len(configs), len(cases))


def best_first(results: Floats) -> list[int]:
    """The rows with the fewest failures come first, and among them those with the lowest mean.

    A failure counts as the mean of its column, so that missing a hard instance gains nothing.
    """
    failed = np.isnan(results)
    shares = np.where(failed, 0, results) / (2 * results.size)  # so that no sum overflows
    typical = shares.sum(axis=0) / np.maximum((~failed).sum(axis=0), 1)
    totals = np.where(failed, typical, shares).sum(axis=1)
    return list(np.lexsort([totals, failed.sum(axis=1)]).tolist())
