"""The notebook that is really run: the lecturer's cells, with the student's put in between."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from nbformat import NotebookNode

from coursetools import _source
from coursetools.marking import _places
from coursetools.marking._assignment import Assignment, Part
from coursetools.marking._submissions import Cell

OTHER_VERSION = "another version of the exercise, or its first cell was edited"
NO_IDS = "the cells have lost their ids, and were recognised by their text"


@dataclass(frozen=True, eq=False)
class Step:
    """Code to run. ``role`` is "given", "test", "answer", or "own" for a cell the student added."""

    role: str
    source: str
    name: str
    test: Part | None = None

    @property
    def functions(self) -> list[str]:
        """Those that the student defines here."""
        theirs = self.role in ("answer", "own")
        return re.findall(r"^def (\w+)\(", self.source, re.M) if theirs else []


@dataclass
class Rebuilt:
    steps: list[Step] = field(default_factory=list)
    written: dict[str, list[Cell]] = field(default_factory=dict)  # by the id of the cell
    problems: list[str] = field(default_factory=list)


def rebuild(assignment: Assignment, cells: list[Cell]) -> Rebuilt:
    originals = {name: c for c in assignment.solution.cells if (name := _source.grade_id(c))}
    blanks = {_source.grade_id(cell): cell for cell in assignment.released.cells}
    placed = _places.place(cells, assignment.released)
    copies, added = _sort([cell for _, cell in placed], originals)
    result = Rebuilt(_own(added[None], "the start"), _places.written(placed, assignment.released))
    has_ids = any(cell.id in originals for cell in cells)
    result.problems += [] if has_ids else [NO_IDS]
    tests = {test.id: test for test in assignment.tests}
    changes = {name: _changed(copies[name], c, blanks[name]) for name, c in originals.items()}
    # In another version, it was not the student who edited or deleted the cells that differ.
    other_version = bool(changes[_source.KEY])
    result.problems += [OTHER_VERSION] if other_version else []
    for name, original in originals.items():
        role, changed = _source.role(original), changes[name]
        kind = {"test": "test cell", "given": "given cell"}.get(role, "answer cell")
        if has_ids and len(copies[name]) > 1:
            result.problems.append(f"{kind} {name} was duplicated")
        if has_ids and not copies[name] and not other_version:
            result.problems.append(f"{kind} {name} was deleted")

        if role == "answer":
            if any(cell.kind != "code" for cell in changed):
                result.problems.append(f"{kind} {name} is no longer a code cell")
            sources = [c.source for c in changed if c.kind == "code"] or [blanks[name].source]
            # A stub must not replace an answer that the student wrote in a cell further up.
            if changed or not _defined(name, result.steps):
                result.steps += [Step(role, source, f"{kind} {name}") for source in sources]
        elif role != "written":
            if changed and not other_version:
                result.problems.append(f"{kind} {name} was edited, and has been restored")
            result.steps += _own(changed, name)  # what they wrote may be needed, such as an import
            if original.cell_type == "code":
                source = _test(original, originals) if role == "test" else original.source
                result.steps.append(Step(role, source, f"{kind} {name}", tests.get(name)))
        result.steps += _own(added[name], name)
    for index, step in enumerate(result.steps):
        if step.test and _defined(name := _source.checked(step.test.cell), result.steps[index:]):
            result.problems.append(f"{name} is also defined below its test, which does not count")
    while not result.steps[-1].test:
        result.steps.pop()
    return result


def _changed(copies: list[Cell], original: NotebookNode, blank: NotebookNode) -> list[Cell]:
    """Those of the student's copies of a cell in which they have written."""
    untouched = [_places.words(blank.source)]
    if _source.role(original) in ("test", "given"):
        untouched.append(_places.words(original.source))
    return [cell for cell in copies if _places.words(cell.source) not in untouched]


def _test(cell: NotebookNode, originals: dict[str, NotebookNode]) -> str:
    """The checks are set up anew, in case the student's code has reused their name."""
    visible, _, hidden = cell.source.partition(_source.HIDDEN)
    return f"{originals[_source.KEY].source}\n{visible}\nexercise._run_hidden({hidden!r})"


def _sort(
    cells: list[Cell], originals: dict[str, NotebookNode]
) -> tuple[dict[str, list[Cell]], dict[str | None, list[Cell]]]:
    """The student's copies of each original cell, and the cells that they added after it."""
    copies: dict[str, list[Cell]] = defaultdict(list)
    added: dict[str | None, list[Cell]] = defaultdict(list)
    after = None
    for cell in cells:
        if cell.id in originals:
            after = cell.id
            copies[after].append(cell)
        else:
            added[after].append(cell)
    return copies, added


def _own(cells: list[Cell], after: str) -> list[Step]:
    name = f"the student's own cell near {after}"
    return [Step("own", cell.source, name) for cell in cells if cell.kind == "code"]


def _defined(function: str, steps: list[Step]) -> bool:
    return any(function in step.functions for step in steps)
