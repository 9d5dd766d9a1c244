"""A page of feedback for each student, and one for the lecturer."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sized
from pathlib import Path
from typing import Any

from coursetools.marking import _markdown
from coursetools.marking._assignment import Assignment
from coursetools.marking._grades import Entry
from coursetools.marking._rebuild import OTHER_VERSION
from coursetools.marking._record import Result, digest
from ectest import _files
from ectest._render import html

# Our pages are known by their titles, which have been the same in every release.
OURS = re.compile(rb"<title>(Feedback for |How the class did</title>)")
STRAY = "it belongs to no student, or is a zip file that cannot be read"


class Grading:
    """What the lecturer should know about the exercises that were just graded."""

    def __init__(
        self,
        assignments: list[Assignment],
        entries: list[Entry],
        earlier: dict[str, Result],
        new: list[Result],
        stray: list[str],
    ) -> None:
        self.assignments, self.stray = assignments, stray
        names = {assignment.name for assignment in assignments}
        entries = [entry for entry in entries if entry.result.exercise in names]
        self.entries = sorted(entries, key=lambda e: (e.result.exercise, e.result.student))
        results = [entry.result for entry in self.entries]
        self.absent = [result for result in results if result.kept or not result.graded]
        self.flagged = [
            entry
            for entry in self.entries
            if entry.row["status"] != "ok" and entry.result not in self.absent
        ]
        self.changed = [
            (result, old.score)
            for result in results
            if (old := earlier.get(result.id)) and old.graded and old.score != result.score
        ]
        missing = {result.id for result in new if result.missing}
        self.elsewhere = [r for r in results if r.id in missing and r not in self.absent]
        # Exercise, task and explanation, with the number of students; the most frequent first.
        self.mistakes = Counter(
            (result.exercise, task.title, task.sentence.removeprefix("Not right yet. "))
            for result in results
            for task in result.tasks
            if task.kind not in ("right", "unanswered")
        ).most_common()

    def in_short(self) -> str:
        other_version = [entry for entry in self.entries if OTHER_VERSION in entry.result.problems]
        counts: dict[str, Sized] = {
            "missing, damaged or withdrawn": self.absent,
            "with another remark": self.flagged,
            "from another version of the exercise (check --solutions)": other_version,
            "whose score has changed": self.changed,
            "not in this folder, whose score is kept": self.elsewhere,
        }
        lines = [f"Warning: {name!r} was not graded: {STRAY}." for name in self.stray]
        lines += [
            f"Warning: {result.student!r} falls from {before:g} to {result.score:g} in "
            f"{result.exercise}. If this file is the older one, grade the newer one again."
            for result, before in self.changed
            if result.score < before
        ]
        lines.append(f"Rows for {', '.join(a.name for a in self.assignments)}: {len(self.entries)}")
        lines += [f"  {len(rows)} {words}" for words, rows in counts.items() if rows]
        lines += ["The most frequent mistakes:"] if self.mistakes else []
        for (exercise, task, sentence), count in self.mistakes[:3]:
            lines.append(f"  {count} x {exercise}, {task}: {sentence}")
        return "\n".join(lines)


class Pages:
    """The pages that go with a file of grades."""

    def __init__(self, grades: Path) -> None:
        self.feedback = grades.with_name(f"{grades.stem}_feedback")
        self.summary = grades.with_name(f"{grades.stem}_summary.html")

    def check(self, students: Collection[str], inputs: list[Path]) -> None:
        """Raise now if one of the pages could not be written later."""
        _check(self.summary, inputs)
        if self.feedback.is_file():
            raise ValueError(f"{self.feedback} is a file, but is needed as a folder. Move it away")
        for path in self._paths(students).values() if self.feedback.exists() else ():
            _check(path, inputs)

    def write_feedback(self, entries: list[Entry]) -> None:
        terms = defaultdict(list)
        for entry in sorted(entries, key=lambda entry: entry.result.exercise):
            terms[entry.result.student].append(entry)
        self.feedback.mkdir(exist_ok=True)
        for student, path in self._paths(terms).items():
            _write(path, "feedback.html", student=student, entries=terms[student])

    def write_summary(self, grading: Grading) -> None:
        _write(self.summary, "summary.html", grading=grading, cell=_markdown.cell)

    def _paths(self, students: Collection[str]) -> dict[str, Path]:
        """Names that every system accepts, and tells apart. A zip file may hold any name."""
        alike = Counter(student.casefold() for student in students)
        paths = {}
        for student in students:
            name = re.sub(r'[<>:"/\\|?*\x00-\x1f]', "_", student)[:60]
            if name != student or alike[student.casefold()] > 1:
                name += f" {digest(student)}"
            paths[student] = self.feedback / f"{name}.html"
        return paths


def _check(path: Path, inputs: list[Path]) -> None:
    _files.check_target(path, inputs)
    if path.exists() and not OURS.search(path.read_bytes()):
        raise ValueError(f"{path} was not written by this command. Move it, or change --output")


def _write(path: Path, template: str, **values: Any) -> None:
    _check(path, [])
    _files.write(path, html("coursetools.marking", template, **values))
