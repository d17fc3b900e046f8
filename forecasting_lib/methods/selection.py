"""Choosing an ETS model automatically."""

import math
from dataclasses import dataclass
from functools import cache

import pandas as pd

from forecasting_lib.inputs.checks import report_awkward_data, report_unseen_season
from forecasting_lib.inputs.history import Data, History, Horizon, history_of
from forecasting_lib.inputs.notices import notify
from forecasting_lib.model import Model
from forecasting_lib.search.estimation import STARTS, Estimate, Search
from forecasting_lib.search.likelihood import MAX_PERIOD

from .credibility import credible
from .smoothing_fit import SmoothingFit, aicc_correction

CONTENDER = 4.0  # models within this much AICc of the best are searched from every start
DECISIVE = 10.0  # a difference in AIC that leaves little doubt


@dataclass(frozen=True, eq=False, repr=False)
class ChosenFit(SmoothingFit):
    """The model with the lowest AICc, with the scores of the others."""

    _scores: dict[Model, float]

    @property
    def candidates(self) -> pd.DataFrame:
        """Every model that was tried, best first."""
        from forecasting_lib.display.formatting import Table

        models = sorted(self._scores, key=self._scores.__getitem__)
        table = Table({"k": [m.k for m in models], "aicc": [self._scores[m] for m in models]}, digits=1)
        table["delta"] = (table["aicc"] - self._scores[models[0]]).fillna(0.0)
        table.index = pd.Index(map(str, models), name="model")
        return table

    def forecast(self, h: Horizon = 1) -> pd.Series:
        """The next `h` values, with a notice if they go below zero and the data never did."""
        forecast = super().forecast(h)
        if forecast.values.min() < 0 <= self._history.lowest:
            notify(
                f"{self.name} forecasts below zero, though the data never were. fl.combined stops at zero."
            )
        return forecast


def auto_ets(y: Data, period: int | None = None) -> ChosenFit:
    """Fit up to 15 ETS models and keep the one with the lowest AICc; `.candidates` lists them all.

    As in R, multiplicative trends and additive errors with a multiplicative season are left out.
    So are multiplicative models if a value is zero or less, models too big for the data, and a winner
    that is not `credible`.
    """
    history = history_of(y)
    search, period = Search(history), history.period(period)
    models = _suitable(history, period)
    estimates, scores = _compare(search, models)
    report_awkward_data(history, period)
    report_unseen_season(history, models[-1].period)
    while True:
        model = min(scores, key=scores.__getitem__)
        best = search.converge(estimates[model])
        scores[model] = _score(search, best)
        fit = ChosenFit(str(model), period, history, model, search.vector(best), (), {}, scores)
        if credible(fit):
            _report_lost_season(search, estimates, model)
            return fit
        del estimates[model], scores[model]


def _compare(search: Search, models: list[Model]) -> tuple[dict[Model, Estimate], dict[Model, float]]:
    """Estimate and score each model, searching hardest for those that could win."""
    estimates: dict[Model, Estimate] = {}
    for model in models:
        twin = estimates.get(Model("A", *model[1:]))  # its estimate will be close
        found = search.explore(model, 0 if twin else 1, twin)
        estimates[model] = found if found.aic < math.inf else search.explore(model, len(STARTS))
    scores = {model: _score(search, found) for model, found in estimates.items()}
    cut = min(scores.values()) + CONTENDER
    for model in models:
        if scores[model] <= cut:
            estimates[model] = search.explore(model, len(STARTS), estimates[model])
            scores[model] = _score(search, estimates[model])
    return estimates, scores


def usable_period(history: History, period: int) -> int:
    """The period, or 1 with an explanation if a season that long cannot be estimated."""
    n = history.seen.size
    if period > MAX_PERIOD:
        raise ValueError(
            f"period is {period:,} and the limit is {MAX_PERIOD}. Total the data over longer steps."
        )
    needed = max(2 * period, period + 5)
    if period > 1 and n < needed:
        notify(f"A season of {period} needs {needed} observations and there are {n}, so none is used.")
        return 1
    return period


def _suitable(history: History, period: int) -> list[Model]:
    history.require(2, "Choosing a model", "Use fl.naive.")
    n = history.seen.size
    models = [m for m in _usual_models(usable_period(history, period), history.lowest > 0) if n > m.k + 1]
    if not models:
        notify(f"{n} observations are too few to compare models by AICc, so ETS(A,N,N) is used.")
    return models or [Model("A", "N", "N")]


@cache
def _usual_models(period: int, positive: bool) -> list[Model]:
    return [
        Model(error, trend, season, 1 if season == "N" else period)
        for season in ("NAM" if period > 1 else "N")
        for trend in ("N", "A", "Ad")
        for error in ("AM" if positive else "A")
        if (error, season) != ("A", "M")
    ]


def _report_lost_season(search: Search, estimates: dict[Model, Estimate], chosen: Model) -> None:
    """On two or three seasons of data, the AICc's correction can outweigh even an obvious season."""
    if chosen.season == "N":
        rival = min(estimates.values(), key=lambda found: found.aic)
        if rival.model.season != "N" and rival.aic < estimates[chosen].aic - DECISIVE:
            notify(
                f"The data look seasonal, but are too short for the AICc to accept {rival.model}, so "
                f"{chosen} has no season. fl.combined and fl.holt_winters will keep it."
            )


def _score(search: Search, found: Estimate) -> float:
    return found.aic + aicc_correction(found.model.k, search.n)
