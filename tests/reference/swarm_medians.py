"""Prints the median results of PySwarms that tests/optim/swarm_test.cpp holds the swarm to."""

import statistics
from contextlib import chdir
from tempfile import TemporaryDirectory

import numpy as np

DIMENSIONS, SEEDS = 5, 51
BUDGETS = [(15, 20), (30, 200)]
REACH = {"sphere": 5.12, "rosenbrock": 2.048, "rastrigin": 5.12}
# Clerc's constriction, the usual choice.
CONSTANTS = {"w": 0.7298, "c1": 1.49618, "c2": 1.49618}


def solve(function: str, particles: int, iterations: int, seed: int) -> float:
    # Importing it starts a log file in the current folder.
    from pyswarms.single import GlobalBestPSO
    from pyswarms.utils.functions import single_obj

    np.random.seed(seed)
    high = np.full(DIMENSIONS, REACH[function])
    swarm = GlobalBestPSO(particles, DIMENSIONS, CONSTANTS, bounds=(-high, high))
    return float(swarm.optimize(getattr(single_obj, function), iterations + 1, verbose=False)[0])


def main() -> None:
    with TemporaryDirectory() as folder, chdir(folder):
        for particles, iterations in BUDGETS:
            for function in REACH:
                results = [solve(function, particles, iterations, seed) for seed in range(SEEDS)]
                print(f"{function}, {particles} x {iterations}: {statistics.median(results):.3g}")


if __name__ == "__main__":
    main()
