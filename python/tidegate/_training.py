"""Fitting and searching."""

import json
import math
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from tidegate import _native
from tidegate._frames import Data, Source, source_of
from tidegate._messages import errors_with_keywords, log_notes
from tidegate._model import Model
from tidegate._options import PathLike, assignments, texts_of


@errors_with_keywords()
def fit(
    data: Data,
    target: str | Sequence[str] | None = None,
    horizon: int | None = None,
    *,
    config: PathLike | None = None,
    out: PathLike | None = None,
    force: bool = False,
    quiet: bool = False,
    **options: object,
) -> Model:
    """Trains a model, scores it beside the baselines, and calibrates its intervals.

    Args:
        data: A pandas or Polars frame or series, a NumPy array, a dict of columns, or a file's path.
        target: The columns to forecast, or "all". An array's are named column1, column2, ...
        horizon: The steps to forecast.
        config: Settings as YAML, which the other arguments override.
        out: A folder for the run. Without one, nothing is written.
        force: Whether to replace a run in `out`.
        quiet: Whether to leave out the line for each epoch on standard error.
        options: Any flag of `tidegate fit` or key of `tidegate settings`, as in `future=["price"]`,
            `batch_size=32` or `limits={"load": (0, None)}`.

    Raises:
        InputError: For bad data or options.
    """
    if out is not None:
        _native.check_run_folder(Path(out), force)
    source = source_of(data)
    settings = _settings(source, {"target": target, "horizon": horizon} | options, config)
    model = _finished(_native.fit(source.native, settings, _path(config), None if quiet else _print_epoch))
    if out is not None:
        model.save(out, force=force)
    return model


@errors_with_keywords()
def search(
    data: Data,
    target: str | Sequence[str] | None = None,
    horizon: int | None = None,
    *,
    method: Literal["pso", "random"] | None = None,
    space: PathLike | Mapping[str, Any] | None = None,
    particles: int | None = None,
    iterations: int | None = None,
    workers: int | None = None,
    time_limit: float | str | None = None,
    seeds: int | None = None,
    subset: float | None = None,
    prune: bool = True,
    config: PathLike | None = None,
    out: PathLike | None = None,
    resume: bool = False,
    force: bool = False,
    quiet: bool = False,
    **options: object,
) -> Model:
    """Looks for the settings that validate best, and returns the winner with its `trials`.

    The arguments are those of `fit` and the flags of `tidegate search`, with the same defaults.

    Args:
        space: The settings to vary: a YAML file, or the same as a dict, such as
            `{"hidden": {"low": 16, "high": 192}, "readout": ["final", "mean"]}`.
        time_limit: For the trials, in seconds or as in "30m".
        out: A folder for the run, and for a journal from which `resume` goes on after an interruption.
    """
    plan = _native.SearchOptions()
    given: dict[str, object] = {
        "method": method,
        "particles": particles,
        "iterations": iterations,
        "workers": workers,
    }
    given |= {"seeds": seeds, "subset": subset, "prune": prune, "resume": resume, "force": force, "out": out}
    for name, value in given.items():
        try:
            if value is not None:
                setattr(plan, name, value)
        except TypeError:
            raise _native.InputError(f"{name} cannot be {value!r}.") from None
    if time_limit is not None:
        plan.set_time_limit(str(time_limit))
    if isinstance(space, Mapping):
        plan.set_space(json.dumps(dict(space)), "The space")
    elif space is not None:
        plan.set_space(_native.read_file(Path(space)).decode(), str(space))
    source = source_of(data)
    settings = _settings(source, {"target": target, "horizon": horizon} | options, config)
    return _finished(
        _native.search(source.native, settings, _path(config), plan, None if quiet else _print_trial)
    )


def _path(path: PathLike | None) -> Path | None:
    return None if path is None else Path(path)


def _settings(
    source: Source, options: dict[str, object], config: PathLike | None
) -> list[tuple[str, list[str]]]:
    """The options, after those that the data implies where no file of settings could say otherwise."""
    if config is not None or options.get("init") is not None:
        return assignments(options)
    times = texts_of(options["time"]) if options.get("time") else list(source.zones)
    zone = source.zones.get(times[0]) if times else None
    # zoneinfo and pytz each have their word for a zone's name. A fixed offset has none, and needs none.
    zone_name = getattr(zone, "key", None) or getattr(zone, "zone", None)
    return assignments({"target": source.lone_column, "timezone": zone_name}) + assignments(options)


def _finished(files: dict[str, bytes]) -> Model:
    model = Model(files)
    log_notes(model.metrics["notes"])
    return model


def _print_epoch(epoch: int, loss: float, validation_loss: float) -> None:
    validation = "" if math.isnan(validation_loss) else f" validation {validation_loss:.5g}"
    print(f"epoch {epoch:>3}  loss {loss:<9.5g}{validation}", file=sys.stderr)


def _print_trial(done: int, total: int, best: float) -> None:
    print(
        f"trial {done:>{len(str(total))}}/{total}" + ("" if math.isnan(best) else f"  best {best:.5g}"),
        file=sys.stderr,
    )
