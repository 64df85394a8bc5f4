"""Times the presets' training step in tidegate and in PyTorch, in turns, and prints the ratios."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

import torch

from torch_models import WORKLOADS, Workload

Step = Callable[[], object]


def pytorch_step(workload: Workload, compiled: bool) -> Step:
    model = workload.model(workload.inputs, workload.horizon)
    parameters = list(model.parameters())
    optimizer = workload.optimizer(parameters, fused=True)
    windows = torch.randn(workload.batch, workload.lookback, workload.inputs)
    labels = torch.randn(workload.batch, workload.horizon)
    if compiled:
        model.compile()

    def step() -> None:
        workload.loss(model(windows), labels).backward()
        if workload.clip_norm:
            torch.nn.utils.clip_grad_norm_(parameters, workload.clip_norm)
        optimizer.step()
        optimizer.zero_grad()

    return step


def median_ms(step: Step, seconds: float) -> float:
    # The first steps compile, allocate and start threads.
    step()
    step()
    stamps = [time.perf_counter()]
    while len(stamps) < 4 or stamps[-1] - stamps[0] < seconds:
        step()
        stamps.append(time.perf_counter())
    return 1e3 * statistics.median(end - start for start, end in pairwise(stamps))


def tidegate_report(program: Path, *arguments: str) -> dict[str, Any]:
    command = [str(program), *arguments]
    finished = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if finished.returncode != 0:
        sys.exit(f"{' '.join(command)} failed with status {finished.returncode}")
    return dict(json.loads(finished.stdout))


@dataclass
class Timings:
    """One workload's fastest round: tidegate's by thread count, and PyTorch's by how it was run."""

    tidegate: dict[int, float] = field(default_factory=dict)
    pytorch: dict[str, float] = field(default_factory=dict)


class Comparison:
    def __init__(self, program: Path, threads: int, seconds: float, modes: list[str]) -> None:
        self.program, self.threads, self.seconds, self.modes = program, threads, seconds, modes
        self.kernels = ""
        self.peak_gflops = 0.0
        self.gflop: dict[str, float] = {}

    def time_tidegate(self, name: str, threads: int) -> float:
        report = tidegate_report(
            self.program, "--threads", str(threads), "--seconds", str(self.seconds), name
        )
        self.kernels, self.gflop[name] = report["kernels"], report["gflop"][name]
        if threads == self.threads:
            self.peak_gflops = max(self.peak_gflops, report["peak_gflops"])
        return float(report["step_ms"][name])

    def time_both(self, name: str, rounds: int) -> Timings:
        steps = {mode: pytorch_step(WORKLOADS[name], mode == "compiled") for mode in self.modes}
        timings = Timings()
        for round_number in range(rounds):
            print(f"{name}: round {round_number + 1} of {rounds}", file=sys.stderr)
            for threads in sorted({1, self.threads}):
                ms = self.time_tidegate(name, threads)
                timings.tidegate[threads] = min(ms, timings.tidegate.get(threads, ms))
                torch.set_num_threads(threads)
                for mode, step in steps.items():
                    ms, how = median_ms(step, self.seconds), f"{mode}, {threads}"
                    timings.pytorch[how] = min(ms, timings.pytorch.get(how, ms))
        return timings

    def summary(self, name: str, timings: Timings) -> dict[str, float]:
        ours, theirs = timings.tidegate[self.threads], min(timings.pytorch.values())
        eager_ms, eager_threads = min(
            (timings.pytorch[f"eager, {count}"], count) for count in timings.tidegate
        )
        return {
            "ms": ours,
            "one_thread_ms": timings.tidegate[1],
            "pytorch_ms": theirs,
            "eager_ms": eager_ms,
            "eager_threads": eager_threads,
            "ratio": theirs / ours,
            "of_peak": self.gflop[name] / ours * 1e3 / self.peak_gflops,
        }

    def print_table(self, results: dict[str, Timings]) -> None:
        print(f"tidegate: {self.kernels}, {self.threads} thread(s), peak {self.peak_gflops:.0f} GFLOP/s")
        print(f"PyTorch: {torch.__version__}\n")
        line = "{:<21}{:>7}{:>12}{:>15}{:>13}{:>8}{:>9}{:>13}".format
        print(
            line("", "GFLOP", "PyTorch ms", "mode, threads", "tidegate ms", "ratio", "of peak", "vs 1 thread")
        )
        for name, timings in results.items():
            step, how = self.summary(name, timings), min(timings.pytorch, key=timings.pytorch.__getitem__)
            cells = [
                f"{name} {WORKLOADS[name].preset}",
                f"{self.gflop[name]:.2f}",
                f"{step['pytorch_ms']:.2f}",
                how,
            ]
            cells += [f"{step['ms']:.2f}", f"{step['ratio']:.2f}x", f"{step['of_peak']:.0%}"]
            print(line(*cells, f"{step['one_thread_ms'] / step['ms']:.2f}x"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    built = Path(__file__).resolve().parent.parent / "build" / "bench" / "train_steps"
    parser.add_argument("--program", type=Path, default=built, help="tidegate's side (default: %(default)s)")
    parser.add_argument("--workloads", nargs="+", choices=WORKLOADS, default=list(WORKLOADS))
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)), help="default: all")
    parser.add_argument("--seconds", type=float, default=1.0, help="for each timing (default: %(default)s)")
    parser.add_argument("--rounds", type=int, default=3, help="turns for each side (default: %(default)s)")
    parser.add_argument("--compile", action="store_true", help="also try torch.compile")
    parser.add_argument("--json", action="store_true", help="print JSON in place of the table")
    options = parser.parse_args()
    if min(options.threads, options.seconds, options.rounds) <= 0:
        parser.error("--threads, --seconds and --rounds must be positive")
    if not options.program.is_file():
        parser.error(f"{options.program} does not exist; build it with ./run build")

    modes = ["eager", "compiled"] if options.compile else ["eager"]
    comparison = Comparison(options.program.resolve(), options.threads, options.seconds, modes)
    results = {name: comparison.time_both(name, options.rounds) for name in options.workloads}
    if options.json:
        print(json.dumps({name: comparison.summary(name, timings) for name, timings in results.items()}))
    else:
        comparison.print_table(results)


if __name__ == "__main__":
    main()
