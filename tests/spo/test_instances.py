"""Tuning over instances, on objectives whose true means are known exactly."""

import math
import os
import warnings

import numpy as np
import pandas as pd
import pytest

import ectest
from ectest import spo

SPACE = {"x": spo.Float(0, 1), "y": spo.Float(0, 1)}
LEVELS = [-700.0, 40.0, 310.0, -90.0, 555.0, 0.0]


def loss(config):
    return 4 * (config["x"] - 0.3) ** 2 + 4 * (config["y"] - 0.8) ** 2


def objective(config, level, seed):
    return level + loss(config) + np.random.default_rng(seed).normal(0, 0.1)


def tune(function=objective, instances=LEVELS, budget=100, seed=1, **how):
    return spo.tune(
        function, SPACE, instances=instances, budget=budget, seed=seed, progress=False, **how
    )


def codes(tuning):
    return {note.code for note in tuning.notes}


def in_phase(tuning, phase):
    return tuning.history[tuning.history["phase"] == phase]


@pytest.fixture(scope="module")
def tuning():
    return tune()


@pytest.mark.parametrize("seed", range(4))
def test_levels_far_larger_than_the_effects_do_not_mislead(seed):
    """A random configuration has a mean loss of 1.2, and the levels span 1,255."""
    found = tune(seed=seed)
    assert loss(found.best) < 0.05
    assert found.estimate == pytest.approx(np.mean(LEVELS) + loss(found.best), abs=0.15)
    assert found.interval[1] - found.interval[0] < 0.5


def test_other_levels_give_the_same_recommendation(tuning):
    assert tune(instances=[0.0] * len(LEVELS)).best == tuning.best


def test_the_finalists_race_on_the_same_instances(tuning):
    heats = in_phase(tuning, "race").groupby("step")
    assert len(heats)
    for _, heat in heats:
        courses = heat.groupby(["x", "y"])["instance"].agg(lambda own: tuple(sorted(own)))
        assert len(courses) > 1
        assert courses.nunique() == 1


@pytest.mark.parametrize("count", [1, 2, 7, 19, 30, 5000])
def test_the_confirmation_is_spread_evenly_and_the_budget_is_kept(count):
    found = tune(instances=[0.0] * count)
    runs = np.bincount(in_phase(found, "confirmation")["instance"], minlength=count)
    assert runs.max() - runs.min() <= 1
    assert len(found.history) == found.history["seed"].nunique() == 100
    assert found.interval[0] < found.estimate < found.interval[1]


def test_the_mean_over_the_instances_is_minimised_where_they_disagree():
    """The mean of (x − 0.1)², (x − 0.1)² and (x − 1)² is lowest at 0.4. Most prefer 0.1."""

    def disagreeing(config, wish, seed):
        return (config["x"] - wish) ** 2 + np.random.default_rng(seed).normal(0, 0.01)

    found = [tune(disagreeing, [0.1, 0.1, 1.0], 150, seed).best["x"] for seed in range(5)]
    assert np.median(found) == pytest.approx(0.4, abs=0.08)


def test_the_history_names_instances_by_their_keys_or_positions(tuning):
    named = tune(instances=dict(zip("abcdef", LEVELS, strict=True)))
    assert list(named.history["instance"]) == ["abcdef"[i] for i in tuning.history["instance"]]


def test_scales_that_differ_get_a_note_and_their_logarithms_do_not():
    def seconds(config, size, seed):
        return size * math.exp(objective(config, 0, seed))

    sizes = [1, 10, 100, 1000]
    [note] = [note for note in tune(seconds, sizes).notes if note.code == "instance-scales"]
    assert "logarithm" in note
    assert "instance-scales" not in codes(tune(lambda *run: math.log(seconds(*run)), sizes))


@pytest.mark.parametrize("seed", range(4))
def test_levels_that_only_shift_the_results_get_no_note_on_scale(seed):
    assert "instance-scales" not in codes(tune(instances=range(5, 13), seed=seed))


def test_an_instance_that_always_fails_is_named_and_left_out():
    found = tune(instances={"one": 1.0, "broken": None, "two": 2.0, "three": 3.0})
    [note] = [note for note in found.notes if note.code == "failed-instances"]
    assert "broken" in note
    assert loss(found.best) < 0.1
    assert found.estimate == pytest.approx(2 + loss(found.best), abs=0.15)


@pytest.mark.parametrize("result", [0.0, 1e-300, 1e308])
def test_extreme_results_give_a_tuning_without_warnings(result):
    with warnings.catch_warnings(action="error"):
        found = tune(lambda config, level, seed: result * config["x"], budget=40)
    assert found.estimate == pytest.approx(result * found.best["x"], abs=result * 1e-12)


def test_good_enough_refers_to_the_mean_over_all_instances():
    mean = np.mean(LEVELS)
    assert len(tune(budget=200, good_enough=mean + 0.5).history) < 200
    assert len(tune(good_enough=mean - 0.5).history) == 100


@pytest.mark.parametrize("bad", ["one", {1, 2}, [], 5, pd.DataFrame({"a": [1]})])
def test_bad_instances_are_refused(bad):
    with pytest.raises(ValueError, match=r"instances (must be a list|is empty)"):
        tune(instances=bad)


def test_jobs_and_a_store_change_nothing(tuning, tmp_path):
    store = tmp_path / "tuning.sqlite"
    for how in {"jobs": 2, "store": store}, {"store": store}:
        other = tune(**how)
        pd.testing.assert_frame_equal(other.history, tuning.history)
        assert repr(other) == repr(tuning)
        assert len(ectest.load(store, attempts=True)) == 100


def test_a_dask_client_changes_nothing(tuning):
    from distributed import Client

    local = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with Client(n_workers=1, threads_per_worker=1, processes=False, **local) as client:
        found = tune(client=client)
    pd.testing.assert_frame_equal(found.history, tuning.history)


def test_an_instance_file_that_has_changed_is_run_again(tmp_path):
    def from_file(config, path, seed):
        return objective(config, os.path.getsize(path), seed)

    file, store = tmp_path / "instance.txt", tmp_path / "tuning.sqlite"
    file.write_text("1")
    before = tune(from_file, [file], 30, store=store)
    file.write_text("1" * 101)
    after = tune(from_file, [file], 30, store=store)
    assert after.estimate == pytest.approx(before.estimate + 100)


def test_an_instance_that_always_fails_does_not_mislead_the_search():
    # In about one tuning of four, the whole initial design runs on the broken instance.
    instances = [1.0, None, 2.0, 3.0]
    found = [tune(instances=instances, budget=80, seed=seed) for seed in range(12)]
    assert any(tuning.history["value"][:10].isna().all() for tuning in found)
    assert max(loss(tuning.best) for tuning in found) < 0.1  # the mean over the space is 1.2
    for tuning in found:
        assert not codes(tuning) & {"failures-blamed", "failures-left-out"}


def test_the_search_finds_the_optimum_beside_a_region_that_fails():
    def fragile(config, level, seed):
        return math.nan if config["x"] > 0.5 else objective(config, level, seed)

    found = [tune(fragile, budget=80, seed=seed) for seed in range(10)]
    assert all("failures-blamed" in codes(tuning) for tuning in found)
    assert np.median([loss(tuning.best) for tuning in found]) < 0.05  # half of the noise's sd
