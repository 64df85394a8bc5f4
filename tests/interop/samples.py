"""Seeded data, and the tool as a user runs it. The tool is found on the PATH."""

import io
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd

QUICK = "--horizon 4 --lookback 12 --epochs 2 --threads 1 --device cpu --quiet --set hidden=8"


def tidegate(arguments: str, folder: Path) -> str:
    finished = subprocess.run(
        ["tidegate", *arguments.split()], cwd=folder, capture_output=True, text=True, check=False
    )
    assert finished.returncode == 0, finished.stderr
    return finished.stdout


def table_of(text: str) -> pd.DataFrame:
    return pd.read_csv(io.StringIO(text))


def hourly(rows: int = 400, seed: int = 0, level: float = 50) -> pd.DataFrame:
    """A load that rests at zero at night, and a column of every other kind."""
    random = np.random.default_rng(seed)
    hours = np.arange(rows)
    return pd.DataFrame(
        {
            "time": pd.date_range("2024-01-01", periods=rows, freq="h").strftime("%Y-%m-%dT%H:%M:%S"),
            "y": np.maximum(0, level * (0.5 + np.sin(hours * np.pi / 12) + random.normal(0, 0.2, rows))),
            "x": random.normal(-300, 40, rows),
            "open": random.random(rows) < 0.5,
            "sky": random.choice(["Sun", "rain", "snow"], rows),
            "wind": random.uniform(0, 360, rows),
            "price": random.uniform(10, 20, rows),
        }
    ).round(3)


def shops() -> pd.DataFrame:
    """A long table whose series differ in size, and of which one goes below zero."""
    small, large = hourly(200, 1, level=2), hourly(200, 2, level=900)
    return pd.concat(
        [small.assign(shop="small", y=small.y - 1), large.assign(shop="large")], ignore_index=True
    )
