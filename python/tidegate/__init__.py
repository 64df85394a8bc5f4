"""Forecasts time series with recurrent and attention networks.

>>> model = tidegate.fit(frame, target="demand", horizon=24)
>>> model.predict(frame)
"""

from tidegate._model import Model, load
from tidegate._native import InputError, __version__
from tidegate._training import fit, search

__all__ = ["InputError", "Model", "__version__", "fit", "load", "search"]
