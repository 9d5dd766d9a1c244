"""The runs at each point, and which failures are held against their configuration.

The search must avoid a configuration that makes calls fail. But a lost machine says nothing about
the configuration that it was running, and must not drive the search away from it. So:

- At first, every failure is blamed on its configuration.
- Once some configuration has both failed and worked, we know that chance plays a part. From then
  on a failure is blamed only if it lies in a region where failures are more frequent.
- A failure on an instance that has never worked may be the instance's fault. It is set aside, and
  counts only from the moment that some call works there.

A failure that is blamed counts as worse than any result. Any other is left out.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ectest._checks import Floats
from ectest.spo._regions import Regions, in_faulty_region
from ectest.spo._space import Mask, Space


@dataclass(eq=False)
class Site:
    """A point that has been run."""

    point: Floats
    results: list[float] = field(default_factory=list)  # of the runs that worked
    instances: list[int] = field(default_factory=list)  # the instance of each result
    failures: int = 0
    blamed: bool = False  # whether its failures count against it
    in_faulty_region: bool = False
    regions: Mask | None = None  # those that contain it; found when first needed

    @property
    def counted(self) -> Floats:
        """The results, and NaN for each failure that is blamed."""
        return np.array(self.results + [np.nan] * (self.failures * self.blamed))


class Record:
    def __init__(self, space: Space) -> None:
        self._space = space
        self._sites: dict[tuple[float, ...], Site] = {}
        self._working: set[int] = set()  # the instances that have given a result
        self.set_aside: dict[int, list[Site]] = {}  # for each other instance, its failures

    @property
    def sites(self) -> list[Site]:
        """In the order of their first runs."""
        return list(self._sites.values())

    def at(self, point: Floats) -> Site:
        return self._sites[key(point)]

    def add(self, points: Iterable[Floats], on: Iterable[int], values: Iterable[float]) -> None:
        """NaN stands for a failure."""
        for point, instance, value in zip(points, on, values, strict=True):
            site = self._sites.setdefault(key(point), Site(np.array(key(point))))
            if not np.isnan(value):
                site.results.append(value)
                site.instances.append(instance)
                self._working.add(instance)
                for earlier in self.set_aside.pop(instance, []):
                    earlier.failures += 1
            elif instance in self._working:
                site.failures += 1
            else:
                self.set_aside.setdefault(instance, []).append(site)

    @property
    def chance_seen(self) -> bool:
        return any(site.failures and site.results for site in self.sites)

    @property
    def share_lost(self) -> float:
        """The share of the calls that fail by chance, or through their instance."""
        sound = [site for site in self.sites if not site.blamed]
        lost, worked = sum(s.failures for s in sound), sum(len(s.results) for s in sound)
        if not worked:
            return 0.0
        by_chance = lost / (lost + worked)
        by_instance = len(self.set_aside) / (len(self.set_aside) + len(self._working))
        return by_chance + (1 - by_chance) * by_instance

    @property
    def failures_blamed(self) -> int:
        return sum(site.failures for site in self.sites if site.blamed)

    def judge_failures(self, odds: float = 1) -> None:
        """Blame failures or clear them. A region counts as faulty from these odds upwards."""
        sites = self.sites
        failed = np.array([site.failures for site in sites], float)
        if not failed.any():
            return
        for site in sites:
            if site.regions is None:
                site.regions = self._regions.containing(site.point)
        worked = np.array([len(site.results) for site in sites], float)
        faulty = in_faulty_region(np.array([site.regions for site in sites]), failed, worked, odds)
        chance_seen = self.chance_seen
        for site, inside in zip(sites, faulty.tolist(), strict=True):
            site.in_faulty_region = inside
            site.blamed = inside or not chance_seen

    @cached_property
    def _regions(self) -> Regions:
        return Regions(self._space)


def key(point: Floats) -> tuple[float, ...]:
    return tuple(np.round(point, 9).tolist())
