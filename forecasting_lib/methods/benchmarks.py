"""Benchmarks: the simple forecasts that any other method has to beat (FPP3, sections 5.2 and 5.5)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from forecasting_lib.fit import Fit
from forecasting_lib.inputs.arguments import numbers_in, whole_number
from forecasting_lib.inputs.checks import report_unseen_season
from forecasting_lib.inputs.history import Data, History, history_of
from forecasting_lib.recursion import compiled
from forecasting_lib.spread import Spread
from forecasting_lib.timeline import MAX_HORIZON

if TYPE_CHECKING:
    from forecasting_lib.display.formatting import Table
    from forecasting_lib.display.working import Working


def naive(y: Data) -> "RepeatFit":
    """Every forecast is the last observation."""
    history = history_of(y)
    return RepeatFit("Naive", history.period(None), history, 1)


def seasonal_naive(y: Data, period: int | None = None) -> "RepeatFit":
    """Every forecast is the last observation from the same season."""
    history = history_of(y)
    period = history.seasonal_period(period)
    history.require(period, f"The seasonal naive forecast with period {period}")
    report_unseen_season(history, period)
    return RepeatFit("Seasonal naive", period, history, period)


def mean(y: Data) -> "MeanFit":
    """Every forecast, and every fitted value, is the mean of the whole series."""
    history = history_of(y)
    return MeanFit("Mean", history.period(None), history, float(history.observed.mean()), history.seen.size)


def drift(y: Data) -> "DriftFit":
    """Extend the line from the first observation through the last."""
    history = history_of(y)
    history.require(2, "The drift forecast")
    run = int(history.seen[-1] - history.seen[0])
    slope = float(history.observed[-1] - history.observed[0]) / run
    return DriftFit("Drift", history.period(None), history, slope, run)


def moving_average(y: Data, window: int = 3) -> "AverageFit":
    """Every forecast is the mean of the last `window` observations."""
    window = whole_number("window", window, 1, MAX_HORIZON)
    return _average(f"Moving average of {window}", history_of(y), np.full(window, 1 / window))


def weighted_moving_average(y: Data, weights: Sequence[float]) -> "AverageFit":
    """Every forecast is a weighted mean of the last observations. `weights` go oldest first and sum to 1."""
    shares = numbers_in(weights, "weights")
    whole_number("The number of weights", shares.size, 1, MAX_HORIZON)
    if not (shares.min() >= 0 and abs(shares.sum() - 1) < 1e-9):
        raise ValueError(
            f"weights must be zero or more and sum to 1, but {shares!s:.60} sum to {shares.sum():g}. "
            "Divide each by their sum."
        )
    return _average("Weighted moving average", history_of(y), shares)


def _average(name: str, history: History, weights: np.ndarray) -> "AverageFit":
    history.require(weights.size, name, "Use a shorter window.")
    return AverageFit(name, history.period(None), history, weights)


@dataclass(frozen=True, eq=False, repr=False)
class RepeatFit(Fit):
    """The latest value from the same place in a cycle. A cycle of one step is the naive forecast."""

    _cycle: int

    @cached_property
    def _one_step(self) -> np.ndarray:
        return _latest(self._history, self._cycle)[0]

    def _path(self, h: int) -> np.ndarray:
        path, _ = _latest(self._history, self._cycle, h)
        if np.isnan(path).any():  # a season that was never observed gets the average of the others
            one_cycle, _ = _latest(self._history, self._cycle, h=self._cycle)
            path[np.isnan(path)] = np.nanmean(one_cycle)
        return path

    def _spread(self, h: int) -> Spread:
        _, ages = _latest(self._history, self._cycle, h)
        cycles = np.fmax(np.round(ages / self._cycle), 1)
        carry = np.zeros(self._steps(h))
        carry[:: self._cycle] = 1
        return Spread(self._sigma(self._history.values - self._one_step, 0) * np.sqrt(cycles), carry)


@dataclass(frozen=True, eq=False, repr=False)
class MeanFit(Fit):
    """One level for all time, estimated from so many observations."""

    _level: float
    _count: int

    @property
    def _one_step(self) -> np.ndarray:
        return np.full(self._history.size, self._level)

    def _path(self, h: int) -> np.ndarray:
        return np.full(h, self._level)

    def _spread(self, h: int) -> Spread:
        sigma = self._sigma(self._history.values - self._level, 1)
        carry = np.append(1.0, np.zeros(h - 1))  # no error is carried over
        return Spread(np.full(h, sigma), carry, shared=sigma / np.sqrt(self._count))


@dataclass(frozen=True, eq=False, repr=False)
class DriftFit(Fit):
    """The latest value, plus a slope that was measured over so many steps."""

    _slope: float
    _run: int

    @property
    def params(self) -> dict[str, Any]:
        return {"slope": self._slope}

    @cached_property
    def _one_step(self) -> np.ndarray:
        latest, ages = _latest(self._history, cycle=1)
        return latest + self._slope * ages

    def _path(self, h: int) -> np.ndarray:
        return self._history.observed[-1] + self._slope * self._ages(h)

    def _spread(self, h: int) -> Spread:
        sigma, ages = self._sigma(self._history.values - self._one_step, 1), self._ages(h)
        return Spread(sigma * np.sqrt(ages), np.ones(self._steps(h)), sigma * ages / np.sqrt(self._run))

    def _ages(self, h: int) -> np.ndarray:
        return self._history.missing_at_end + np.arange(1, h + 1)


@dataclass(frozen=True, eq=False, repr=False)
class AverageFit(Fit):
    """A weighted mean of the last observations."""

    _weights: np.ndarray  # oldest first

    def table(self, digits: int | None = None) -> "Table":
        """The table that you would write on paper."""
        from forecasting_lib.display.tables import plain_table

        return plain_table(self, {}, digits)

    def explain(self, t: Any, digits: int | None = None) -> "Working":
        """One step's equations with the numbers put in. `t` is as for a smoothing fit."""
        from forecasting_lib.display.working import explain_average

        return explain_average(self, t, digits)

    @cached_property
    def _one_step(self) -> np.ndarray:
        averages = np.full(self._history.size, np.nan)  # of the window that ends in each row
        ends = self._history.seen[self._weights.size - 1 :]
        averages[ends] = np.correlate(self._history.observed, self._weights)
        return _latest(self._history.with_values(averages), cycle=1)[0]

    def _path(self, h: int) -> np.ndarray:
        return np.full(h, self._history.observed[-self._weights.size :] @ self._weights)

    def _spread(self, h: int) -> Spread:
        """No model stands behind a moving average, so borrow that of SES with the same mean age of data."""
        alpha = 1 / (self._weights @ np.arange(self._weights.size, 0, -1))
        carry = np.full(self._steps(h), alpha)
        carry[0] = 1
        sigma = self._sigma(self._history.values - self._one_step, 0)
        return Spread(sigma * np.sqrt(np.cumsum(carry**2))[-h:], carry)


def _latest(history: History, cycle: int, h: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """The latest earlier value in the same place, and its age: for each past row, or for the next `h`."""
    places = history.places(cycle, 0, history.size + h)
    return _look_back(history.values, places, cycle, history.size if h else 0)


@compiled
def _look_back(y: np.ndarray, places: np.ndarray, cycle: int, first: int) -> tuple[np.ndarray, np.ndarray]:
    latest, ages = np.full(places.size - first, np.nan), np.full(places.size - first, np.nan)
    last_seen = np.full(cycle, -1)  # the row of the latest observation in each place
    for t, place in enumerate(places):
        if t >= first and last_seen[place] >= 0:
            latest[t - first], ages[t - first] = y[last_seen[place]], t - last_seen[place]
        if t < y.size and not np.isnan(y[t]):
            last_seen[place] = t
    return latest, ages
