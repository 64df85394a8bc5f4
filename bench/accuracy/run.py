"""Test MAE and time of tidegate's default, its presets, the baselines and peers on the same windows."""

import argparse
import json
import os
import resource
import subprocess
import sys
import time
from pathlib import Path
from statistics import geometric_mean
from typing import Any

from tasks import Task, generated_tasks, listed_tasks

HERE = Path(__file__).parent
BASELINES = ["naive", "seasonal_naive", "ridge"]
PRESETS = ["bigru", "pso_bigru", "attention_gru", "transformer_bigru"]
PEERS = ["NHITS", "GRU", "AutoETS"]

Result = dict[str, Any]


def output_of(command: list[Any], text: str = "", **variables: str) -> str:
    done = subprocess.run(
        list(map(str, command)), input=text, capture_output=True, text=True, env=os.environ | variables
    )
    if done.returncode != 0:
        raise RuntimeError(done.stderr.strip().splitlines()[-1])
    return done.stdout


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_tidegate(task: Task, contender: str, options: argparse.Namespace) -> Result:
    """Times the whole command: reading, the baselines and the report too."""
    run = options.out / "run"
    preset = [f"preset={contender}", *options.preset_setting] if contender in PRESETS else []
    settings = [*preset, *task.assignments(), *options.setting, f"threads={options.threads}"]
    flags = [f"--set={text}" for text in settings]
    wall, cpu = time.perf_counter(), children_cpu_seconds()
    output_of([options.build / "tools/fit", task.file, "--out", run, "--force", *flags])
    times = {"seconds": time.perf_counter() - wall, "cpu_seconds": children_cpu_seconds() - cpu}
    metrics = json.loads((run / "metrics.json").read_text(encoding="utf-8"))
    error = "scaled_mae" if len(metrics["test"].get("per_series", [])) > 1 else "mae"
    return {
        "mae": metrics["test"][error],
        "baselines": {name: metrics["baselines"][name][error] for name in BASELINES},
        "coverage": metrics["test"]["coverage"]["80"],
        "horizons": metrics["split"]["test"]["windows"] / task.horizon,
        **times,
    }


def run_peer(task: Task, peer: str, options: argparse.Namespace) -> Result:
    """Times fitting and forecasting alone, not imports or reading."""
    series = output_of([options.build / "bench/series_for_peers", task.file, *task.assignments()])
    command = [sys.executable, HERE / "peers.py", peer, task.horizon, task.peer_lookback, task.season]
    return dict(json.loads(output_of(command, series, OMP_NUM_THREADS=str(options.threads))))


def result_of(task: Task, contender: str, options: argparse.Namespace) -> Result:
    stored = options.out / f"{task.file.stem}.{contender}.json"
    if stored.exists():
        return dict(json.loads(stored.read_text(encoding="utf-8")))
    try:
        result = (run_peer if contender in PEERS else run_tidegate)(task, contender, options)
    except RuntimeError as error:
        print(f"{task.file.name}, {contender}: {error}", file=sys.stderr)
        return {}
    stored.write_text(json.dumps(result), encoding="utf-8")
    print(f"{task.file.name}, {contender}: {result}", file=sys.stderr)
    return result


def print_table(results: dict[Task, dict[str, Result]], clock: str) -> None:
    def print_row(*cells: str) -> None:
        print("|", " | ".join(cells), "|")

    names = list(next(iter(results.values())))
    print_row("file", *BASELINES, *names, "80% band held")
    print_row(*["---"] * (len(BASELINES) + len(names) + 2))
    for task, row in results.items():
        baselines = (f"{mae:.4g}" for mae in row["default"]["baselines"].values())
        cells = (f"{cell['mae']:.4g} ({cell[clock]:.1f} s)" if cell else "refused" for cell in row.values())
        print_row(task.file.stem, *baselines, *cells, f"{row['default']['coverage']:.0%}")

    rows = list(results.values())
    ratios = [row["default"]["mae"] / min(row["default"]["baselines"].values()) for row in rows]
    print(f"\nDefault over the best baseline: MAE {geometric_mean(ratios):.3f}, at worst {max(ratios):.3f}")
    for name in names[1:]:
        if pairs := [(row["default"], row[name]) for row in rows if row[name]]:
            errors = geometric_mean(ours["mae"] / theirs["mae"] for ours, theirs in pairs)
            share = sum(ours[clock] for ours, _ in pairs) / sum(theirs[clock] for _, theirs in pairs)
            print(f"Default over {name}, {len(pairs)} files: MAE {errors:.3f}, total time {share:.3f}")
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the files that --tasks lists")
    parser.add_argument("--tasks", type=Path, default=HERE / "tasks.csv")
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--out", type=Path, default=Path("runs/accuracy"), help="results here are reused")
    parser.add_argument("--beside", nargs="*", choices=PEERS + PRESETS, default=PEERS + PRESETS)
    parser.add_argument("--setting", action="append", default=[], metavar="KEY=VALUE", help="for each fit")
    parser.add_argument("--preset-setting", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--clock", choices=["seconds", "cpu_seconds"], default="seconds")
    parser.add_argument("--seeds", type=int, default=3, help="of each kind of generated series")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)

    for tasks, names in [
        (listed_tasks(options.tasks, options.folder), ["default", *options.beside]),
        (generated_tasks(options.out, options.seeds), ["default"]),
    ]:
        results = {task: {name: result_of(task, name, options) for name in names} for task in tasks}
        # The baselines come with the default's result, so a file that it refuses has no row.
        if rows := {task: row for task, row in results.items() if row["default"]}:
            print_table(rows, options.clock)


if __name__ == "__main__":
    main()
