"""Forecasting with a decomposition: take the seasons out, forecast what is left, and put them back."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from forecasting_lib.inputs.history import Data, History, Seasons, as_period, history_of, seasons_in
from forecasting_lib.timeline import calendar_steps

from .seasons import Season, on_calendar
from .wrapper import Method, WrapperFit, fit_inner


@dataclass(frozen=True, eq=False, repr=False)
class SeasonalFit(WrapperFit):
    """A fit to the seasonally adjusted series, with the seasons put back."""

    _seasons: tuple[Season, ...]
    _multiplies: bool  # if so, a season of 0.2 means 20% above the trend

    @property
    def params(self) -> dict[str, Any]:
        return self._inner.params

    def _forward(self, history: History) -> np.ndarray:
        return adjusted(history, self._seasons, self._multiplies)

    def _back(self, values: np.ndarray, start: int) -> np.ndarray:
        effect = _effect(self._history, self._seasons, start, start + values.shape[-1])
        return values * (1 + effect) if self._multiplies else values + effect

    def _summary_rows(self) -> list[tuple[str, Any, str]]:
        return self._inner._summary_rows()


def with_decomposition(y: Data, method: Method, period: Seasons | None = None) -> SeasonalFit:
    """Remove the seasons by STL, fit `method` to the rest, and add the latest cycle of each season back.

    `period` may be several, as in (24, 168). Left out, it is every season that the dates allow and the
    data hold twice. The interval is that of `method`, so it takes the seasons as known.
    """
    history = history_of(y)
    if period is None:
        periods = history.seasons_from_dates() or (history.seasonal_period(None),)
    else:
        periods = seasons_in(period) or (history.seasonal_period(1),)
    if not history.holds_twice(periods[-1]):
        raise ValueError(
            f"A decomposition with period {periods[-1]} needs at least {2 * periods[-1]} observations, and "
            f"got {history.seen.size}. That is two full seasons. Use more data, or a method with no season."
        )
    seasons: dict[int, Season] = {}
    for each in periods * min(len(periods), 2):  # with several, measure each again once the others are out
        seasons.pop(each, None)
        seasons[each] = _stl(history.with_values(adjusted(history, tuple(seasons.values()), False)), each)
    found = tuple(seasons.values())
    inner = fit_inner(method, history, adjusted(history, found, False))
    return SeasonalFit(f"{inner.name} with a decomposition", as_period(periods), history, inner, found, False)


def adjusted(history: History, seasons: tuple[Season, ...], multiplies: bool) -> np.ndarray:
    """The values with the seasons taken out."""
    effect = _effect(history, seasons, 0, history.size)
    return history.values / (1 + effect) if multiplies else history.values - effect


def _effect(history: History, seasons: tuple[Season, ...], start: int, stop: int) -> np.ndarray:
    total = np.zeros(stop - start)
    for season in seasons:
        effect, past = season.ahead[history.places(season.ahead.size, start, stop)], season.past[start:stop]
        effect[: past.size] = past
        total += effect
    return total


def _stl(history: History, period: int) -> Season:
    from statsmodels.tsa.seasonal import STL  # here, as statsmodels is slow to import

    y, every = on_calendar(history, period)
    jump = max(period // 10, 1)  # as in R: smoothing at every step of a long season is slow, and no better
    rounds = min(1 + 100_000 // y.size, 15)  # of discounting odd values; Ctrl+C must wait for them all
    stl = STL(y, period, seasonal=13, robust=True, trend_jump=jump, low_pass_jump=jump)
    season = stl.fit(outer_iter=rounds).seasonal
    ahead = np.empty(period)
    ahead[every[-period:] % period] = season[-period:]
    steps = calendar_steps(history.index, period, 0, history.span.stop)
    return Season(np.interp(steps, every, season), ahead)
