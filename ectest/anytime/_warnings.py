"""What makes a comparison of these runs unfair, or limits what it means."""

from collections.abc import Iterator

import pandas as pd

from ectest._notes import Note, Rank
from ectest.anytime._problems import ALMOST, EASIEST, SOLVED, Problem
from ectest.anytime._summaries import budgets_between
from ectest.tables import listed

# Runs with fewer improvements can agree by chance, and so can a few runs on a small problem.
_FEWEST_IMPROVEMENTS, _FEWEST_RUNS = 3, 4


def about(problems: list[Problem], algorithms: list[str]) -> Iterator[Note]:
    if copied := [name for name in algorithms if any(_has_copies(p, name) for p in problems)]:
        words = (
            f"Many runs of {listed(copied)} are exact copies of each other. Is the seed ignored? "
            "Then one run is counted many times, and the ranges and intervals are false. Check "
            "that each run makes its random numbers from a seed of its own. Ignore this warning "
            "if the algorithm uses no random numbers."
        )
        yield Note("copied-runs", words, copied[0], Rank.DECISIVE)
    if unequal := [p for p in problems if _has_unequal_budgets(p)]:
        first = unequal[0]
        budgets = ", ".join(f"{name!r} {first.common_budget(name):,}" for name in first.runs)
        words = (
            f"The budgets are unequal on {_some(unequal)} ({first.title}: {budgets}). "
            "A larger budget reaches more targets. Compare only up to the smaller budget."
        )
        yield Note("unequal-budgets", words, rank=Rank.DECISIVE)
    if partial := [p for p in problems if len(p.runs) < len(algorithms)]:
        words = (
            f"Some algorithms have no runs on {_some(partial)}, such as {partial[0].title}. Their "
            "shares of targets are means over different functions, and cannot be compared."
        )
        yield Note("missing-problems", words, rank=Rank.DECISIVE)
    if mixed := [p for p in problems if _has_different_instances(p)]:
        words = (
            f"The algorithms ran on different instances on {_some(mixed)}, such as "
            f"{mixed[0].title}. That is fair only if the instances were chosen at random."
        )
        yield Note("different-instances", words)
    if coarse := [p for p in problems if _has_different_records(p)]:
        words = (
            f"The algorithms have their records at different evaluations on {_some(coarse)}. "
            "Rarer records make a run look slower. The ranges allow for this, but the "
            "other results do not. Record the runs with anytime.watch to avoid it."
        )
        yield Note("different-steps", words)
    if early := [name for name in algorithms if any(_stops_early(p, name) for p in problems)]:
        words = (
            f"Some runs of {listed(early)} stop before the budget, without solving the problem. "
            "They keep their last value until the budget, and an ERT counts only the evaluations "
            "up to their last record. That is wrong if they were interrupted, or ran on unrecorded."
        )
        yield Note("stops-early", words)
    if unscaled := [p for p in problems if not p.has_errors]:
        words = (
            f"On {_some(unscaled)}, the values are not errors with a best value of 0. There, the "
            "default targets and the area go from the worst to the best value of these runs."
        )
        yield Note("no-errors", words)
    if far := [p for p in problems if p.has_errors and min(r.final for r in p.all_runs) > EASIEST]:
        words = (
            f"On {_some(far)}, such as {far[0].title}, no run reaches the easiest default target, "
            "100. So the areas there are 0. If the best possible value is not 0, subtract it."
        )
        yield Note("no-target", words)


def _some(problems: list[Problem]) -> str:
    return "1 problem" if len(problems) == 1 else f"{len(problems)} problems"


def _has_copies(problem: Problem, algorithm: str) -> bool:
    """Whether at least half of the runs repeat another run, improvement for improvement."""
    runs = problem.runs.get(algorithm, [])
    traces = [
        (run.evaluations.tobytes(), run.values.tobytes())
        for run in runs
        if len(run.values) >= _FEWEST_IMPROVEMENTS
    ]
    copies = len(traces) - len(set(traces))
    return len(runs) >= _FEWEST_RUNS and copies >= len(runs) / 2


def _has_unequal_budgets(problem: Problem) -> bool:
    return problem.common_budget() < ALMOST * max(problem.budgets.values())


def _has_different_instances(problem: Problem) -> bool:
    return len({frozenset(run.instance for run in runs) for runs in problem.runs.values()}) > 1


def _has_different_records(problem: Problem) -> bool:
    budgets = budgets_between(1, problem.common_budget())
    return len({tuple(problem.next_records(name, budgets)) for name in problem.runs}) > 1


def _stops_early(problem: Problem, algorithm: str) -> bool:
    runs = problem.runs.get(algorithm, [])
    return any(0 < run.spent < ALMOST * problem.known_until(run) < float("inf") for run in runs)


def at_budget(problems: list[Problem], values: "pd.Series[float]") -> Iterator[Note]:
    solved = values[values.abs() < SOLVED]
    if solved.nunique() > 1 and all(problem.has_errors for problem in problems):
        words = (
            f"{len(solved)} errors are below 1e-8. Loggers stop such runs, so their digits do not "
            "show which is better. Count them as 0 with floor=1e-8, and compare the run lengths."
        )
        yield Note("solved", words, rank=Rank.DECISIVE)
