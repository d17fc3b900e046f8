"""Croston's method and its two variants, for demand that is zero most of the time."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from forecasting_lib.fit import Fit, including
from forecasting_lib.inputs.arguments import number_between
from forecasting_lib.inputs.history import Data, history_of
from forecasting_lib.inputs.notices import notify
from forecasting_lib.model import Model

from .smoothing_fit import run

if TYPE_CHECKING:
    from forecasting_lib.display.formatting import Table
    from forecasting_lib.display.working import Working

NAMES = {"croston": "Croston", "sba": "SBA", "tsb": "TSB"}


def croston(
    y: Data, alpha: float = 0.1, *, beta: float | None = None, variant: str = "croston"
) -> "CrostonFit":
    """Forecast the average demand per step as smoothed size over smoothed gap.

    `alpha` smooths the sizes and `beta`, by default the same, the gaps. Both start from the first demand,
    whose gap is counted from the start of the series. `variant="sba"` multiplies by 1 - beta/2, to remove
    the upward bias. `variant="tsb"` smooths the chance of a demand at every step in place of the gap, so
    that the forecast falls when demand stops.
    """
    history, alpha = history_of(y), number_between("alpha", alpha, 0, 1)
    beta = alpha if beta is None else number_between("beta", beta, 0, 1)
    if str(variant).lower() not in NAMES:
        raise ValueError(f'variant must be "croston", "sba" or "tsb", not {variant!r:.60}.')
    fit = CrostonFit(NAMES[variant.lower()], history.period(None), history, alpha, beta)
    if not fit._demands.size:
        raise ValueError("Croston's method needs at least one demand above zero. Until then, forecast 0.")
    since = np.count_nonzero(history.seen > fit._demands[-1])
    if fit.name != "TSB" and since > 5 * fit.params["gap"]:
        notify(f"The last {since} values are zero, which Croston's method ignores. Has demand stopped?")
    return fit


@dataclass(frozen=True, eq=False, repr=False)
class CrostonFit(Fit):
    """SES twice: on how big the demands are, and on how often they come."""

    _alpha: float
    _beta: float

    def __post_init__(self) -> None:
        advice = "Net any returns against earlier demand."
        self._history.require_positive("Croston's method", advice, zero_allowed=True)

    @property
    def params(self) -> dict[str, Any]:
        rates = {"alpha": self._alpha}
        if self._beta != self._alpha:
            rates["beta"] = self._beta
        return rates | {name: float(values[-1]) for name, values in self._states.items()}

    def table(self, digits: int | None = None) -> "Table":
        """The table that you would write on paper."""
        from forecasting_lib.display.tables import plain_table

        return plain_table(self, self._states, digits)

    def explain(self, t: Any, digits: int | None = None) -> "Working":
        """One step's equations with the numbers put in. `t` is as for a smoothing fit."""
        from forecasting_lib.display.working import explain_croston

        return explain_croston(self, t, digits)

    @cached_property
    def _demands(self) -> np.ndarray:
        """The rows with a demand."""
        return np.flatnonzero(self._history.values > 0)

    @cached_property
    def _news(self) -> dict[str, np.ndarray]:
        """What each state learns from at each row, or NaN where it learns nothing."""
        history, first = self._history, self._demands[0]
        sizes, gaps = np.full((2, history.size), np.nan)
        sizes[self._demands] = history.values[self._demands]
        gaps[self._demands] = np.diff(np.flatnonzero(history.observed > 0), prepend=-1)
        if self.name != "TSB":
            return {"size": sizes, "gap": gaps}
        came = np.sign(history.values)  # 1 for a demand, 0 for none
        came[:first], came[first] = np.nan, 1 / gaps[first]
        return {"size": sizes, "chance": came}

    @cached_property
    def _states(self) -> dict[str, np.ndarray]:
        """The level of SES on each kind of news, starting from the first demand."""
        states, first = {}, self._demands[0]
        for (name, news), rate in zip(self._news.items(), (self._alpha, self._beta), strict=True):
            start = np.array([rate, 0, 0, 1, news[first], 0, 0])  # alpha and level0, with the rest off
            rows, _ = run(Model("A", "N", "N"), start, news, self._history.places(1))
            states[name] = rows[:, 1]
            states[name][:first] = np.nan
        return states

    @cached_property
    def _chances(self) -> np.ndarray:
        """The chance of a demand in the step after each row."""
        if self.name == "TSB":
            return self._states["chance"]
        return (1 - self._beta / 2 if self.name == "SBA" else 1) / self._states["gap"]

    @cached_property
    def _one_step(self) -> np.ndarray:
        return np.append(np.nan, self._chances * self._states["size"])[:-1]

    def _path(self, h: int) -> np.ndarray:
        return np.full(h, self._chances[-1] * self._states["size"][-1])

    def _outcomes(self) -> tuple[np.ndarray, np.ndarray]:
        """The method has no model, so a demand that comes is taken to be one of the past sizes.

        Each size has the weight that SES gave it, so that the mean outcome is the forecast.
        """
        weights = (1 - self._alpha) ** np.arange(self._demands.size)[::-1]
        weights[1:] *= self._alpha
        sizes, chance = self._history.values[self._demands], min(self._chances[-1], 1)
        return np.append(0, sizes), np.append(1 - chance, chance * weights)

    def _bounds(self, h: int, tail: float) -> np.ndarray:
        sizes, chances = self._outcomes()
        quantiles = np.quantile(sizes, [tail, 1 - tail], method="inverted_cdf", weights=chances)
        return including(self._path(h), quantiles)

    def _futures(self, h: int, paths: int, random: np.random.Generator) -> np.ndarray:
        sizes, chances = self._outcomes()
        return random.choice(sizes, (paths, h), p=chances)
