"""What a later download may change in the results of an earlier one."""

import shutil
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell, new_notebook

from coursetools.marking import _assignment, _submissions
from tests.grading.classroom import NAME, RIGHT, ROOT, essay, hand_in, text_of


def test_no_lesson_is_taken_for_the_exercise_that_has_its_name():
    lessons = sorted(Path(ROOT, "notebooks").glob("*.ipynb"))
    files = [_submissions.File(path.relative_to(ROOT), _submissions.read(path)) for path in lessons]
    assignments = _assignment.load(Path(ROOT, "solutions"))
    assert {path.stem for path in lessons} & {assignment.name for assignment in assignments}
    assert _submissions.collect(files, assignments) == ({}, files)


def test_a_new_notebook_with_the_exercises_name_is_graded_if_it_answers_a_task(lecturer):
    answer = new_code_cell(f"def mean(x):\n    return {RIGHT['mean']}")
    hand_in(Path("in"), "ann", new_notebook(cells=[answer]))
    hand_in(Path("in"), "bo", new_notebook(cells=[new_code_cell("print(1)")]))
    found = lecturer.grade("in")
    assert found["ann"]["score"] == "2"
    assert found["bo"]["status"] == f"missing: the folder holds {NAME}.ipynb"


def test_a_worked_copy_counts_though_the_blank_one_has_the_right_name(lecturer, tiny):
    hand_in(Path("in"), "ann", tiny.released)
    hand_in(Path("in"), "ann", essay(tiny.solution), f"{NAME} (1).ipynb")
    assert lecturer.grade("in")["ann"]["score"] == "5"


@pytest.mark.parametrize("answers", [{}, {"mean": "0", "median": "0"}])
def test_a_blank_file_does_not_replace_graded_work(lecturer, tiny, answers):
    lecturer.receives("ann", **answers)
    before = lecturer.grade("in")["ann"]
    hand_in(Path("later"), "ann", tiny.released)
    for _ in range(2):
        after = lecturer.grade("later")["ann"]
        assert (after["score"], after["ref"]) == (before["score"], before["ref"])
        assert "blank exercise; the earlier score is kept" in after["status"]


def test_a_revision_by_one_late_student_withdraws_nobody_else(lecturer):
    lecturer.receives("ann", "bo", folder="late", mean="0")
    lecturer.grade("late")
    lecturer.receives("ann", folder="later")
    assert lecturer.grade("later")["bo"]["status"] == "ok"


def test_a_student_who_is_gone_from_a_new_download_of_the_class_has_withdrawn(lecturer):
    lecturer.receives("ann", "bo", "cy")
    lecturer.grade("in")
    shutil.copytree("in", "in (1)", ignore=shutil.ignore_patterns("cy"))
    assert lecturer.grade("in (1)")["cy"]["status"].startswith("withdrawn")


def test_a_score_that_falls_is_named(lecturer):
    lecturer.receives("ann", mean="0")
    lecturer.receives("ann", folder="late")
    lecturer.grade("in")
    lecturer.grade("late")
    assert "Warning" not in lecturer.said
    lecturer.grade("in")
    assert f"Warning: 'ann' falls from 5 to 3 in {NAME}." in lecturer.said


def test_the_summary_of_an_earlier_exercise_needs_no_submissions(lecturer, tiny):
    Path("variants").mkdir()
    for name in (NAME, "99_later"):
        shutil.copy(tiny.path, f"variants/{name}.ipynb")
    hand_in(Path("one"), "ann", essay(tiny.solution, "First answer."))
    hand_in(Path("two"), "ann", essay(tiny.solution, "Second answer."), "99_later.ipynb")
    for words in (["one"], ["two"], []):
        lecturer.grade(*words, "--solutions", "variants")
    assert "First answer." not in text_of("grades_summary.html")
    before = lecturer.grades.read_bytes()
    lecturer.grade("--exercise", NAME, "--solutions", "variants")
    assert "First answer." in text_of("grades_summary.html")
    assert lecturer.grades.read_bytes() == before


def test_the_summary_can_be_made_again_in_a_course_with_one_exercise(lecturer):
    lecturer.receives("ann")
    lecturer.grade("in")
    Path("grades_summary.html").unlink()
    lecturer.grade()
    assert not Path("grades_summary.html").exists()
    lecturer.grade("--exercise", NAME)
    assert "ann" in text_of("grades_summary.html")


def test_a_lecturer_who_forgets_the_seed_is_reminded(lecturer):
    lecturer.receives("ann")
    for words in (["in", "--seed", "secret"], []):
        lecturer.grade(*words)
        assert "--seed" not in lecturer.said
    for words in (["in"], ["in", "--seed", "0"]):
        lecturer.grade(*words)
        assert "give a secret --seed" in lecturer.said


def test_a_single_notebook_is_refused_with_advice(lecturer, tiny):
    path = hand_in(Path("in"), "ann", essay(tiny.solution))
    assert "a folder with the student's name" in lecturer.refused(str(path))
