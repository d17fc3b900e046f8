"""Step 3: the seasons and special days, each believed as far as its own cycles agree."""

from math import log
from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d, uniform_filter1d

from forecasting_lib.inputs.history import History
from forecasting_lib.methods.seasons import centred_average
from forecasting_lib.timeline import calendar_times

from . import tuned
from .averages import TINY, between, quantile
from .scale import curved, straightened
from .shocks import Weighed
from .special_days import MONTH, days_in_a_row, effects_of_days, find_days

DAYS = 10**9  # stands for the special days among the periods, and sorts last


class Pattern(NamedTuple):
    """One season."""

    effects: np.ndarray  # what each position adds, at the latest level
    believed: float  # the share of the measured pattern that is kept
    estimated: float  # how many numbers that took, each counted by its share

    def at(self, times: np.ndarray) -> np.ndarray:
        """A row that falls part of the way to the next position follows the season's broad slope."""
        positions, part = times.astype(int) % self.effects.size, times % 1
        if not part.any():
            return self.effects[positions]
        slopes = gaussian_filter1d(self.effects, self.effects.size / 12, order=1, mode="wrap")
        return self.effects[positions] + slopes[positions] * part


class Calendar:
    """The seasons and special days together. A value is `adjusted * factor + offset`."""

    def __init__(self, history: History, periods: tuple[int, ...], growth: float, steadiness: float) -> None:
        self.history, self.periods, self.growth, self.steadiness = history, periods, growth, steadiness
        self.multiplies = max(1 - growth, tuned.MULTIPLIES) * steadiness  # 0 adds, and 1 multiplies
        self.level = np.ones(history.size)
        self.patterns: dict[int, Pattern] = {}
        self.days: dict[str, float] = {}
        self._past: dict[int, np.ndarray] = {}  # each part's effects on the history's rows

    def measure(self, weighed: Weighed) -> History:
        """Measure each part in turn, with the others taken out. Gives the seasonally adjusted history."""
        history, seen, step = self.history, self.history.seen, days_in_a_row(self.history.index)
        if self.patterns:
            self._fit_multiplies(weighed)
        for period in self.periods:
            times = calendar_times(history.index, period, 0, history.size)
            steps = times[seen].astype(int)
            cycles = (steps[-1] - steps[0] + 1) / period
            rows_in_a_cycle = round(period * (seen[-1] - seen[0]) / (steps[-1] - steps[0]))
            trend = _trend(weighed, rows_in_a_cycle, self.growth)
            self.level = np.maximum(trend, weighed.least_level) if self.steadiness else self.level
            if step and period == self.periods[-1] and (self.patterns or period * step > MONTH):
                # Special days come after the week, and before the year.
                self.days, self._past[DAYS] = find_days(weighed, *self._swings(trend, DAYS))
            swings, clarity = self._swings(trend, period)
            if period in self.patterns:  # measure each row as if it fell exactly on its position
                swings -= self.patterns[period].at(times[seen]) - self.patterns[period].at(steps)
            weights = weighed.weights * weighed.kept**3 * clarity  # a trace of a slip would hide a season
            self.patterns[period] = _pattern(swings, weights, steps % period, period, cycles)
            self._past[period] = self.patterns[period].at(times)
        factor, offset = self._split(self._past, self.level)
        return history.with_values((history.values - offset) / factor)

    def on_rows(self, history: History, start: int, stop: int) -> tuple[np.ndarray, np.ndarray]:
        """The factor and offset for the rows from `start` to `stop`, which may be in the future."""
        parts = {
            key: each.at(calendar_times(history.index, key, start, stop))
            for key, each in self.patterns.items()
        }
        if self.days:
            parts[DAYS] = effects_of_days(self.days, history.index, start, stop)
        return self._split(parts, self.level.take(np.arange(start, stop), mode="clip"))

    def _split(self, parts: dict[int, np.ndarray], level: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The part of the effects that multiplies, and the part that adds."""
        factor, offset = np.ones(level.size), np.zeros(level.size)
        for part in sorted(parts):
            effects = parts[part] * (level / self.level[-1]) ** self.multiplies
            own = np.maximum(1 + self.multiplies * effects / level, tuned.LEAST_FACTOR)
            factor, offset = factor * own, offset * own + effects - (own - 1) * level
        return factor, offset

    def _swings(self, trend: np.ndarray, part: int) -> tuple[np.ndarray, np.ndarray]:
        """What is left for one part to explain, and how clearly it shows. A closed day shows nothing."""
        history, level = self.history, self.level
        factor, offset = self._split({key: each for key, each in self._past.items() if key != part}, level)
        swings = ((history.values - offset) / factor - trend) * (level[-1] / level) ** self.multiplies
        return swings[history.seen], np.minimum(factor[history.seen], 1) ** 2

    def _fit_multiplies(self, weighed: Weighed) -> None:
        """The power of the level that swings grow with, by least squares, drawn towards the first guess."""
        seen, weights, level = self.history.seen, weighed.weights, self.level[self.history.seen]
        heights = np.log(level)
        heights -= heights @ weights / weights.sum()
        # Changes are compared, as a level that is a little wrong would look like a larger or smaller season.
        expected = sum(each[seen] for each in self._past.values()) * heights
        found = (weighed.history.observed - level) * (level[-1] / level) ** self.multiplies
        expected, found = expected[1:] - expected[:-1], found[1:] - found[:-1]
        weights = weights[1:] * weights[:-1] * (weighed.shifts[1:] == 0) + TINY
        noise = weights @ found**2 / weights.sum() + TINY
        change = (weights * expected) @ found / (weights @ expected**2 + 4 * noise)
        self.multiplies = min(max(self.multiplies + change, -self.steadiness), self.steadiness)


def seasonal_jump(history: History, period: int) -> float:
    """The largest change that comes back at the same position in about half of the cycles or more."""
    positions = history.positions(period)[history.seen[1:]]
    order = np.argsort(positions, kind="stable")  # each change is now beside its match in the next cycle
    positions, changes = positions[order], np.diff(history.observed)[order]
    shared = np.abs(between(changes[1:], changes[:-1])) * (positions[1:] == positions[:-1])
    return np.sort(np.append(0, shared))[-1 - shared.size // period // 2]


def _trend(weighed: Weighed, cycle: int, growth: float) -> np.ndarray:
    """The centred average over one cycle, with shifts left sharp, carried to both ends at its mean slope."""
    history, ordinary = weighed.history, weighed.kept > 0.5
    shifts = np.cumsum(weighed.shifts * np.append(1, weighed.kept[:-1]))  # one after a shock may be seasonal
    shifts -= shifts.max()  # so that taking them out only raises the values
    rows = np.arange(history.size)
    bridged = np.interp(rows[history.span], history.seen[ordinary], (weighed.filled - shifts)[ordinary])
    average = centred_average(bridged, cycle)
    straight = straightened(average, growth)
    along = np.minimum(rows, history.seen[-1]) - history.seen[0] - cycle // 2
    inside = np.minimum(np.maximum(along, 0), average.size - 1)
    slope = (straight[-1] - straight[0]) / max(average.size - 1, 1)
    trend = curved(straight[inside] + slope * (along - inside), growth)
    if history.lowest >= 0:  # a steep line must not reach zero
        trend = np.maximum(trend, average[inside] / 2)
    return trend + np.interp(rows, history.seen, shifts)


def _pattern(
    swings: np.ndarray, weights: np.ndarray, positions: np.ndarray, period: int, cycles: float
) -> Pattern:
    """Each position's mean swing, with old cycles counting less, shrunk as far as the cycles disagree."""
    highest = np.where(np.bincount(positions, None, period) > 1, TINY, 1.0)
    np.maximum.at(highest, positions, weights)
    weights = weights / highest[positions]  # what happens in every cycle is no shock
    counts = np.maximum(np.bincount(positions, weights, period), 1)
    age = np.arange(weights.size)[::-1] * (cycles / (weights.size - 1))
    recent = weights / (1 + (age / (tuned.MEMORY + cycles**0.5)) ** 2)
    totals = np.maximum(np.bincount(positions, recent, period), 0.01)
    means = np.bincount(positions, recent * swings, period) / totals
    errors = swings - means[positions]
    means -= quantile(means, 0.5)  # about the mean, a tall peak would move the level of every other position
    seen_again = 1 - (1 - min(cycles - 1, 1) ** 2) ** 4  # rises from 0 to 1 during the second cycle

    # The broad shape is far surer than the details, so each width is judged on what the wider ones left.
    effects, left, estimated, parts = np.zeros(period), means, 0.0, 1.0
    for width in (each for each in tuned.WIDTHS if each <= max(period / 8, 1)):
        shape, scatter = left, errors
        if width > 1:
            shape = uniform_filter1d(left, width, mode="wrap")
            scatter = uniform_filter1d(errors * weights, width) / (uniform_filter1d(weights, width) + 1e-9)
        squares = np.bincount(positions, weights * scatter**2, period)
        by_chance = (squares + 2 * squares.sum() / (counts.sum() - period + 1e-9)) / (counts + 1) / counts
        # A single position that stands out, such as Christmas, is believed even if the rest is noise.
        found = np.maximum(shape @ shape / period, shape**2 / (2 * log(period) + 2)) + TINY
        share = seen_again / (1 + np.minimum(tuned.SEASON_DOUBT * by_chance / found, 1e100) ** 2)
        effects += share * shape
        estimated += (period / width - parts) * share.sum() / period
        left, errors, parts = left - shape, errors - scatter, period / width
    return Pattern(effects, min(float(effects @ effects / (means @ means + TINY)) ** 0.5, 1.0), estimated)
