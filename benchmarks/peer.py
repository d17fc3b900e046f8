# /// script
# requires-python = ">=3.11"
# dependencies = ["statsforecast==2.1.1"]
# ///
"""statsforecast, answering one JSON request a line. It needs pandas < 3, so it has its own environment."""

import json
import sys
import warnings
from functools import partial

import numpy as np
from statsforecast import models
from stopwatch import cpu_seconds

MODELS = {
    "auto_ets": lambda m: models.AutoETS(season_length=m),
    "mstl": lambda m: models.MSTL(season_length=m),
    "ses": lambda m: models.AutoETS(model="ANN"),
    "ses, start not estimated": lambda m: models.SimpleExponentialSmoothingOptimized(),
    "holt": lambda m: models.Holt(),
    "holt_winters": lambda m: models.HoltWinters(season_length=m),
}


def turn(method, series):
    """Fit and forecast several series, one straight after another, and only then work out their intervals."""
    fits = [(MODELS[method](period), np.array(y, dtype=float), h) for y, period, h in series]
    times = [cpu_seconds(partial(fit_and_forecast, *each), repeat=False) for each in fits]
    replies = []
    for (model, _, h), seconds in zip(fits, times, strict=True):
        reply = {name: np.asarray(values).tolist() for name, values in model.predict(h, level=[95]).items()}
        if method == "auto_ets":
            reply |= {"aicc": model.model_["aicc"], "rates": model.model_["par"][:3].tolist()}
        replies.append(reply | {"seconds": seconds})
    return replies


def fit_and_forecast(model, y, h):
    return model.fit(y).predict(h)


def answer(task, method, y, period, h, origins=0):
    y = np.array(y, dtype=float)
    model = MODELS[method](period)
    if task == "rolling":
        sizes = range(len(y) - h - origins + 1, len(y) - h + 1)
        return {"seconds": cpu_seconds(lambda: [model.forecast(y[:size], h) for size in sizes])}
    if task == "interval":
        model.fit(y)
        return {"seconds": cpu_seconds(lambda: model.predict(h, level=[95]))}
    seconds = cpu_seconds(partial(fit_and_forecast, model, y, h))
    if method == "holt_winters" and model.model_["components"][2] == "N":
        raise ValueError("the season was dropped")
    return {"seconds": seconds}


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for line in sys.stdin:
        try:
            request = json.loads(line)
            reply = turn(**request) if "series" in request else answer(**request)
        except Exception as problem:  # a case that the peer cannot do is a result too
            reply = {"refused": str(problem)}
        print(json.dumps(reply), flush=True)
