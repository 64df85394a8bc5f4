"""Draws forecast.svg. Run it from the repository's root, with `tidegate[plot]` installed."""

import matplotlib.pyplot as plt
import pandas as pd

import tidegate

# These colours read on a white page and on a dark one, so the picture needs no background.
GREY, BLUE, ORANGE = "#7d8590", "#2f81f7", "#db6d28"
HORIZON = 7

weather = pd.read_csv("datasets/demo/seattle-weather.csv", parse_dates=["date"])
known = weather[weather["date"] < "2015-10-01"]
later = weather[len(known) :].head(HORIZON)
model = tidegate.fit(known, "temp_max", HORIZON, threads=1, quiet=True)

plt.style.use(
    {"font.size": 11, "axes.prop_cycle": f"cycler(color=['{BLUE}'])", "svg.hashsalt": "tidegate"}
    | dict.fromkeys(("text.color", "axes.edgecolor", "xtick.color", "ytick.color", "grid.color"), GREY)
)
figure = model.plot(known, history=35)
axes = figure.axes[0]
history, forecast = axes.lines
history.set(color=GREY, label="history")
forecast.set_linewidth(2.2)
axes.plot(later["date"], later["temp_max"], "o", color=ORANGE, label="what happened")
axes.set_title("Seattle's daily high in °C in 2015, forecast a week ahead", loc="left")
axes.margins(x=0.01)
axes.xaxis.get_offset_text().set_visible(False)
figure.legends.clear()
figure.legend(loc="outside lower center", ncols=5, frameon=False)
figure.savefig("docs/forecast.svg", transparent=True, metadata={"Date": None})
