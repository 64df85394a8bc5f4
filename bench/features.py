"""Times whole features on generated files, small and large, and prints Markdown tables.

It needs GNU time, since a child of this process would inherit its peak memory.
"""

import argparse
import contextlib
import http.client
import itertools
import os
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from goals.setup import Row, run

BUILD = Path(__file__).resolve().parent.parent / "build"
Words = Sequence[str | Path]


@dataclass(frozen=True)
class Shape:
    """Hourly rows of number columns c0, c1, ..., in one series or in many of `rows` each."""

    rows: int
    columns: int = 1
    series: int = 1

    def __str__(self) -> str:
        rows = f"{self.rows:,} x {self.columns}"
        return rows if self.series == 1 else f"{self.series:,} series of {rows}"


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    megabytes: float


def generate(shape: Shape) -> str:
    """Daily and weekly waves, a drift that the columns share, noise, and 0.5% of the cells empty."""
    random = np.random.default_rng(shape.rows + shape.columns + shape.series)
    size, each = (shape.series, shape.rows, shape.columns), (shape.series, 1, shape.columns)
    hours = np.arange(shape.rows)[:, None]
    values = 50 + 2 * random.normal(size=size)
    for period in (24, 168):
        wave = np.sin(2 * np.pi * (hours / period + random.uniform(size=each)))
        values += random.uniform(2, 10, each) * wave
    walk = random.normal(size=(shape.series, shape.rows, 1)).cumsum(axis=1)
    values += random.uniform(size=each) * 8 * np.sin(walk / 20)
    values[:, :-1][random.uniform(size=size)[:, :-1] < 0.005] = np.nan
    times = np.datetime_as_string(np.datetime64("2020-01-01T00:00:00") + 3600 * hours[:, 0]).tolist()
    has_ids = shape.series > 1
    lines = ["id," * has_ids + "time," + ",".join(f"c{i}" for i in range(shape.columns))]
    for series, rows in enumerate(values):
        pattern = f"s{series}," * has_ids + "%s" + ",%.3f" * shape.columns
        lines += [pattern % cells for cells in zip(times, *rows.T.tolist(), strict=True)]
    return "\n".join(lines).replace("nan", "") + "\n"


class Bench:
    """Runs the programs of a build folder on files that it writes to a scratch folder."""

    def __init__(self, build: Path, scratch: Path, threads: int) -> None:
        self.build, self.scratch, self.threads = build, scratch, threads
        self.tool, self.embedder = build / "tools" / "tidegate", build / "bench" / "features_embedder"
        self.variables = {"OMP_NUM_THREADS": str(threads), "CUDA_VISIBLE_DEVICES": ""}
        self.run = scratch / "run"

    def file(self, shape: Shape) -> Path:
        file = self.scratch / f"{shape.rows}-{shape.columns}-{shape.series}.csv"
        if not file.exists():
            file.write_text(generate(shape))
        return file

    def output(self, command: Words) -> str:
        return run(*command, **self.variables).output

    def cost(self, command: Words) -> Cost:
        """Of a whole process. A short one is run again for up to half a second, and the fastest counts."""
        peak = self.scratch / "peak"
        costs: list[Cost] = []
        while sum(cost.wall for cost in costs) < 0.5:
            done = run("time", "-f", "%M", "-o", peak, *command, **self.variables)
            costs.append(Cost(done.seconds, done.cpu_seconds, int(peak.read_text()) * 1024e-6))
        return min(costs, key=lambda cost: cost.wall)

    def task(self, command: str, shape: Shape, flags: str) -> Words:
        """By default, c0 a day ahead."""
        words = [*flags.split(), "--threads", str(self.threads)]
        for flag, value in {
            "--target": "c0",
            "--horizon": "24",
            "--series": "id" * (shape.series > 1),
        }.items():
            words += [flag, value] if value and flag not in words else []
        return [self.tool, command, self.file(shape), *words]

    def fit(self, shape: Shape, flags: str = "") -> Cost:
        return self.cost([*self.task("fit", shape, flags), "--out", self.run, "--force"])

    def fit_w1(self) -> Path:
        """The bigru preset on four columns, and a file to forecast from."""
        shape = Shape(1000, 4)
        self.fit(shape, "--preset bigru --features c1,c2,c3 --epochs 1")
        return self.file(shape)


def reading_target(bench: Bench, shape: Shape, rounds: int) -> Row:
    """Each side's best wall time, in turns."""
    file, ours, theirs = bench.file(shape), [], []
    for _ in range(rounds):
        ours.append(float(bench.output([bench.embedder, "read", file])))
        start = time.perf_counter()
        pd.read_csv(file, parse_dates=["time"])
        theirs.append(time.perf_counter() - start)
    ratio = min(theirs) / min(ours)
    measured = f"{ratio:.2f}x ({min(ours):.3f} s against {min(theirs):.3f} s)"
    return Row(f"reading a CSV with dates, {shape}", "1x `pandas.read_csv`", measured, ratio >= 1)


def measure_targets(bench: Bench) -> Iterator[Row]:
    small, large = Shape(100_000, 10), Shape(1_000_000, 10)
    yield reading_target(bench, small, 9)
    yield reading_target(bench, large, 3)
    # Further epochs need no more memory, and take as long as the data has something to teach.
    usual, longest = "--epochs 1", "--epochs 1 --lookback 720"
    of_small, of_large = bench.fit(small, usual), bench.fit(large, usual)
    for flags, cost in ((usual, of_large), (longest, bench.fit(large, longest))):
        measured = f"{cost.megabytes:.0f} MB, in {cost.wall:.1f} s ({cost.cpu:.1f} s of CPU)"
        yield Row(f"`fit {flags}` on {large}", "under 400 MB", measured, cost.megabytes < 400)
    cpu, memory = of_large.cpu / of_small.cpu, of_large.megabytes / of_small.megabytes
    measured = f"{cpu:.1f}x the CPU time, {memory:.1f}x the memory"
    yield Row(f"`fit {usual}` on 10x the rows", "at most 11x", measured, max(cpu, memory) <= 11)
    resident = bench.cost([bench.embedder, "c++", bench.run, bench.fit_w1(), "1"]).megabytes
    yield Row("a program that embeds a W1 forecast", "under 20 MB", f"{resident:.1f} MB", resident < 20)


def size_and_memory(build: Path = BUILD, threads: int = 2) -> list[Row]:
    """The targets for size and memory, each with what was measured."""
    with tempfile.TemporaryDirectory() as scratch:
        return list(measure_targets(Bench(build, Path(scratch), threads)))


def sweep(bench: Bench) -> Iterator[tuple[str, Shape | str, Cost]]:
    def fit(shape: Shape, flags: str = "") -> tuple[str, Shape, Cost]:
        return f"fit {flags}".strip(), shape, bench.fit(shape, flags)

    def use(command: str, shape: Shape, *flags: str) -> tuple[str, Shape, Cost]:
        """With the model that was fitted last."""
        words = [word for flag in flags for word in (flag, bench.scratch / "out.csv")]
        cost = bench.cost([bench.tool, command, bench.run, bench.file(shape), *words])
        return " ".join(["… " + command, *flags]), shape, cost

    tiny, usual, long = Shape(100), Shape(10_000, 10), Shape(1_000_000, 10)
    wide, many = Shape(3000, 300), Shape(200, 1, 5000)
    yield "--version", "", bench.cost([bench.tool, "--version"])
    for shape in (tiny, long, wide, many):
        yield "inspect", shape, bench.cost([bench.tool, "inspect", bench.file(shape)])
    yield fit(tiny, "--horizon 6")
    yield use("predict", tiny)
    yield fit(usual)
    yield use("predict", usual)
    yield use("backtest", usual)
    yield use("backtest", usual, "--out")
    yield "compare --epochs 1", usual, bench.cost(bench.task("compare", usual, "--epochs 1"))
    # What follows is about all but training, so the networks get one epoch.
    yield fit(usual, "--epochs 1")
    yield fit(usual, "--epochs 1 --lookback 720")
    yield fit(usual, "--epochs 1 --horizon 720")
    for shape, flags in ((long, ""), (wide, ""), (Shape(3000, 100), " --target all"), (many, "")):
        yield fit(shape, "--epochs 1" + flags)
        yield use("predict", shape)
        yield use("backtest", shape)
    for columns in (1, 30, 300):
        yield fit(Shape(3000, columns), "--model ridge --target all --lookback 48")


PYTHON_FORECASTS = """
import statistics, sys, timeit, pandas, tidegate
model, frame = tidegate.load(sys.argv[1]), pandas.read_csv(sys.argv[2], parse_dates=["time"])
print(statistics.median(timeit.repeat(lambda: model.predict(frame), number=1, repeat=int(sys.argv[3]))))
"""


def served_seconds(bench: Bench, file: Path, calls: int) -> float:
    command: Words = [bench.tool, "serve", bench.run, "--port", "0"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=os.environ | bench.variables
    ) as server:
        try:
            assert server.stdout is not None
            client = http.client.HTTPConnection("127.0.0.1", int(server.stdout.readline().rpartition(":")[2]))

            def post(body: bytes = file.read_bytes()) -> None:
                client.request("POST", "/predict", body)
                answer = client.getresponse()
                text = answer.read()
                if answer.status != 200:
                    sys.exit(text.decode())

            with contextlib.closing(client):
                return statistics.median(timeit.repeat(post, number=1, repeat=calls))
        finally:
            server.terminate()


def interfaces(bench: Bench, calls: int = 200) -> Iterator[tuple[str, float]]:
    """The seconds of one W1 forecast from 1,000 rows, through each interface that was built."""
    file = bench.fit_w1()
    yield "command line, from start to exit", bench.cost([bench.tool, "predict", bench.run, file]).wall
    for language in ("C++", "C"):
        seconds = bench.output([bench.embedder, language.lower(), bench.run, file, str(calls)])
        yield f"{language}, from a file", float(seconds)
    if any((bench.build / "python" / "tidegate").glob("_native*.so")):
        python: Words = [
            "env",
            f"PYTHONPATH={bench.build / 'python'}",
            sys.executable,
            "-c",
            PYTHON_FORECASTS,
        ]
        yield "Python, from a frame", float(bench.output([*python, bench.run, file, str(calls)]))
    if any((bench.build / "lib" / "tidegate").glob("*serve*")):
        yield "HTTP on loopback, from CSV", served_seconds(bench, file, calls)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in itertools.chain([header, ["---"] * len(header)], rows):
        print("|", " | ".join(map(str, row)), "|", flush=True)
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["targets", "sweep", "interfaces"])
    parser.add_argument("--build", type=Path, default=BUILD, help="default: %(default)s")
    parser.add_argument("--threads", type=int, default=2, help="default: %(default)s")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.build, Path(scratch), options.threads)
        if options.only in (None, "targets"):
            print_table(
                ["work", "target", "measured", "holds"],
                ([t.work, t.target, t.measured, "yes" if t.holds else "no"] for t in measure_targets(bench)),
            )
        if options.only in (None, "sweep"):
            print_table(
                ["command", "rows x columns", "wall s", "CPU s", "peak MB"],
                (
                    [f"`{command}`", shape, f"{cost.wall:.3f}", f"{cost.cpu:.3f}", f"{cost.megabytes:.0f}"]
                    for command, shape, cost in sweep(bench)
                ),
            )
        if options.only in (None, "interfaces"):
            print_table(["one forecast", "ms"], ([way, f"{1e3 * s:.2f}"] for way, s in interfaces(bench)))


if __name__ == "__main__":
    main()
