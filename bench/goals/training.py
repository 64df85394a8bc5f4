"""The presets' training step, and a whole fit, against PyTorch."""

import json
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from features import Shape, generate
from goals.setup import BENCH, Row, Setup, at_least, run
from torch_models import WORKLOADS
from versus_pytorch import tidegate_report

RATIOS = {"W1": 8, "W2": 4.5, "W3": 15, "W4": 4}
ENOUGH_OF_PEAK = 0.8
EPOCHS = {"W1": 3, "W2": 3, "W3": 30, "W4": 1}
FIT_ROWS = 10_000
# PyTorch's own kernels, MKL and oneDNN each have a switch.
ONLY_AVX2 = {
    "TIDEGATE_KERNELS": "simd-avx2",
    "ATEN_CPU_CAPABILITY": "avx2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
}


def compare_steps(setup: Setup, *flags: str, **variables: str) -> dict[str, dict[str, float]]:
    command = [sys.executable, BENCH / "versus_pytorch.py", "--program", setup.program("train_steps")]
    flags = (*flags, "--json", "--seconds=0.6", f"--threads={setup.threads}")
    return dict(json.loads(run(*command, *flags, **variables).output))


def times_of(step: dict[str, float]) -> str:
    return f"{step['ms']:.3g} ms against {step['pytorch_ms']:.3g}"


def fit_command(setup: Setup, name: str, data: Path) -> list[object]:
    workload = WORKLOADS[name]
    features = ",".join(f"c{i}" for i in range(1, workload.inputs)) or "none"
    flags = f"--preset {workload.preset} --features {features} --epochs {EPOCHS[name]} --set patience=1000"
    return [setup.tool, "fit", data, "--target=c0", "--device=cpu", "--force", *flags.split()]


def whole_fit(setup: Setup, name: str, step: dict[str, float]) -> Row:
    data = setup.work / f"{name}.csv"
    data.write_text(generate(Shape(FIT_ROWS, WORKLOADS[name].inputs)))
    peer = [sys.executable, BENCH / "fit_with_pytorch.py", name, data, EPOCHS[name], setup.work / "model.pt"]
    ours = run(
        *fit_command(setup, name, data), f"--threads={setup.threads}", "--out", setup.work / "run"
    ).seconds
    theirs = run(*peer, OMP_NUM_THREADS=str(step["eager_threads"])).seconds
    kept = theirs / ours / (step["eager_ms"] / step["ms"])
    measured = f"{kept:.0%} ({theirs / ours:.1f}x: {ours:.1f} s against {theirs:.1f})"
    return Row(f"{name}, a whole fit", "85% of the step's ratio", measured, kept >= 0.85)


def steps(setup: Setup) -> Iterator[Row]:
    results = compare_steps(setup, "--compile")
    for name, step in results.items():
        target = f"{RATIOS[name]}x, or {ENOUGH_OF_PEAK:.0%} of the peak"
        measured = f"{step['ratio']:.2f}x, {step['of_peak']:.0%} of the peak ({times_of(step)})"
        holds = step["ratio"] >= RATIOS[name] or step["of_peak"] >= ENOUGH_OF_PEAK
        yield Row(f"{name} `{WORKLOADS[name].preset}`", target, measured, holds)
    yield Row("W1-W4 with AMX", "8x, 6x, 15x, 5x", "there are no AMX kernels", None)
    for name in ("W1", "W2", "W4"):
        gain = results[name]["one_thread_ms"] / results[name]["ms"]
        yield at_least(f"{name}, {setup.threads} threads against one", 0.9 * setup.threads, gain)
    for name, step in results.items():
        yield whole_fit(setup, name, step)


def with_avx2(setup: Setup) -> Iterator[Row]:
    for name, step in compare_steps(setup, "--rounds=2", **ONLY_AVX2).items():
        yield at_least(name, 3, step["ratio"], times_of(step))


def sharing_cores(setup: Setup) -> Iterator[Row]:
    data = setup.work / "data.csv"
    data.write_text(generate(Shape(FIT_ROWS, 4)))
    commands = {name: fit_command(setup, name, data) for name in ("W1", "W3")}
    commands["the default"] = [setup.tool, "fit", data, "--target=c0", "--horizon=24", "--force"]
    for name, command in commands.items():
        alone = min(run(*command, "--out", setup.work / "alone").seconds for _ in range(2))
        with ThreadPoolExecutor() as pool:
            fits = [pool.submit(run, *command, "--out", setup.work / out) for out in ("first", "second")]
        ratio = max(fit.result().seconds for fit in fits) / alone
        yield Row(f"two fits of {name} at once", "2.3x one's time or less", f"{ratio:.2f}x", ratio <= 2.3)


def with_bfloat16(setup: Setup) -> Iterator[Row]:
    exact, rounded = (
        tidegate_report(setup.program("train_steps"), f"--threads={setup.threads}", precision, *WORKLOADS)
        for precision in ("--precision=fp32", "--precision=bf16")
    )
    for name, ms in rounded["step_ms"].items():
        if rounded["kernels"] == exact["kernels"]:
            yield Row(name, "1x", "this CPU has no bf16", None)
        else:
            yield at_least(name, 1, exact["step_ms"][name] / ms, f"{ms:.3g} ms")
