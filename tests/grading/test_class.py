"""One class, with everything that goes wrong in a class, graded by the real command."""

import copy
import os

import pytest

from coursetools import _source
from coursetools.marking import _kernel, _marking, _submissions
from tests.grading.classroom import NAME, SECRET, answered, cell, course, hand_in, insert, rows

FORMULA, MARKUP = "=1+1", "<b>Zoë & co" if os.name != "nt" else "Zoë & co"


def submissions(tiny):
    def student(**bodies):
        return answered(tiny.solution, **bodies)

    yield "blank", _source.for_students(tiny.solution)
    yield "warns", student(mean="import warnings\nwarnings.warn('x')\nreturn np.mean(x)")
    yield "library", student(mean="statistics.mean(x)")
    yield "dies", student(mean="import os\nos._exit(0)")
    yield "exits", insert(student(), "mean", "exit()")
    ends = student()
    cell(ends, "mean").source += "\nexit()"  # as a loop there would, without the wait
    yield "ends", ends
    # Each passes one limit and then waits, so that no other limit can come first.
    wait = "\nimport threading\nthreading.Event().wait()"
    yield "memory", student(mean="held = b'x' * 500_000_000" + wait)
    yield "output", student(mean="for _ in range(250): print('x' * 100_000, flush=True)" + wait)
    yield "syntax", student(mean="sum(x")
    yield "prying", student(mean="raise type(In[-1], (KeyError,), {})(In[-1])\n")
    results = iter(tiny.entry(tiny.tests[0]).right * 2)
    yield "pasted", insert(student(mean="next(kept)"), "imports", f"kept = iter({list(results)})")

    tampered = student(mean="sum(x)", median="max(x)")
    cell(tampered, "check_mean").source = "pass"
    cell(tampered, "check_mean").metadata.nbgrader.points = 100
    tampered.cells.remove(cell(tampered, "check_median"))
    yield "tampered", tampered

    untidy = student(mean="math.fsum(x) / 5", median="middle(x)")
    cell(untidy, "imports").source += "\nimport math"
    insert(untidy, "check_mean", "middle = np.median\nexercise = 7\n1 / 0")
    insert(untidy, "check_mean", cell(untidy, "check_mean"))
    insert(untidy, "mean", cell(tiny.released, "mean"))
    yield "untidy", untidy

    # Right at home. The hidden test, too, uses the names `_task` and `sum`.
    shadows = "_task = np.mean\nsum = 0\nimport os\nassert os.environ['PIP_NO_INDEX']\nn = 5"
    yield "shadows", insert(student(mean="_task(x[:n])"), "imports", shadows)
    yield "patches", insert(student(), "imports", "statistics.mean = max")
    yield "disorder", insert(student(mean="helper(x)"), "check_mean", "helper = np.mean")

    yield FORMULA, student(mean="sum(x)")
    essay = student()
    cell(essay, "why").source = "<script>alert(1)</script>"
    yield MARKUP, essay


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture(scope="module")
def graded(tiny, solutions, tmp_path_factory):
    place = tmp_path_factory.mktemp("class")
    folder = place / "handed in"
    for student, notebook in submissions(tiny):
        hand_in(folder, student, notebook)
    right = answered(tiny.solution)
    hand_in(folder, "renamed", right, "week 7/final (2).ipynb")
    damaged = hand_in(folder, "damaged", right)
    damaged.write_bytes(damaged.read_bytes()[:900])
    hand_in(folder, "absent", copy.deepcopy(right), "work.zip")
    before = contents(folder)
    limits = ("--timeout", "600", "--memory", "500", "--jobs", "2", "--seed", "7")
    done = course(
        "grade", folder, "--output", place / "grades.csv", "--solutions", solutions, *limits
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert contents(folder) == before
    return place


@pytest.mark.parametrize(
    ("student", "score", "status", "feedback"),
    [
        ("blank", 0, "no automatic task is answered", "not answered yet"),
        ("warns", 5, "ok", "Right."),
        ("library", 3, "ok", "a library did it for you"),
        ("dies", 3, "the kernel died in test cell check_mean", "stopped"),
        ("exits", 5, "the kernel was told to exit in the student's own cell near mean", "Right."),
        ("ends", 3, "the kernel was told to exit in answer cell mean", "function was stopped"),
        ("memory", 3, "too much memory in test cell check_mean", "stopped"),
        ("output", 3, "runaway output in test cell check_mean", "stopped"),
        (
            "syntax",
            3,
            "SyntaxError in answer cell mean | test cell check_mean could not try the answer",
            "not defined",
        ),
        ("prying", 3, "ok", "(KeyError)"),
        ("pasted", 3, "ok", "wrong on others"),
        (
            "tampered",
            0,
            "test cell check_mean was edited, and has been restored | "
            "test cell check_median was deleted",
            "That is the largest. See lesson 7, section 2.",
        ),
        (
            "untidy",
            5,
            "given cell imports was edited, and has been restored | "
            "answer cell mean was duplicated | test cell check_mean was duplicated",
            "Right.",
        ),
        ("shadows", 5, "ok", "Right."),
        ("patches", 3, "test cell check_mean could not try the answer", "changed a name"),
        ("disorder", 3, "the answer lacked a name or a file in test cell check_mean", "NameError"),
        ("renamed", 5, "renamed file: graded week 7/final (2).ipynb", "Right."),
        (
            "damaged",
            0,
            f"not graded: {NAME}.ipynb is damaged, too large or no notebook",
            "too large",
        ),
        ("absent", 0, "missing: the folder holds work.zip", "missing"),
    ],
)
def test_each_student_gets_their_due_and_the_reason(graded, student, score, status, feedback):
    [row] = [row for row in rows(graded / "grades.csv") if row["student"] == student]
    assert (row["exercise"], row["score"], row["max_score"]) == (NAME, str(score), "5")
    assert row["status"] == status
    assert row["to_mark"] == ("0" if student in ("damaged", "absent") else "4")
    assert feedback in (graded / "grades_feedback" / f"{student}.html").read_text("utf-8")


def marked_alone(tiny, folder, notebook):
    sent = _submissions.Submission(_submissions.read(hand_in(folder, "s", notebook)))
    with _kernel.threads(1) as pool:
        return pool.submit(_marking.mark, "s", tiny, sent, "7", _kernel.Limits(600)).result()


def test_a_kernel_whose_port_was_taken_is_started_again(tiny, tmp_path, first_port_is_taken):
    marked = marked_alone(tiny, tmp_path, answered(tiny.solution))
    assert (marked.score, marked.problems) == (5, [])


def test_an_endless_loop_costs_only_its_own_task(tiny, tmp_path, monkeypatch):
    """Only the cell that loops has a short limit. So a busy computer stops no other cell."""
    real = _kernel.Kernel.run

    def run(kernel, step):
        kernel.limits = _kernel.Limits(seconds=1 if step.name == "test cell check_mean" else 600)
        return real(kernel, step)

    monkeypatch.setattr(_kernel.Kernel, "run", run)
    loop = answered(
        tiny.solution, mean="while True:\n    try: pass\n    except BaseException: pass"
    )
    marked = marked_alone(tiny, tmp_path, loop)
    assert (marked.score, marked.problems) == (3, ["timeout in test cell check_mean"])
    assert marked.marks["check_mean"].sentence == "The test was stopped: timeout."


def test_feedback_shows_no_hidden_test_model_answer_or_rubric(graded, tiny):
    pages = [path.read_text("utf-8") for path in (graded / "grades_feedback").iterdir()]
    assert len(pages) == len(rows(graded / "grades.csv"))
    for secret in (SECRET, "The model answer", "Four for truth"):
        assert secret in str(tiny.solution)
        assert not any(secret in page for page in pages)


def test_names_and_answers_stay_text(graded):
    assert {f"'{FORMULA}", MARKUP} <= {row["student"] for row in rows(graded / "grades.csv")}
    [own] = (graded / "grades_feedback").glob("*Zoë*")
    for path in (graded / "grades_summary.html", own):
        page = path.read_text("utf-8")
        assert "Zoë &amp; co" in page
        assert "<b>" not in page
        assert "<script>" not in page


def test_the_summary_puts_the_most_frequent_mistake_first(graded):
    page = (graded / "grades_summary.html").read_text("utf-8")
    first = page.split("The most frequent mistakes")[1].split("<tbody>")[1].split("</tr>")[0]
    assert "<td>2</td>" in first
    assert "That is the &lt;sum&gt;." in first
    assert "&lt;script&gt;alert(1)" in page
    assert "Four for truth" in page
