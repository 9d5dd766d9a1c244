"""Across problems: mean ranks, Friedman's test, each pair's size and verdict, and the bars."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from ectest import stats
from ectest._notes import Note, Rank
from ectest.comparison import _chances, _rivals
from ectest.comparison._design import Design
from ectest.comparison._diagram import bars
from ectest.stats import Blurred, centred_ranks

Overall = dict[str, Any]


def overalls(designs: list[Design], pairs: list[pd.DataFrame]) -> list[Overall | None]:
    """One for each part of a table, or None if the part has a single problem.

    Nemenyi's test would let a third algorithm change the verdict on two (Benavoli, Corani and
    Mangili 2016), so the bars come from tests that look at two at a time.
    """
    chances = {i: _chances_of(d, pairs[i]) for i, d in enumerate(designs) if len(d.problems) > 1}
    tests = dict(enumerate(pairs))
    if chances and not designs[0].across_problems:
        family = _sign_flip_tests(designs[0], pd.concat(chances))
        tests = {i: family.loc[i].reset_index() for i in chances}
    return [
        _overall(design, chances[i], tests[i]) if i in chances else None
        for i, design in enumerate(designs)
    ]


def _chances_of(design: Design, pairs: pd.DataFrame) -> pd.DataFrame:
    """The chance that a beats b: a row for each couple, and a column for each function.

    Without runs it is 1, 0.5 or 0, according to which of the two values is better.
    """
    larger = 0.5 + np.array([_signs(design, a, b) for a, b in design.couples]) / 2
    if not design.across_problems:
        of_runs = pairs.a12.to_numpy(float).reshape(len(design.problems), -1).T
        larger = np.where(np.isnan(of_runs), larger, of_runs)
    return pd.DataFrame(
        larger if design.settings.higher_is_better else 1 - larger,
        pd.MultiIndex.from_tuples(design.couples, names=["a", "b"]),
        [design.function(problem) for problem in design.problems],
    )


def _signs(design: Design, a: str, b: str) -> np.ndarray:
    if design.is_published(a, b):
        return _rivals.signs(design, a, b)
    return Blurred.differences(*design.samples(None, a, b)).signs()


def _sign_flip_tests(design: Design, chances: pd.DataFrame) -> pd.DataFrame:
    """All parts are one family. A function keeps one sign in all its dimensions and measures."""
    settings = design.settings
    chances = chances.fillna(0.5).sort_index(axis="columns")  # the order of rows must not matter
    p, adjusted = _chances.sign_flip_tests(chances.to_numpy())
    if settings.correction != "holm":
        adjusted = stats.adjust(p, settings.correction)
    verdicts = np.where(chances.mean(axis="columns") > 0.5, "better", "worse")
    verdicts = np.where(adjusted > settings.alpha, "undecided", verdicts)
    columns = {"test": "sign_flip", "p": p, "p_adjusted": adjusted, "verdict": verdicts}
    return pd.DataFrame(columns, chances.index)


def _overall(design: Design, chances: pd.DataFrame, tests: pd.DataFrame) -> Overall:
    centres, alpha = design.settings.sign * design.centres.to_numpy(), design.settings.alpha
    n, k = centres.shape
    means = np.mean([centred_ranks(row) for row in centres], axis=0) + (k + 1) / 2
    ranks = dict(zip(design.algorithms, means.tolist(), strict=True))
    friedman = stats.friedman(*centres.T)
    tests = tests[["a", "b", "test", "p", "p_adjusted", "verdict"]].assign(
        chance=chances.mean(axis="columns").to_numpy(),
        interval=[_chances.interval(row, alpha) for row in chances.to_numpy()],
    )
    undecided = tests[tests.verdict == "undecided"]
    return {
        "test": "friedman",
        "statistic": friedman.statistic,
        "p": friedman.pvalue,
        "iman_davenport": _iman_davenport(friedman.effect, n, k),
        "ranks": ranks,
        "critical_difference": _normal_range(k, alpha) * math.sqrt(k * (k + 1) / (12 * n)),
        "pairs": tests.to_dict("records"),
        "bars": bars(ranks, zip(undecided.a, undecided.b, strict=True)),
        "notes": [*friedman.notes, *_too_few(design), *_minority_winners(design, tests)],
    }


def _too_few(design: Design) -> Iterator[Note]:
    n = len(design.problems)
    smallest = _chances.smallest_p(n)
    if smallest > design.settings.alpha and not design.across_problems:
        text = (
            f"With only {n} problems, every overall verdict must be undecided: even a win on all "
            f"of them gives p = {smallest:.2g}."
        )
        yield Note("across-too-few", text)


def _minority_winners(design: Design, tests: pd.DataFrame) -> Iterator[Note]:
    """A verdict weighs the sizes of the leads, so it can go against their number."""
    found = []
    for pair in tests[tests.verdict != "undecided"].itertuples():
        winner, loser = (pair.a, pair.b) if pair.verdict == "better" else (pair.b, pair.a)
        if design.settings.sign * _signs(design, winner, loser).sum() > 0:
            found.append((winner, loser))
    if found:
        (winner, loser), value = found[0], "value" if design.across_problems else design.centre
        text = (
            f"Across the problems {winner!r} beats {loser!r}, but {loser!r} has the better {value} "
            "on more problems. Which is better depends on what you ask, so report both."
        )
        more = f" Other pairs like this: {len(found) - 1}." if found[1:] else ""
        yield Note("across-minority", text + more, winner, Rank.DECISIVE)


def _normal_range(k: int, alpha: float) -> float:
    """The range that k standard normal values exceed with the chance alpha.

    SciPy's ``studentized_range`` gives the same, but ``scipy.stats`` takes a second to import.
    """
    lowest = np.linspace(-12, 12, 481)
    density = k * np.exp(-(lowest**2) / 2) / math.sqrt(2 * math.pi)

    def excess(width: float) -> float:
        others_within = (special.ndtr(lowest + width) - special.ndtr(lowest)) ** (k - 1)
        return float(np.trapezoid(density * others_within, lowest)) - (1 - max(alpha, 1e-12))

    step = 1e-9
    return step * bisect_left(range(round(20 / step)), True, key=lambda i: excess(i * step) > 0)


def _iman_davenport(w: float, n: int, k: int) -> dict[str, Any] | None:
    """From Kendall's W. F is not defined where all the problems agree on one order, and two
    algorithms have an exact test, which it could contradict."""
    if k == 2 or math.isclose(w, 1):
        return None
    f, df = (n - 1) * w / (1 - w), [k - 1, (k - 1) * (n - 1)]
    return {"statistic": f, "df": df, "p": max(float(special.fdtrc(*df, f)), 1e-308)}
