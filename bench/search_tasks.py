"""Small searches that tidegate and Optuna both run: the `pso_bigru` recipe on the start of three files."""

import math
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

LOOKBACK = 12
TRAIN_ROWS, VALIDATION_ROWS, TEST_ROWS = 2000, 600, 200

# The default space, with smaller networks.
SPACE: dict[str, dict[str, float]] = {
    "hidden": {"low": 8, "high": 24},
    "layers": {"low": 1, "high": 2},
    "learning_rate": {"low": 1e-4, "high": 5e-3, "log": True},
    "dropout": {"low": 0.0, "high": 0.5},
    "weight_decay": {"low": 1e-6, "high": 1e-2, "log": True},
}


@dataclass(frozen=True)
class Task:
    file: str
    columns: tuple[str, ...]  # the target first
    horizon: int

    def rows(self, data: Path) -> pd.DataFrame:
        """With their gaps filled, so that both sides see the same numbers."""
        table = pd.read_csv(data / self.file, nrows=TRAIN_ROWS + VALIDATION_ROWS + TEST_ROWS)
        return table[list(self.columns)].ffill().bfill()


@dataclass(frozen=True)
class Outcome:
    """What one search did."""

    epochs: float
    cpu_seconds: float
    # The CPU seconds and the fitness of each new best.
    gains: list[tuple[float, float]]

    @property
    def fitness(self) -> float:
        return self.gains[-1][1]

    def seconds_to_reach(self, fitness: float) -> float:
        return next((seconds for seconds, reached in self.gains if reached <= fitness), math.inf)


TASKS = {
    "beijing": Task("beijing_aotizhongxin.csv", ("PM2.5", "PM10", "NO2", "TEMP", "PRES", "WSPM"), horizon=1),
    "etth1": Task("ETTh1.csv", ("OT", "HUFL", "MUFL", "LUFL"), horizon=6),
    "victoria": Task("victoria_electricity.csv", ("Demand", "Temperature"), horizon=12),
}
