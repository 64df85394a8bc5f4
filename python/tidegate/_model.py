"""A fitted model."""

import json
from collections.abc import Sequence
from datetime import tzinfo
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from tidegate import _native
from tidegate._frames import Data, source_of
from tidegate._messages import errors_with_keywords, log_notes
from tidegate._options import PathLike, assignments, texts_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MODEL_FILE = "model.safetensors"


class Model:
    """A model with its run, from `fit`, `search` or `load`. Threads may share one, and it pickles."""

    def __init__(self, files: dict[str, bytes], source: str = "the pickle") -> None:
        self._files = files
        self._native = _native.Model(files[_MODEL_FILE], source)
        self._about = self._native.describe()

    def __reduce__(self) -> tuple[type["Model"], tuple[dict[str, bytes]]]:
        return Model, (self._files,)

    def __repr__(self) -> str:
        return f"<tidegate.Model {self.name}: {self.horizon} steps of {self.targets} from {self.lookback}>"

    @property
    def name(self) -> str:
        """The architecture."""
        return self._about["name"]

    @property
    def targets(self) -> list[str]:
        """The columns that it forecasts."""
        return list(self._about["targets"])

    @property
    def lookback(self) -> int:
        """The steps of history that a forecast needs."""
        return self._about["lookback"]

    @property
    def horizon(self) -> int:
        """The steps that it forecasts."""
        return self._about["horizon"]

    @cached_property
    def metrics(self) -> dict[str, Any]:
        """The run's metrics.json: test scores, baselines, split and notes. Empty for a bare model file."""
        return dict(json.loads(self._files.get("metrics.json", b"{}")))

    @property
    def trials(self) -> pd.DataFrame:
        """A row for each trial of the search that found this model, with its settings. Otherwise empty."""
        trials = [json.loads(line) for line in self._files.get("trials.jsonl", b"").splitlines()]
        for trial in trials:
            trial |= {key.rpartition(".")[2]: value for key, value in trial.pop("params").items()}
        return pd.DataFrame(trials)

    def predict(self, data: Data, **options: object) -> pd.DataFrame:
        """Forecasts from the last row of `data` that has a value of the target.

        `options` say how to read the data and where to compute, as in `missing=-999` or `threads=1`.
        The columns are `[series,] time, target, forecast, lo80, hi80, ...`, and `attrs["notes"]` says what
        was filled, merged or left out. Raises InputError if the data lacks rows or columns.
        """
        return self._forecast(data, options, history_rows=0)[0]

    def plot(
        self,
        data: Data,
        *,
        series: str | Sequence[str] | None = None,
        history: int | None = None,
        **options: object,
    ) -> "Figure":
        """Draws the forecast from `data`, with its intervals, after the last `history` steps.

        Each target of each series gets a panel, up to six; `series` chooses among those of a long table.
        It needs matplotlib.
        """
        from tidegate._plot import draw

        forecast, past = self._forecast(
            data, options, max(4 * self.horizon, 24) if history is None else history
        )
        if series is not None:
            names = texts_of(series)
            if unknown := set(names) - set(forecast.get("series", ())):
                raise _native.InputError(f"The data has no series {sorted(unknown)}.")
            forecast = forecast[forecast["series"].isin(names)]
        return draw(forecast, past)

    @errors_with_keywords()
    def save(self, path: PathLike, *, force: bool = False) -> None:
        """Writes the model file if `path` ends in .safetensors, and otherwise a run folder.

        A folder that holds a run is replaced only with `force`, and only as a whole.
        """
        path = Path(path)
        if path.suffix == ".safetensors":
            _native.save_file(path, self._files[_MODEL_FILE])
        else:
            _native.save_run(path, self._files, force)

    @errors_with_keywords()
    def _forecast(
        self, data: Data, options: dict[str, object], history_rows: int
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        source = source_of(data)
        time = self._about["time"]
        if self._about["has_calendar"] and source.zones and not set(time) <= set(source.names):
            # A frame's dates stand in for the columns that the training data had them in.
            time = [next(iter(source.zones))]
            options = {"time": time} | options
        forecast, past, notes = self._native.predict(source.native, assignments(options), history_rows)
        log_notes(notes)
        zone = source.zones.get(time[0]) or self._about["timezone"] or None
        frame = self._frame_of(forecast, "forecast", zone)
        frame.attrs["notes"] = notes
        return frame, self._frame_of(past, "actual", zone) if history_rows > 0 else pd.DataFrame()

    def _frame_of(
        self, traces: list["_native.Trace"], value_name: str, zone: tzinfo | str | None
    ) -> pd.DataFrame:
        columns: dict[str, Any] = {}
        for trace in traces:
            rows = len(trace["times"])
            cells: dict[str, list[Any]] = (
                {"series": [trace["series"]] * rows} if self._about["series"] else {}
            )
            cells |= {"time": trace["times"], "target": [trace["target"]] * rows, value_name: trace["values"]}
            for level, low, high in trace["bands"]:
                cells |= {f"lo{level:g}": low, f"hi{level:g}": high}
            for name, values in cells.items():
                columns.setdefault(name, []).extend(values)
        times = columns["time"]
        columns["time"] = (
            _parse_times(times, zone) if self._about["has_calendar"] else [int(t) for t in times]
        )
        return pd.DataFrame(columns)


def _parse_times(texts: list[str], zone: tzinfo | str | None) -> pd.DatetimeIndex:
    last = pd.Timestamp(texts[-1])
    if last.tz is None:
        return pd.to_datetime(texts, format="ISO8601")
    return pd.to_datetime(texts, format="ISO8601", utc=True).tz_convert(zone or last.tz)


def load(path: PathLike) -> Model:
    """Reads a model file, or a run folder with its metrics. Raises InputError if it is missing or damaged."""
    path = Path(path)
    file = path / _MODEL_FILE if path.is_dir() else path
    files = {own.name: own.read_bytes() for own in _native.run_paths(path) if own != file and own.is_file()}
    return Model(files | {_MODEL_FILE: _native.read_file(file)}, str(file))
