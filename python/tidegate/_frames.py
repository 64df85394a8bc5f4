"""From frames and arrays to the library's columns."""

import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import tzinfo
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tidegate import _native
from tidegate._options import PathLike

if TYPE_CHECKING:
    import polars as pl

Data: TypeAlias = (
    "PathLike | pd.DataFrame | pd.Series[Any] | pl.DataFrame | pl.Series | NDArray[Any] | Mapping[str, Any]"
)

_LARGEST_EXACT_INTEGER = 2**53
_MINUTE = 60_000


@dataclass
class Source:
    """Data for one call of the library."""

    native: _native.Data
    names: list[str] = field(default_factory=list)
    zones: dict[str, tzinfo | None] = field(default_factory=dict)
    """The columns of dates, each with its time zone."""
    lone_column: str | None = None
    """The only column that is neither dates nor the index, if there is just one."""


def source_of(data: Data) -> Source:
    if isinstance(data, str | os.PathLike):
        if Path(data).suffix != ".parquet":
            return Source(_native.Data(Path(data)))
        data = pd.read_parquet(Path(data))
    source = Source(_native.Data(None))
    frame = _as_pandas(data)
    for name, column in _columns_of(frame):
        source.names.append(name)
        _add_column(source, name, column)
    values = [name for name in map(str, frame.columns) if name not in source.zones]
    source.lone_column = values[0] if len(values) == 1 else None
    return source


def _as_pandas(data: Any) -> pd.DataFrame:  # noqa: ANN401
    polars = sys.modules.get("polars")
    if polars and isinstance(data, polars.DataFrame | polars.Series):
        columns = data.get_columns() if isinstance(data, polars.DataFrame) else [data]
        return pd.DataFrame({column.name: _from_polars(column) for column in columns}, copy=False)
    if isinstance(data, pd.Series):
        return data.to_frame("column1" if data.name is None else data.name)
    if isinstance(data, np.ndarray) and data.dtype.names is None:
        if data.ndim not in (1, 2):
            raise _native.InputError(f"An array must be rows, or rows by columns, not of shape {data.shape}.")
        return pd.DataFrame(data, copy=False).rename(columns=lambda number: f"column{number + 1}")
    if isinstance(data, pd.DataFrame | np.ndarray | Mapping):
        return pd.DataFrame(data)
    raise TypeError(
        "The data must be a path, a pandas or Polars frame or series, a NumPy array or a dict of columns, "
        f"not a {type(data).__name__}."
    )


def _from_polars(column: "pl.Series") -> "pd.Series[Any]":
    """Polars' own conversion needs pyarrow."""
    import polars as pl

    if column.dtype in (pl.Categorical, pl.Enum):
        return pd.Series(column.to_numpy(), dtype="category")
    converted: pd.Series[Any] = pd.Series(column.to_numpy(), copy=False)
    if isinstance(column.dtype, pl.Datetime) and column.dtype.time_zone:
        converted = converted.dt.tz_localize("UTC").dt.tz_convert(column.dtype.time_zone)
    return converted


def _columns_of(frame: pd.DataFrame) -> list[tuple[str, "pd.Series[Any]"]]:
    """The levels of the index that are more than row numbers, then the columns."""
    columns = [(str(name), column) for name, column in frame.items()]
    names = {name for name, _ in columns}
    levels = []
    for number, name in enumerate(frame.index.names):
        level = frame.index.get_level_values(number)
        if name is None and not pd.api.types.is_numeric_dtype(level):
            is_time = isinstance(level, pd.DatetimeIndex | pd.PeriodIndex) and "time" not in names
            name = "time" if is_time else f"index{number}"
        if name is not None and str(name) not in names:
            names.add(str(name))
            levels.append((str(name), pd.Series(level)))
    return levels + columns


def _add_column(source: Source, name: str, column: "pd.Series[Any]") -> None:
    if isinstance(column.dtype, pd.CategoricalDtype) and column.cat.categories.dtype.kind == "M":
        column = column.astype(column.cat.categories.dtype)
    elif isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.to_timestamp()
    elif column.dtype.kind == "m":
        column = column.dt.total_seconds()
    column = column.infer_objects()
    kind = column.dtype.kind
    if kind == "M":
        _add_times(source, name, pd.DatetimeIndex(column))
    elif isinstance(column.dtype, pd.CategoricalDtype) or kind == "b" or _holds_long_ids(column):
        codes, labels = pd.factorize(column)
        source.native.add_categories(name, [_label(label) for label in labels], codes.astype(np.int32))
    elif kind in "iuf":
        source.native.add_numbers(name, np.ascontiguousarray(column.to_numpy(np.float64, na_value=np.nan)))
    else:
        source.native.add_texts(name, column.astype(str).where(column.notna(), "").tolist())


def _holds_long_ids(column: "pd.Series[Any]") -> bool:
    """As numbers, two of these could become one."""
    return column.dtype.kind in "iu" and bool((column > _LARGEST_EXACT_INTEGER).any())


def _label(value: object) -> str:
    """As the library spells a number that is a category, so that 7.0 and a file's 7 are one label."""
    return str(int(value)) if isinstance(value, float | np.floating) and value.is_integer() else str(value)


def _milliseconds(times: pd.DatetimeIndex) -> NDArray[np.int64]:
    return times.to_numpy().astype("datetime64[ms]").view(np.int64)


def _add_times(source: Source, name: str, times: pd.DatetimeIndex) -> None:
    source.zones[name] = times.tz
    local = _milliseconds(times.tz_localize(None))
    if times.tz is None:
        source.native.add_times(name, local, np.empty(0, np.int16))
    else:
        utc = _milliseconds(times.tz_convert(None))
        source.native.add_times(name, utc, ((local - utc) // _MINUTE).astype(np.int16))
