"""Step 5: the middle opinion, with an interval from the errors that the opinions made at past origins."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from forecasting_lib.fit import Fit
from forecasting_lib.inputs.history import History
from forecasting_lib.methods.variance import impulse_response
from forecasting_lib.spread import Spread

from . import tuned
from .averages import TINY
from .opinions import GAMMA, TREND, Trial
from .scale import curved
from .shocks import Weighed


@dataclass(frozen=True, eq=False, repr=False)
class MedianFit(Fit):
    """The five opinions on a series whose seasons have been taken out."""

    _trial: Trial
    _rates: np.ndarray  # a row for each opinion
    _estimated: float  # how many numbers were estimated from the data before the opinions saw them
    _positive: bool

    def _from(self, origins: np.ndarray, h: int, recovery: np.ndarray | float = 0) -> np.ndarray:
        """By opinion, origin and step ahead. A fall below "No trend" slows down, and never reaches zero."""
        straight = self._trial.forecasts(self._rates, origins, h).transpose(2, 0, 1)
        paths = curved(straight, self._trial.growth) + recovery
        flat = np.maximum(paths[0], TINY)
        falling = self._positive & (paths < flat) & (paths[0] > 0)
        return np.where(falling, flat * np.exp(np.minimum(paths / flat - 1, 0)), paths)

    def _opinions(self, h: int) -> np.ndarray:
        steps = self._steps(h)
        shift, lasting = self._trial.weighed.unsettled()
        recovery = shift * (lasting ** np.arange(1, steps + 1) - 1)
        return self._from(self._trial.rows[-1:], steps, recovery)[:, 0, -h:]

    def _path(self, h: int) -> np.ndarray:
        return _middle(self._opinions(h))

    @cached_property
    def _one_step(self) -> np.ndarray:
        history, trial = self._history, self._trial
        rows = np.arange(trial.values.size)
        moved = np.interp(rows, trial.rows, trial.weighed.filled) - curved(trial.values, trial.growth)
        ahead = _middle(self._from(rows, 1))[:-1, 0] + moved[:-1]  # at the level of the time
        after = _middle(self._from(rows[-1:], history.missing_at_end))[0]
        return np.concatenate([np.full(history.span.start + 1, trial.weighed.filled[0]), ahead, after])

    def _spread(self, h: int) -> Spread:
        """The formula is in docs/combination.md."""
        trial, n = self._trial, self._trial.kept.sum()
        ahead = np.arange(self._steps(h))[-h:] + 1
        opinions = self._opinions(h)
        path = _middle(opinions)
        origins, actual, trust = trial.outcomes()
        past = self._from(origins, trial.h)
        errors = (curved(actual, trial.growth) - past) / self._noise_size(past[0, :, :1], path[0])
        weights = trust * trial.fading(origins, tuned.RECENT * n + tuned.SETTLING)

        # An opinion that has done badly says little about what may happen.
        losses = (np.abs(errors) * weights).sum(axis=(1, 2)) + TINY
        credit = (losses.min() / losses) ** (tuned.CREDIT * n**0.5)
        credit /= credit.sum()
        responses = np.array([self._response(rates, max(ahead[-1], trial.h)) for rates in self._rates])
        multiples = np.cumsum(responses**2, axis=1)  # of the one-step variance, at each step ahead
        squares = errors**2 / multiples[:, None, : trial.h]
        usual = np.average(squares, (1, 2), weights)
        lately = np.average(squares, (1, 2), trust * trial.fading(origins, tuned.LATELY) + TINY)
        free = max(n - self._estimated - 2, 1)
        own = credit * np.maximum(usual, lately / tuned.NEW_NORMAL) * n / free
        size = self._noise_size(path, path[0]) ** 2
        one_step, variance = size * own.sum(), size * (own @ multiples[:, ahead - 1])

        shift, lasting = trial.weighed.unsettled()
        of_rates = np.abs(variance - one_step) * tuned.WIDENING * np.minimum(ahead / n, 1)
        of_opinions = credit @ (opinions - path) ** 2
        of_shifts = shift**2 / 2 * np.minimum(ahead / (tuned.SETTLING if lasting < 1 else tuned.LATELY), 1)
        deviation = np.sqrt(variance + one_step * self._estimated / n)
        shared = np.sqrt(of_rates + of_opinions + of_shifts)
        return Spread(deviation, credit @ responses[:, : ahead[-1]], shared, free)

    def _response(self, rates: np.ndarray, steps: int) -> np.ndarray:
        alpha, beta, phi = rates[:TREND]
        gammas = dict(zip(self._trial.periods, rates[GAMMA:], strict=True))
        return impulse_response(alpha, beta / alpha, phi, gammas, steps)

    def _noise_size(self, levels: np.ndarray, now: float) -> np.ndarray:
        """As far as growth is by a percentage, the noise grows with the level."""
        least = self._trial.weighed.least_level
        return (np.maximum(levels, least) / max(now, least)) ** max(1 - self._trial.growth, 0)

    def _with_history(self, history: History) -> Self:
        before = self._trial.weighed
        weighed = Weighed(history, before.resolution, before.least_surprise)
        return replace(self, _history=history, _trial=Trial(weighed, self._trial.growth, self._trial.periods))


def _middle(opinions: np.ndarray) -> np.ndarray:
    return np.sort(opinions, axis=0)[len(opinions) // 2]
