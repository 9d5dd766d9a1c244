"""What the rows of grades mean: whose they are, what may be typed, and what a grading changes."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from coursetools.marking._record import Record, Result, digest, row_id
from coursetools.marking._sheet import Row, Sheet, refusal

CHANGED = "written answers changed after marking"
OVERRULED = "overruled: the tests gave"
KEPT = "the earlier score is kept"
WITHDRAWN = f"withdrawn: the file is no longer among the submissions, and {KEPT}"
REF = re.compile(r"r[0-9a-f]{12}(-[0-9a-f]{12})?", re.I)
NUMBER = re.compile(r"\+?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d\d?)?", re.I)
TOTALS = ("score", "max_score", "to_mark", "hand_max")  # the columns of numbers that we fill


@dataclass(frozen=True)
class Entry:
    """A result, with the row in which the lecturer has added to it."""

    result: Result
    row: Row

    @property
    def score(self) -> float:
        overruled = self.row["overrule_score"]
        return number(overruled) if overruled else self.result.score

    @property
    def hand_score(self) -> float | None:
        return number(self.row["hand_score"]) if self.row["hand_score"] else None


def number(text: str) -> float:
    """With a decimal point or a decimal comma. Anything else is NaN."""
    return float(text.replace(",", ".")) if NUMBER.fullmatch(text) else math.nan


def _who(row: Row) -> str:
    """Empty for a note. Rows are matched by ``ref``, since a spreadsheet turns 007 into 7."""
    if REF.fullmatch(row["ref"]):
        return row["ref"].lower().partition("-")[0]
    named = row["student"] and not row["student"].startswith("#")
    if named and re.match(r"\d\d[a-z]?_", row["exercise"]):  # added by the lecturer
        return row_id(row["student"], row["exercise"])
    return ""


def checked_rows(sheet: Sheet, record: Record) -> dict[str, Row]:
    """The students' rows by their ids. Raises if a grading could lose or misplace what is typed."""
    rows: dict[str, Row] = {}
    for row in sheet.rows:
        if _shifted(row, sheet.width):
            cause = (
                "its cells are not under their headings, or its ref was changed. A cell that "
                f"holds {sheet.delimiter!r} or a line break must be in quotation marks"
            )
            raise refusal(sheet.path, cause, row.number)
        if (who := _who(row)) and (first := rows.setdefault(who, row)) is not row:
            cause = f"this student and exercise are listed twice. Delete it, or row {first.number}"
            raise refusal(sheet.path, cause, row.number)
    results = {result.id: result for result in record.results}
    for who, row in rows.items():
        if (named := row_id(row["student"], row["exercise"])) != who and named in rows:
            cause = (
                f"its ref is not that of {row['student']!r}. Were the rows sorted without that "
                "column? Empty it below its heading, and it is filled anew"
            )
            raise refusal(sheet.path, cause, row.number)
        if cause := _typed_over(row, results.get(who)) or _bad_mark(row, results.get(who)):
            raise refusal(sheet.path, cause, row.number)
    return rows


def _shifted(row: Row, width: int) -> bool:
    if not REF.fullmatch(row["ref"]) and any(REF.fullmatch(cell) for cell in row.cells):
        return True
    spoilt = row["ref"] and not REF.fullmatch(row["ref"])
    return any(row.cells[width:]) or bool(spoilt and _who(row))


def _typed_over(row: Row, result: Result | None) -> str:
    """A complaint if the lecturer has typed into a column that each grading fills anew."""
    for column, ours in result.cells.items() if result else ():
        if column in TOTALS:
            typed = bool(row[column]) and number(row[column]) != number(ours)
        else:  # words may be deleted
            typed = any(word not in ours for word in re.findall(r"\w+", row[column]))
        if typed:
            return (
                f"{column} was changed from {ours!r} to {row[column]!r}, but each grading fills "
                "this column anew. Empty the cell, also if this is an older copy of the file. To "
                "change a score, use overrule_score and overrule_reason; for a note, use a column "
                "of your own"
            )
    return ""


def _bad_mark(row: Row, result: Result | None) -> str:
    for column, limit in (("hand_score", "hand_max"), ("overrule_score", "max_score")):
        mark, most = number(row[column]), row[limit] or (result.cells[limit] if result else "")
        if row[column] and (math.isnan(mark) or mark > number(most)):
            allowed = f"empty or a number from 0 to {most or 'the maximum'}"
            return f"{column} is {row[column]!r}, but must be {allowed}"
    if bool(row["overrule_score"]) != bool(row["overrule_reason"]):
        return "fill in both overrule_score and overrule_reason, or neither"
    return ""


def owners(rows: dict[str, Row], record: Record, students: Iterable[str] = ()) -> dict[str, str]:
    """The student of each row, as the submissions name them. The cell may say something else."""
    names = {result.id: result.student for result in record.results if result.id in rows}
    for who in rows.keys() - names.keys():
        typed, exercise = rows[who]["student"], rows[who]["exercise"]
        candidates = [typed, typed.removeprefix("'"), *map(typed.zfill, range(13)), *students]
        fitting = (name for name in candidates if row_id(name, exercise) == who)
        if name := next(fitting, None):
            names[who] = name
    return names


def earlier_results(
    rows: dict[str, Row], record: Record, students: Iterable[str]
) -> dict[str, Result]:
    """By id. A row that is older than the record gives its totals, without any details."""
    results = {result.id: result for result in record.results if result.id in rows}
    for who, student in owners(rows, record, students).items():
        row = rows[who]
        score, most, hand_max = (number(row[name]) for name in ("score", "max_score", "hand_max"))
        if who not in results and not math.isnan(score + most + hand_max):
            said = row["status"].split(" | ")
            problems = [p for p in said if p not in ("", "ok", CHANGED) and OVERRULED not in p]
            results[who] = Result(student, row["exercise"], score, most, hand_max, problems)
    return results


def settle(earlier: dict[str, Result], new: list[Result]) -> dict[str, Result]:
    """The results of the whole term. No score is lost because its file is absent or damaged."""
    present = {result.id: result for result in new if not result.missing}
    settled = dict(earlier)
    for result in new:
        old = earlier.get(result.id)
        if old and result.missing and not _graded_again(old, earlier.values(), present):
            continue  # this folder holds other students' work, such as the late submissions
        if old and old.graded and not result.graded:
            why = WITHDRAWN if result.missing else f"{result.problems[0]}; {KEPT}"
            settled[result.id] = replace(old, kept=why)
        else:
            settled[result.id] = result
    return settled


def _graded_again(old: Result, earlier: Iterable[Result], present: dict[str, Result]) -> bool:
    """Whether at least half of the submissions that came with this one are here again.

    A changed file in another folder is a new hand-in, and says nothing about the other students.
    """

    def is_here(result: Result) -> bool:
        now = present.get(result.id)
        return bool(now and (now.source == result.source or now.fingerprint == result.fingerprint))

    batch = [r for r in earlier if (r.exercise, r.source) == (old.exercise, old.source)]
    again = [is_here(result) for result in batch if not result.missing]
    return 2 * sum(again) >= len(again)


def enter(sheet: Sheet, rows: dict[str, Row], results: dict[str, Result]) -> list[Entry]:
    """Fill our own columns. New rows go to the end, so that a formula's row keeps its number."""
    entries = [Entry(result, rows.get(who) or sheet.add_row()) for who, result in results.items()]
    for entry in entries:
        _fill(entry)
    return entries


def _fill(entry: Entry) -> None:
    result, row = entry.result, entry.row
    earlier_ref = row["ref"].lower()
    words = " ".join(cell.source for cells in result.written.values() for cell in cells).split()
    ref = f"{result.id}-{digest(' '.join(words))}"
    if earlier_ref and not result.tasks:  # the answers are not known
        ref = earlier_ref
    status = list(result.remarks)
    if row["hand_score"] and (earlier_ref not in ("", ref) or CHANGED in row["status"]):
        status.append(CHANGED)
    if row["overrule_score"]:
        status.append(f"{OVERRULED} {result.score:g}")
    result.cells = {
        "score": row["overrule_score"] or f"{result.score:g}",
        "max_score": f"{result.max_score:g}",
        "to_mark": f"{result.hand_max:g}" if result.graded and not row["hand_score"] else "0",
        "status": " | ".join(status) or "ok",
        "hand_max": f"{result.hand_max:g}",
    }
    for column, text in (result.cells | {"ref": ref}).items():
        row[column] = text
    if not row["student"] or row["student"] == result.student.lstrip("0"):
        row["student"] = _as_text(result.student)
    if not row["exercise"]:
        row["exercise"] = result.exercise


def _as_text(name: str) -> str:
    """A spreadsheet would run a name such as =1+1 as a formula."""
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) else name
