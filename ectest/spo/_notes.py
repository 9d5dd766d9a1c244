"""What a user should know before trusting a tuning."""

import math
import reprlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from ectest._checks import Floats
from ectest._notes import Note
from ectest.spo._baselines import HUGE, spread
from ectest.spo._budget import MOST_OPTIONS
from ectest.spo._runs import Trial, lost_instances, values
from ectest.spo._space import Choice, Config, Int, Space


def on_tuning(space: Space, runs: list[Trial], explained: float, blamed: int) -> list[Note]:
    """``runs`` end with the confirmation. ``explained`` is the model's leave-one-out R².

    ``blamed`` is the number of failures that the search held against their configurations.
    """
    return [
        *_on_model(explained),
        *_on_boundaries(space, runs[-1].config),
        *_on_options(space, runs),
        *_on_penalty(values(run for run in runs if not run.error)),
        *_on_scales(runs),
        *_on_failures(runs, blamed),
        *_on_confirmation(values(run for run in runs if run.phase == "confirmation")),
    ]


def stopped_too_soon(good_enough: float) -> Note:
    return Note(
        "not-good-enough",
        f"The search stopped at what seemed good enough ({good_enough:g}), but the "
        "confirmation runs do not show that it is.",
    )


def _on_model(explained: float) -> Iterator[Note]:
    if math.isnan(explained):
        yield Note(
            "nothing-varies",
            "No configuration's mean differed from another's, so the choice is arbitrary.",
        )
    elif explained < 0.5:
        yield Note(
            "poor-model",
            "The model is poor (leave-one-out R² below 0.5): noise or roughness hides the effect "
            "of the parameters, or they have little. A better configuration may have been missed.",
        )


def _on_boundaries(space: Space, best: Config) -> Iterator[Note]:
    for (name, kind), unit in zip(space.parameters.items(), space.point(best), strict=True):
        if name not in best or isinstance(kind, Choice):
            continue
        if isinstance(kind, Int) and kind.high - kind.low == 1:
            continue
        if best[name] in (kind.low, kind.high) or min(unit, 1 - unit) < 0.02:
            yield Note(
                "boundary",
                f"{name} = {best[name]:g} lies on the boundary of its range, {kind.low:g} to "
                f"{kind.high:g}. If it matters and can go further, widen the range.",
                subject=name,
            )


def _on_options(space: Space, runs: list[Trial]) -> Iterator[Note]:
    for name, kind in space.parameters.items():
        if not isinstance(kind, Choice) or name not in runs[-1].config:
            continue
        # A configuration holds the option itself, which need not be hashable.
        tried = {id(run.config[name]) for run in runs if name in run.config}
        worked = {id(run.config[name]) for run in runs if name in run.config and not run.error}
        options = f"of the {len(kind.options)} options of {name}"
        if untried := len({id(option) for option in space.options(name)} - tried):
            text = (
                f"{untried} {options} were never tried, so the best may be among them. Tuning "
                f"tries up to {MOST_OPTIONS} options, if the budget allows. For numbers whose "
                "order matters, use Int or Float."
            )
            yield Note("untried-options", text, subject=name)
        if lost := len(tried - worked):
            text = f"For {lost} {options}, every call failed."
            yield Note("failed-options", text, subject=name)


def _on_penalty(results: Floats) -> Iterator[Note]:
    """A billion or more, and also a million times any other result, is hardly a measurement."""
    sizes = np.unique(np.abs(results))
    if len(sizes) > 2 and sizes[-1] >= 1e9 and sizes[-1] / 1e6 >= sizes[-2]:
        yield Note(
            "penalty",
            f"Results as large as {results[np.abs(results).argmax()]:.3g} hide the differences "
            "among all the others. A penalty should be about as large as a bad result.",
        )


def _on_scales(runs: list[Trial]) -> Iterator[Note]:
    """The logarithm helps where the spread of the results grows with their size."""
    by_instance: dict[Any, list[float]] = {}
    for run in runs:
        if not run.error:
            by_instance.setdefault(run.instance, []).append(min(max(run.value, -HUGE), HUGE))
    # Without noise, the repeats of one configuration would make an instance look narrow.
    results = [np.unique(own) for own in by_instance.values() if len(set(own)) >= 5]
    if len(results) < 2 or (min(map(min, results)) < 0 < max(map(max, results))):
        return
    by_size = sorted((abs(np.median(own)), spread(own)) for own in results)
    quarter = max(1, len(by_size) // 4)
    small, narrow = np.median(by_size[:quarter], axis=0)
    large, wide = np.median(by_size[-quarter:], axis=0)
    if large > 5 * small and wide > 8 * narrow:
        yield Note(
            "instance-scales",
            f"The instances differ greatly in scale: results vary by about {wide:.2g} on those "
            f"with the largest results, and by {narrow:.2g} on those with the smallest. So a few "
            "instances decide the mean. To let all count, return the logarithm of the result.",
        )


def _on_failures(runs: list[Trial], blamed: int) -> Iterator[Note]:
    failed = [run for run in runs if run.error]
    if failed:
        text = f"{len(failed)} of the calls failed, the first with: {failed[0].error}"
        yield Note("failed-calls", text)
    if lost := lost_instances(runs):
        yield Note(
            "failed-instances",
            f"Every call failed on {len(lost)} of the instances ({reprlib.repr(lost)}). The "
            "search and the estimate leave them out.",
        )
    if blamed:
        yield Note(
            "failures-blamed",
            f"The search took {blamed} of the failures for a fault of their configurations, and "
            "avoided such configurations. A better result may lie among them.",
        )
    judged = [run for run in failed if run.phase != "confirmation" and run.instance not in lost]
    if chance := len(judged) - blamed:
        yield Note(
            "failures-left-out",
            f"The search took {chance} of the failures for chance, and left them out. If calls "
            "fail because they go badly, return a penalty for them instead.",
        )


def _on_confirmation(confirmed: Floats) -> Iterator[Note]:
    done = confirmed[~np.isnan(confirmed)]
    if lost := len(confirmed) - len(done):
        yield Note(
            "failed-confirmation",
            f"{lost} of the {len(confirmed)} confirmation runs failed; the estimate ignores them.",
        )
    if len(done) > 1 and done.min() == done.max():
        yield Note(
            "no-width",
            "The confirmation runs all agree, so the interval has no width. Does the objective "
            "use its seed?",
        )
