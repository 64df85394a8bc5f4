"""What the accuracy benchmark forecasts: users' files from a list, and generated series."""

import csv
import random
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import accumulate
from pathlib import Path


@dataclass(frozen=True)
class Task:
    file: Path
    target: str
    horizon: int
    # The peers do not choose these two for themselves. tidegate is not told them.
    peer_lookback: int
    season: int
    settings: tuple[str, ...] = ()

    def assignments(self) -> list[str]:
        return [f"target={self.target}", f"horizon={self.horizon}", *self.settings]


def listed_tasks(listing: Path, folder: Path) -> list[Task]:
    with listing.open(encoding="utf-8", newline="") as lines:
        return [
            Task(
                folder / row["file"],
                row["target"],
                int(row["horizon"]),
                int(row["peer_lookback"]),
                int(row["season"]),
                tuple(row["settings"].split()),
            )
            for row in csv.DictReader(lines)
        ]


def generated_tasks(folder: Path, seeds: int, rows: int = 4000) -> list[Task]:
    """Series on which a flexible model has only ways to lose."""
    tasks = []
    for seed in range(seeds):
        draw = random.Random(seed)
        noise = [draw.gauss(0, 1) for _ in range(rows)]
        levels = accumulate(draw.gauss(0, 8) if draw.random() < 1 / 300 else 0 for _ in range(rows))
        kinds = {
            "random_walk": [500 + value for value in accumulate(noise)],
            "trend": [20 + 0.05 * row + value for row, value in enumerate(noise)],
            "level_shifts": [100 + level + value for level, value in zip(levels, noise, strict=True)],
        }
        for kind, values in kinds.items():
            file = folder / f"{kind}_{seed}.csv"
            times = (datetime(2020, 1, 1) + timedelta(hours=row) for row in range(rows))
            lines = (f"{time},{value:.4f}\n" for time, value in zip(times, values, strict=True))
            file.write_text("time,value\n" + "".join(lines), encoding="utf-8")
            tasks.append(Task(file, "value", 12, 48, 1))
    return tasks
