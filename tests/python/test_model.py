import json
import pickle
import resource
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import tidegate


def test_a_model_survives_files_and_pickles(frame, fit):
    model = fit(frame, out="run")
    model.save("model.safetensors")
    assert model.metrics == json.loads(Path("run/metrics.json").read_text())
    assert tidegate.load("model.safetensors").metrics == {}
    for copy in (tidegate.load("run"), pickle.loads(pickle.dumps(model))):
        assert copy.metrics == model.metrics
        assert copy.predict(frame).equals(model.predict(frame))
    assert tidegate.load("model.safetensors").predict(frame).equals(model.predict(frame))
    assert (
        tidegate.fit(frame, config="run/config.yaml", quiet=True).predict(frame).equals(model.predict(frame))
    )


def test_a_run_is_replaced_only_by_force(frame, fit):
    fit(frame, out="run")
    other = fit(frame, horizon=2)
    for write in (lambda: other.save("run"), lambda: fit(frame, horizon=2, out="run")):
        with pytest.raises(tidegate.InputError, match="already holds"):
            write()
    assert tidegate.load("run").horizon == 4
    other.save("bare.safetensors")
    tidegate.load("bare.safetensors").save("run", force=True)
    assert (tidegate.load("run").horizon, tidegate.load("run").metrics) == (2, {})
    with pytest.raises(FileNotFoundError):
        other.save("absent/model.safetensors")


def test_a_save_that_fails_leaves_the_earlier_run(frame, fit):
    fit(frame, out="run").save("bare.safetensors")
    other = fit(frame, horizon=2)

    def contents():
        return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}

    before = contents()
    with pytest.raises(tidegate.InputError, match="part of a finished run"):
        other.save("run/model.safetensors")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (4096, limits[1]))
    try:
        for path in ("run", "bare.safetensors"):
            with pytest.raises(OSError, match=f"Cannot write {path}: File too large"):
                other.save(path, force=True)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert contents() == before


def test_messages_name_keyword_arguments(frame, fit):
    with pytest.raises(tidegate.InputError, match="Say how many steps to forecast with `horizon`"):
        tidegate.fit(frame, "y")
    with pytest.raises(tidegate.InputError, match=r"`holidays` is part .* Add `calendar=True`"):
        fit(frame, holidays="days.csv", calendar=False)
    with pytest.raises(tidegate.InputError, match=r"Use `missing=-999` if .* `missing='none'` to"):
        fit(frame.fillna(-999))
    with pytest.raises(tidegate.InputError, match="`time_limit` cannot be '--soon'"):
        tidegate.search(frame, "y", 2, time_limit="--soon")


def test_options_reach_the_library(frame, fit, caplog):
    model = fit(
        frame, features=[], limits={"y": (45, None)}, batch_size=np.int64(16), calendar=False, out="run"
    )
    assert model.predict(frame[["time", "y"]])["lo95"].min() == 45
    assert "batch_size: 16" in Path("run/config.yaml").read_text()
    assert "outside its limits" in caplog.text
    with pytest.raises(tidegate.InputError, match="Did you mean 'horizon'"):
        fit(frame, horizn=3)
    with pytest.raises(tidegate.InputError, match="fixed when a model is fitted"):
        model.predict(frame, horizon=9)
    with pytest.raises(TypeError, match="not a set"):
        model.predict({1, 2})
    Path("cut.safetensors").write_bytes(Path("run/model.safetensors").read_bytes()[:-9])
    with pytest.raises(tidegate.InputError, match=r"cut\.safetensors"):
        tidegate.load("cut.safetensors")


def test_threads_share_a_model(frame, fit):
    model = fit(frame)
    cuts = [frame.iloc[:end] for end in range(280, 296)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(model.predict, cuts))
    assert all(forecast.equals(model.predict(cut)) for forecast, cut in zip(together, cuts, strict=True))


@pytest.mark.parametrize("train", [tidegate.fit, tidegate.search])
def test_another_thread_runs_during_training_and_can_interrupt_it(frame, train):
    frame.to_csv("data.csv", index=False)
    timer = threading.Timer(0.3, signal.raise_signal, [signal.SIGINT])
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        train(
            "data.csv", "y", 4, model="gru", epochs=1_000_000, patience=0, threads=1, device="cpu", quiet=True
        )


def test_the_plot_draws_the_data_and_the_forecast(frame, fit):
    model = fit(frame, ["y", "x"])
    forecast = model.predict(frame)
    panels = model.plot(frame, history=30).axes
    assert [panel.get_title("left") for panel in panels] == ["y", "x"]
    actual, ahead = panels[1].lines
    assert list(actual.get_ydata()) == frame["x"].iloc[-30:].tolist()
    assert list(ahead.get_ydata()) == forecast.query("target == 'x'")["forecast"].tolist()
    assert len(panels[1].collections) == 2


def test_a_search_returns_its_winner(frame, capsys):
    plan = {"space": {"hidden": [3, 5]}, "particles": 2, "iterations": 1, "epochs": 1, "lookback": 6}
    best = tidegate.search(frame, "y", 2, out="run", device="cpu", **plan)
    assert "trial 4/4" in capsys.readouterr().err
    trials = best.trials
    assert trials["trial"].tolist() == [0, 1, 2, 3]
    winner = trials.loc[trials["fitness"].idxmin(), "hidden"]
    assert f"hidden: {winner}" in Path("run/config.yaml").read_text()
    assert tidegate.load("run").trials.equals(trials)
    assert tidegate.load("run").predict(frame).equals(best.predict(frame))
