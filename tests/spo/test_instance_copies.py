"""Without a store or workers the objective is not copied, but each instance still is."""

import enum
import math
import threading
import warnings

import pytest

from ectest import spo

SPACE = {"x": spo.Float(0, 1)}


def tune(objective, instances):
    return spo.tune(objective, SPACE, instances=instances, budget=30, seed=1, progress=False)


def counts_its_calls(config, instance, seed):
    instance["calls"].append(seed)
    return len(instance["calls"])


@pytest.mark.parametrize("part", [None, threading.Lock(), math], ids=["plain", "lock", "module"])
def test_a_run_leaves_nothing_in_an_instance_whatever_else_it_holds(part):
    instances = [{"calls": [], "part": part} for _ in range(3)]
    with warnings.catch_warnings(action="error"):
        tuning = tune(counts_its_calls, instances)
    assert set(tuning.history["value"]) == {1}
    assert [instance["calls"] for instance in instances] == [[], [], []]


@pytest.mark.parametrize("part", [None, threading.Lock(), math], ids=["plain", "lock", "module"])
def test_the_objective_recognises_the_classes_and_functions_in_a_copy(part):
    class Size(enum.Enum):
        SMALL = 1

    class Task:
        def __init__(self):
            self.size, self.function, self.part = Size.SMALL, function, part

    def function():
        return 0

    def recognises(config, task, seed):
        same = isinstance(task, Task) and task.size is Size.SMALL and task.function is function
        return float(same and task is not original)

    original = Task()
    assert set(tune(recognises, [original]).history["value"]) == {1}


def test_an_instance_that_fails_only_when_its_copy_is_made_gets_the_warning():
    class Remembers(dict):
        def __reduce_ex__(self, protocol):
            return int, ("not a number",)

    with pytest.warns(RuntimeWarning, match=r"cannot be copied.*in the instance 'one'"):
        tuning = tune(counts_its_calls, {"one": Remembers(calls=[])})
    assert tuning.history["value"].max() == 30
    assert "shared-object" in [note.code for note in tuning.notes]
