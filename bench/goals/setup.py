"""What every group is given, and what it gives back."""

import json
import os
import resource
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

BENCH = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Row:
    work: str
    target: str
    measured: str
    # None where the machine lacks the hardware.
    holds: bool | None


def at_least(work: str, target: float, ratio: float, detail: str = "") -> Row:
    return Row(work, f"{target:g}x", f"{ratio:.2f}x{detail and f' ({detail})'}", ratio >= target)


@dataclass(frozen=True)
class Finished:
    output: str
    seconds: float
    cpu_seconds: float


def run(*command: object, **variables: str) -> Finished:
    def cpu() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    words = list(map(str, command))
    start, cpu_before = time.perf_counter(), cpu()
    done = subprocess.run(words, capture_output=True, text=True, check=False, env=os.environ | variables)
    if done.returncode != 0:
        sys.exit(f"{' '.join(words)} failed:\n{done.stderr}")
    return Finished(done.stdout, time.perf_counter() - start, cpu() - cpu_before)


def read_json(file: Path) -> dict[str, Any]:
    return dict(json.loads(file.read_text(encoding="utf-8")))


@dataclass(frozen=True)
class Setup:
    build: Path
    data: Path
    # The group's own folder. What a stopped run leaves there may be used again.
    work: Path
    threads: int

    @property
    def tool(self) -> Path:
        return self.build / "tools" / "tidegate"

    def program(self, name: str) -> Path:
        return self.build / "bench" / name
