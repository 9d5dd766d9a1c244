"""What failed calls cost a tuning over instances.

    python benchmarks/tuning/instance_failures.py

Prints the last table under "Failed calls" in docs/tuning-benchmark.md.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from ectest import spo

Config = dict[str, float]
Fails = Callable[[Config, int, np.random.Generator], bool]

SPACE = {"x": spo.Float(0, 1), "y": spo.Float(0, 1)}
INSTANCES, BUDGET, SEEDS = range(6), 120, range(1000, 1040)
WORLDS: dict[str, Fails] = {
    "no call": lambda config, instance, rng: False,
    "every call on one instance": lambda config, instance, rng: instance == 3,
    "30% of calls, by chance": lambda config, instance, rng: rng.random() < 0.3,
    "half of the space": lambda config, instance, rng: config["x"] > 0.5,
}


def regret(config: Config) -> float:
    return 6 * (config["x"] - 0.3) ** 2 + 6 * (config["y"] - 0.6) ** 2


def objective(fails: Fails, config: Config, instance: int, seed: int) -> float:
    rng = np.random.default_rng(seed)
    if fails(config, instance, rng):
        return np.nan
    return instance + regret(config) + 0.15 * rng.standard_t(3)


def main() -> None:
    print("| what fails | median regret | mean regret |\n|---|---|---|")
    for name, fails in WORLDS.items():
        tune = partial(spo.tune, partial(objective, fails), SPACE, instances=INSTANCES)
        regrets = [regret(tune(budget=BUDGET, seed=seed, progress=False).best) for seed in SEEDS]
        print(f"| {name} | {np.median(regrets):.3f} | {np.mean(regrets):.3f} |", flush=True)


if __name__ == "__main__":
    main()
