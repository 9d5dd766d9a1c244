"""What may be concluded from the comparison of the first and the tuned configuration."""

import math

import numpy as np
import pandas as pd
from scipy.stats import binomtest

from ectest import stats
from ectest._checks import Floats
from ectest._notes import Note, Rank, has
from ectest.npt import Curve

MOST = 0.8  # the share of a configuration's runs that makes a floor or a ceiling
KEPT_FIRST = "No important improvement shown: tuning kept the first configuration."


def testable(first: Floats, tuned: Floats, pilot_failed: bool) -> bool:
    """Whether the seeds on which both runs finished may be tested. NaN stands for a failure.

    Leaving failures out would favour a configuration that fails. So they must look like chance.
    """
    lost_first, lost_tuned = np.isnan(first), np.isnan(tuned)
    only_first, only_tuned = (lost_first & ~lost_tuned).sum(), (lost_tuned & ~lost_first).sum()
    if only_first + only_tuned and binomtest(only_tuned, only_first + only_tuned).pvalue <= 0.05:
        return False
    # That sign test needs six failures. Against the tuned configuration, three are doubt enough.
    if only_tuned >= 3 and not (lost_first.any() or pilot_failed):
        return False
    with np.errstate(over="ignore"):
        differences = (first - tuned)[~lost_first & ~lost_tuned]
    if len(differences) < 2 or np.isinf(differences).any():
        return False
    return math.isfinite(stats.sd(differences))


def without_test(runs: pd.DataFrame) -> str:
    if runs["value"].notna().all():
        return (
            "No important improvement shown: the results are too large for a test. Let the "
            "objective return smaller penalties."
        )
    return (
        f"No important improvement shown: {_failures(runs)}, so a test could mislead. S-11 of the "
        "report quotes the first error. Mend its cause, or let the objective return a penalty for "
        "a failure."
    )


def _failures(runs: pd.DataFrame) -> str:
    failed, of_first = runs["value"].isna(), runs["phase"] == "first"
    first, tuned = (failed & of_first).sum(), (failed & ~of_first).sum()
    others = "the tuned one" if len(runs) == 2 * of_first.sum() else "the tuned ones together"
    runs_of_first = "1 run" if first == 1 else f"{first} runs"
    return f"{runs_of_first} of the first configuration and {tuned} of {others} failed"


def seeds_left_out(runs: pd.DataFrame) -> list[Note]:
    failed = runs[runs["value"].isna()]
    if not len(failed):
        return []
    seeds = runs["seed"].nunique()
    which = "both" if len(runs) == 2 * seeds else "all"
    text = (
        f"The test covers only the {seeds - failed['seed'].nunique()} of {seeds} seeds on which "
        f"{which} runs finished: {_failures(runs)}. If runs fail because they go badly, as at a "
        "time limit, its verdict can be wrong. Then let the objective return a penalty for a "
        "failure."
    )
    return [Note("seeds-left-out", text, rank=Rank.DECISIVE)]


def shared_state(on_runs: tuple[Note, ...]) -> list[Note]:
    """The first configuration runs first, so an object that keeps its progress favours the rest."""
    text = (
        "The runs shared an object that cannot be copied. If it remembers earlier runs, the "
        "verdict can be wrong."
    )
    found = has(on_runs, "shared-object")
    return [Note("shared-state", text, rank=Rank.DECISIVE)] if found else []


def from_test(pvalue: float, curve: Curve, unimportant: float, alpha: float, tunings: int) -> str:
    severe = 1 - alpha
    if curve.severity(greater_than=unimportant) >= severe:
        return f"Important improvement shown: tuning lowered the mean by more than {unimportant:g}."
    better = "significantly better" if pvalue <= alpha else "not significantly better"
    if curve.severity(at_most=unimportant) >= severe:
        size = f"warrant that any gain is at most {unimportant:g}"
    else:
        size = f"leave open whether the gain is more than {unimportant:g}"
    tuned = "the tuned configuration" if tunings == 1 else "the average tuned configuration"
    words = f"No important improvement shown: {tuned} is {better}, and the data {size}."
    if curve.severity(at_most=0) >= severe and curve.observed < 0:
        advice = ": keep the first configuration" if tunings == 1 else ""  # one may be good
        words += f" In fact it did significantly worse{advice}."
    return words


def floor_or_ceiling(runs: pd.DataFrame, solved: float | None, stuck: float | None) -> list[Note]:
    """Without a stated limit, only results that pile up on the best or worst value show."""
    finished = runs.dropna(subset="value")
    value, phase = finished["value"], finished["phase"]
    if phase.nunique() < 2:
        return []
    if value.min() < value.max():
        solved = value.min() if solved is None else solved
        stuck = value.max() if stuck is None else stuck
    found = []
    if solved is not None and (value <= solved).groupby(phase).mean().min() >= MOST:
        found.append(("ceiling", f"{solved:g} or less", "easy"))
    if stuck is not None and (value >= stuck).groupby(phase).mean().min() >= MOST:
        found.append(("floor", f"{stuck:g} or more", "hard"))
    if not found and value.min() == value.max():
        text = "Every run gave the same result: suspect a floor or a ceiling effect."
        return [Note("floor-or-ceiling", text)]
    return [
        Note(
            name,
            f"{name.capitalize()} effect: at least {MOST:.0%} of both configurations' runs end at "
            f"{where}, so the problem may be too {why} to tell them apart.",
        )
        for name, where, why in found
    ]
