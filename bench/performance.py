"""Measures every performance goal beside its peer, and prints docs/performance.md.

Each group's rows are kept under --work, so a run can be stopped and taken up again.
"""

import argparse
import json
import os
import re
import shutil
import sys
from collections.abc import Callable, Iterator
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

from goals import accuracy, forecasting, gpu, layer, search, size, training
from goals.setup import BENCH, Row, Setup, read_json
from versus_pytorch import tidegate_report

GROUPS: dict[str, tuple[str, Callable[[Setup], Iterator[Row]]]] = {
    "training": ("Training, against PyTorch", training.steps),
    "avx2": ("The training step, with both sides held to AVX2", training.with_avx2),
    "bf16": ("The training step with `--precision bf16`, against `fp32`", training.with_bfloat16),
    "sharing": ("Sharing the cores", training.sharing_cores),
    "layer": ("One BiGRU layer (batch, steps, inputs, width), against oneDNN", layer.rows),
    "forecasting": ("Forecasting, against ONNX Runtime and PyTorch", forecasting.rows),
    "size": ("Size and memory", size.rows),
    "demo": ("The first run", size.demo),
    "reference-search": ("The reference search", search.reference),
    "workers": ("Workers of a search", search.workers),
    "small-searches": ("Small searches, over three files and three seeds", search.small),
    "accuracy": ("Accuracy of the default", accuracy.rows),
    "long-horizons": ("Long horizons on ETTh1", accuracy.long_horizons),
    "gpu": ("On a GPU", gpu.rows),
}
VERDICTS = {True: "met", False: "**missed**", None: "not measured"}

OPENING = """# Performance

Every goal of the project, with what was measured. This page is the output of

    python bench/performance.py DATA_FOLDER > docs/performance.md

[Benchmarks](benchmarks.md) gives the method, and the causes of the misses.
"""


def describe_machine(setup: Setup) -> str:
    model = re.findall(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    name = model[0] if model else "a CPU"
    report = tidegate_report(setup.program("train_steps"), f"--threads={setup.threads}", "--seconds=0", "W3")
    return (
        f"{os.cpu_count()} cores of {name}, with the `{report['kernels']}` kernels; "
        f"PyTorch {version('torch')}, ONNX Runtime {version('onnxruntime')}."
    )


def measured(name: str, options: argparse.Namespace) -> dict[str, Any]:
    setup = Setup(options.build.resolve(), options.data, options.work / name, options.threads)
    kept = setup.work / "rows.json"
    if options.again:
        shutil.rmtree(setup.work, ignore_errors=True)
    if not kept.exists():
        setup.work.mkdir(parents=True, exist_ok=True)
        rows = []
        for row in GROUPS[name][1](setup):
            print(f"{name}: {row.work}: {row.measured}", file=sys.stderr)
            rows.append(asdict(row))
        kept.write_text(json.dumps({"machine": describe_machine(setup), "rows": rows}), encoding="utf-8")
    return read_json(kept)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds the files that accuracy/tasks.csv lists")
    parser.add_argument("--only", nargs="+", choices=GROUPS, default=list(GROUPS))
    parser.add_argument("--again", action="store_true", help="measure afresh what is kept")
    parser.add_argument("--build", type=Path, default=BENCH.parent / "build")
    parser.add_argument("--work", type=Path, default=BENCH.parent / "runs" / "performance")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)), help="default: all")
    options = parser.parse_args()
    if not (options.build / "bench" / "train_steps").is_file():
        parser.error(f"{options.build} has no benchmarks; build them with ./run build")
    if not options.data.is_dir():
        parser.error(f"{options.data} is not a folder")

    page, machine = [OPENING], ""
    for name in options.only:
        group = measured(name, options)
        if machine != group["machine"]:
            machine = group["machine"]
            page.append(f"On {machine}\n")
        page += [f"## {GROUPS[name][0]}\n", "| work | goal | measured | |", "| --- | --- | --- | --- |"]
        for row in group["rows"]:
            page.append(f"| {row['work']} | {row['target']} | {row['measured']} | {VERDICTS[row['holds']]} |")
        page.append("")
    print("\n".join(page), end="")


if __name__ == "__main__":
    main()
