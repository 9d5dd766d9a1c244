"""Notice results that are counted as independent, but are not: folds, instances and dimensions.

Folds and instances show as names that differ only in a numbered part, such as "iris_fold1" and
"iris_fold2". Or the number has a column of its own, with a heading such as "fold".
"""

import re
from collections.abc import Iterable, Iterator

import pandas as pd

from ectest._notes import Note, Rank
from ectest._options import name_of, option
from ectest.tables._grid import Grid, quoted
from ectest.tables._roles import FUNCTION, Roles
from ectest.tables._words import DIMENSION

# But not "manifold", or a forest's setting "min_samples_split".
_FOLD = r"(?i)(?<!mani)(?<!samples.)(fold|split|resample)"
_INSTANCE = r"(?i)(?<![a-z])(i|iid|inst|instance)"
_ID = r"[ _]?(id|idx|index|no|number|seed)?[ _=#:.-]*"  # between such a word and its number


def folds(grid: Grid, roles: Roles, table: pd.DataFrame) -> Iterator[Note]:
    others = roles.run + roles.problem + roles.unused
    headed = [i for i in others if re.search(f"{_FOLD}s?{_ID}$", grid.names[i])]
    found = [grid.names[i] for i in headed if grid.labels(i).nunique() > 1]
    found += _families(table.run, _FOLD) + _families(table.problem, _FOLD)
    if found:
        text = (
            f"Folds or splits of one data set ({quoted(found[0])}) share rows, so they are not "
            "independent runs and these p-values are too small. Make the folds the runs of their "
            f"data set, and use {option('test', 'corrected')} with {option('test_share')}. Or give "
            "one mean a data set."
        )
        # The corrected test answers this warning, unless the folds are problems.
        as_problems = _families(table.problem, _FOLD) or set(headed) & set(roles.problem)
        yield Note("folds-as-problems" if as_problems else "folds", text, found[0], Rank.DECISIVE)


def instances(grid: Grid, roles: Roles, problems: "pd.Series") -> Iterator[Note]:
    """``problems`` has the problem of each row. Instances within one problem are its runs."""
    # If two other columns say what the problem is, its own name adds nothing.
    kept = [i for i in roles.unused if re.match("(?i)func|inst|fid|iid", grid.names[i])]
    columns = kept if len(kept) > 1 else roles.problem + kept
    columns = [i for i in columns if grid.labels(i).groupby(problems).nunique().max() == 1]
    parts = [grid.names[i] + " " + grid.labels(i) for i in columns]
    joined = [" ".join(row) for row in zip(*parts, strict=True)]  # "function 8 instance 3"
    found = _families(problems, _INSTANCE) or _families(joined, _INSTANCE)
    # Numbered instances of one kind, such as tsp_i1, are a fair sample of that kind.
    kinds = {re.sub(r"\d", "", name) for name in found}
    if len(kinds) > 1 or any(map(FUNCTION.search, found)):
        text = (
            f"Instances of one function ({quoted(found[0])}) were counted as separate problems. "
            "They behave alike, so the p-values across problems are too small. Make each function "
            f"and dimension one problem, and its instances runs, as in {option('run', 'instance')}."
            " If each instance has several runs, name their column too."
        )
        yield Note("instances", text, found[0], Rank.DECISIVE)


def dimensions(grid: Grid, roles: Roles, problems: "pd.Series") -> Iterator[Note]:
    """The user has named the dimension as a part of the problem."""
    named = [grid.names[i] for i in roles.problem if re.fullmatch(DIMENSION, grid.names[i])]
    functions = [grid.labels(i) for i in roles.problem if grid.names[i] not in named]
    if named and functions and problems.groupby(functions).nunique().max() > 1:
        text = (
            "One function in several dimensions was counted as several problems. They behave "
            "alike, so the p-values across problems are too small. Leave "
            f"{quoted(named[0])} out of {name_of('problem')}, and each dimension is tested apart."
        )
        yield Note("dimensions", text, named[0], Rank.DECISIVE)


def _families(names: Iterable[str], word: str) -> list[str]:
    """The first of each group of names that differ only in the number after that word."""
    groups: dict[str, list[str]] = {}
    for name in dict.fromkeys(names):
        groups.setdefault(re.sub(rf"{word}{_ID}\d+", "", name), []).append(name)
    return [first for first, *others in groups.values() if others]
