"""Finding seasons in the data, and measuring as much of each as the evidence supports."""

from typing import NamedTuple

import numpy as np

from forecasting_lib.inputs.history import History
from forecasting_lib.inputs.shocks import level_shifts
from forecasting_lib.timeline import calendar_steps

MEMORY = 0.8  # each cycle further away counts this much less, so that a season can drift
DOUBT = 2.0  # half of a pattern is kept if its variance is this many times what noise would give
LONGEST_FOUND = 400


class Season(NamedTuple):
    """What one season adds to each row of the past, and to each place from now on."""

    past: np.ndarray
    ahead: np.ndarray
    kept: float = 1.0  # the share of the measured pattern that is believed
    estimated: float = 0.0  # how many numbers were estimated, each counted by the share believed


def on_calendar(history: History, period: int) -> tuple[np.ndarray, np.ndarray]:
    """One value for every step of a season's calendar, with gaps bridged by lines; and those steps."""
    steps = calendar_steps(history.index, period, 0, history.size)[history.seen]
    order = np.argsort(steps, kind="stable")  # the clocks can go back
    every = np.arange(steps.min(), steps.max() + 1)
    return np.interp(every, steps[order], history.observed[order]), every


def centred_average(y: np.ndarray, period: int) -> np.ndarray:
    """The moving average over one season, which is half a season short at each end."""
    sums = np.append(0, np.cumsum(y - y[0]))
    average = y[0] + (sums[period:] - sums[:-period]) / period
    return average if period % 2 else (average[:-1] + average[1:]) / 2


def place_means(values: np.ndarray, places: np.ndarray) -> np.ndarray:
    """For each value, the mean of all those with its place in the season."""
    return np.bincount(places, values)[places] / np.bincount(places)[places]


def trend_of(history: History, period: int) -> np.ndarray:
    """The centred average at each row, carried on to the ends at its mean slope, with shifts kept sharp."""
    shifts = level_shifts(history, period)
    y, every = on_calendar(history.with_values(history.values - shifts), period)
    average, middle = centred_average(y, period), every[period // 2 : y.size - period // 2]
    steps = calendar_steps(history.index, period, 0, history.size)
    slope = (average[-1] - average[0]) / max(middle.size - 1, 1)
    return shifts + np.interp(steps, middle, average) + slope * (steps - steps.clip(middle[0], middle[-1]))


def measure(history: History, swings: np.ndarray, period: int, memory: float) -> Season:
    """The season in `swings`, the departures from the trend, shrunk as far as the cycles disagree."""
    steps = calendar_steps(history.index, period, 0, history.span.stop)
    cycles = (steps - steps.max() - 1) // period  # counted from the end, so that the last one is whole
    cells = (cycles - cycles.min()) * period + steps % period
    counts = np.bincount(cells[history.seen], minlength=-cycles.min() * period).reshape(-1, period)
    swings = swings[history.seen]
    parts = [(swings, period - 1)]  # each with the number of values that it needs
    if period > 24:  # the broad shape of a long season is far surer than its details
        width = period // 24 * 2 + 1
        broad = centred_average(np.pad(swings, width // 2, "reflect"), width)
        parts = [(broad, period // width), (swings - broad, period - 1 - period // width)]
    measured, believed, estimated = np.zeros(counts.shape), np.zeros(counts.shape), 0.0
    for part, size in parts:
        pattern, share = _pattern(part, cells[history.seen], counts, memory)
        measured, believed = measured + pattern, believed + pattern * share
        estimated += size * _kept(pattern * share, pattern)
    believed -= believed.mean(axis=1, keepdims=True)
    return Season(believed.ravel()[cells], believed[-1], _kept(believed, measured), estimated)


def _kept(believed: np.ndarray, measured: np.ndarray) -> float:
    return min(believed[-1].std() / (measured[-1].std() or 1), 1.0)


def _pattern(
    swings: np.ndarray, cells: np.ndarray, counts: np.ndarray, memory: float
) -> tuple[np.ndarray, np.ndarray]:
    """Each place's mean over nearby cycles, a row for each cycle; and the share of it to believe."""
    period = counts.shape[1]
    usual = place_means(swings, cells % period)
    noise = swings - usual
    limit = 3 * np.abs(noise).mean()  # so that one odd cycle, or a shift in the level, counts for less
    noise = noise.clip(-limit, limit)
    sums = np.bincount(cells, usual + noise, counts.size).reshape(counts.shape)
    weights = np.maximum(_nearby(counts, memory), 1e-300)
    pattern = _nearby(sums, memory) / weights
    pattern -= pattern.mean(axis=1, keepdims=True)
    variance = noise @ noise / max(noise.size - period, 1)
    by_chance = variance * (_nearby(counts, memory**2)[-1] / weights[-1] / weights[-1]).mean()
    # A single place that stands out, such as Christmas, is believed even if the rest is noise.
    found = np.maximum(pattern[-1] @ pattern[-1] / (period - 1), pattern[-1] ** 2 / (2 * np.log(period) + 2))
    return pattern, 1 / (1 + (DOUBT * by_chance / np.maximum(found, 1e-300)).clip(max=1e9) ** 2)


def _nearby(table: np.ndarray, memory: float) -> np.ndarray:
    """Each row plus its neighbours, which count less with distance."""
    from scipy.ndimage import convolve1d  # here, as it is slow to import

    if memory == 1:
        return np.broadcast_to(table.sum(axis=0), table.shape)
    reach = min(len(table), 50)
    return convolve1d(table, memory ** np.abs(np.arange(-reach, reach + 1)), 0, float, "constant")


def find_period(history: History) -> int:
    """The length of a season that is plain in the values themselves, or 1 if there is none."""
    y = on_calendar(history, 1)[0][-10 * LONGEST_FOUND :] / (history.largest or 1)
    y = np.sqrt(y) if history.lowest >= 0 else y
    changes = np.diff(y)
    best, best_score = 1, 0.0
    for period in range(2, min(y.size // 3, LONGEST_FOUND) + 1):
        # The changes must repeat, which a wandering series' do not, and the swings must repeat clearly.
        score = _score(changes, period, 2)
        if score < best_score:
            swings = y - np.pad(centred_average(y, period), period // 2, "edge")  # every cycle has a say
            clear = 16 + 32 / (period - 1) ** 2  # about a short average, even noise zigzags
            if _score(swings, period, 4) < -clear:
                best, best_score = period, score
    return best


def _score(values: np.ndarray, period: int, charge: float) -> float:
    """Like a difference in AIC: below zero if a mean for each place is worth its charge."""
    left, values = values - place_means(values, np.arange(values.size) % period), values - values.mean()
    return values.size * np.log((left @ left + 1e-20) / (values @ values + 1e-20)) + charge * (period - 1)
