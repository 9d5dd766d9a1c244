"""The overall verdict on each pair, and the size beside it."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
import scipy.stats

import ectest
from ectest.comparison import _chances
from tests.comparison.runs import noted, table


def ladder(algorithms, problems, step=0.5, seed=1):
    """Heavy-tailed runs on scales from 1e-6 to 1e6. Each algorithm is a step behind the last."""
    rng = np.random.default_rng(seed)
    cells = {
        f"f{i}": {
            f"A{j}": scale * np.exp(step * j + rng.standard_t(3, 9)) for j in range(algorithms)
        }
        for i, scale in enumerate(np.logspace(-6, 6, problems))
    }
    return table(**cells)


def overall_pairs(runs, **options):
    return pd.DataFrame(ectest.compare(runs, paired=False, **options).overall["pairs"])


def test_the_p_values_against_scipy_and_enumeration():
    chances = np.random.default_rng(1).beta(3, 1.5, (4, 9))
    alone, adjusted = _chances.sign_flip_tests(chances)
    leads = chances - 0.5
    exact = scipy.stats.permutation_test((leads,), np.sum, permutation_type="samples", axis=1)
    assert alone == pytest.approx(exact.pvalue)

    # Westfall and Young's algorithm, step by step over all 512 patterns.
    def statistic(pair, signs):
        return abs(leads[pair] @ signs) / np.linalg.norm(leads[pair])

    left, p = sorted(range(4), key=lambda pair: -statistic(pair, np.ones(9))), 0
    while left:
        largest = [max(statistic(i, s) for i in left) for s in product([1, -1], repeat=9)]
        p = max(p, np.mean(np.array(largest) >= statistic(left[0], np.ones(9)) - 1e-12))
        assert adjusted[left.pop(0)] == pytest.approx(p)


def test_random_patterns_are_close_to_the_exact_sign_test():
    (p,), _ = _chances.sign_flip_tests(np.array([[1.0] * 26 + [0.0] * 14]))
    assert p == pytest.approx(scipy.stats.binomtest(26, 40).pvalue, abs=0.006)


@pytest.mark.parametrize(("won", "problems"), [(0, 3), (3, 3), (7, 10), (60, 100)])
def test_the_interval_of_wins_and_losses_is_clopper_and_pearsons(won, problems):
    found = _chances.interval(1.0 * (np.arange(problems) < won), 0.05)
    assert found == pytest.approx(scipy.stats.binomtest(won, problems).proportion_ci(), abs=0.02)


def test_the_interval_allows_for_a_rare_loss_that_was_not_seen():
    # A chance of 0.625 on 80% of problems and 0 on the rest averages 0.5. Ten problems show
    # none of the rest in 11% of samples.
    low, high = _chances.interval(np.full(10, 0.625), 0.05)
    assert low < 0.5 < 0.625 < high


@pytest.mark.parametrize("higher", [False, True])
def test_the_chance_is_the_mean_share_of_runs_won(higher):
    runs = ladder(2, 8)
    shares = [
        np.mean(a.value.to_numpy()[:, None] > b.value.to_numpy())
        for _, problem in runs.groupby("problem")
        for (_, a), (_, b) in [problem.groupby("algorithm")]
    ]
    (pair,) = overall_pairs(runs, higher_is_better=higher).itertuples()
    assert pair.chance == pytest.approx(np.mean(shares) if higher else 1 - np.mean(shares))
    assert pair.interval[0] < pair.chance < pair.interval[1]


def test_bars_break_with_eight_problems_where_sign_tests_could_not():
    # Eight wins of eight give p = 2/256, and Holm's factor for 21 pairs takes that above 0.05.
    pairs = overall_pairs(ladder(7, 8, step=1.5))
    assert (pairs.verdict == "better").sum() > 10
    assert (pairs.verdict != "worse").all()
    assert (pairs[pairs.verdict == "better"].chance > 0.5).all()


def test_neither_other_algorithms_nor_the_order_of_rows_change_a_pair():
    runs = ladder(4, 20, step=0.15)
    own = ["a", "b", "p", "chance", "interval"]
    alone = overall_pairs(runs[runs.algorithm < "A2"])[own]
    reordered = runs.sort_values("problem", ascending=False, kind="stable")
    for other in (runs, reordered):
        pd.testing.assert_frame_equal(overall_pairs(other)[own][:1], alone)


@pytest.mark.parametrize(("problems", "possible"), [(5, False), (6, True)])
def test_too_few_problems_are_named_in_the_opening(problems, possible):
    result = ectest.compare(ladder(2, problems, step=30), paired=False)
    assert (result.overall["bars"] == []) == possible
    opening = " ".join(str(result).split("Across the problems")[0].split())
    assert ("every overall verdict must be undecided" in opening) != possible


def test_narrow_wins_and_heavy_losses_get_a_warning():
    # A wins 5 of 9 pairs of runs on 21 problems, and none on 19.
    narrow, heavy = {"A": [1, 3, 6], "B": [2, 4, 5]}, {"A": [7, 8, 9], "B": [1, 2, 3]}
    runs = table(**{f"f{i}": narrow if i < 21 else heavy for i in range(40)})
    result = ectest.compare(runs, paired=False)
    (pair,) = result.overall["pairs"]
    assert (pair["verdict"], pair["chance"]) == ("worse", pytest.approx(21 / 40 * 5 / 9))
    assert noted(result, "'B' beats 'A', but 'A' has the better median on more problems")


def test_with_one_value_a_problem_the_chance_is_the_share_won():
    values = pd.DataFrame({"A": [1, 2, 3, 4], "B": [2, 3, 3, 1]}, list("pqrs"))
    (pair,) = ectest.compare(values).overall["pairs"]
    assert (pair["test"], pair["chance"]) == ("wilcoxon", 2.5 / 4)


@pytest.mark.parametrize(("k", "alpha"), [(2, 0.05), (7, 0.001), (60, 0.1)])
def test_the_critical_difference_against_scipy(k, alpha):
    values = pd.DataFrame(np.eye(3, k), list("pqr"), [f"A{i}" for i in range(k)])
    found = ectest.compare(values, baseline="A0", alpha=alpha).overall["critical_difference"]
    q = scipy.stats.studentized_range.ppf(1 - alpha, k, np.inf)
    assert found == pytest.approx(q * np.sqrt(k * (k + 1) / 36))
