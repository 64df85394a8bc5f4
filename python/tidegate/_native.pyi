from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias, TypedDict, type_check_only

import numpy as np
from numpy.typing import NDArray

__version__: str

_Options: TypeAlias = list[tuple[str, list[str]]]
_Files: TypeAlias = dict[str, bytes]

class InputError(ValueError): ...

@type_check_only
class Trace(TypedDict):
    series: str
    target: str
    times: list[str]
    values: list[float]
    bands: list[tuple[float, list[float], list[float]]]

@type_check_only
class Description(TypedDict):
    name: str
    lookback: int
    horizon: int
    targets: list[str]
    series: list[str]
    time: list[str]
    timezone: str
    has_calendar: bool

class Data:
    def __init__(self, path: Path | None, /) -> None: ...
    def add_numbers(self, name: str, numbers: NDArray[np.float64], /) -> None: ...
    def add_texts(self, name: str, texts: list[str], /) -> None: ...
    def add_categories(self, name: str, labels: list[str], codes: NDArray[np.int32], /) -> None: ...
    def add_times(self, name: str, times: NDArray[np.int64], offsets: NDArray[np.int16], /) -> None: ...

class Model:
    def __init__(self, file: bytes, source: str, /) -> None: ...
    def describe(self) -> Description: ...
    def predict(
        self, data: Data, options: _Options, history_rows: int, /
    ) -> tuple[list[Trace], list[Trace], list[str]]: ...

class SearchOptions:
    method: str
    particles: int
    iterations: int
    workers: int
    prune: bool
    seeds: int
    subset: float
    out: Path
    resume: bool
    force: bool
    def set_time_limit(self, text: str, /) -> None: ...
    def set_space(self, yaml: str, source: str, /) -> None: ...

def fit(
    data: Data,
    options: _Options,
    config: Path | None,
    on_epoch: Callable[[int, float, float], None] | None,
    /,
) -> _Files: ...
def search(
    data: Data,
    options: _Options,
    config: Path | None,
    search_options: SearchOptions,
    on_trial: Callable[[int, int, float], None] | None,
    /,
) -> _Files: ...
def read_file(path: Path, /) -> bytes: ...
def check_run_folder(folder: Path, force: bool, /) -> None: ...
def run_paths(folder: Path, /) -> list[Path]: ...
def save_run(folder: Path, files: _Files, force: bool, /) -> None: ...
def save_file(file: Path, contents: bytes, /) -> None: ...
