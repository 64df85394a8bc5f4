"""Scores one outside forecaster on the output of series_for_peers, and prints its MAE and time as JSON."""

import argparse
import contextlib
import json
import sys
import time

import pandas as pd
from neuralforecast import NeuralForecast, models
from statsforecast import StatsForecast
from statsforecast.models import AutoETS

VALIDATION, TEST = 1, 2


def rows_in(part: int, series: pd.DataFrame) -> int:
    (count,) = set(series[series.part == part].groupby("unique_id").size())
    return int(count)


def neural(series: pd.DataFrame, options: argparse.Namespace) -> pd.DataFrame:
    # The GRU's default of two layers of 200 is some thirty times the work.
    sizes = {"encoder_hidden_size": 64, "encoder_n_layers": 1} if options.peer == "GRU" else {}
    model = getattr(models, options.peer)(
        h=options.horizon,
        input_size=options.lookback,
        early_stop_patience_steps=2,
        # NHITS's default. The GRU's, of none, gives PyTorch 2.16 a step size that it refuses.
        num_lr_decays=3,
        alias="forecast",
        logger=False,
        enable_progress_bar=False,
        enable_model_summary=False,
        **sizes,
    )
    rows = series[["unique_id", "ds", "y"]].assign(available_mask=series.actual.notna().astype(float))
    forecasts: pd.DataFrame = NeuralForecast([model], freq=1).cross_validation(
        rows, n_windows=None, val_size=rows_in(VALIDATION, series), test_size=rows_in(TEST, series)
    )
    return forecasts


def statistical(series: pd.DataFrame, options: argparse.Namespace) -> pd.DataFrame:
    """Fitted once, on the rows just before the test part, and then run on from there to each origin."""
    test_rows = rows_in(TEST, series)
    # A window that slid along would start at another point of the season than the fitted states do.
    rows = series.groupby("unique_id").tail(1344 + test_rows)[["unique_id", "ds", "y"]]
    peer = StatsForecast([AutoETS(options.season, alias="forecast")], freq=1)
    forecasts: pd.DataFrame = peer.cross_validation(
        options.horizon, rows, n_windows=test_rows - options.horizon + 1, refit=False
    )
    return forecasts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=["NHITS", "GRU", "AutoETS"])
    for name in ["horizon", "lookback", "season"]:
        parser.add_argument(name, type=int)
    options = parser.parse_args()
    series = pd.read_csv(sys.stdin).rename(columns={"series": "unique_id", "filled": "y"})
    series["ds"] = series.groupby("unique_id").cumcount()

    wall, cpu = time.perf_counter(), time.process_time()
    with contextlib.redirect_stdout(sys.stderr):
        forecasts = (statistical if options.peer == "AutoETS" else neural)(series, options)
    times = {"seconds": time.perf_counter() - wall, "cpu_seconds": time.process_time() - cpu}

    scored = forecasts.merge(series, on=["unique_id", "ds"]).dropna(subset="actual")
    errors = (scored.forecast.clip(lower=scored["floor"]) - scored.actual).abs()
    unit = series.deviation[0] if series.unique_id.nunique() == 1 else 1
    print(json.dumps({"mae": errors.mean(skipna=False) * unit, "labels": len(errors), **times}))


if __name__ == "__main__":
    main()
