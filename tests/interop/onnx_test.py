"""Exported models in ONNX Runtime, on inputs built from their metadata, against `tidegate backtest`."""

import json
import re
import subprocess
from pathlib import Path

import numpy as np
import onnx
import pandas as pd
import pytest

from manual import run_page
from onnx_checks import checked_session
from samples import QUICK, hourly, shops, table_of, tidegate

EVERY_INPUT = "--target y --angles wind --future price --holidays holidays.txt --set learning_rate=0.02"


def model_names():
    return re.search(r"model\.name .*\n.* one of (.*)\.", tidegate("settings", Path()))[1].split(", ")


def column_values(column, frame, about):
    name, times = column["name"], pd.to_datetime(frame.time)
    if name == "holiday":
        return times.dt.strftime("%Y-%m-%d").isin(about["holidays"])
    wave = np.sin if name.endswith("sin") else np.cos
    if "source" not in column:
        return wave(2 * np.pi * {"day": times.dt.hour / 24, "week": times.dt.day_of_week / 7}[name[:-4]])
    source = frame[column["source"]]
    if "vocabulary" in column:
        return source.str.lower().map(lambda label: column["vocabulary"].index(label) + 1)
    return wave(np.radians(source)) if "degrees" in column["value"] else source


def inputs_at(rows, series, frame, about):
    back, ahead = about["lookback"], about["gap"] + about["horizon"]
    steps = {"future": np.arange(1, ahead + 1), "calendar": np.arange(1 - back, ahead + 1)}
    inputs = {}
    for name, columns in about["inputs"].items():
        table = np.stack([column_values(column, frame, about) for column in columns], 1).astype(float)
        inputs[name] = table[rows[:, None] + steps.get(name, np.arange(1 - back, 1))]
        if about["scaled"] and name in ("history", "future"):
            offsets, scales = scaling(columns, series)
            inputs[name] = (inputs[name] - offsets) / scales
    if series is not None and not about["scaled"]:
        inputs["series"] = series
    return {name: x.astype("i4" if name in ("categories", "series") else "f4") for name, x in inputs.items()}


def scaling(columns, series):
    if series is None:
        return [np.array([column[key] for column in columns]) for key in ("offset", "scale")]
    return [
        np.array([c[key] for c in columns]).T[series, None] for key in ("series_offsets", "series_scales")
    ]


def compare(folder, frame, flags, export_flags=""):
    """Checks every test window as one batch, and the last on its own. Returns the forecasts."""
    frame.to_csv(folder / "data.csv", index=False)
    (folder / "holidays.txt").write_text("2024-01-03\n2024-01-08\n2024-01-16\n")
    tidegate(f"fit data.csv {QUICK} {flags} --out run", folder)
    tidegate("backtest run data.csv --threads 1 --out all.csv", folder)
    tidegate(f"export run --onnx model.onnx {export_flags}", folder)
    session = checked_session(folder / "model.onnx")
    about = json.loads(session.get_modelmeta().custom_metadata_map["tidegate"])

    backtest = table_of((folder / "all.csv").read_text()).rename(columns={"series": "shop"})
    keys = [*about["series_columns"], "origin"]
    forecasts = backtest.pivot(index=keys, columns=["step", "target"], values="forecast")
    expected = np.stack([forecasts.xs(name, axis=1, level="target") for name in about["targets"]], -1)
    windows = forecasts.index.to_frame(index=False)
    rows = windows.merge(frame.rename(columns={"time": "origin"}).reset_index(), on=keys)["index"].to_numpy()
    series = windows.shop.map(about["series"].index).to_numpy() if about["series"] else None
    assert len(rows) > 20

    inputs = inputs_at(rows, series, frame, about)
    (actual,) = session.run(["forecast"], inputs)
    (alone,) = session.run(["forecast"], {name: x[-1:] for name, x in inputs.items()})
    actual = np.concatenate([actual[:-1], alone])
    if about["scaled"]:
        offsets, scales = scaling(about["inputs"]["history"][: len(about["targets"])], series)
        actual = actual * scales + offsets
    deviations = frame.groupby(about["series_columns"] or np.zeros(len(frame)))[about["targets"]].transform(
        "std"
    )
    assert actual.shape == expected.shape
    assert (np.abs(actual - expected) / deviations.to_numpy()[rows, None]).max() < 1e-4
    return actual


@pytest.mark.parametrize("name", model_names())
def test_every_model(tmp_path, name):
    compare(tmp_path, hourly(), f"{EVERY_INPUT} --model {name}")


@pytest.mark.parametrize(
    "settings",
    [
        "model=bigru layers=2 readout=attention anchor=mean ridge=false scaler=robust gap=2",
        "model=attention_gru attention=dot downsample=true ridge=false",
        "model=segment_gru target=x layers=2 segment=3 loss=quantile ridge=false",
        "model=seq2seq strategy=recursive loss=gaussian gap=1 ridge=false",
        "model=cnn_bigru kernel=4 readout=mean ridge=false",
        "model=gru transform=log",
        "model=seasonal_naive lookback=24 gap=1",
    ],
)
def test_options_that_change_the_graph(tmp_path, settings):
    compare(tmp_path, hourly(), " --set ".join([EVERY_INPUT, *settings.split()]))


def test_a_preset_takes_history_alone_and_keeps_its_gru_whole(tmp_path):
    compare(tmp_path, hourly(), "--preset bigru --target y --features x")
    graph = onnx.load(tmp_path / "model.onnx").graph
    assert [value.name for value in graph.input] == ["history"]
    assert [node.op_type for node in graph.node].count("GRU") == 2


def test_limits_and_the_floor_at_zero(tmp_path):
    frame = hourly()
    frame["x"] = np.minimum(frame.y - 350, -295)
    frame.loc[370, "y"] = -40
    forecasts = compare(tmp_path, frame, "--model ridge --target y,x --limits x=:-295")
    assert (forecasts[..., 0] == 0).any()
    assert (forecasts[..., 0] < 0).any()
    assert (forecasts[..., 1] == -295).any()


def test_each_series_has_its_own_scale(tmp_path):
    compare(tmp_path, shops(), "--model gru --target y --series shop --future price")


@pytest.mark.parametrize(("frame", "flags"), [(hourly(), ""), (shops(), "--series shop")])
def test_scaled(tmp_path, frame, flags):
    compare(
        tmp_path,
        frame,
        f"--model gru --target y --future price --set floor_at_zero=false {flags}",
        "--scaled",
    )


def test_the_manual(tmp_path):
    printed = np.array(run_page("onnx.md", tmp_path).splitlines()[-1].split(), float)
    expected = table_of(tidegate("predict run datasets/demo/seattle-weather.csv", tmp_path)).forecast
    deviation = pd.read_csv(tmp_path / "datasets/demo/seattle-weather.csv").temp_max.std()
    np.testing.assert_allclose(printed, expected, rtol=0, atol=1e-4 * deviation)


def test_a_missing_value_gives_no_number(tmp_path):
    compare(tmp_path, hourly(), "--preset bigru --target y --limits y=0:200")
    history = np.ones((2, 12, 1), "f4")
    history[0, 5] = np.nan
    (forecast,) = checked_session(tmp_path / "model.onnx").run(None, {"history": history})
    assert np.isnan(forecast[0]).all()
    assert np.isfinite(forecast[1]).all()


def test_refusals(tmp_path):
    hourly().to_csv(tmp_path / "data.csv", index=False)
    tidegate(f"fit data.csv {QUICK} --target y --model naive --out run", tmp_path)
    model = (tmp_path / "run/model.safetensors").read_bytes()
    for arguments, message in [
        ("run --onnx run/model.safetensors", "finished run"),
        ("run --onnx absent/model.onnx", "folder that exists"),
        ("data.csv --onnx model.onnx", "Cannot use data.csv as a model"),
    ]:
        refused = subprocess.run(
            ["tidegate", "export", *arguments.split()], cwd=tmp_path, capture_output=True, text=True
        )
        assert refused.returncode == 2
        assert message in refused.stderr
    assert (tmp_path / "run/model.safetensors").read_bytes() == model
    assert not (tmp_path / "model.onnx").exists()
