"""Times the presets' forecasts in tidegate, ONNX Runtime and PyTorch, in turns, and prints the ratios."""

import argparse
import os
import statistics
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

import numpy as np
import onnxruntime
import torch
from torch.utils.flop_counter import FlopCounterMode

from goals.setup import run
from torch_models import WORKLOADS
from versus_pytorch import median_ms, tidegate_report

MANY = 256
FILE_ROWS = 1000

Timer = Callable[[], float]


def write_noise(file: Path, columns: list[str]) -> None:
    values = np.random.default_rng(0).normal(size=(FILE_ROWS, len(columns))).round(4)
    lines = [",".join(["time", *columns])]
    for hour, row in enumerate(values):
        lines.append(",".join([(datetime(2024, 1, 1) + timedelta(hours=hour)).isoformat(), *map(str, row)]))
    file.write_text("\n".join(lines) + "\n")


@dataclass
class Row:
    peer: str
    peer_ms: float
    tidegate_ms: float
    of_peak: str = ""


class Contest:
    """One preset, trained for a step and exported, and the ways to time it."""

    def __init__(self, name: str, folder: Path, options: argparse.Namespace) -> None:
        self.workload, self.options = WORKLOADS[name], options
        self.data, self.run, self.onnx = (str(folder / f"{name}{suffix}") for suffix in (".csv", "", ".onnx"))
        self.tool = str(options.build / "tools" / "tidegate")
        self.threads = sorted({1, options.threads})
        self.peak_gflops = 0.0
        columns = [f"x{column}" for column in range(self.workload.inputs)]
        write_noise(Path(self.data), columns)
        task = f"--preset {self.workload.preset} --target x0 --features {','.join(columns[1:]) or 'none'}"
        briefly = "--epochs 1 --set epoch_windows=64 --split 0.8,0.1,0.1 --device cpu"
        run(self.tool, "fit", self.data, *task.split(), *briefly.split(), "--out", self.run, "--force")
        run(self.tool, "export", self.run, "--onnx", self.onnx)
        self.module = self.workload.model(self.workload.inputs, self.workload.horizon).eval()

    def windows(self, count: int) -> torch.Tensor:
        return torch.randn(count, self.workload.lookback, self.workload.inputs)

    def tidegate(self, count: int) -> float:
        arguments = [self.run, self.data, count, self.options.threads, self.options.seconds]
        report = tidegate_report(self.options.build / "bench" / "forecast_times", *map(str, arguments))
        self.peak_gflops = max(self.peak_gflops, report["peak_gflops"])
        return float(report["ms"])

    def onnx_runtime(self, count: int, threads: int) -> float:
        # The session's threads spin while they wait, so it must not outlive its turn.
        settings = onnxruntime.SessionOptions()
        settings.intra_op_num_threads = threads
        session = onnxruntime.InferenceSession(self.onnx, settings)
        return median_ms(
            partial(session.run, None, {"history": self.windows(count).numpy()}), self.options.seconds
        )

    def pytorch(self, count: int, threads: int) -> float:
        torch.set_num_threads(threads)
        with torch.inference_mode():
            return median_ms(partial(self.module, self.windows(count)), self.options.seconds)

    def process(self, command: list[str]) -> float:
        return median_ms(partial(run, *command), self.options.seconds)

    def best_of_turns(self, ours: Timer, peers: dict[str, Timer]) -> Row:
        turns = [
            (ours(), *min((timer(), name) for name, timer in peers.items()))
            for _ in range(self.options.rounds)
        ]
        peer_ms, peer = min(turn[1:] for turn in turns)
        return Row(peer, peer_ms, min(turn[0] for turn in turns))

    def in_memory(self, count: int, peers: dict[str, Callable[[int, int], float]]) -> Row:
        timers: dict[str, Timer] = {
            f"{name}, {threads}": partial(peer, count, threads)
            for name, peer in peers.items()
            for threads in self.threads
        }
        return self.best_of_turns(partial(self.tidegate, count), timers)

    def one_window(self) -> Row:
        return self.in_memory(1, {"ONNX Runtime": self.onnx_runtime})

    def many_windows(self) -> Row:
        row = self.in_memory(MANY, {"ONNX Runtime": self.onnx_runtime, "PyTorch": self.pytorch})
        # In training mode PyTorch takes no fused path, which the counter could not see into.
        with FlopCounterMode(display=False) as counter:
            self.module.train()(self.windows(1))
        row.of_peak = f"{counter.get_total_flops() * MANY * 1e-6 / row.tidegate_ms / self.peak_gflops:.0%}"
        return row

    def start_to_exit(self) -> Row:
        ours = [self.tool, "predict", self.run, self.data]
        theirs = [
            sys.executable,
            str(Path(__file__).with_name("predict_with_onnxruntime.py")),
            self.onnx,
            self.data,
        ]
        forecasts = [
            [float(line.split(",")[2]) for line in run(*each).output.splitlines()[1:]]
            for each in (ours, theirs)
        ]
        np.testing.assert_allclose(forecasts[0], forecasts[1], atol=1e-4, rtol=0)
        return self.best_of_turns(partial(self.process, ours), {"Python": partial(self.process, theirs)})


def print_table(title: str, rows: dict[str, Row]) -> None:
    line = "{:<22}{:>17}{:>10}{:>13}{:>9}{:>9}".format
    print(line(title, "peer, threads", "peer ms", "tidegate ms", "ratio", "of peak"))
    ratios = [row.peer_ms / row.tidegate_ms for row in rows.values()]
    for (name, row), ratio in zip(rows.items(), ratios, strict=True):
        cells = [row.peer, f"{row.peer_ms:.3f}", f"{row.tidegate_ms:.3f}", f"{ratio:.2f}x", row.of_peak]
        print(line(f"{name} {WORKLOADS[name].preset}", *cells))
    print(
        line("geometric mean", "", "", "", f"{statistics.geometric_mean(ratios):.2f}x", ""),
        end="\n\n",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    built = Path(__file__).resolve().parent.parent / "build"
    parser.add_argument("--build", type=Path, default=built, help="the build folder (default: %(default)s)")
    parser.add_argument("--workloads", nargs="+", choices=WORKLOADS, default=list(WORKLOADS))
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)), help="default: all")
    parser.add_argument("--seconds", type=float, default=0.3, help="for each timing (default: %(default)s)")
    parser.add_argument("--rounds", type=int, default=2, help="turns for each side (default: %(default)s)")
    options = parser.parse_args()
    if min(options.threads, options.seconds, options.rounds) <= 0:
        parser.error("--threads, --seconds and --rounds must be positive")
    if not (options.build / "bench" / "forecast_times").is_file():
        parser.error(f"{options.build} has no benchmarks; build them with ./run build")

    print(
        f"ONNX Runtime {onnxruntime.__version__}, PyTorch {torch.__version__}, {options.threads} thread(s)\n"
    )
    with tempfile.TemporaryDirectory() as folder:
        contests = {name: Contest(name, Path(folder), options) for name in options.workloads}
        for title, measure in [
            ("one window", Contest.one_window),
            (f"{MANY} windows", Contest.many_windows),
            ("start to exit", Contest.start_to_exit),
        ]:
            print_table(title, {name: measure(contest) for name, contest in contests.items()})


if __name__ == "__main__":
    main()
