"""The default's errors on public files, and the long-horizon table."""

import sys
from collections.abc import Iterator
from statistics import geometric_mean, mean
from typing import Any

from goals.setup import BENCH, Row, Setup, read_json, run

FEWEST_HORIZONS = 30


def default_fits(setup: Setup, precision: str) -> dict[str, dict[str, Any]]:
    out = setup.work / precision
    flags = [
        "--build",
        setup.build,
        "--out",
        out,
        "--seeds=0",
        f"--setting=precision={precision}",
        "--beside",
    ]
    run(sys.executable, BENCH / "accuracy" / "run.py", setup.data, *flags)
    return {file.name.split(".")[0]: read_json(file) for file in sorted(out.glob("*.default.json"))}


def rows(setup: Setup) -> Iterator[Row]:
    fits = default_fits(setup, "fp32")
    ratios = {name: fit["mae"] / min(fit["baselines"].values()) for name, fit in fits.items()}
    change = geometric_mean(ratios.values()) - 1
    yield Row(f"MAE against the best baseline, {len(fits)} files", "-12%", f"{change:+.1%}", change <= -0.12)
    worst, name = max((ratios[name] - 1, name) for name in fits if fits[name]["horizons"] >= FEWEST_HORIZONS)
    work = f"the worst file with {FEWEST_HORIZONS} test windows that do not overlap"
    yield Row(work, "+3%", f"{worst:+.1%} ({name})", worst <= 0.03)
    held = mean(fit["coverage"] for fit in fits.values())
    yield Row("what the 80% band holds", "75-85%", f"{held:.0%}", 0.75 <= held <= 0.85)

    rounded = default_fits(setup, "bf16")
    changes = [rounded[name]["mae"] / fit["mae"] for name, fit in fits.items()]
    change = geometric_mean(changes) - 1
    measured = f"{change:+.2%} (from {min(changes) - 1:+.1%} to {max(changes) - 1:+.1%})"
    yield Row("MAE with `bf16`", "within 1%", measured, max(changes) <= 1.01)


def long_horizons(setup: Setup) -> Iterator[Row]:
    def error(*flags: object) -> float:
        out = setup.work / "run"
        run(setup.tool, "fit", setup.data / "ETTh1.csv", *flags, "--threads=1", "--out", out, "--force")
        return float(read_json(out / "metrics.json")["test"]["scaled_mse"])

    naive = error("--model=naive", "--target=OT", "--horizon=96", "--split=8640,2880,2880")
    yield Row("naive on OT, a check of the protocol", "0.069264", f"{naive:.6f}", round(naive, 6) == 0.069264)
    config = BENCH.parent / "examples" / "long_horizon.yaml"
    errors = [error("--config", config, "--horizon", horizon) for horizon in (96, 192, 336, 720)]
    measured = f"{mean(errors):.3f} ({', '.join(f'{each:.3f}' for each in errors)})"
    yield Row("`scaled_mse` over horizons 96, 192, 336 and 720", "0.408", measured, mean(errors) <= 0.408)
