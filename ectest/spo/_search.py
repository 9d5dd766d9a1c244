"""The search: steps S-5 to S-10 of sequential parameter optimisation.

A point is a configuration written as numbers from 0 to 1 (see `Space`). A level is a mean result
on the model's scale, on which the points' levels have a standard deviation of 1 (see `Damping`).
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from ectest import seeding
from ectest._checks import Floats
from ectest.spo import _runs, _summary
from ectest.spo._budget import FEWEST_CONFIRMATIONS, FEWEST_FINALS, Budget, kept_for_final
from ectest.spo._damping import Damping
from ectest.spo._instances import Instance
from ectest.spo._model import Kriging, lowest_first
from ectest.spo._record import Record, Site, key
from ectest.spo._runs import Runner, Trial
from ectest.spo._space import Choice, Config, Space

ENOUGH_RUNS = 5  # the fewest that can show a configuration to be good enough
GIVE_UP = 20  # calls, if all fail. Where two in three fail by chance, this happens once in 3,000.
TRIES = 3  # for an option or the user's configuration that has only failed so far
FINAL_ODDS = 10  # that a region is faulty. A wrong suspicion in the final could not be corrected.
RADII = (0.2, 0.08, 0.03)  # shares of a range: the model's optimum is sought in ever smaller steps
# Two limits, in levels, within which a few runs may overrule the model in the final.
LITTLE_NOISE = 0.25  # a run's variance. With more, a gap between a few runs is often luck.
CLOSE_BEHIND = 0.25  # a larger lag means that the model has seen bad runs near the point


class Search:
    """The runs of one tuning so far, and the model of them.

    Call `run_initial_design`, `choose` and `confirm`, in this order. After `extend`, call the last
    two again.
    """

    instances: Sequence[Instance | None] = (None,)  # see `InstanceSearch`

    # What `fit` has made of the runs so far:
    damping: Damping
    model: Kriging
    eligible: Floats  # the points that may be recommended
    leaders: Floats  # the best few of those, as the model sees them; the best comes first

    def __init__(
        self,
        space: Space,
        start: Config | None,
        budget: Budget,
        runner: Runner,
        rng: np.random.Generator,
    ) -> None:
        self.space, self.start, self.budget = space, start, budget
        self.runner, self.rng = runner, rng
        # The master is not the user's seed: that gives the seeds on which they would check us.
        self._master = int(rng.integers(2**63))
        self.seeds = seeding.seeds(budget.calls, master=self._master)
        self.runs: list[Trial] = []
        self.record = Record(space)
        self._settings: Floats | None = None  # of the last model, from which the next fit starts

    def run_initial_design(self) -> None:
        """S-5: run the user's configuration, and others spread evenly over the space."""
        points = [] if self.start is None else [self.space.point(self.start)]
        points += list(self.space.latin_hypercube(self.budget.points - len(points), self.rng))
        self.run(points, self.budget.replicates, "initial")
        while self._all_failed and len(self.runs) < GIVE_UP and self.spare > 0:
            self.run(self.space.random(1, self.rng), 1, "initial")
        if self._all_failed:
            first = self.runs[0]
            raise ValueError(
                f"all {len(self.runs)} runs of the initial design failed; the first, with "
                f"{first.config} and seed {first.seed}: {first.error}"
            ) from first.cause
        self._look_into_failures(points)
        self.fit()

    def choose(self, good_enough: float | None) -> tuple[Floats, bool]:
        """The point to recommend, and whether it was good enough to stop the search early."""
        stopped_early = self.run_steps(good_enough)
        return self.leaders[0] if stopped_early else self.run_final(), stopped_early

    def run_steps(self, good_enough: float | None) -> bool:
        """S-8 to S-10: run promising points. Returns True if the leader became good enough."""
        replicates = self.budget.replicates
        while (count := min(self.budget.batch, self.spare // replicates)) > 0:
            if good_enough is not None and self._leader_reaches(good_enough):
                return True
            candidates = self.space.candidates(self.leaders, self.rng)
            promising = self.model.promising(candidates, count, replicates)
            self.run(promising, replicates, "sequential")
            self.run([self.leaders[0]], min(self.budget.repeats, self.spare), "repeat")
            self._look_into_failures(promising)
            self.fit()
        return False

    def run_final(self) -> Floats:
        """Run the model's optimum and the best point seen, and return the point to recommend."""
        self._judge_for_final()
        optimum = self._optimum_of_model()
        may_win = [self._may_win(self.record.at(point)) for point in self.model.points]
        best_seen: Floats = self.eligible[self.damping.excess[may_win].argmin()]
        finals, confirmations = self._reserved()
        self.run([optimum], finals, "sequential")
        self.run([best_seen], self._left - confirmations, "repeat")
        self.record.judge_failures(FINAL_ODDS)
        self.fit()

        if not self.damping.excess.any():
            return best_seen  # all means are equal, and then this is the first point
        favourite = self.model.safest(self.eligible)
        if not self._may_win(self.record.at(best_seen)):
            return favourite  # the final has shown that calls fail there
        return best_seen if self._runs_overrule_model(best_seen, favourite) else favourite

    def confirm(self, best: Floats, stopped_early: bool) -> list[Trial]:
        """Fresh runs of the winner. They had no part in the choice, and the model ignores them."""
        _, confirmations = self._reserved()
        return self.run([best], confirmations if stopped_early else self._left, "confirmation")

    def estimate(self, confirmation: list[Trial]) -> _summary.Estimate:
        return _summary.mean_interval(_runs.values(run for run in confirmation if not run.error))

    def extend(self, budget: Budget) -> None:
        """Go on with a larger budget. The last confirmation now helps to choose, like any run."""
        self.budget, self.seeds = budget, seeding.seeds(budget.calls, master=self._master)
        self.runs = [
            replace(run, phase="repeat") if run.phase == "confirmation" else run
            for run in self.runs
        ]
        self.record.judge_failures()
        self.fit()

    def run(self, points: Iterable[Floats], times: int, phase: str) -> list[Trial]:
        """Run each point so many times, as one batch."""
        repeated = [point for point in points for _ in range(times)]
        return self._run(repeated, [0] * len(repeated), phase)

    def _run(self, points: list[Floats], on: list[int], phase: str) -> list[Trial]:
        """Run each point once, on the instance with that index."""
        if not points:
            return []
        seeds = self.seeds[len(self.runs) :]
        calls = zip(self._configs(points), seeds, (self.instances[i] for i in on), strict=False)
        made = self.runner.run(calls, phase, self.runs[-1].step + 1 if self.runs else 0)
        self.record.add(points, on, _runs.values(made))
        self.runs += made
        return made

    def fit(self) -> None:
        """S-6: fit the model to the runs that count, and find the leaders."""
        sites = [site for site in self.record.sites if len(site.counted)]
        self.model, self.damping = self._model_of(sites, [site.counted for site in sites])
        self._settings = self.model.settings

        may_win = np.array([self._may_win(site) for site in sites])
        self.eligible = self.model.points[may_win]
        order = lowest_first(self.model.fitted[may_win])
        self.leaders = self.eligible[order[: max(5, len(sites) // 8)]]

    def model_of_results(self) -> tuple[Kriging, Damping]:
        """The model to show. Unlike the one that steers the search, it knows of no failure."""
        if not self.record.failures_blamed:
            return self.model, self.damping
        sites = [site for site in self.record.sites if site.results]
        self._settings = None  # those were fitted to the failures too
        for _ in range(3):  # a fit adjusts each setting once, which is too little from a new start
            model, damping = self._model_of(sites, [np.array(site.results) for site in sites])
            self._settings = model.settings
        return model, damping

    @property
    def spare(self) -> int:
        """The calls that are left, apart from those kept for the final and the confirmation."""
        finals, confirmations = self._reserved()
        return max(0, self._left - kept_for_final(finals) - confirmations)

    @property
    def _left(self) -> int:
        return self.budget.calls - len(self.runs)

    @property
    def _all_failed(self) -> bool:
        return all(run.error for run in self.runs)

    def _reserved(self) -> tuple[int, int]:
        """The runs of each finalist and of the confirmation: more, if too few would succeed."""
        finals, confirmations = self.budget.finals, self.budget.confirmations
        succeeding = 1 - self.record.share_lost
        wanted = max(confirmations, round(FEWEST_CONFIRMATIONS / succeeding))
        confirmations = max(confirmations, min(wanted, self._left - kept_for_final(finals)))
        wanted = round(FEWEST_FINALS / succeeding)
        return max(finals, min(wanted, (self._left - confirmations + 1) // 2)), confirmations

    def _judge_for_final(self) -> None:
        if self.record.failures_blamed:
            self.record.judge_failures(FINAL_ODDS)
            self.fit()

    def _look_into_failures(self, new_points: Iterable[Floats]) -> None:
        """Repeat a few of the calls that failed, to learn whether they fail again."""
        new_sites = [self.record.at(point) for point in new_points]
        set_aside = [site.point for site in new_sites if not (site.results or site.failures)]
        self.run(set_aside[: self.spare], 1, "repeat")
        self.record.judge_failures()
        if self.record.chance_seen:
            doubtful = self._without_result()
        else:  # one is enough to begin with, since a call that fails again is wasted
            doubtful = [site for site in new_sites if _unexplained(site)][:1]
        if self.run([site.point for site in doubtful[: self.spare]], 1, "repeat"):
            self.record.judge_failures()

    def _without_result(self) -> list[Site]:
        """The user's configuration, and a point for each option, if they have only failed."""
        groups = [] if self.start is None else [self.record.sites[:1]]
        for index, kind in enumerate(self.space.kinds):
            if isinstance(kind, Choice):
                by_option: dict[float, list[Site]] = {}
                for site in self.record.sites:
                    if self.space.active(site.point)[index]:
                        by_option.setdefault(site.point[index], []).append(site)
                groups += by_option.values()
        return [
            group[0]
            for group in groups
            if all(map(_unexplained, group)) and sum(site.failures for site in group) < TRIES
        ]

    def _may_win(self, site: Site) -> bool:
        """Where calls often fail, a point that has worked so far may only have been lucky."""
        return bool(site.results) and not (site.in_faulty_region and self.record.chance_seen)

    def _model_of(self, sites: list[Site], results: list[Floats]) -> tuple[Kriging, Damping]:
        points, damping = np.array([site.point for site in sites]), Damping(results)
        counts = np.array([len(values) for values in results], float)
        model = Kriging(self.space, points, damping.levels, counts, damping.scatter, self._settings)
        return model, damping

    def _configs(self, points: list[Floats]) -> list[Config]:
        configs = self.space.configs(np.array(points))
        if not self.start:
            return configs
        start = key(self.space.point(self.start))  # it keeps all its digits
        return [self.start if key(p) == start else c for p, c in zip(points, configs, strict=True)]

    def _leader_reaches(self, good_enough: float) -> bool:
        """Whether the leader's own runs show it. If the model expects so, it first gets more."""
        leader = self.leaders[0]
        levels, _ = self.model.predict(leader[None])
        expected = self.damping.to_objective(levels)[0]
        wanted = max(1, ENOUGH_RUNS - len(self.record.at(leader).counted))
        next_step = self.budget.batch * self.budget.replicates
        if expected <= good_enough and wanted + next_step <= self.spare:
            self.run([leader], wanted, "repeat")

        values = self._evidence(self.record.at(leader))
        if len(values) < ENOUGH_RUNS:
            return False
        _, (_, upper_limit) = _summary.mean_interval(values)
        return upper_limit <= good_enough

    def _evidence(self, site: Site) -> Floats:
        return site.counted

    def _optimum_of_model(self) -> Floats:
        optimum = self.model.safest(self.space.candidates(self.leaders, self.rng))
        for radius in RADII:
            optimum = self.model.safest(self.space.around(optimum, radius, self.rng))
        return optimum

    def _runs_overrule_model(self, best_seen: Floats, favourite: Floats) -> bool:
        """A model is smooth, so it can blur a narrow dip that the runs show plainly."""
        seen, favoured = self.record.at(best_seen).counted, self.record.at(favourite).counted
        with np.errstate(over="ignore"):  # huge penalties
            gap, spread = np.nanmin(favoured) - seen.max(), np.ptp(seen)
        if not gap > spread:
            return False  # noise of the size that these runs show could have made the gap
        # If failures have left a single result here, the other points must show that none varies.
        if spread == 0 and (len(seen) > 1 or self.damping.scatter < 1e-12):
            return True  # without noise, a run is the truth
        (favourite_level, seen_level), _ = self.model.predict(np.array([favourite, best_seen]))
        lag = np.round(seen_level - favourite_level, 6)
        return bool(self.model.noise < LITTLE_NOISE and lag < CLOSE_BEHIND)


def _unexplained(site: Site) -> bool:
    """Whether it has only failed, outside any region that is known to be faulty."""
    return not site.results and not site.in_faulty_region
