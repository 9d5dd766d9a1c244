"""Finding a student's file and taking it apart, and the command's refusals."""

import copy
import shutil
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_notebook

from coursetools import _source, refresh
from coursetools.marking import _folders, _students, _submissions
from coursetools.marking.__main__ import main
from coursetools.marking._rebuild import NO_IDS, OTHER_VERSION, rebuild
from tests.grading.classroom import NAME, ROOT, answered, cell, course, hand_in, insert, rows


def collect(tiny, folder):
    students, _ = _students.gather(_folders.files(folder), [tiny], enrolled=[])
    return students["s"].submissions[NAME]


def answers(tiny, submission):
    rebuilt = rebuild(tiny, submission.cells)
    return [step.source for step in rebuilt.steps if step.role in ("answer", "own")], rebuilt


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(tiny, tmp_path, encoding):
    path = hand_in(tmp_path, "s", answered(tiny.solution))
    clean = collect(tiny, tmp_path)
    assert clean.cells
    path.write_text(path.read_text("utf-8"), encoding, newline="\r\n")
    assert collect(tiny, tmp_path) == clean


@pytest.mark.parametrize(
    "text", ["", "[]", '{"cells": 3}', '{"cells": [{}]}', "<html>", "[" * 10**5]
)
def test_what_is_no_notebook_is_damaged(tiny, tmp_path, text):
    hand_in(tmp_path, "s", new_notebook()).write_text(text)
    assert "damaged" in collect(tiny, tmp_path).problems[0]


def test_the_lesson_checkpoints_and_copies_are_not_taken_for_the_answer(tiny, tmp_path):
    hand_in(tmp_path, "s", new_notebook(), f"notebooks/{NAME}.ipynb")
    hand_in(tmp_path, "s", tiny.released, f".ipynb_checkpoints/{NAME}.ipynb")
    right = hand_in(tmp_path, "s", answered(tiny.solution), f"exercises/{NAME}.ipynb")
    assert collect(tiny, tmp_path) == _submissions.Submission(_submissions.read(right))
    hand_in(tmp_path, "s", tiny.released, "old;=1.ipynb")
    assert collect(tiny, tmp_path).problems == ["other copies were ignored (old??1.ipynb)"]
    right.rename(right.with_name("new.ipynb"))
    assert collect(tiny, tmp_path).cells == _submissions.read(right.with_name("new.ipynb"))
    hand_in(tmp_path, "s", answered(tiny.solution, mean="0"), "other.ipynb")
    assert collect(tiny, tmp_path).cells is None
    assert "several files" in collect(tiny, tmp_path).problems[0]


@pytest.mark.parametrize("lost", ["metadata", "ids too"])
def test_answers_outlive_an_editor_that_drops_metadata(tiny, tmp_path, lost):
    notebook = answered(tiny.solution)
    for number, each in enumerate(notebook.cells):
        each.metadata = {}
        each.id = each.id if lost == "metadata" else f"x{number}"
    hand_in(tmp_path, "s", notebook, "renamed.ipynb")
    sources, rebuilt = answers(tiny, collect(tiny, tmp_path))
    assert sum("def median" in source for source in sources) == 1
    assert not any("NotImplementedError" in source for source in sources)
    assert rebuilt.problems == ([NO_IDS] if lost == "ids too" else [])


def test_an_answer_below_its_test_and_another_version_are_named(tiny, tmp_path):
    notebook = insert(copy.deepcopy(tiny.released), "check_median", "def median(x): return 1")
    _source.write_key(notebook, 7, {})
    cell(notebook, "check_mean").source += "\n# as it was in that version"
    notebook.cells.remove(cell(notebook, "imports"))
    hand_in(tmp_path, "s", notebook)
    assert answers(tiny, collect(tiny, tmp_path))[1].problems == [
        OTHER_VERSION,
        "median is also defined below its test, which does not count",
    ]


def test_the_command_points_out_another_version(lecturer, tiny):
    notebook = answered(tiny.solution)
    _source.write_key(notebook, 7, {})
    hand_in(Path("in"), "a", notebook)
    lecturer.receives("b")
    lecturer.grade("in")
    assert "1 from another version of the exercise (check --solutions)" in lecturer.said


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("BEGIN HIDDEN TESTS", "BEGIN HIDDEN TEST", "would see the test in check_mean"),
        ("solution-only", "solution only", "tag it solution-only"),
        ('"grade_id": "median"', '"grade_id": "mean"', "Duplicate grade id: mean"),
        ("### END SOLUTION", "", "no end solution"),
    ],
)
def test_a_slip_in_a_variant_is_named_and_releases_nothing(
    tiny, tmp_path, capsys, old, new, message
):
    path, bundle = tmp_path / f"{NAME}.ipynb", tmp_path / "course.zip"
    path.write_text(nbformat.writes(tiny.solution).replace(old, new), "utf-8")
    with pytest.raises(SystemExit, match=message):
        refresh.main(str(ROOT), str(path))
    assert main(str(ROOT), "release", "--solutions", str(tmp_path), "--output", str(bundle)) == 2
    assert message in capsys.readouterr().err
    assert not bundle.exists()


def test_a_picture_in_a_model_answer_is_not_released(tiny):
    variant = copy.deepcopy(tiny.solution)
    cell(variant, "why").attachments = {"proof.png": {"image/png": "AAAA"}}
    assert "proof.png" not in _source.text(_source.for_students(variant))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "there is no grades.csv yet"),
        (["nowhere"], "nowhere is not a folder"),
        (["in/s"], "expected in/s/<student>/<exercise>.ipynb"),
        (["in", "--output", "grades.xlsx"], "must name a .csv file"),
        (["in", "--exercise", "9"], "no exercise starts with '09'"),
        (["in", "--jobs", "0"], "--jobs"),
        (["in", "--timeout", "nan"], "--timeout"),
        (["in", "--solutions", "in"], "there are no solutions"),
    ],
)
def test_bad_input_is_named(tiny, solutions, tmp_path, monkeypatch, capsys, words, message):
    hand_in(tmp_path / "in", "s", tiny.released)
    monkeypatch.chdir(tmp_path)
    assert main(str(ROOT), "grade", "--solutions", str(solutions), *words) == 2
    assert message in capsys.readouterr().err.replace("\\", "/")
    assert [path.name for path in tmp_path.iterdir()] == ["in"]


def test_a_blank_exercise_beside_the_answered_one_is_not_graded(lecturer, tiny):
    Path("two").mkdir()
    for name in (NAME, "08_next"):
        shutil.copy(tiny.path, f"two/{name}.ipynb")
    lecturer.receives("a")
    hand_in(Path("in"), "a", tiny.released, "08_next.ipynb")
    lecturer.grade("in", "--solutions", "two")
    assert [row["exercise"] for row in rows(lecturer.grades)] == [NAME]


def test_an_unknown_encoding_is_named(capsys):
    with pytest.raises(SystemExit):
        main(str(ROOT), "grade", "in", "--encoding", "western")
    assert "'western' is no encoding" in capsys.readouterr().err


def test_a_variant_that_was_changed_but_not_refreshed_grades_nobody(tiny, tmp_path):
    variant = copy.deepcopy(tiny.solution)
    test = cell(variant, "check_mean")
    test.source = test.source.replace("size=5", "size=7")
    nbformat.write(variant, tmp_path / f"{NAME}.ipynb")
    hand_in(tmp_path / "in", "s", answered(tiny.solution))
    done = course("grade", tmp_path / "in", "--solutions", tmp_path, "--output", tmp_path / "g.csv")
    assert done.returncode == 2
    assert "fails its own test (check_mean" in done.stderr
    assert not (tmp_path / "g.csv").exists()
