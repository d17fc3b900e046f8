"""Smoothing for long seasons, such as the day and the week in hourly data (Taylor, 2003).

From one hour to the next, most of an error is a passing wobble. So each error is taken to fade at a
rate rho, and the rates are chosen by how well they forecast two whole cycles ahead, not one step.
"""

import itertools
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from forecasting_lib.fit import Fit
from forecasting_lib.inputs.history import History, Seasons, seasons_in
from forecasting_lib.recursion import compiled, predict, update
from forecasting_lib.search.optimiser import SOURCES
from forecasting_lib.spread import Spread

from .theta import slope_of

NAMES = ("alpha", "beta_star", "phi", "drift", "gamma", "gamma_long")
LEVELS = (  # alpha, beta_star, phi, and the share of the long-run slope to start with
    *((alpha, 0, 1, 0) for alpha in (0, 0.01, 0.05, 0.2, 0.8)),
    *((alpha, 0, 1, 1) for alpha in (0.005, 0.05, 0.8)),
    (0.02, 0.02, 0.99, 0),
    (0.05, 0.05, 0.98, 0),
)
GAMMAS = (0, 0.1, 0.3, 0.7, 1)  # for the shortest season
LONG_GAMMAS = (0, 0.15, 0.4)  # for the others
RHOS = (0, 0.5, 0.8, 0.95, 0.99)
ORIGINS = 60
RECENT = 0.97  # for the interval, each origin counts this much less than the next
OPTIMISM = 1.08  # rates that were chosen for their past errors will do a little worse


@dataclass(frozen=True, eq=False, repr=False)
class TaylorFit(Fit):
    """A level, a trend, and corrections to seasons that have already been taken out."""

    _rates: np.ndarray  # in the order of NAMES
    _rho: float

    @property
    def params(self) -> dict[str, Any]:
        return dict(zip(NAMES, self._rates.tolist(), strict=True)) | {"rho": self._rho}

    @cached_property
    def _one_step(self) -> np.ndarray:
        fitted, _, _ = _Trial(self._history, self.period, 1).run(self._rates, np.empty(0, dtype=np.int64))
        errors = np.nan_to_num(self._history.values - fitted)
        return fitted + self._rho * np.append(0, errors[:-1])

    def _path(self, h: int) -> np.ndarray:
        steps, last = self._steps(h), self._history.seen[-1:]
        _, ahead, error = _Trial(self._history, self.period, steps).run(self._rates, last)
        return (ahead[0] + error * self._rho * self._carry(steps))[-h:]

    def _spread(self, h: int) -> Spread:
        """The errors that these rates made from past origins, and further ahead what the model implies."""
        by_step, by_place = self._past_errors
        steps = self._steps(h)
        carry = self._carry(max(steps, by_step.size))
        growth = np.cumsum(carry**2)
        variance = np.append(by_step, by_step[-1] * growth[by_step.size :] / growth[by_step.size - 1])
        places = self._history.places(by_place.size, self._history.size, self._history.size + h)
        return Spread(OPTIMISM * np.sqrt(variance[steps - h : steps] * by_place[places]), carry[:steps])

    @cached_property
    def _past_errors(self) -> tuple[np.ndarray, np.ndarray]:
        """The mean squared error at each step ahead, and its ratio to that at each place in the season."""
        from scipy.optimize import isotonic_regression  # here, as it is slow to import

        trial, period = _Trial(self._history, self.period), seasons_in(self.period)[0]
        _, ahead, error = trial.run(self._rates, trial.origins)
        errors = trial.actual - ahead - np.outer(error, self._rho * self._carry(trial.h))
        weights = trial.known * RECENT ** np.arange(len(errors))[::-1, None]
        squares = weights * errors**2
        by_step = isotonic_regression(
            squares.sum(axis=0) / np.maximum(weights.sum(axis=0), 1e-9)
        ).x  # never falls
        places = trial.places[0][trial.targets].ravel()
        expected = np.bincount(places, (weights * by_step).ravel(), period)
        prior = 0.3 * expected.mean() + 1e-300  # a place's few errors are not the whole story
        return by_step, (np.bincount(places, squares.ravel(), period) + prior) / (expected + prior)

    def _carry(self, steps: int) -> np.ndarray:
        return _carries(self._rates, seasons_in(self.period), steps, np.array([self._rho]))[0]


def best_taylor_fits(history: History, period: Seasons, count: int) -> list[TaylorFit]:
    """Try every set of rates from past origins, and keep those with the lowest absolute error."""
    trial, slope, rhos = _Trial(history, period), slope_of(history), np.array(RHOS, dtype=float)
    long_gammas = LONG_GAMMAS if len(trial.periods) > 1 else (0,)
    scored = []
    for (alpha, beta_star, phi, share), gamma, gamma_long in itertools.product(LEVELS, GAMMAS, long_gammas):
        if alpha + gamma + gamma_long <= 1.25:  # beyond that, an error is corrected twice over
            rates = np.array([alpha, beta_star, phi, share * slope, gamma, gamma_long], dtype=float)
            _, ahead, error = trial.run(rates, trial.origins)
            echoes = rhos[:, None] * _carries(rates, trial.periods, trial.h, rhos)
            losses = _losses(trial.actual - ahead, trial.known, error, echoes).sum(axis=1)
            scored.append((losses.min(), rates, RHOS[losses.argmin()]))
    scored.sort(key=lambda entry: entry[0])
    return [TaylorFit("Taylor", period, history, rates, rho) for _, rates, rho in scored[:count]]


class _Trial:
    """A series laid out for forecasting `h` steps, by default two short cycles, from past origins."""

    def __init__(self, history: History, period: Seasons, h: int | None = None) -> None:
        self.periods = seasons_in(period)
        self.h = h or min(max(2 * self.periods[0], self.periods[-1] // 4), history.seen.size // 6, 600)
        self.y, self.first = history.values, history.span.start
        self.level = history.observed[: self.periods[-1]].mean()  # halfway through the first long cycle
        self.places = np.array([history.places(each, 0, history.size + self.h) for each in self.periods])
        later = history.seen[history.seen.size // 4 : -1]
        gap = min(self.h // 4 + 1, later.size // ORIGINS + 1)
        self.origins = later[::-gap][:ORIGINS][::-1].copy()
        self.targets = self.origins[:, None] + np.arange(1, self.h + 1)
        actual = np.append(self.y, np.full(self.h, np.nan))[self.targets]
        self.actual, self.known = np.nan_to_num(actual), 1.0 - np.isnan(actual)

    def run(self, rates: np.ndarray, origins: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The one-step forecasts; the forecasts from each origin, and the error made there."""
        fitted, ahead = np.full(self.y.size, np.nan), np.empty((origins.size, self.h))
        seasons = np.zeros((len(self.periods), self.periods[-1]))
        level = self.level - rates[NAMES.index("drift")] * self.periods[-1] / 2
        _smooth(self.y, self.first, self.places, level, seasons, rates, origins, fitted, ahead)
        return fitted, ahead, self.y[origins] - fitted[origins]


@compiled
def _smooth(
    y: np.ndarray,
    first: int,
    places: np.ndarray,
    level: float,
    seasons: np.ndarray,
    rates: np.ndarray,
    origins: np.ndarray,
    fitted: np.ndarray,
    ahead: np.ndarray,
    _sources: int = SOURCES,  # with a second checksum, numba would take its slow path on every call
) -> None:
    """The usual additive step, in which the season is a sum of several."""
    alpha, beta_star, phi, trend, gamma, gamma_long = (
        rates[0],
        rates[1],
        rates[2],
        rates[3],
        rates[4],
        rates[5],
    )
    additive, done = (False, False, False, False), 0
    for t in range(first, y.size):
        season = 0.0
        for k in range(len(seasons)):
            season += seasons[k, places[k, t]]
        prediction = predict((level, trend, season), phi, additive)
        fitted[t] = prediction[2]
        error = 0.0 if np.isnan(y[t]) else y[t] - fitted[t]
        level, trend, _ = update((level, trend, season), prediction, error, (alpha, beta_star, 0.0), additive)
        for k in range(len(seasons)):
            seasons[k, places[k, t]] += (gamma if k == 0 else gamma_long) * error
        if done < origins.size and t == origins[done]:
            base, damped = level, trend
            for h in range(ahead.shape[1]):
                damped, base, ahead[done, h] = predict((base, damped, 0.0), phi, additive)
                for k in range(len(seasons)):
                    ahead[done, h] += seasons[k, places[k, t + 1 + h]]
            done += 1


def _carries(rates: np.ndarray, periods: tuple[int, ...], steps: int, rhos: np.ndarray) -> np.ndarray:
    """For each rho, the share of a shock left after each step: in the states, and as a fading error."""
    alpha, beta_star, phi, _, gamma, gamma_long = rates
    carry = alpha * (1 + beta_star * (np.cumsum(phi ** np.arange(steps)) - 1))
    for period in periods:
        carry[::period] += gamma if period == periods[0] else gamma_long
    carry[0] = 1
    return np.array([np.convolve(carry, rho ** np.arange(min(steps, 300)))[:steps] for rho in rhos])


@compiled
def _losses(errors: np.ndarray, known: np.ndarray, last: np.ndarray, echoes: np.ndarray) -> np.ndarray:
    """The summed absolute error, for each way in which the error at an origin might echo on."""
    sums = np.zeros(echoes.shape)
    for k in range(len(echoes)):
        for origin in range(len(errors)):
            for h in range(errors.shape[1]):
                sums[k, h] += known[origin, h] * abs(errors[origin, h] - last[origin] * echoes[k, h])
    return sums
