"""Times `tidegate.fit` on a frame against `tidegate fit` on its file, in CPU seconds on one thread.

Usage: python_overhead.py FILE.csv TARGET [KEY=VALUE...], with the package and the command on the paths.
"""

import logging
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from typing import Any

import pandas as pd

import tidegate

ROUNDS = 5


def cpu_seconds(work: Callable[[], object]) -> float:
    before = sum(os.times()[:4])
    work()
    return sum(os.times()[:4]) - before


def main() -> None:
    file, target, *words = sys.argv[1:]
    words += [f"target={target}", "threads=1", "device=cpu"]
    options: dict[str, Any] = dict(word.split("=", 1) for word in words)
    frame = pd.read_csv(file)
    logging.disable()
    with tempfile.TemporaryDirectory() as out:
        command = ["tidegate", "fit", file, "--out", out, "--force", *(f"--set={word}" for word in words)]
        ways: dict[str, Callable[[], object]] = {
            "command": lambda: subprocess.run(command, check=True, capture_output=True),
            "python": lambda: tidegate.fit(frame, out=out, force=True, quiet=True, **options),
            "import": lambda: subprocess.run([sys.executable, "-c", "import tidegate"], check=True),
        }
        rounds = [{name: cpu_seconds(work) for name, work in ways.items()} for _ in range(ROUNDS)]
    best = {name: min(times[name] for times in rounds) for name in ways}
    for name, seconds in best.items():
        print(f"{name:<8}{seconds:6.2f} s")
    print(f"Python adds {best['python'] / best['command'] - 1:+.1%} to a fit, and its start once")


if __name__ == "__main__":
    main()
