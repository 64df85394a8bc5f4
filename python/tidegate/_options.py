"""From keyword arguments to the library's settings, which check them."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

PathLike: TypeAlias = str | os.PathLike[str]


def texts_of(value: object) -> list[str]:
    if isinstance(value, os.PathLike):
        return [os.fspath(value)]
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [str(item) for item in value]
    return [str(value)]


def _limit(column: str, bounds: tuple[float | None, float | None]) -> str:
    low, high = ("" if bound is None or abs(bound) == float("inf") else bound for bound in bounds)
    return f"{column}={low}:{high}"


def assignments(options: Mapping[str, Any]) -> list[tuple[str, list[str]]]:
    result = []
    for key, value in options.items():
        if key == "limits" and isinstance(value, Mapping):
            result.append((key, [_limit(*entry) for entry in value.items()]))
        elif value is not None:
            # To the library, an empty list of features leaves the choice open.
            result.append((key, texts_of(value) or (["none"] if key == "features" else [])))
    return result
