"""How a tuning shares out its calls. The shares are fixed before anything runs."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass, replace

from ectest import _checks
from ectest.spo._space import Choice, Space

FEWEST_CONFIRMATIONS = 5  # fewer give a useless interval
FEWEST_FINALS = 2  # one run shows nothing of the noise
FEWEST_ADDED = 10  # calls by which a budget can grow: a step, the final and the confirmation
LARGE = 400  # calls, from which a budget can afford replicates
MOST_OPTIONS = 500  # in the initial design. With more points the model becomes too slow.


@dataclass(frozen=True)
class Budget:
    calls: int  # in all
    points: int  # configurations in the initial design
    replicates: int  # runs of each new configuration
    batch: int  # new configurations in each step
    repeats: int  # further runs of the best configuration in each step
    finals: int  # runs of each of the two finalists
    confirmations: int  # runs of the winner, after it was chosen


def share_out(calls: int, space: Space, has_start: bool, instances: int = 0) -> Budget:
    calls = _checks.whole(calls, "budget")
    confirmations = max(FEWEST_CONFIRMATIONS, calls * 15 // 100)
    searching = calls - confirmations
    fewest_points = max(3, len(space.kinds) + 1)  # enough to see a slope in each parameter
    if searching < 2 * fewest_points:
        raise ValueError(
            f"a budget of {calls} is too small: the initial design alone takes {fewest_points} "
            f"calls, the search at least as many, and confirming the result takes {confirmations}"
        )

    if instances:
        confirmations = _in_rounds(calls, instances, usual=confirmations)
        searching = calls - confirmations

    # The model pools neighbours, so one run at each of many points teaches it the most. But its
    # cost grows with the cube of their number, so a large budget goes into replicates.
    wanted = calls // LARGE + 1 if instances else 2 * calls // LARGE
    replicates = max(1, min(wanted, searching // (2 * fewest_points)))
    finals = max(FEWEST_FINALS, calls // 50)
    if instances:  # with few runs the model knows little of them, and the race must decide more
        finals = max(FEWEST_FINALS, calls // 40, min(10, calls // 10))
    before_final = searching - kept_for_final(finals)

    # Trying every option of a Choice matters more than replicates. If they are in the way, keep
    # only so many that the options take half of the calls.
    options = [len(kind.options) for kind in space.kinds if isinstance(kind, Choice)]
    every_option = min(max(options, default=0), MOST_OPTIONS) + has_start
    if every_option * replicates > before_final:
        replicates = max(1, before_final // (2 * every_option))

    # The initial design gets a quarter of the points, or more if the options need more.
    affordable_points = before_final // replicates
    points = max(fewest_points, affordable_points // 4, min(every_option, affordable_points))

    # Each step fits the model again. There are about 30, or 14 of the larger model for instances.
    batch = max(2, affordable_points // (20 if instances else 40))
    repeats = replicates if calls >= 100 else 0  # a small budget needs every call to explore
    return Budget(calls, points, replicates, batch, repeats, finals, confirmations)


def _in_rounds(calls: int, instances: int, usual: int) -> int:
    """The confirmation runs, as whole rounds over the instances if the budget allows one.

    A tenth of the budget is enough. But two rounds show the noise within the instances, and one
    leaves no instance out, so these may take a little more.
    """
    rounds = max(calls // 10 // instances, min(2, usual // instances), 5 * instances <= calls)
    return max(rounds, -(-FEWEST_CONFIRMATIONS // instances)) * instances if rounds else usual


def stages(
    budget: int, earlier: int | Iterable[int] | None, space: Space, has_start: bool, instances: int
) -> list[Budget]:
    """The shares of each budget that a tuning has had. ``earlier`` is `tune`'s continue_from."""
    if not isinstance(earlier, Iterable):
        earlier = [] if earlier is None else [earlier]
    budgets = [_checks.whole(calls, "continue_from") for calls in earlier] + [budget]
    found = [share_out(calls, space, has_start, instances) for calls in budgets]
    return found[:1] + [_grown(*pair, instances) for pair in itertools.pairwise(found)]


def _grown(before: Budget, after: Budget, instances: int) -> Budget:
    """The confirmation takes at most half of the added calls, and the final about a fifth."""
    added = after.calls - before.calls
    if added < FEWEST_ADDED:
        raise ValueError(
            f"a budget of {after.calls} cannot continue from one of {before.calls}: each budget "
            f"must be at least {FEWEST_ADDED} calls larger than the one before it"
        )
    confirmations = min(after.confirmations, added // 2)
    if instances and (whole_rounds := confirmations // instances * instances):
        confirmations = max(whole_rounds, FEWEST_CONFIRMATIONS)
    finals = max(FEWEST_FINALS, min(after.finals, added // 10))
    return replace(after, finals=finals, confirmations=confirmations)


def kept_for_final(finals: int) -> int:
    """One finalist has been run before, so it needs one run less than the other."""
    return 2 * finals - 1
