"""What the search does differently when each run is on one of several instances."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ectest._checks import Floats
from ectest.spo import _runs, _summary
from ectest.spo._baselines import HUGE, Baselines
from ectest.spo._budget import LARGE
from ectest.spo._damping import Damping
from ectest.spo._instance_model import InstanceKriging
from ectest.spo._instances import Instance
from ectest.spo._model import lowest_first
from ectest.spo._record import Site
from ectest.spo._runs import Trial
from ectest.spo._search import FINAL_ODDS, RADII, Search

FIRST_RUNS = 3  # that an instance gets at once. A single run would show nothing but its level.
RARELY = 0.2  # how often an instance is dealt if those runs all fail. It may yet work.
FEWEST_KNOWN = 5  # confirmation runs on instances that the search has used, to show the noise
REACH = 3  # of the damping. The model's curves add up only where the scale is nearly linear.


class Dealer:
    """Chooses the instance for each run of the search, as from a shuffled deck of cards.

    It takes in a further instance after every few runs. Learning an instance's level and scale
    costs runs, so a small budget of ``calls`` does better on fewer instances.
    """

    def __init__(self, count: int, calls: int, rng: np.random.Generator) -> None:
        self._rng, self._order = rng, rng.permutation(count)
        self._runs_per_instance = 10 if calls < LARGE else 4
        self._deck: list[int] = []
        self._dealt = self._in_use = 0

    def deal(self, runs: int, scales: Floats, failing: list[int]) -> list[int]:
        """An instance is dealt in proportion to its scale.

        The model sees results divided by their scale. This gives each its weight in the mean back.
        A ``failing`` instance is dealt rarely, and a further one takes its place.
        """
        self._dealt += runs
        wanted = max(1, self._dealt // self._runs_per_instance) + len(failing)
        new = self._order[self._in_use : wanted]
        self._in_use += len(new)
        self._deck = np.repeat(new, FIRST_RUNS).tolist() + self._deck
        in_use = self._order[: self._in_use]
        weights = np.where(np.isin(in_use, failing), RARELY, np.round(scales[in_use], 6))
        while len(self._deck) < runs:
            copies = weights + self._rng.random(len(in_use))
            self._deck += self._rng.permutation(np.repeat(in_use, copies.astype(int))).tolist()
        hand, self._deck = self._deck[:runs], self._deck[runs:]
        return [hand[i] for i in self._rng.permutation(runs)]


class InstanceSearch(Search):
    model: InstanceKriging
    baselines: Baselines
    instances: list[Instance]

    def __init__(self, instances: list[Instance], *search: Any) -> None:
        super().__init__(*search)
        self.instances = instances
        self._dealer = Dealer(len(instances), self.budget.calls, self.rng)
        self._scales = np.ones(len(instances))

    def run_final(self) -> Floats:
        """Race the model's optimum and the leaders on the same instances, and return the winner."""
        self._judge_for_final()
        optimum = self._optimum_of_model()
        _, confirmations = self._reserved()
        self.run([optimum], (self._left - confirmations) % 2, "sequential")
        others = [point for point in self.leaders if not np.allclose(point, optimum, atol=1e-8)]
        finalists = np.array([optimum, *others[:3]])
        if len(finalists) == 4 and (heat := (self._left - confirmations) // 8):
            self._race(finalists, heat)
            finalists = finalists[lowest_first(self.model.mean(finalists))]
        self._race(finalists[:2], (self._left - confirmations) // len(finalists[:2]))
        return self.model.safest(self.eligible) if self.damping.excess.any() else self.eligible[0]

    def confirm(self, best: Floats, stopped_early: bool) -> list[Trial]:
        """The runs go round the instances, in a random order.

        Those that the search has not used come first, if all of them can have a run.
        """
        runs = self._reserved()[1] if stopped_early else self._left
        order = self.rng.permutation(len(self.instances))
        known = ~np.isnan(self.baselines.offsets[order])
        if np.count_nonzero(~known) + FEWEST_KNOWN <= runs:
            order = order[np.argsort(known, kind="stable")]
        self._predicted = self.baselines.restore(self._in_units(self.model.on_each_instance(best)))
        self._confirmed_on = np.resize(order, runs)
        return self._run([best] * runs, self._confirmed_on.tolist(), "confirmation")

    def estimate(self, confirmation: list[Trial]) -> _summary.Estimate:
        """For the mean over the instances, apart from those on which every call has failed."""
        lost = set(_runs.lost_instances(self.runs))
        counts = np.array([instance.label not in lost for instance in self.instances])
        values = _runs.values(confirmation)
        results = [
            values[(self._confirmed_on == i) & ~np.isnan(values)] for i in np.flatnonzero(counts)
        ]
        return _summary.mean_over_instances(results, self._predicted[counts])

    def run(self, points: Iterable[Floats], times: int, phase: str) -> list[Trial]:
        repeated = [point for point in points for _ in range(times)]
        return self._run(repeated, self._deal(len(repeated)), phase)

    def _deal(self, runs: int) -> list[int]:
        failing = [i for i, sites in self.record.set_aside.items() if len(sites) >= FIRST_RUNS]
        return self._dealer.deal(runs, self._scales, failing)

    def _race(self, finalists: Floats, runs: int) -> None:
        on = self._deal(runs)
        self._run(list(np.repeat(finalists, runs, axis=0)), on * len(finalists), "race")
        self.record.judge_failures(FINAL_ODDS)
        self.fit()

    def _model_of(
        self, sites: list[Site], results: list[Floats]
    ) -> tuple[InstanceKriging, Damping]:
        """Take the instances' offsets and scales out. The model finds what is left of them."""
        points = np.array([site.point for site in sites])
        worked = [len(site.results) for site in sites]
        owner = np.repeat(np.arange(len(sites)), worked)
        values = np.clip(np.concatenate([site.results for site in sites]), -HUGE, HUGE)
        on = np.array([instance for site in sites for instance in site.instances])
        expected = np.zeros(len(sites))
        if hasattr(self, "model"):
            expected = self._in_units(self.model.mean(points))
        self.baselines = Baselines(values, on, len(self.instances), expected[owner])
        self._scales = self.baselines.scales

        comparable = np.concatenate(results)
        comparable[~np.isnan(comparable)] = self.baselines.remove(values, on)
        runs = np.array([len(own) for own in results])
        damping = Damping(np.split(comparable, np.cumsum(runs)[:-1]), REACH)
        counts = np.zeros((len(sites), len(self.baselines.seen)))
        np.add.at(counts, (owner, np.searchsorted(self.baselines.seen, on)), 1)
        # A failure counts as a run on the average instance. If it were on none, the model could
        # explain the whole gap between results and failures by a shift of every instance.
        counts += (runs - worked)[:, None] / counts.shape[1]
        model = InstanceKriging(self.space, points, damping.levels, runs, counts, self._settings)
        return model, damping

    def _in_units(self, levels: Floats) -> Floats:
        """Undo the damping, within the range of what has been seen."""
        return self.damping.to_objective(np.clip(levels, self.model.y.min(), self.model.y.max()))

    def _evidence(self, site: Site) -> Floats:
        """A mean over the instances can be judged only once each has been tried."""
        if len({run.instance for run in self.runs}) < len(self.instances) or len(
            site.counted
        ) > len(site.results):
            return np.array([])
        return self.baselines.remove(np.array(site.results), np.array(site.instances))

    def _optimum_of_model(self) -> Floats:
        optimum = super()._optimum_of_model()
        for radius in RADII * 2:
            optimum = self.model.safest(self.space.around(optimum, radius, self.rng))
        return optimum
