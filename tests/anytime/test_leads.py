"""The ranges of budgets, the speed-up, and the report."""

import itertools
import json
import shutil
import subprocess

import numpy as np
import pytest
import scipy.stats

from ectest import anytime, cli
from ectest.anytime import _leads
from tests.anytime.runs import LOGS, falling, invented, records


def crossing():
    """`early` starts 100 times lower, and `late` overtakes it at 100 evaluations."""
    rng = np.random.default_rng(1)
    return {"early": falling(rng, 12, 1, 1), "late": falling(rng, 12, 3, 2)}


@pytest.mark.parametrize("paired", [False, True])
def test_the_lead_changes_where_the_curves_cross(paired):
    first, second = invented(**crossing()).ahead(paired=paired).itertuples()
    assert (first.ahead, first.first, second.ahead, second.last) == ("early", 1, "late", 1000)
    assert 40 <= first.last < 100 < second.first <= 250


@pytest.mark.parametrize("alpha", [0.02, 0.05, 0.2])
def test_the_test_agrees_with_an_enumeration_of_all_deals(alpha):
    rng = np.random.default_rng(2)
    values = rng.lognormal(size=(12, 5)).cumsum(axis=1)
    values[:6] *= [1, 1.5, 2, 3, 9]
    ranks = scipy.stats.rankdata(values, axis=0) - 6.5
    deals = itertools.combinations(range(12), 6)
    largest = np.array([np.abs(ranks[list(deal)].sum(axis=0)).max() for deal in deals])
    expected = [np.mean(largest >= abs(total)) <= alpha for total in ranks[:6].sum(axis=0)]
    assert 0 < sum(expected) < 5
    assert _leads.significant_signs(values[:6], values[6:], False, alpha).tolist() == expected


def test_equal_algorithms_rarely_get_a_range():
    rng = np.random.default_rng(3)
    runs = np.minimum.accumulate(rng.lognormal(0, 2, (300, 2, 15, 25)), axis=-1)
    false = sum(_leads.significant_signs(x, y, False, 0.05).any() for x, y in runs)
    assert 3 <= false <= scipy.stats.binom.isf(0.001, 300, 0.05)


def test_solved_runs_tie_whatever_their_last_digits():
    def solving(last):
        return [{1: 9, 10: last * (1 + n / 100), 500: last * (1 + n / 100)} for n in range(15)]

    assert invented(A=solving(1e-12), B=solving(5e-9)).ahead().empty


def test_a_first_generation_that_is_recorded_later_is_no_disadvantage():
    assert invented(A=[{20: 5, 80: 5}] * 15, B=[{40: 5, 80: 5}] * 15).ahead().empty


def test_rarer_records_are_no_disadvantage_but_a_real_lead_is_still_found():
    def every(step, factor=1):
        return [
            {n: factor * (1 + run / 99) / n for n in range(step, 2001, step)} for run in range(15)
        ]

    traces = invented(often=every(20), rarely=every(100))
    assert traces.ahead().empty
    assert "records at different evaluations" in traces.notes[0]
    found = invented(often=every(20), rarely=every(100, factor=0.1)).ahead()
    assert found[["ahead", "first", "last"]].to_numpy().tolist() == [["rarely", 100, 2000]]


def lengths_as_runs(lengths, budget=1000):
    return [{1: 9, n: 0.5} | {budget: 0.5} if n < budget else {1: 9, budget: 9} for n in lengths]


def test_the_speed_up_and_its_interval_are_those_of_r():
    # R: exp(with(wilcox.test(log(b), log(a), conf.int = TRUE), c(estimate, conf.int)))
    a, b = [10, 13, 17, 22, 29, 41, 57], [31, 37, 53, 71, 97, 131, 211]
    row = invented(A=lengths_as_runs(a), B=lengths_as_runs(b)).speed_up(1).iloc[0]
    assert row[["factor", "low", "high"]].tolist() == pytest.approx(
        [3.1951220, 1.2926829, 7.4615385], rel=1e-6
    )


def test_against_a_rival_that_always_fails_only_a_lower_limit_is_known():
    traces = invented(A=lengths_as_runs([100] * 6), B=lengths_as_runs([1000] * 6))
    found = traces.speed_up(1)[["factor", "low", "high"]].iloc[0].tolist()
    np.testing.assert_equal(found, [np.nan, 10, np.inf])


def test_runs_that_cannot_be_paired_and_an_unknown_baseline_are_refused():
    traces = invented(A=[{1: 9, 2: 1}] * 3, B=[{1: 9, 2: 1}] * 4)
    with pytest.raises(ValueError, match="cannot be paired"):
        traces.ahead(paired=True)
    with pytest.raises(ValueError, match="baseline"):
        traces.ahead("C")


def test_the_command_opens_with_the_findings_and_says_when_runs_are_too_few(capsys):
    assert cli.main(["anytime", str(LOGS / "coco" / "DE"), str(LOGS / "ioh" / "NM")]) == 0
    opening = capsys.readouterr().out.partition("\n\nWhen one is ahead")[0]
    assert "Read 60 runs of 'DE', 'NM'" in opening
    assert "Warning: 6 of the 6 comparisons have so few runs" in opening
    assert len(opening.splitlines()) <= 25
    assert cli.main(["anytime", str(LOGS / "ioh"), "--dimension", "3"]) == 2
    assert "no dimension '3'" in capsys.readouterr().err


HOSTILE = r"<b>$a_1$ \x & 5%"


@pytest.fixture
def hostile():
    return anytime.read(records(**crossing()).replace("late", HOSTILE))


def test_each_format_holds_the_ranges_and_a_name_stays_text(hostile, tmp_path):
    for suffix in "json", "html", "json":
        hostile.report(output=tmp_path / f"report.{suffix}")
    content = json.loads((tmp_path / "report.json").read_text("utf-8"))
    assert [row["ahead"] for row in content["ranges"]] == ["early", HOSTILE]
    assert None in [row["ert"] for row in content["ert"]]
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "<b>" not in page
    assert "&lt;b&gt;$a_1$" in page
    assert page.count("<img") == 3


def test_the_folder_compiles_and_an_edited_file_is_kept(hostile, tmp_path):
    for _ in range(2):
        hostile.report(output=tmp_path)
    assert b"/Type3" not in (tmp_path / "ecdf.pdf").read_bytes()
    (tmp_path / "methods.tex").write_text("mine")
    with pytest.raises(ValueError, match="was changed"):
        hostile.report(output=tmp_path)
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "report"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout
    assert b"Overfull" not in log


def test_the_report_never_replaces_a_file_of_the_log(tmp_path):
    folder = shutil.copytree(LOGS / "ioh", tmp_path / "logs")
    index = folder / "DE" / "IOHprofiler_f8_Rosenbrock.json"
    with pytest.raises(ValueError, match="is an input"):
        anytime.read(folder).report(output=index)
    for _ in range(2):  # its own JSON in that folder is not taken for a log
        anytime.read(folder).report(output=folder / "report.json")


@pytest.mark.parametrize("kind", ["convergence", "ert", "ecdf"])
@pytest.mark.parametrize("sign", [1, -1])
def test_a_figure_has_a_line_for_each_algorithm(kind, sign):
    table = records(**crossing())
    traces = anytime.read(table.assign(value=sign * table["value"]), higher_is_better=sign < 0)
    (axes,) = traces.figure(kind).axes
    assert len([line for line in axes.lines if len(line.get_xdata()) > 1]) == 2
    if kind == "convergence":
        assert axes.lines[0].get_ydata()[0] == pytest.approx(sign * 10, rel=0.2)


@pytest.mark.parametrize("rare", [[1, *range(200, 1001, 200)], [10, 20, 30, 50, 100, 500, 1000]])
def test_records_at_uneven_steps_are_no_disadvantage(rare):
    def runs(evaluations):
        return [{n: (1 + run / 99) / n for n in evaluations} for run in range(15)]

    assert invented(often=runs([1, *range(10, 1001, 10)]), rarely=runs(rare)).ahead().empty


def test_algorithms_keep_the_order_of_their_table():
    # NumPy's usual sort orders equal numbers differently from one machine to another.
    names = list("qwertyuiopasdfghjklzxcvbnm")
    run = {n: 1 / n for n in range(1, 21)}
    assert invented(**{name: [run, run] for name in names}).algorithms == names


@pytest.mark.parametrize(("different", "warns"), [(1, True), (6, True), (7, False), (12, False)])
def test_runs_that_are_copies_of_each_other_get_a_warning(different, warns):
    rng = np.random.default_rng(1)
    repeated = (falling(rng, different, 2, 1) * 12)[:12]
    traces = invented(A=falling(rng, 12, 2, 1), B=repeated)
    found = [note.subject for note in traces.notes if note.code == "copied-runs"]
    assert found == (["B"] if warns else [])
    assert ("Is the seed ignored?" in str(traces.report())) == warns


def test_runs_that_solve_an_easy_problem_at_once_are_no_copies():
    assert not invented(A=[{1: 5, 2: 0}] * 10, B=[{1: 0}] * 10).notes
