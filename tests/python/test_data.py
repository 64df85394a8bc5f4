"""Whatever holds the data, the forecast is the one that the command line makes from a file of it."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

import tidegate


def assert_same(forecast, printed):
    assert list(forecast.columns) == list(printed.columns)
    times = [time.isoformat() if isinstance(time, pd.Timestamp) else time for time in forecast["time"]]
    assert times == printed["time"].tolist()
    pd.testing.assert_frame_equal(
        forecast.drop(columns="time"), printed.drop(columns="time"), check_exact=True, check_dtype=False
    )


def as_polars(frame):
    return pl.DataFrame({name: pl.Series([None if pd.isna(x) else x for x in frame[name]]) for name in frame})


def with_holes(frame):
    frame = frame.astype({"x": "Int64", "open": "boolean", "sky": "string", "y": "Float64"})
    frame.loc[[40, 290], "x"] = frame.loc[[41, 295], "open"] = frame.loc[[42, 299], "sky"] = pd.NA
    return frame


def test_every_holder(frame, fit, tool):
    frame = with_holes(frame)
    frame.to_csv("data.csv", index=False)
    printed = tool("data.csv")
    holders = {
        "path": "data.csv",
        "nullable": frame,
        "as read": pd.read_csv("data.csv"),
        "objects": frame.astype(object),
        "categorical": frame.astype({"sky": "category", "time": "category"}),
        "seconds": frame.astype({"time": "datetime64[s]"}),
        "nanoseconds": frame.astype({"time": "datetime64[ns]"}),
        "index": frame.set_index("time"),
        "index and column": frame.set_index("time", drop=False),
        "nameless index": frame.set_index("time").rename_axis(None),
        "periods": frame.set_index("time").to_period("h"),
        "reversed": frame.iloc[::-1],
        "dict": {name: frame[name].array for name in frame},
        "polars": as_polars(frame),
        "polars categorical": as_polars(frame).cast({"sky": pl.Categorical}),
    }
    from_tool = tidegate.load("run")
    for name, data in holders.items():
        print(name)
        assert_same(fit(data).predict(data), printed)
        assert_same(from_tool.predict(data), printed)


def test_arrays(frame, fit, tool):
    array = frame[["y", "x"]].to_numpy(float).copy(order="C")
    frame[["y", "x"]].to_csv("data.csv", index=False)
    printed = tool("data.csv").assign(target="column1")
    wide = np.repeat(np.repeat(array, 2, axis=0), 2, axis=1)
    masked = np.ma.masked_equal(np.nan_to_num(array, nan=-1), -1)
    for data in (array, np.asfortranarray(array), wide[::2, ::2], array.astype(">f8"), masked):
        assert_same(fit(data, "column1").predict(data), printed)

    frame[["time", "y"]].to_csv("data.csv", index=False)
    printed = tool("data.csv")
    records = np.rec.fromarrays([frame["time"].to_numpy("datetime64[h]"), array[:, 0]], names="time,y")
    for data in (records, frame.set_index("time")["y"]):
        assert_same(fit(data, target=None).predict(data), printed)


def test_a_time_zone_reaches_the_horizon(frame, fit, tool):
    frame["time"] = frame["time"].dt.tz_localize("Europe/Berlin")
    frame.to_csv("data.csv", index=False)
    printed = tool("data.csv", "--timezone", "Europe/Berlin")
    assert printed["time"][[1, 2]].tolist() == ["2024-03-31T01:00:00+01:00", "2024-03-31T03:00:00+02:00"]
    for data in (frame, as_polars(frame)):
        forecast = fit(data).predict(data)
        assert_same(forecast, printed)
        assert str(forecast["time"].dt.tz) == "Europe/Berlin"


def test_a_long_table_with_known_future_rows(frame, fit, tool):
    frame.loc[296:, "y"] = np.nan
    long = pd.concat([frame.assign(shop=2**53 + 1), frame.assign(shop=2**53, y=9 * frame["y"])])
    long.assign(shop="#" + long["shop"].astype(str)).to_csv("data.csv", index=False)
    printed = tool("data.csv", "--series", "shop", "--future", "x", "--levels", "50,99.5")
    long = long.set_index(["shop", "time"])
    forecast = fit(long, series="shop", future=["x"], levels=(50, 99.5)).predict(long)
    assert_same(forecast.assign(series="#" + forecast["series"]), printed)


def test_numbered_categories_are_categories(frame, fit, tool):
    frame = frame[["time", "y", "x"]].assign(x=(frame["x"] % 3).where(frame.index != 7))
    frame.to_csv("data.csv", index=False)
    model = fit(frame.astype({"x": "category"}))
    assert_same(model.predict("data.csv"), tool("data.csv", "--categorical", "x"))


def test_dates_stand_in_for_the_time_columns(frame, fit):
    parts = {part: getattr(frame["time"].dt, part) for part in ("year", "month", "day", "hour")}
    in_parts = frame[["y"]].assign(**parts)
    model = fit(in_parts)
    pd.testing.assert_frame_equal(model.predict(frame), model.predict(in_parts))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda frame: frame.iloc[:0], "no rows"),
        (lambda frame: frame.rename(columns={"x": "y"}), "two columns named 'y'"),
        (
            lambda frame: frame.assign(y=frame["y"].astype(object).where(frame.index != 9, "high")),
            "row 10.*'high'",
        ),
        (lambda frame: np.zeros((4, 4, 4)), "rows by columns"),
        (lambda frame: "absent.csv", "absent.csv"),
    ],
)
def test_bad_data_is_refused(frame, fit, change, message):
    with pytest.raises(tidegate.InputError, match=message):
        fit(change(frame))
