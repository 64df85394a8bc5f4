"""Draws a forecast."""

from itertools import islice

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

_MOST_PANELS = 6


def draw(forecast: pd.DataFrame, past: pd.DataFrame) -> Figure:
    keys = [name for name in ("series", "target") if name in forecast]
    groups = forecast.groupby(keys, sort=False)
    count = min(len(groups), _MOST_PANELS)
    with plt.rc_context({"date.converter": "concise"}):
        figure, panels = plt.subplots(
            count, squeeze=False, figsize=(9, 1 + 2.4 * count), layout="constrained"
        )
        for axes, (names, ahead) in zip(panels[:, 0], islice(groups, count), strict=True):
            if not past.empty:
                seen = past[(past[keys] == list(names)).all(axis=1)]
                axes.plot(seen["time"], seen["actual"], color="0.2", linewidth=1.2, label="actual")
            _draw_forecast(axes, ahead)
            axes.set_title(": ".join(map(str, names)), loc="left", parse_math=False)
    figure.legend(
        *panels[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=6, frameon=False
    )
    if count < len(groups):
        figure.suptitle(f"The first {count} of {len(groups)} forecasts")
    return figure


def _draw_forecast(axes: Axes, ahead: pd.DataFrame) -> None:
    times = ahead["time"]
    is_one_step = len(ahead) == 1
    axes.plot(times, ahead["forecast"], color="C0", marker="o" if is_one_step else None, label="forecast")
    levels = [name.removeprefix("lo") for name in ahead.columns if name.startswith("lo")]
    for rank, level in enumerate(levels):
        low, high = ahead[f"lo{level}"], ahead[f"hi{level}"]
        # A band over one step has no width but its outline's.
        axes.fill_between(
            times,
            low,
            high,
            color="C0",
            alpha=0.25 / (rank + 1),
            linewidth=8 * is_one_step,
            label=f"{level}% interval",
        )
    axes.grid(alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
