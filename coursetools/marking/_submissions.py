"""Finding out which of a student's files answers which exercise."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from coursetools import _source
from coursetools.marking._assignment import Assignment

MOST_BYTES = 200_000_000
MISSING, NOT_GRADED = "missing", "not graded"
PICTURES = ("image/png", "image/jpeg", "image/gif")


@dataclass(frozen=True)
class Cell:
    """All that is taken from a student's cell. Its outputs and other metadata are not trusted."""

    kind: str
    source: str
    id: str


@dataclass
class Submission:
    """``cells`` is None if there is nothing to mark; ``problems`` then says why."""

    cells: list[Cell] | None
    problems: list[str] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class File:
    """``cells`` is None if it is no notebook."""

    path: PurePosixPath
    cells: list[Cell] | None

    @property
    def zipped(self) -> bool:
        return any(folder.suffix.lower() == ".zip" for folder in self.path.parents)


def read(path: Path) -> list[Cell] | None:
    """The cells, or None if this is no notebook."""
    try:
        return parse(path.read_bytes()) if path.stat().st_size <= MOST_BYTES else None
    except OSError:
        return None


def parse(content: bytes) -> list[Cell] | None:
    try:
        return [_cell(cell) for cell in json.loads(content)["cells"]]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None


def _cell(cell: dict[str, Any]) -> Cell:
    name = cell.get("metadata", {}).get("nbgrader", {}).get("grade_id", cell.get("id", ""))
    source = "".join(cell["source"])
    for file, forms in (cell.get("attachments") or {}).items():  # pictures pasted into the text
        for kind in (kind for kind in PICTURES if kind in forms):
            data = "".join("".join(forms[kind]).split())
            source = source.replace(f"(attachment:{file})", f"(data:{kind};base64,{data})", 1)
    return Cell(str(cell["cell_type"]), source.encode(errors="replace").decode(), str(name))


def collect(
    files: list[File], assignments: list[Assignment]
) -> tuple[dict[str, Submission], list[File]]:
    """What this student handed in for each exercise, and the files that belong to none.

    A notebook is known by its cells, so its name may be anything. The name decides only where
    the cells cannot: among copies, and for a file that is damaged or was written anew.
    """
    owner = {file: _recognise(file, assignments) for file in files}
    found, used = {}, set()
    for assignment in assignments:
        name = assignment.name
        copies = [file for file in files if owner[file] == name]
        like = [file for file in files if not owner[file] and _may_answer(file, assignment)]
        if copies or like:
            candidates = copies or [f for f in like if f.path.suffix.lower() == ".ipynb"] or like
            found[name] = _choose(assignment, candidates, copies)
            used |= {*copies, *like}
    return found, [file for file in files if file not in used]


def _may_answer(file: File, assignment: Assignment) -> bool:
    """The lesson has the exercise's name too, but none of its cells and none of its functions."""
    if not file.path.name.lower().startswith(assignment.name.lower()):
        return False
    if file.cells is None:
        return True
    ids = {part.id for part in assignment.tests + assignment.written}
    definitions = [f"def {_source.checked(test.cell)}(" for test in assignment.tests]
    return any(
        cell.id in ids or any(definition in cell.source for definition in definitions)
        for cell in file.cells
    )


def _choose(assignment: Assignment, candidates: list[File], copies: list[File]) -> Submission:
    candidates = [f for f in candidates if not untouched(f.cells, assignment)] or candidates
    candidates = [file for file in candidates if not file.zipped] or candidates
    exact = [file for file in candidates if file.path.name == f"{assignment.name}.ipynb"]
    file, *rivals = exact or candidates
    if any(rival.cells != file.cells for rival in rivals):
        problem = f"{NOT_GRADED}: several files could be meant ({listed(candidates)})"
        return Submission(None, [problem])
    problems = []
    if file.cells is None:
        problems.append(f"{NOT_GRADED}: {listed([file])} is damaged, too large or no notebook")
    elif not exact:
        problems.append(f"renamed file: graded {listed([file])}")
    if others := [other for other in copies if other.cells != file.cells]:
        problems.append(f"other copies were ignored ({listed(others)})")
    return Submission(file.cells, problems)


def _recognise(file: File, assignments: list[Assignment]) -> str | None:
    """The exercise of which the notebook has the largest share of cells, if a third or more."""
    ids = {cell.id for cell in file.cells or []}
    for cell in file.cells or []:  # a test names its task, also after it has lost its id
        for task in _source.CHECK.findall(cell.source):
            ids |= {task, f"check_{task}"}

    def share(assignment: Assignment) -> tuple[float, bool]:
        own = {part.id for part in assignment.tests + assignment.written}
        own |= {part.id.removeprefix("check_") for part in assignment.tests}
        return len(own & ids) / len(own), file.path.stem == assignment.name

    best = max(assignments, key=share)
    return best.name if share(best)[0] >= 1 / 3 else None


def untouched(cells: list[Cell] | None, assignment: Assignment) -> bool:
    """Whether this is the exercise as it was handed out."""
    theirs = [cell.source for cell in cells or [] if cell.source.strip()]
    return theirs == [cell.source for cell in assignment.released.cells]


def listed(files: list[File]) -> str:
    """A few file names, without the characters that mean something to a spreadsheet."""
    names = [re.sub(r"[^\w ./()-]", "?", str(file.path)) for file in files]
    return " and ".join(names[:3]) + (" and more" if len(names) > 3 else "")
