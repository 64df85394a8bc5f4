import io
import subprocess

import numpy as np
import pandas as pd
import pytest

import tidegate

QUICK = {"model": "gru", "lookback": 12, "hidden": 4, "epochs": 1, "threads": 1, "device": "cpu"}


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def frame():
    """Hourly load with gaps, a number, a boolean and a category."""
    random = np.random.default_rng(0)
    rows = np.arange(300)
    return pd.DataFrame(
        {
            "time": pd.date_range("2024-03-18 12:00", periods=len(rows), freq="h"),
            "y": np.where(
                rows % 37 == 6, np.nan, 50 + 20 * np.sin(rows / 3.8) + random.normal(size=len(rows))
            ),
            "x": random.integers(0, 20, len(rows)),
            "open": random.random(len(rows)) < 0.5,
            "sky": random.choice(["sun", "rain", "snow"], len(rows)),
        }
    )


@pytest.fixture
def fit():
    def quick_fit(data, target="y", horizon=4, **options):
        return tidegate.fit(data, target, horizon, quiet=True, **(QUICK | options))

    return quick_fit


@pytest.fixture
def tool():
    """Runs the command line with the settings of `fit`, and reads what `predict` prints."""

    def forecast_of(file, *flags):
        settings = [word for item in QUICK.items() for word in ("--set", "{}={}".format(*item))]
        task = ["--target", "y", "--horizon", "4", "--out", "run", "--force", "--quiet"]
        subprocess.run(["tidegate", "fit", file, *task, *settings, *flags], check=True)
        printed = subprocess.check_output(["tidegate", "predict", "run", file])
        return pd.read_csv(io.BytesIO(printed))

    return forecast_of
