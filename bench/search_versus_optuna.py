"""Runs small searches with and without pruning, at random, and in Optuna, and prints the tables of the docs.

Every search takes one thread, and times are CPU seconds. Outcomes are kept in --work, so a run can be
repeated or continued at no cost; empty that folder to measure afresh.
"""

import argparse
import json
import math
import os
import subprocess
import sys
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from statistics import geometric_mean, median

from search_optuna import run_optuna
from search_tasks import LOOKBACK, SPACE, TASKS, TEST_ROWS, TRAIN_ROWS, VALIDATION_ROWS, Outcome

SHORT = "--iterations=7"
VARIANTS = {
    "pruned": [SHORT],
    "unpruned": [SHORT, "--no-prune"],
    "random": [SHORT, "--method=random"],
    "default": [],
}


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def run_tidegate(command: list[str], out: Path) -> Outcome:
    """Reads the process's clock as it reports each trial, which leaves out the training of the winner."""
    ends: dict[int, float] = {}
    command = [*command, "--out", str(out), "--force"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as search:
        for line in search.stderr or []:
            if line.startswith("trial "):
                ends[int(line.split()[1])] = cpu_seconds(search.pid)
    if search.returncode != 0:
        sys.exit(f"{' '.join(command)} failed with status {search.returncode}")
    trials = [json.loads(line) for line in (out / "trials.jsonl").read_text().splitlines()]
    gains: list[tuple[float, float]] = []
    for number, seconds in ends.items():
        if trials[number]["status"] == "complete" and (not gains or trials[number]["fitness"] < gains[-1][1]):
            gains.append((seconds, trials[number]["fitness"]))
    return Outcome(sum(trial["epochs"] for trial in trials), max(ends.values()), gains)


@dataclass(frozen=True)
class Case:
    name: str
    seed: int
    options: argparse.Namespace

    def outcome(self, variant: str) -> Outcome:
        folder: Path = self.options.work / f"{self.name}-{self.seed}-{variant}"
        kept = folder / "outcome.json"
        if not kept.exists():
            print(folder.name, file=sys.stderr)
            folder.mkdir(parents=True, exist_ok=True)
            kept.write_text(json.dumps(asdict(self.measure(variant, folder))))
        return Outcome(**json.loads(kept.read_text()))

    def measure(self, variant: str, folder: Path) -> Outcome:
        task = TASKS[self.name]
        rows = task.rows(self.options.data)
        if variant == "optuna":
            return run_optuna(rows, task.horizon, self.seed, self.options.optuna_trials)
        rows.to_csv(folder / "rows.csv", index=False)
        (folder / "space.yaml").write_text(json.dumps(SPACE))
        flags = {
            "preset": "pso_bigru",
            "time": "none",
            "target": task.columns[0],
            "features": ",".join(task.columns[1:]),
            "horizon": task.horizon,
            "lookback": LOOKBACK,
            "split": f"{TRAIN_ROWS},{VALIDATION_ROWS},{TEST_ROWS}",
            "set": "hidden=16",
            "space": folder / "space.yaml",
            "seed": self.seed,
            "workers": 1,
        }
        command = [str(self.options.program), "search", str(folder / "rows.csv"), *VARIANTS[variant]]
        return run_tidegate(command + [f"--{flag}={value}" for flag, value in flags.items()], folder)


@dataclass(frozen=True)
class Column:
    heading: str
    value: Callable[[Case], float]
    text: Callable[[float], str]
    summary: Callable[[Iterable[float]], float] = geometric_mean


def print_table(cases: list[Case], summary: str, columns: list[Column]) -> None:
    values = [[column.value(case) for column in columns] for case in cases]
    values.append([column.summary(row[i] for row in values) for i, column in enumerate(columns)])
    rows = [["file, seed", *(column.heading for column in columns)], ["---"] * (len(columns) + 1)]
    for label, row in zip([*(f"{case.name}, {case.seed}" for case in cases), summary], values, strict=True):
        rows.append([label, *(column.text(value) for column, value in zip(columns, row, strict=True))])
    print("".join(f"| {' | '.join(row)} |\n" for row in rows))


def fitness_against(heading: str, variant: str, other: str) -> Column:
    return Column(
        heading,
        lambda case: case.outcome(variant).fitness / case.outcome(other).fitness,
        lambda r: f"{r - 1:+.1%}",
    )


def pruning_columns() -> list[Column]:
    return [
        Column("epochs, unpruned", lambda case: case.outcome("unpruned").epochs, "{:.0f}".format),
        Column("pruned", lambda case: case.outcome("pruned").epochs, "{:.0f}".format),
        Column(
            "fewer by",
            lambda case: case.outcome("unpruned").epochs / case.outcome("pruned").epochs,
            "{:.1f}x".format,
        ),
        fitness_against("winner's fitness, against unpruned", "pruned", "unpruned"),
        fitness_against("against random search", "pruned", "random"),
    ]


def optuna_columns() -> list[Column]:
    def catching_up(case: Case) -> float:
        return case.outcome("default").seconds_to_reach(case.outcome("optuna").fitness)

    def timed(heading: str, value: Callable[[Case], float], form: str = "{:.1f}") -> Column:
        return Column(heading, value, lambda x: "never" if math.isinf(x) else form.format(x), median)

    return [
        timed("Optuna, s", lambda case: case.outcome("optuna").cpu_seconds),
        timed("to its best, s", lambda case: case.outcome("optuna").gains[-1][0]),
        timed("tidegate, s", lambda case: case.outcome("default").cpu_seconds),
        timed("to Optuna's best, s", catching_up),
        timed(
            "share of Optuna's time",
            lambda case: catching_up(case) / case.outcome("optuna").cpu_seconds,
            "{:.2f}",
        ),
        replace(fitness_against("winner's fitness, against Optuna's", "default", "optuna"), summary=median),
    ]


def main() -> None:
    root = Path(__file__).resolve().parent.parent
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "data", type=Path, help=f"a folder with {', '.join(task.file for task in TASKS.values())}"
    )
    parser.add_argument("--program", type=Path, default=root / "build" / "tools" / "tidegate")
    parser.add_argument("--work", type=Path, default=root / "runs" / "search-bench")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument(
        "--optuna-trials", type=int, default=50, help="0 leaves it out (default: %(default)s)"
    )
    options = parser.parse_args()
    for file in [options.program, *(options.data / task.file for task in TASKS.values())]:
        if not file.is_file():
            parser.error(f"{file} does not exist")

    cases = [Case(name, seed, options) for name in TASKS for seed in range(options.seeds)]
    print_table(cases, "geometric mean", pruning_columns())
    if options.optuna_trials > 0:
        print_table(cases, "median", optuna_columns())


if __name__ == "__main__":
    main()
