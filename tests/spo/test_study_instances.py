"""Studies with instances, several tunings, a control and an ablation. The truth is constructed."""

import dataclasses
import pickle
import re
import sys
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import ectest
from ectest import spo
from ectest.spo import _ablation, _control, _further_steps
from ectest.spo._gain import Gain, gain
from ectest.spo._rounds import Cases, Rounds, best_first
from ectest.spo._runs import Runner
from ectest.spo._search import Search
from ectest.spo._space import Space
from tests.spo.test_study_report import Page

TRAIN, TEST = range(6), range(100, 108)
ODD = "<script>$\\frac{a$"
SPACE = {
    "x": spo.Float(0, 1),
    ODD: spo.Choice(["a", "b"]),
    "p": spo.Float(0, 1, when={ODD: ["b"]}),
}
ONE = {"space": {"x": spo.Float(0, 1)}, "start": {"x": 0.9}, "budget": 13}
ALONE = {"control": False, "ablation": False}


def truth(config, instance):
    branch = 2 if config.get(ODD, "a") == "a" else config["p"] / 4
    return instance % 5 / 10 + (8 + instance % 3) * (config["x"] - 0.3) ** 2 + branch


def objective(config, instance, seed):
    noise = np.random.default_rng([seed, round(1e6 * config["x"])]).normal(0, 0.05)
    return truth(config, instance) + noise


def study(objective=objective, space=SPACE, **changes):
    plan = {"start": {"x": 0.9, ODD: "a"}, "goal": "Compare.", "claim": "It helps.", "seed": 2006}
    plan |= {"unimportant": 0.5, "budget": 30, "runs": 12}
    return spo.Study(
        objective, space, **plan | {"instances": TRAIN, "test_instances": TEST} | changes
    )


def run(*arguments, **changes):
    return study(*arguments, **changes).run(progress=False)


@pytest.fixture(scope="module")
def calls():
    return []


@pytest.fixture(scope="module")
def found(calls):
    def recorded(*call):
        calls.append(call)
        return objective(*call)

    return run(recorded, tunings=3, forbidden=lambda config: config["x"] < 0.1)


def test_the_plan_states_every_call_and_none_is_forbidden(found, calls):
    planned, others = found.study.calls, Counter(found.other_runs["phase"])
    searched = sum(len(tuning.history) for tuning in found.tunings)
    assert len(calls) == 10 + searched + len(found.runs) + others.total()
    assert (
        planned["tuning"] == planned["random search"] == searched == others["random search"] == 90
    )
    assert planned["test runs"] == len(found.runs) + others["random"] == 7 * 16
    assert planned["training runs"] == sum(others[p] for p in others if "training" in p) == 7 * 12
    assert all(0 < others[part] <= planned[part] for part in ("ablation", "ablation choice"))
    assert re.search(rf"in all +{sum(planned.values())}\b", str(found.study))
    assert min(config["x"] for config, _, _ in calls) >= 0.1


@pytest.mark.parametrize("budget", [30, 450])
def test_the_plan_states_the_initial_design_that_is_run(budget, monkeypatch):
    calls = []

    def recorded(config, instance, seed):
        calls.append(config["x"])
        return objective(config, instance, seed)

    def stop(search, good_enough):
        raise InterruptedError

    planned = study(recorded, **ONE | {"budget": budget}, pilot_runs=0)
    monkeypatch.setattr(Search, "choose", stop)
    with pytest.raises(InterruptedError):
        planned.run(progress=False)
    (runs,) = set(Counter(calls).values())
    each = "one run" if runs == 1 else f"{runs} runs"
    words = " ".join(str(planned).split())
    assert f"hypercube of {len(set(calls)) - 1} points, {each} each" in words


def test_test_instances_are_run_only_to_measure(found, calls):
    measuring = found.other_runs["phase"].isin(["random", "ablation"]).sum()
    on_test = [seed for _, instance, seed in calls if instance in TEST]
    assert len(on_test) == len(found.runs) + measuring
    assert not set(on_test) & {seed for _, instance, seed in calls if instance in TRAIN}
    assert found.runs.groupby(["tuning", "instance"]).size().tolist() == [2] * 4 * 8


def test_no_choice_depends_on_the_test_results(found):
    def reversed_on_test(config, instance, seed):
        return objective(config, instance, seed) * (-1 if instance in TEST else 1)

    other = dataclasses.replace(found.study, objective=reversed_on_test).run(progress=False)
    assert other.tuning.best == found.tuning.best
    assert other.ablation["change"].equals(found.ablation["change"])
    assert other.gains["training"].equals(found.gains["training"])
    assert other.gains["test"].tolist() == pytest.approx(-found.gains["test"])
    assert found.conclusion.startswith("Important improvement shown")
    assert other.conclusion.startswith("No important improvement shown")
    best = found.gains["training"].iloc[:3].idxmax()
    assert f"take that of {best}" in found.conclusion
    assert found.tuning is found.tunings[int(best[-1]) - 1]


def test_the_gains_are_the_true_ones(found):
    for number, tuning in enumerate(found.tunings, 1):
        for name, instances in ("training", TRAIN), ("test", TEST):
            true = np.mean([truth(found.study.start, i) - truth(tuning.best, i) for i in instances])
            assert found.gains.loc[f"tuning {number}", name] == pytest.approx(true, abs=0.1)
    lead = found.gains.loc["tuned", "test"] - found.gains.loc["random search", "test"]
    assert found.control.effect == pytest.approx(lead)
    assert found.ablation["gain"].sum() == pytest.approx(
        found.gains["test"].iloc[found.tunings.index(found.tuning)]
    )


def test_the_crossed_limits_are_banerjees():
    # R: mean(g) - sqrt(qt(p, 4)^2 * var(colMeans(g)) / 5 + qt(p, 2)^2 * var(rowMeans(g)) / 3)
    g = np.array([[1.2, 0.4, 2.1, 1.5, 0.9], [0.6, 0.1, 1.2, 1.4, 0.2], [1.9, 0.8, 2.2, 2.4, 1.0]])
    crossed = Gain(g, 0 * g)
    assert crossed.test("greater", 0.05).interval[0] == pytest.approx(0.187832986191)
    assert crossed.curve(0.05)(0.187832986191) == pytest.approx(0.05)
    assert crossed.interval == pytest.approx((-0.230286310026, 2.616952976692))


def test_the_verdict_allows_for_the_differences_between_tunings(found):
    means = found.runs.pivot_table("value", "tuning", "instance").to_numpy()
    g = means[0] - means[1:]
    margins = [stats.t.ppf(0.95, len(m) - 1) * stats.sem(m) for m in (g.mean(0), g.mean(1))]
    assert found.test.interval[0] == pytest.approx(g.mean() - np.hypot(*margins))


def test_more_runs_on_the_same_instances_do_not_fake_certainty():
    def mixed(config, instance, seed):
        slope = {100: 3, 101: -1, 102: 2, 103: -1}.get(instance, 1)
        return slope * config["x"] + np.random.default_rng([seed, *map(ord, repr(config))]).random()

    found = run(mixed, **ONE, **ALONE, test_instances=range(100, 104), runs=400, unimportant=0)
    means = found.runs.pivot_table("value", "instance", "phase")
    expected = stats.ttest_rel(means["first"], means["tuned"], alternative="greater")
    assert (found.test.pvalue, found.test.df) == pytest.approx((expected.pvalue, 3))
    assert found.conclusion.startswith("No important improvement shown")
    assert "4 instances miss that 66% of the time" in found.conclusion
    assert (found.control, found.ablation) == (None, None)


def test_without_test_instances_the_verdict_is_not_general():
    found = run(**ONE, test_instances=None)
    assert found.conclusion.startswith("Nothing is shown about new instances")
    assert "On the 6 training instances" in found.conclusion
    assert "test" not in found.gains


def test_several_tunings_need_no_instances():
    def plain(config, seed):
        return objective(config, 0, seed)

    none = ONE | {"instances": None, "test_instances": None}
    once, thrice = run(plain, **none), run(plain, **none, tunings=3)
    assert thrice.tunings[0].history.equals(once.tuning.history)
    assert len({tuple(tuning.history["seed"]) for tuning in thrice.tunings}) == 3
    assert "tuning on average" in thrice.conclusion
    assert thrice.test.df < once.test.df == 11
    assert (once.control, once.ablation, once.other_runs) == (None, None, None)
    asked = run(plain, **none, control=True, ablation=True)
    assert asked.runs.equals(once.runs)
    assert asked.ablation["gain"].tolist() == pytest.approx([once.test.effect])
    assert "random search" in asked.gains.index


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"test_instances": [7, 8, 5]}, r"test_instances\[2\] is the same as instances\[5\]"),
        ({"test_instances": np.array([7.0, 8.0, 5.0])}, "must not overlap"),
        ({"instances": [np.eye(2)], "test_instances": {"a": 1, "b": 2, "c": np.eye(2)}}, "overlap"),
        ({"instances": [(3, "a")], "test_instances": [1, 2, [np.float64(3), "a"]]}, "overlap"),
        ({"instances": [{"f": 1, "d": 2}], "test_instances": [1, 2, {"d": 2, "f": 1}]}, "overlap"),
        ({"test_instances": [7, 8, 7]}, "listed only once"),
        ({"instances": None}, "test_instances needs instances"),
        ({"test_instances": [7, 8]}, "test_instances has only 2"),
        ({"instances": [1], "test_instances": None}, "instances has only 1"),
        ({"test_instances": "abc"}, "test_instances must be a list"),
        ({"tunings": 0}, "tunings must be"),
        ({"control": "yes"}, "control must be"),
        ({"forbidden": lambda config: config["x"] > 0.8}, "start is forbidden"),
    ],
)
def test_a_bad_plan_is_refused_at_once(change, message):
    with pytest.raises(ValueError, match=message):
        study(**change)


def test_one_file_under_two_names_is_an_overlap(tmp_path):
    for name in "abcd":
        (tmp_path / name).write_text(name)
    test = [tmp_path / "b", tmp_path / "c", f"{tmp_path}/./a"]
    with pytest.raises(ValueError, match="overlap"):
        study(instances=[tmp_path / "a"], test_instances=test)
    (tmp_path / "copy").write_text("b")
    with pytest.raises(ValueError, match="A copy of a file"):
        study(instances=[tmp_path / "copy"], test_instances=test)
    assert study(instances=[tmp_path / "d"], test_instances=test).test_instances == test


@pytest.mark.parametrize("tunings", [1, 3, 5])
def test_the_pilot_names_the_gain_that_is_shown_four_times_in_five(tunings):
    pilot = study(tunings=tunings).pilot(progress=False)
    assert pilot.runs["instance"].value_counts().tolist() == [2] * 5
    sd = pilot.runs.groupby("instance")["value"].var().mean() ** 0.5
    needed = float(re.search(r"roughly (\S+)", str(pilot))[1])
    # A simulation of that best case: 8 instances with 2 runs each.
    means = np.random.default_rng(1).normal(0, sd / 2**0.5, (4000, 1 + tunings, 8))
    g = needed + means[:, :1] - means[:, 1:]
    squares = (stats.t.ppf(0.95, 7) * stats.sem(g.mean(1), axis=1)) ** 2
    if tunings > 1:
        squares += (stats.t.ppf(0.95, tunings - 1) * stats.sem(g.mean(2), axis=1)) ** 2
    assert np.mean(g.mean((1, 2)) - squares**0.5 > 0.5) == pytest.approx(0.8, abs=0.05)
    factor = float(re.search(r"8 instances .* 0.5 \+ (\S+) × s", str(pilot))[1])
    assert stats.nct.sf(stats.t.ppf(0.95, 7), 7, factor * 8**0.5) == pytest.approx(0.8, abs=0.03)


@pytest.mark.parametrize("loser", ["first", "tuned"])
def test_an_instance_that_one_side_cannot_solve_is_not_dropped(loser):
    def fragile(config, instance, seed):
        lost = instance == 100 and (config["x"] == 0.9) == (loser == "first")
        return np.nan if lost else objective(config, instance, seed)

    found = run(fragile, **ONE, runs=8)
    assert found.test is None
    assert found.conclusion.startswith("No important improvement shown")
    assert found.ablation["gain"].isna().all()
    assert found.conclusion in Page(found._repr_html_()).text


def test_the_pilot_and_the_report_say_why_one_failure_can_forbid_the_test():
    def fragile(config, instance, seed):
        lost = instance == 0 or (
            instance in (101, 105) and (instance == 105) == (config["x"] == 0.9)
        )
        return np.nan if lost else objective(config, instance, seed)

    found = run(fragile, **ONE, **ALONE, runs=8, pilot_runs=12, tunings=2)
    report = " ".join(found.report().split())
    assert "1 run of the first configuration and 2 of the tuned ones together" in found.conclusion
    assert "with these positions: 1 and 5." in report
    assert "Each runs once on each instance" in str(found.pilot)
    assert report.count("Each runs once on each instance") == 2


def test_instances_without_any_result_are_not_counted_as_evidence():
    found = run(lambda c, i, seed: np.nan if i > 103 else objective(c, i, seed), **ONE, **ALONE)
    assert "drawn like the 4 test instances with results" in found.conclusion
    assert "Of the 4 test instances with results" in " ".join(found.report().split())


def test_a_run_cannot_leave_its_progress_in_the_instance():
    def improves_in_place(config, population, seed):
        population *= 0.5
        return np.log(population @ population) + np.random.default_rng(seed).normal()

    populations = list(np.random.default_rng(1).normal(size=(8, 3)))
    before = np.array(populations)
    sets = {"instances": populations[:3], "test_instances": populations[3:]}
    found = run(improves_in_place, **ONE, **ALONE, **sets)
    assert found.test.effect == 0  # x has no effect
    assert np.array_equal(populations, before)


@pytest.mark.parametrize("in_training_too", [True, False])
def test_the_conclusion_warns_of_instances_that_cannot_be_copied(in_training_too):
    import ioh

    problems = [ioh.get_problem(1, number, 2) for number in range(1, 6)]
    training = problems[:2] if in_training_too else [sum, max]
    sets = {"instances": training, "test_instances": problems[2:]}
    with pytest.warns(RuntimeWarning, match="cannot be copied"):
        found = run(lambda config, f, seed: f([config["x"], 0]), **ONE, **ALONE, **sets)
    assert "If it remembers earlier runs, the verdict can be wrong" in found.conclusion


@pytest.mark.parametrize(("instances", "expected"), [(5, (-np.inf, np.inf)), (6, (2, 2))])
def test_equal_gains_have_the_sign_tests_interval(instances, expected):
    # Enumeration: all signs agree with a chance of 2 / 32 for five, and of 2 / 64 for six.
    assert Gain(np.full((1, instances), 2.0), np.zeros((1, instances))).interval == expected


def test_a_lead_over_the_control_that_rests_on_a_few_instances_is_qualified():
    lead = np.exp(np.linspace(0, 3, 30) ** 2 / 2)[None]
    _, finding = _further_steps.control(Gain(lead, 0 * lead).test("two-sided", 0.05), study())
    assert finding.startswith("The tuner did better than random search. A few results drive")


def test_a_gain_that_holds_only_in_training_gets_a_note(found):
    other = run(lambda c, i, seed: objective(c, i, seed) * (i in TRAIN) + i, **ONE, **ALONE)
    assert "over-tuning" in [note.code for note in other.notes]
    assert "over-tuning" not in [note.code for note in found.notes]


def test_a_failed_run_takes_its_partner_with_it_and_changes_no_instances_weight():
    first, tuned = np.array([[[5, 1, 2], [9, 3, 4.0]]]), np.array([[[4, 0, 0], [np.nan, 0, 0]]])
    assert gain(first, tuned, False, instances=True).by_instance.tolist() == [1, 2, 3]


def test_huge_penalties_break_neither_text_nor_pictures():
    def penalised(config, instance, seed):
        return sys.float_info.max if config["x"] > 0.7 else objective(config, instance, seed)

    found = run(penalised, **ONE, tunings=3, runs=24)
    assert not re.search(r"\bnan\b", Page(found._repr_html_()).text)


def test_no_row_wins_by_failing_on_a_hard_instance():
    assert best_first(np.array([[1, np.nan], [np.nan, 90], [3, 110], [2, 100]])) == [3, 2, 1, 0]


def test_the_control_spends_exactly_the_budget():
    for budget in range(11, 3000):
        count, runs, finalists, further = _control.shares(budget)
        assert count * runs + finalists * further == budget
        assert count > finalists
        assert further > 0


def test_the_control_compares_on_shared_instances_and_seeds(found):
    searched = found.other_runs.query("phase == 'random search'").iloc[:30]
    count, *_ = _control.shares(30)
    assert searched.iloc[:count][["instance", "seed"]].nunique().tolist() == [1, 1]
    assert found.gains.loc["random search", "test"] > 3  # of at most 5.2


def path(function, space, first, tuned, forbidden=None):
    with Runner(lambda config, seed: function(config), 1000, progress=False) as runner:
        rounds, cases = Rounds(runner), Cases([None], np.random.default_rng(1))
        steps = _ablation.choose_path(Space(space, forbidden), first, tuned, 1, rounds, cases)
    assert steps[-1][1] == tuned
    assert len(rounds.made) <= _ablation.shares(len(first), 100, 1)[0]
    return ["+".join(names) for names, _ in steps]


def test_the_path_takes_the_best_change_first_and_its_cost_is_bounded():
    weights = dict(zip("abcdefgh", [3, -2, 8, 1, 5, 7, 2, 4], strict=True))
    space, first, tuned = (dict.fromkeys(weights, x) for x in (spo.Float(0, 1), 1.0, 0.0))
    order = path(lambda c: sum(weights[n] * c[n] for n in c), space, first, tuned)
    assert order == sorted(weights, key=weights.get, reverse=True)


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        (lambda c: c["a"] < c["b"] - 0.5, ["b", "a"]),
        (lambda c: abs(c["a"] - c["b"]) > 0.5, ["a+b"]),
    ],
)
def test_the_path_avoids_what_is_forbidden(rule, expected):
    space, first, tuned = (dict.fromkeys("ab", x) for x in (spo.Float(0, 1), 1.0, 0.0))
    assert path(lambda c: 9 * c["a"] + c["b"], space, first, tuned, rule) == expected


def test_a_child_changes_with_its_parent(found):
    assert found.ablation["parameter"].tolist() == ["x", ODD]
    assert found.ablation["change"][2] == f"a → b, with p = {found.tuning.best['p']}"


def test_the_notes_side_with_the_runs_against_the_model():
    rows = [("agreed", 5, 0.5), ("missed", 3, 0.0), ("imagined", 0, 0.4), ("harmful", -2, 0.1)]
    steps = pd.DataFrame([(name, "", g, g - 0.1, g + 0.1, share) for name, g, share in rows])
    steps.columns = ["parameter", "change", "gain", "low", "high", "model"]
    assert [(note.subject, note.code) for note in _ablation.notes(steps)] == [
        ("missed", "model-disagrees"),
        ("imagined", "model-disagrees"),
        ("harmful", "harmful-change"),
    ]


def test_the_report_shows_it_all_and_keeps_words_as_text(found):
    page = Page(found._repr_html_())
    assert "script" not in page.tags
    assert all(words in page.text for words in (ODD, found.conclusion, *found.notes))
    assert "believe the runs" in page.text
    assert {"The gain over the first configuration"} < set(page.alts)
    bars = found.figure("ablation").axes[0].patches
    assert [bar.get_width() for bar in bars] == pytest.approx(found.ablation["gain"].tolist())


def test_a_store_workers_and_a_cluster_change_nothing(tmp_path):
    from distributed import Client

    few = {"test_instances": TEST[:3], "instances": TRAIN[:2], "runs": 2, "pilot_runs": 0}
    planned, store = study(**ONE, **few), tmp_path / "runs.sqlite"
    report = planned.run(progress=False).report()
    assert planned.run(store=store, jobs=2, progress=False).report() == report
    stored = len(ectest.load(store))
    resumed = planned.run(store=store, progress=False)
    assert (resumed.report(), len(ectest.load(store))) == (report, stored)
    assert pickle.loads(pickle.dumps(resumed)).report() == report
    local = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with Client(n_workers=1, threads_per_worker=1, processes=False, **local) as client:
        assert planned.run(client=client, progress=False).report() == report
