"""Times the presets' training step on the GPU, in tidegate and in PyTorch, eager and as a CUDA graph."""

import argparse
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import torch

from torch_models import WORKLOADS, Workload
from versus_pytorch import Step, median_ms, pytorch_step, tidegate_report

# Training queues steps without waiting for each, so the timing does too.
STEPS_PER_WAIT = 20


def without_tf32() -> None:
    # tidegate computes in float32 throughout, and cuDNN would round to TF32.
    torch.backends.cudnn.allow_tf32 = False
    torch.backends.cuda.matmul.allow_tf32 = False


def eager_step(workload: Workload) -> Step:
    with torch.device("cuda"):
        return pytorch_step(workload, compiled=False)


class Graphed:
    def __init__(self, step: Callable[[], object]) -> None:
        # The graph holds bare addresses, and `step` keeps the tensors behind them alive.
        self.step = step
        # What the first steps set up lazily cannot be captured, and must happen off the default stream.
        stream = torch.cuda.Stream()
        torch.cuda.synchronize()
        with torch.cuda.stream(stream):
            for _ in range(3):
                self.step()
        torch.cuda.synchronize()
        self.graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(self.graph, stream=stream):
            self.step()

    def __call__(self) -> None:
        self.graph.replay()


def pytorch_ms(step: Step, seconds: float, steps_per_wait: int = STEPS_PER_WAIT) -> float:
    def run_and_wait() -> None:
        for _ in range(steps_per_wait):
            step()
        torch.cuda.synchronize()

    return median_ms(run_and_wait, seconds) / steps_per_wait


def fastest_rounds(name: str, program: Path, rounds: int, seconds: float) -> list[float]:
    """The milliseconds of tidegate, of eager PyTorch and of its graph, which take turns."""
    workload = WORKLOADS[name]
    capturable = replace(workload, optimizer=partial(workload.optimizer, capturable=True))
    steps: list[Step] = [eager_step(workload), Graphed(eager_step(capturable))]
    times = []
    for _ in range(rounds):
        report = tidegate_report(program, "--device", "cuda", "--seconds", str(seconds), name)
        times.append([report["step_ms"][name], *(pytorch_ms(step, seconds) for step in steps)])
    return [min(column) for column in zip(*times, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    built = Path(__file__).resolve().parent.parent / "build" / "bench" / "train_steps"
    parser.add_argument("--program", type=Path, default=built, help="tidegate's side (default: %(default)s)")
    parser.add_argument("--workloads", nargs="+", choices=WORKLOADS, default=list(WORKLOADS))
    parser.add_argument("--seconds", type=float, default=0.5, help="for each timing (default: %(default)s)")
    parser.add_argument("--rounds", type=int, default=2, help="turns for each side (default: %(default)s)")
    options = parser.parse_args()
    if min(options.seconds, options.rounds) <= 0:
        parser.error("--seconds and --rounds must be positive")
    if not options.program.is_file():
        parser.error(f"{options.program} does not exist; build it with ./run build")
    if not torch.cuda.is_available():
        parser.error("PyTorch finds no GPU")

    without_tf32()
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}, float32\n")
    line = "{:<21}{:>13}{:>10}{:>10}{:>10}{:>10}".format
    print(line("", "tidegate ms", "eager ms", "graph ms", "vs eager", "vs graph"))
    for name in options.workloads:
        times = fastest_rounds(name, options.program.resolve(), options.rounds, options.seconds)
        ratios = [f"{theirs / times[0]:.2f}x" for theirs in times[1:]]
        print(line(f"{name} {WORKLOADS[name].preset}", *(f"{ms:.3f}" for ms in times), *ratios), flush=True)


if __name__ == "__main__":
    main()
