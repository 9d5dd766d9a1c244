"""``python course.py grade``: submissions to grades, feedback and a summary."""

from dataclasses import dataclass, replace
from pathlib import Path

from tqdm import tqdm

import ectest
from coursetools.marking import (
    _folders,
    _grades,
    _kernel,
    _marking,
    _pages,
    _record,
    _sheet,
    _students,
    _submissions,
)
from coursetools.marking._assignment import Assignment
from coursetools.marking._grades import Entry
from coursetools.marking._kernel import Limits
from coursetools.marking._marking import Marked
from coursetools.marking._record import Record, Result
from coursetools.marking._sheet import Row, Sheet
from coursetools.marking._students import Student
from coursetools.marking._submissions import NOT_GRADED, Submission
from ectest import _files

Job = tuple[str, Assignment, Submission]


@dataclass(frozen=True)
class Settings:
    seed: str
    limits: Limits
    jobs: int
    encoding: str | None
    afresh: bool


def grade(
    source: Path | None,
    output: Path,
    known: list[Assignment],
    named: list[Assignment],
    settings: Settings,
) -> None:
    """Grade the ``named`` exercises, or all ``known`` ones if none is named.

    Without a ``source``, only what the lecturer has typed is carried to the pages. The
    summary is then made anew only for exercises that are named.
    """
    if source is None and not output.exists():
        raise ValueError(f"there is no {output} yet; name a folder or zip file of submissions")
    # A file that may not be replaced, or a slip in a mark, is reported before the wait.
    inputs = [*(each.path for each in known), *(source.rglob("*.ipynb") if source else [])]
    record = _record_for(output, inputs)
    _, rows = _open(output, record, settings.encoding)
    enrolled = set(_grades.owners(rows, record).values())
    pages = _pages.Pages(output)
    files = _folders.files(source) if source else []
    files = [file for file in files if file.path.parts[0] != pages.feedback.name]
    students, stray = _students.gather(files, known, enrolled)
    handed_in = _handed_in(source, students, stray, named or known) if source else []
    output.parent.mkdir(parents=True, exist_ok=True)
    pages.check({*enrolled, *students}, [output, *inputs])

    new = _mark_all(_work(students, handed_in, known, rows, record), record, settings)
    new = [replace(r, source=str(source.resolve()) if source else "", kept="") for r in new]
    earlier, entries = _save(new, output, record, settings.encoding)
    pages.write_feedback(entries)
    if summarised := handed_in or named:
        grading = _pages.Grading(summarised, entries, earlier, new, stray)
        pages.write_summary(grading)
        print(grading.in_short(), f"Mistakes, and answers to mark: {pages.summary}", sep="\n")
    print(f"Grades: {output}\nFeedback: {pages.feedback}")


def _record_for(output: Path, inputs: list[Path]) -> Record:
    """The record beside the grades. Raises if either of the two files could not be written."""
    if output.suffix.lower() != ".csv" or output.is_dir():
        raise ValueError(f"--output must name a .csv file, not {output}")
    path = output.with_name(f"{output.stem}_record.json")
    if output.parent.exists():
        _files.check_target(output, inputs)
        _files.check_target(path, inputs)
    return _record.read(path)


def _save(
    new: list[Result], output: Path, record: Record, encoding: str | None
) -> tuple[dict[str, Result], list[Entry]]:
    """Enter the new results. Returns the earlier ones, and the whole term as it is now."""
    try:
        sheet, rows = _open(output, record, encoding)  # it may have been edited meanwhile
        earlier = _grades.earlier_results(rows, record, {result.student for result in new})
        entries = _grades.enter(sheet, rows, _grades.settle(earlier, new))
        _sheet.write(sheet)
    except (ValueError, OSError) as error:
        again = "The marking is saved. Run the same command again, and it will not be repeated."
        raise ValueError(f"{error}\n{again}") from None
    entered = {result.id for result in new}
    record.results = [entry.result for entry in entries]
    record.waiting = [result for result in record.waiting if result.id not in entered]
    _record.write(record)
    return earlier, entries


def _open(output: Path, record: Record, encoding: str | None) -> tuple[Sheet, dict[str, Row]]:
    _sheet.check_free(output)
    sheet = _sheet.read(output, encoding)
    return sheet, _grades.checked_rows(sheet, record)


def _handed_in(
    source: Path,
    students: dict[str, Student],
    stray: list[str],
    wanted: list[Assignment],
) -> list[Assignment]:
    """A student who sends the whole course folder has not handed in its blank exercises."""
    sent = [
        (assignment, student.submissions[assignment.name])
        for assignment in wanted
        for student in students.values()
        if assignment.name in student.submissions
    ]
    if not sent:
        loose = "".join(f". {name!r} was left out: {_pages.STRAY}" for name in stray[:1])
        raise ValueError(
            f"found nothing to grade; expected {source}/<student>/<exercise>.ipynb, "
            f"or the names that Moodle or Canvas give{loose}"
        )
    begun = [pair for pair in sent if not _submissions.untouched(pair[1].cells, pair[0])]
    return list(dict.fromkeys(assignment for assignment, _ in begun or sent))


def _work(
    students: dict[str, Student],
    handed_in: list[Assignment],
    known: list[Assignment],
    rows: dict[str, Row],
    record: Record,
) -> list[Job]:
    """Each student of the term gets a row for each exercise of the term, if only as missing."""
    names = sorted({*students, *_grades.owners(rows, record, students).values()})
    shared = _students.namesakes(names)
    past = {row["exercise"] for row in rows.values()}
    earlier = _grades.earlier_results(rows, record, students)
    nobody = Student({}, [])
    work = []
    for assignment in known:
        for name in names:
            student = students.get(name, nobody) if assignment in handed_in else nobody
            has_row = _record.row_id(name, assignment.name) in rows
            # Of two students with one name, nobody can say which has not handed in.
            unsure = name in shared or _students.NUMBERED.fullmatch(name)
            gap = not has_row and not unsure and assignment.name in past
            due = has_row or not unsure or assignment.name in student.submissions
            if gap or (due and assignment in handed_in):
                old = earlier.get(_record.row_id(name, assignment.name))
                work.append((name, assignment, _to_mark(student, assignment, old)))
    return work


def _to_mark(student: Student, assignment: Assignment, old: Result | None) -> Submission:
    """A blank file must not take the place of work that has been graded."""
    submission = student.submission(assignment.name)
    has_worked = old and (old.score > 0 or any(old.written.values()))
    if has_worked and _submissions.untouched(submission.cells, assignment):
        return Submission(None, [f"{NOT_GRADED}: the new file is the blank exercise"])
    return submission


def _mark_all(work: list[Job], record: Record, settings: Settings) -> list[Result]:
    """Only what has changed is run. What has been marked is saved, even after an interruption."""
    stored = [] if settings.afresh else record.results + record.waiting
    done = {result.fingerprint: result for result in stored}
    fingerprints = [_fingerprint(job, settings) for job in work]
    to_do = {key: job for key, job in zip(fingerprints, work, strict=True) if key not in done}
    to_run = dict.fromkeys(assignment for _, assignment, sent in to_do.values() if sent.cells)
    seed, limits = settings.seed, settings.limits

    def mark(key: str) -> Result:
        student, assignment, submission = to_do[key]
        try:
            return Result.of(_marking.mark(student, assignment, submission, seed, limits), key)
        except Exception as error:  # whatever one notebook does, the others are graded
            problem = f"{NOT_GRADED}: its kernel could not be run ({type(error).__name__})"
            return Result.of(Marked(student, assignment, [problem]))

    try:
        with _kernel.threads(settings.jobs) as pool:
            list(pool.map(lambda each: _marking.require_full_marks(each, seed, limits), to_run))
            results = tqdm(pool.map(mark, to_do), total=len(to_do), unit="file", disable=None)
            for key, result in zip(to_do, results, strict=True):
                done[key] = result
    finally:
        if finished := [done[key] for key in to_do if key in done]:
            record.waiting += finished
            _record.write(record)
    return [done[key] for key in fingerprints]


def _fingerprint(job: Job, settings: Settings) -> str:
    student, assignment, submission = job
    solution = [(c.source, c.metadata.get("nbgrader")) for c in assignment.solution.cells]
    rules = (ectest.__version__, settings.seed, settings.limits, assignment.name, solution)
    return _record.digest(student, ascii(submission), ascii(rules))
