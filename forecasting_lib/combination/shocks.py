"""Step 2: a weight for each value. A sudden jump that is undone is a shock; one that is not is a shift."""

from functools import cached_property

import numpy as np
from scipy.ndimage import median_filter

from forecasting_lib.compiler import SOURCES, compiled
from forecasting_lib.inputs.history import History

from . import tuned
from .averages import TINY, between, quantile, smoothed
from .scale import straightened

LITTLE = 0.1  # turbulence alone takes no weight below this


class Weighed:
    """The observations, sorted into ordinary changes, passing shocks and lasting shifts.

    Changes under `resolution` say nothing. If `least_surprise` is infinite, every value is kept.
    """

    def __init__(self, history: History, resolution: float, least_surprise: float) -> None:
        self.history, self.resolution, self.least_surprise = history, resolution, least_surprise
        values, n = history.observed, history.seen.size
        self.window = int(n**0.5) + 1
        changes, lag = values[1:] - values[:-1], min(2 * self.window, n - 1)
        # Noise can pass for a trend over one step, and a shift can over many. A real one shows in both.
        self.drift = between(quantile(changes, 0.5), quantile(values[lag:] - values[:-lag], 0.5) / lag)
        sizes = np.abs(changes - self.drift)
        self.slight = resolution + 1e-3 * sizes.sum() / n + 1e-9
        self.least_level = np.abs(values).sum() / n / 20 + TINY  # nothing is taken in proportion to less
        self.surprise = max(_usual_surprise(values, sizes + self.slight, self.window), least_surprise)

        line = self.drift * np.arange(n)
        level, self.kept = values - line, np.ones(n)  # `kept` is near 0 in a shock
        if sizes.max() > tuned.GROSS * self.surprise:
            away = between(_from_median(values), _from_median(level))  # with and without the trend
            level, self.kept = _follow(level, away, self.surprise)
        self.filled = level + line  # the values, with the level held through each shock
        self.shifts = np.zeros(n)  # the lasting jump at each value
        jumps = level[1:] - level[:-1]
        limits = tuned.GROSS * self.surprise * (1 + self.kept[:-1]) / 2  # a shock often leaves a shift
        for t in np.flatnonzero(np.abs(jumps) > limits):  # it lasts as far as the level after it differs
            step = level[t + 1 :][: self.window].mean() - level[: t + 1][-self.window :].mean()
            self.shifts[t + 1] = between(jumps[t] * (1 - abs(limits[t] / jumps[t]) ** tuned.STEEPNESS), step)

    @cached_property
    def weights(self) -> np.ndarray:
        """Near 0 in a shock, and under 1 in a turbulent stretch. One that has not ended is the new normal."""
        if self.surprise == np.inf:
            return self.kept
        t, reach = np.arange(self.kept.size), self.window // 2
        level = self.filled - self.shifts.cumsum() - self.drift * t
        moves = level.take(t + reach, mode="clip") - level.take(t - reach, mode="clip")
        variance = smoothed(moves**2, self.kept, reach / (reach + 2)) + self.slight**2
        normal = np.maximum(quantile(variance, 0.25), np.minimum.accumulate(variance[::-1])[::-1])
        return self.kept * np.minimum(np.maximum(tuned.CALM * normal / variance, LITTLE), 1)

    def calm(self, growth: float) -> np.ndarray:
        """The filled values, straightened, at today's level. Each later value makes a shift surer."""
        values = self.filled.copy()
        expected, limit = values[-2] + self.drift, 2 * tuned.GROSS * self.surprise
        values[-1] = min(max(values[-1], expected - limit), expected + limit)  # it may yet prove to be a slip
        straight = straightened(values, growth)
        if not self.shifts.any():
            return straight
        believed = 1 - 0.5 ** np.minimum(np.arange(values.size)[::-1], 10) ** 2
        moved = np.cumsum(believed * (straight - straightened(values - self.shifts, growth)))
        return straight + moved[-1] - moved

    def unsettled(self) -> tuple[float, float]:
        """The shifts too recent to be trusted, in total, and the share of that which outlasts each step.

        What remains of a deeper shock goes on fading, at the pace that it has so far.
        """
        if not self.shifts.any():
            return 0.0, 1.0
        age = np.arange(self.kept.size)[::-1]
        fresh = 1 / (1 + (age / tuned.SETTLING) ** 4)
        shift = float(fresh @ self.shifts)
        depths = fresh * (self.history.observed - self.filled) / (shift + TINY)
        return shift, max(depths.max(), 1) ** (-1 / (age[depths.argmax()] + tuned.LATELY))


@compiled
def _usual_surprise(values: np.ndarray, sizes: np.ndarray, window: int, _sources: int = SOURCES) -> float:
    """The size of a large change. The very largest are left out, so only spikes that keep coming raise it."""
    upper_half = np.sort(sizes)[::-1][: values.size // 2]
    large = upper_half[np.minimum(np.arange(window // 2, 2 * window), upper_half.size - 1)]
    lately = tuned.NEW_NORMAL * quantile(sizes[-2 * window :], 0.5)
    usual = max(np.exp(np.log(large).mean()), lately)
    # However many there are, slips far larger than the values themselves never become usual.
    return min(usual, quantile(np.abs(values), 0.85) + tuned.GROSS * upper_half[-1])


def _from_median(values: np.ndarray) -> np.ndarray:
    """The distance from a wide running median, which ends at the last value."""
    half = values.size // 2
    padded = np.concatenate([np.full(half, quantile(values[:5], 0.5)), values, np.full(half, values[-1])])
    return values - median_filter(padded, 2 * half + 1)[half:-half]


@compiled
def _follow(
    values: np.ndarray, away: np.ndarray, usual: float, _sources: int = SOURCES
) -> tuple[np.ndarray, np.ndarray]:
    """Hold the level through each shock: values far from the last ordinary one, and `away` on that side."""
    level, kept = values.copy(), np.ones(values.size)
    held, gap = values[0] - away[0], 0.0
    for t in range(values.size):
        going_on = 1 - kept[t - 1] if gap * away[t] > 0 else 0.0  # a shock needs less to go on than to begin
        limit = max(
            usual * (tuned.GROSS - (tuned.GROSS - 1) * going_on), tuned.MISFIT * abs(values[t] - held)
        )
        gap = float(between(values[t] - held, away[t]))
        if abs(gap) > limit:
            kept[t] = (limit / abs(gap)) ** tuned.STEEPNESS
            level[t] = held + kept[t] * (values[t] - held)
        held = level[t]
    return level, kept
