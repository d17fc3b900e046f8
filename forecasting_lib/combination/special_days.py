"""Days that stand out again and again. No holiday is known in advance: every way of naming a day is tried."""

from calendar import day_name, month_name
from datetime import date, timedelta
from functools import lru_cache
from itertools import compress

import numpy as np
import pandas as pd
from dateutil.easter import easter
from scipy.ndimage import median_filter

from forecasting_lib.timeline import longer_index

from . import tuned
from .averages import TINY, quantile
from .shocks import Weighed

MONTH = 29  # days; a special day is one that stands out from the month around it
MOST_DAYS = 60
ORDINALS = ("first", "second", "third", "fourth", "fifth")


def days_in_a_row(index: pd.Index) -> int:
    """1 for daily data and 7 for weekly. Other rows have no special days."""
    freq = getattr(index, "freq", None)
    if isinstance(freq, pd.offsets.Day | pd.offsets.BusinessDay) and freq.n in (1, 7):
        return freq.n
    return 7 if isinstance(freq, pd.offsets.Week) and freq.n == 1 else 0


def effects_of_days(days: dict[str, float], index: pd.Index, start: int, stop: int) -> np.ndarray:
    """What the special days add to each row from `start` to `stop`."""
    return np.array([sum(days.get(name, 0.0) for name in names) for names in _names(index, start, stop)])


def find_days(
    weighed: Weighed, swings: np.ndarray, clarity: np.ndarray
) -> tuple[dict[str, float], np.ndarray]:
    """Take out the name that explains most, until none stands out. Gives the effects by name and by row."""
    history, step = weighed.history, days_in_a_row(weighed.history.index)
    names = list(compress(_names(history.index, 0, history.size), ~np.isnan(history.values)))
    rows = np.repeat(np.arange(len(names)), [len(each) for each in names])
    codes, known = pd.factorize(np.array([name for each in names for name in each], object))
    window = MONTH // step | 1
    departures = swings - median_filter(swings, window)
    left = departures.copy()
    counts = (median_filter(weighed.weights, window) * clarity)[rows]  # being a peak must cost no weight
    recent = counts * 0.8 ** ((rows[-1] - rows) * step / 365) + TINY
    times, recent_times = np.bincount(codes, counts), np.bincount(codes, recent)
    found: dict[str, float] = {}
    for _ in range(MOST_DAYS):
        noise = (quantile(np.abs(left), 0.75) / 1.15 + weighed.slight) ** 2  # a robust variance
        means = np.bincount(codes, recent * left[rows]) / recent_times
        squares = np.bincount(codes, counts * (left[rows] - means[codes]) ** 2)
        evidence = (times - 1) * means**2 / np.maximum((squares + 2 * noise) / (times + 1), noise)
        shares = 1 - (tuned.DAY_DOUBT / np.maximum(evidence, tuned.DAY_DOUBT)) ** 2
        gains = times * means**2 * shares
        if gains.max() <= 0:
            break
        # Where names fit equally well, a day takes the plainest, and a week the middle one of its dates.
        tied = np.flatnonzero(gains >= gains.max() * (1 - 1e-9))
        best = tied[0 if step == 1 else tied.size // 2]
        left[rows[codes == best]] -= means[best] * shares[best]
        found[known[best]] = found.get(known[best], 0) + means[best] * shares[best]
    return found, np.bincount(history.seen, departures - left, history.size)


def _names(index: pd.Index, start: int, stop: int) -> list[tuple[str, ...]]:
    """The names that each row answers to. A week is known by the seven days up to its date."""
    times = longer_index(index, stop)[start:stop]
    days = (times.end_time if isinstance(times, pd.PeriodIndex) else times).date
    return list(map(_names_of_day if days_in_a_row(index) == 1 else _names_of_week, days))


@lru_cache(maxsize=20_000)
def _names_of_day(day: date) -> tuple[str, ...]:
    before, after = day - timedelta(1), day + timedelta(1)
    by_weekday = [_nth(day), f"day after the {_nth(before)}", f"day before the {_nth(after)}"]
    if day.weekday() == 4:  # a special Friday is most often the bridge from a Thursday
        by_weekday[:2] = by_weekday[1::-1]
    if (day + timedelta(7)).month != day.month:
        by_weekday.append(f"last {day_name[day.weekday()]} of {month_name[day.month]}")
    kind = "on a weekday" if day.weekday() < 5 else "at a weekend"
    return (*_dates(day), *by_weekday, f"{day.day} {month_name[day.month]}, {kind}")


@lru_cache(maxsize=20_000)
def _names_of_week(last: date) -> tuple[str, ...]:
    """The fourth Friday of a month always falls in the week of some date, so weeks need only the dates."""
    return tuple(f"week of {name}" for back in range(6, -1, -1) for name in _dates(last - timedelta(back)))


def _dates(day: date) -> list[str]:
    names = [f"{day.day} {month_name[day.month]}", f"day {day.day} of the month"]
    if (day + timedelta(1)).day == 1:
        names.append("last day of the month")
    from_easter = (day - easter(day.year)).days
    if -48 <= from_easter <= 60:  # from Carnival to Corpus Christi
        names.append(f"Easter Sunday {from_easter:+d}".removesuffix(" +0"))
    return names


def _nth(day: date) -> str:
    return f"{ORDINALS[(day.day - 1) // 7]} {day_name[day.weekday()]} of {month_name[day.month]}"
