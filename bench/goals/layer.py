"""One bidirectional GRU layer against oneDNN, and its errors."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import geometric_mean

from goals.setup import Row, Setup, at_least, run


@dataclass(frozen=True)
class Timing:
    task: str
    contender: str
    ms: float
    over_peer: str
    error: float

    @property
    def ratio(self) -> float:
        return float(self.over_peer.removesuffix("x"))


def contest(*command: object) -> list[Timing]:
    """The table that a kernel benchmark prints."""
    timings, task = [], ""
    for line in run(*command).output.splitlines():
        cells = line.split()
        if line[:1].isdigit():
            task = line
        elif task and len(cells) >= 8 and cells[4].endswith("%"):
            timings.append(Timing(task, cells[0], float(cells[2]), cells[6], float(cells[7])))
    return timings


def slowest(work: str, timings: list[Timing]) -> Row:
    worst = min(timings, key=lambda timing: timing.ratio)
    return at_least(work, 1, worst.ratio, worst.task)


def rows(setup: Setup) -> Iterator[Row]:
    command = [setup.program("gru_kernels"), f"--threads={setup.threads}", "--seconds=0.4"]
    usual, awkward = (
        contest(*command, "--benchmark_filter=simd|oneDNN", *flags) for flags in ([], ["--awkward"])
    )
    long = contest(*command, "--benchmark_filter=simd|eigen", "--shape=16,720,8,64")
    if any(timing.contender == "oneDNN" for timing in usual):
        default = [timing for timing in usual if timing.contender == usual[0].contender]
        for one in default:
            yield at_least(one.task, 1, one.ratio, f"{one.ms:.3g} ms")
        yield at_least("their geometric mean", 1.7, geometric_mean(timing.ratio for timing in default))
        yield slowest(
            "the worst awkward shape", [one for one in awkward if one.contender == usual[0].contender]
        )
    else:
        yield Row("the geometric mean", "1.7x", "the build has no oneDNN", None)
    yield Row("the geometric mean with AMX", "2x", "there are no AMX kernels", None)
    ours = [timing for timing in usual + awkward + long if timing.contender != "oneDNN"]
    for what, work, limit in (("outputs", "inference", 2e-5), ("gradients", "backward", 1e-4)):
        error = max(timing.error for timing in ours if timing.task.endswith(work))
        yield Row(f"error of {what}, 720 steps included", f"{limit:.0e}", f"{error:.1e}", error <= limit)
