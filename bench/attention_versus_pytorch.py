"""Times multi-head attention, forward + backward, in tidegate and in PyTorch's fused kernel, in turns."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import torch
from torch import Tensor

from versus_pytorch import Step, median_ms

HEADS, DEPTH = 4, 32


def pytorch_step(batch: int, length: int, head_major: bool) -> Step:
    """Head-major arrays are contiguous. The others are views, as nn.MultiheadAttention passes them."""

    def draw() -> Tensor:
        heads = torch.randn(batch, length, HEADS, DEPTH).transpose(1, 2)
        return heads.contiguous() if head_major else heads

    inputs = [draw().requires_grad_() for _ in range(3)]
    d_out = draw()

    def step() -> None:
        torch.autograd.grad(torch.nn.functional.scaled_dot_product_attention(*inputs), inputs, d_out)

    return step


def time_tidegate(options: argparse.Namespace, length: int) -> dict[str, float]:
    """The median milliseconds for each instruction set."""
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder) / "report.json"
        command = [str(options.program), "--shape", f"{options.batch},{length},{length},{HEADS},{DEPTH}"]
        command += ["--threads", str(options.threads), "--seconds", str(options.seconds)]
        command += ["--benchmark_filter=backward/simd", f"--benchmark_out={report}"]
        finished = subprocess.run(command, capture_output=True, text=True, check=False)
        if finished.returncode != 0:
            sys.exit(f"{' '.join(command)} failed:\n{finished.stdout}{finished.stderr}")
        runs = json.loads(report.read_text())["benchmarks"]
    times: dict[str, list[float]] = {}
    for run in runs:
        if run["run_type"] == "iteration" and not run.get("error_occurred"):
            times.setdefault(run["name"].split("/")[2], []).append(run["real_time"])
    if not times:
        sys.exit(f"length {length} is too slow to repeat; lower --batch")
    return {kernels: statistics.median(values) for kernels, values in times.items()}


def time_pytorch(options: argparse.Namespace, length: int) -> dict[str, float]:
    """The median milliseconds for each layout and thread count."""
    times = {}
    for threads in sorted({1, options.threads}):
        torch.set_num_threads(threads)
        for layout, head_major in (("contiguous", True), ("views", False)):
            step = pytorch_step(options.batch, length, head_major)
            times[f"{layout}, {threads}"] = median_ms(step, options.seconds)
    return times


def fastest(rounds: tuple[dict[str, float], ...]) -> tuple[float, str]:
    return min((ms, how) for times in rounds for how, ms in times.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    built = Path(__file__).resolve().parent.parent / "build" / "bench" / "attention_kernels"
    parser.add_argument("--program", type=Path, default=built, help="tidegate's side (default: %(default)s)")
    parser.add_argument("--lengths", type=int, nargs="+", default=[96, 336], help="default: %(default)s")
    parser.add_argument("--batch", type=int, default=64, help="default: %(default)s")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)), help="default: all")
    parser.add_argument("--seconds", type=float, default=1.0, help="for each timing (default: %(default)s)")
    parser.add_argument("--rounds", type=int, default=3, help="turns for each side (default: %(default)s)")
    options = parser.parse_args()
    if min(*options.lengths, options.batch, options.threads, options.seconds, options.rounds) <= 0:
        parser.error("every number must be positive")
    if not options.program.is_file():
        parser.error(f"{options.program} does not exist; build it with ./run build")
    options.program = options.program.resolve()

    print(f"Batch {options.batch}, {HEADS} heads of {DEPTH}, {options.threads} thread(s)")
    print(f"PyTorch: {torch.__version__}\n")
    line = "{:>6}{:>12}{:>17}{:>13}{:>13}{:>8}".format
    print(line("length", "PyTorch ms", "layout, threads", "tidegate ms", "kernels", "ratio"))
    for length in options.lengths:
        rounds = [
            (time_tidegate(options, length), time_pytorch(options, length)) for _ in range(options.rounds)
        ]
        (ours, kernels), (theirs, how) = map(fastest, zip(*rounds, strict=True))
        print(line(length, f"{theirs:.2f}", how, f"{ours:.2f}", kernels, f"{theirs / ours:.2f}x"), flush=True)


if __name__ == "__main__":
    main()
