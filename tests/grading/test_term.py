"""A whole term, with the real commands and real kernels."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat

from coursetools.marking import _grades
from coursetools.marking.__main__ import main
from tests.grading.classroom import NAME, RIGHT, ROOT, cell, edit, rows, text_of, zipped

WEEKS = ["01_first", "02_second", "03_third"]
ANN, BO, WANG = "Ann Müller", "Bo Berg", "王 小明"
OPTIONS = ["--solutions", "variants", "--timeout", "600", "--jobs", "2"]


def test_a_term(solutions, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("variants").mkdir()
    for name in WEEKS:
        shutil.copy(solutions / f"{NAME}.ipynb", f"variants/{name}.ipynb")
    grades = Path("grades.csv")

    def run(*words):
        assert main(str(ROOT), *words, *OPTIONS) == 0, capsys.readouterr().err
        return capsys.readouterr().out

    assert main(str(ROOT), "release", "--output", "course.zip", "--solutions", "variants") == 0

    def moodle(file, week, solved):
        """A download, in which each student has solved these tasks. Moodle's ids change weekly."""
        files = {}
        for number, (student, tasks) in enumerate(solved.items(), 100 * week):
            name = f"{WEEKS[week - 1]}.ipynb"
            text = zipfile.Path("course.zip", f"ectest-course/exercises/{name}").read_text("utf-8")
            notebook = nbformat.reads(text, 4)
            for task in tasks:
                cell(notebook, task).source = f"def {task}(x):\n    return {RIGHT[task]}"
            cell(notebook, "why").source = f"**{student}** in week {week}."
            content = nbformat.writes(notebook) if tasks else "damaged"
            files[f"{student}_{number}_assignsubmission_file/{name}"] = content
        Path(file).write_bytes(zipped(files))
        return file

    def row(student, week):
        [found] = [
            r for r in rows(grades) if (r["student"], r["exercise"]) == (student, WEEKS[week - 1])
        ]
        return found["score"], found["hand_score"], found["status"].partition(":")[0]

    # Week 1. Wang has not joined yet.
    run("grade", moodle("week1.zip", 1, {ANN: RIGHT, BO: ["mean"]}))
    overruled = {"overrule_score": "4", "overrule_reason": "You showed me the median."}
    edit(grades, {ANN: {"hand_score": "3,5", "comment": "Good;\nbut short."}, BO: overruled})

    # Week 2. Ann's file is damaged, and Bo is late.
    run("grade", moodle("week2.zip", 2, {ANN: [], WANG: ["median"]}))
    assert [row(name, 2)[2] for name in (ANN, BO, WANG)] == ["not graded", "missing", "ok"]
    summary = text_of("grades_summary.html")
    assert summary.index(ANN) < summary.index(BO) < summary.index("The most frequent mistakes")
    edit(grades, {(WANG, WEEKS[1]): {"hand_score": "2"}})
    said = run("grade", moodle("late.zip", 2, {BO: RIGHT}))
    assert "1 not in this folder, whose score is kept" in said
    assert f"{WANG} in week 2" in text_of("grades_summary.html")
    run("grade", "week2.zip")  # Bo was never in this one, so he has not withdrawn

    # Week 3. Bo withdraws, and Ann hands in again after her answer was marked.
    run("grade", moodle("week3.zip", 3, {ANN: ["mean"], BO: ["mean"]}))
    edit(grades, {(ANN, WEEKS[2]): {"hand_score": "1"}})
    run("grade", moodle("week3.zip", 3, {ANN: RIGHT}), "--exercise", "3")
    summary = text_of("grades_summary.html")
    assert f"{BO} {WEEKS[2]} {_grades.WITHDRAWN}" in summary
    assert f"{ANN} {WEEKS[2]} from 2 to 5" in summary

    # A regrade of week 1, with its output in a pipe that cannot take a Chinese name.
    Path("again").mkdir()
    shutil.copy("week1.zip", "again")
    Path(f"again/{WANG}.ipynb").touch()
    command = [sys.executable, "-m", "coursetools.marking", ROOT, "grade", "again"]
    variables = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([*command, *OPTIONS], env=variables, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert b"\\u738b" in done.stdout

    assert {name: [row(name, week) for week in (1, 2, 3)] for name in (ANN, BO, WANG)} == {
        ANN: [("5", "3,5", "ok"), ("0", "", "not graded"), ("5", "1", "ok")],
        BO: [("4", "", "overruled"), ("5", "", "ok"), ("2", "", "withdrawn")],
        WANG: [("0", "", "missing"), ("3", "2", "ok"), ("0", "", "missing")],
    }
    ann, bo = (text_of(f"grades_feedback/{name}.html") for name in (ANN, BO))
    assert "01_first 5 of 5 3.5 of 4 02_second not graded 03_third 5 of 5 1 of 4" in ann
    assert "Good; but short." in ann
    assert "The tests gave 2. The reason: You showed me the median." in bo
    assert bo.count("Task 1. Write: the mean 2 of 2 Right.") == 3
    assert ANN not in bo
