"""The time axis: its seasons, each date's position in them, and the dates that come next."""

import re
from contextlib import suppress
from datetime import tzinfo
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from pandas import offsets

MAX_POINTS = 1_000_000
MAX_HORIZON = 10_000
DAY = 86_400  # seconds
PER_YEAR = {"Q": 4, "BQ": 4, "M": 12, "BM": 12, "CBM": 12, "WOM": 12, "SM": 24, "W": 52}
QUARTERS_AND_YEARS = (offsets.QuarterEnd, offsets.YearEnd)


def period_of(index: pd.Index) -> int:
    """The number of steps in a season of a regular index; 1 if it has no dates or no season."""
    freq = getattr(index, "freq", None)
    if freq is None:
        return 1
    if type(freq) is pd.DateOffset:
        season, step = 12, freq.n * (freq.kwds.get("months", 0) + 12 * freq.kwds.get("years", 0))
    elif isinstance(freq, offsets.Tick | offsets.Day):
        step = freq.nanos / 1e9
        season = 60 if step < 60 else 3600 if step < 300 else DAY if step < DAY else 7 * DAY
        season = 364 * DAY if step >= 7 * DAY else season
    elif isinstance(freq, offsets.BusinessDay):
        season, step = int(open_days(freq).sum()), freq.n
    else:
        season, step = PER_YEAR.get(freq.name.split("-")[0].rstrip("SE"), 1), freq.n
    return int(season // step) if step and season % step == 0 else 1


def seasons_of(index: pd.Index) -> tuple[int, ...]:
    """Every season that the dates allow: also a day and a week within a day, and a year in daily data."""
    period, freq = period_of(index), getattr(index, "freq", None)
    seasons = [period]
    if isinstance(freq, offsets.Tick) and DAY * 10**9 % freq.nanos == 0:
        per_day = DAY * 10**9 // freq.nanos
        seasons += [per_day, 7 * per_day]
    elif isinstance(freq, offsets.Day | offsets.BusinessDay) and freq.n == 1:
        seasons.append(365)
    return tuple(sorted(set(seasons) - {1}))


def open_days(freq: offsets.BusinessDay) -> np.ndarray:
    """Which days of the week count, from Monday."""
    return (freq.calendar or np.busdaycalendar()).weekmask


def calendar_steps(index: pd.Index, period: int, start: int, stop: int) -> np.ndarray:
    """Number the rows from `start` to `stop`, which may be in the future, as a season counts them.

    The remainder after dividing by `period` is a row's position in the season. This is the row number,
    except that it skips or repeats where the calendar does: at a clock change, a holiday, a leap day or
    a 53rd week.
    """
    return np.floor(calendar_times(index, period, start, stop)).astype(int, copy=False)


def calendar_times(index: pd.Index, period: int, start: int, stop: int) -> np.ndarray:
    """The same, with fractions where the rows do not divide a year: a week falls on other dates each year."""
    freq = getattr(index, "freq", None)
    if period == 1 or not isinstance(freq, offsets.Tick | offsets.Day | offsets.BusinessDay | offsets.Week):
        return np.arange(start, stop)
    times = index[:1].append(longer_index(index, stop)[start:stop])
    clock = times.end_time if isinstance(times, pd.PeriodIndex) else times.tz_localize(None)
    days = clock.to_numpy().astype("M8[D]")
    if isinstance(freq, offsets.Tick):
        if period * freq.nanos % (DAY * 10**9):  # not whole days, so the wall clock does not matter
            return np.arange(start, stop)
        steps = np.round((clock - clock[0]) / pd.Timedelta(freq)).to_numpy(int)
    elif period == round(365.25 / 7 * _steps_a_week(freq)) or (period == 365 and _steps_a_week(freq) > 1):
        leap_day_passed = clock.is_leap_year & (clock.dayofyear >= 60)
        day = np.where(leap_day_passed, clock.dayofyear - 2, clock.dayofyear - 1)
        steps = clock.year.to_numpy(int) * period + day * period / 365
    elif isinstance(freq, offsets.BusinessDay) and freq.n == 1:
        steps = days.astype(int) if period == 7 else np.busday_count(days[0], days, open_days(freq))
    else:
        return np.arange(start, stop)
    return steps[1:] - steps[0] // 1


def _steps_a_week(freq: offsets.BaseOffset) -> float:
    if isinstance(freq, offsets.BusinessDay):
        return open_days(freq).sum() / freq.n
    return (1 if isinstance(freq, offsets.Week) else 7) / freq.n


def longer_index(index: pd.Index, size: int) -> pd.Index:
    """A regular index, continued if need be until it has `size` labels."""
    if size <= len(index):
        return index
    if _days_in_a_zone(index):
        return in_zone(
            longer_index(pd.DatetimeIndex(index.tz_localize(None), freq=index.freq), size), index.tz
        )
    return index.append(continue_index(index, size - len(index)))


def continue_index(index: pd.Index, h: int) -> pd.Index:
    """The `h` labels that come after a regular index."""
    if isinstance(index, pd.RangeIndex):
        step, last = index.step, index[-1]
        return pd.RangeIndex.from_range(range(last + step, last + (h + 1) * step, step), index.name)
    if isinstance(index, pd.PeriodIndex):
        ordinals = index.asi8[-1] + index.freq.n * np.arange(1, h + 1)
        return pd.PeriodIndex(pd.arrays.PeriodArray(ordinals, dtype=index.dtype), name=index.name)
    if _days_in_a_zone(index):
        return longer_index(index[-1:], 1 + h)[1:]
    with suppress(OverflowError, ValueError, NotImplementedError):
        if h < 1000 or (index[-1] + h * index.freq).year <= 9999:  # before building a long range
            return _dates_from(index.values[-1], index.dtype, index.freq, h)[1:].rename(index.name)
    raise ValueError(f"pandas cannot date {h:,} steps after {label(index, -1)}. Use a shorter horizon.")


@lru_cache(maxsize=256)  # many series end on one date, and a range of months takes as long as a fit
def _dates_from(last: np.datetime64, dtype: Any, freq: offsets.BaseOffset, h: int) -> pd.DatetimeIndex:
    start = pd.Timestamp(last, tz="UTC").tz_convert(getattr(dtype, "tz", None))
    return pd.date_range(start, periods=h + 1, freq=freq, unit=start.unit)


def _days_in_a_zone(index: pd.Index) -> bool:
    """Days and longer steps follow the wall clock, so they are counted without their time zone."""
    return getattr(index, "tz", None) is not None and not isinstance(index.freq, offsets.Tick)


def in_zone(clock: pd.DatetimeIndex, zone: tzinfo) -> pd.DatetimeIndex:
    """Wall-clock times in a time zone. A time that the clocks skip becomes the next that exists."""
    times = clock.tz_localize(zone, ambiguous=np.ones(len(clock), bool), nonexistent="shift_forward")
    try:
        return pd.DatetimeIndex(times, freq=clock.freq)
    except ValueError:
        return times


def read_date(date: Any, index: pd.Index | None = None) -> pd.Period:
    """The span of time that a date names, such as the whole month for "2028-06".

    Quarters and years are those of the index, whose year may end in any month.
    """
    if isinstance(date, pd.Period):
        return date
    text = str(date).strip()
    both_ways = re.match(r"(0?[1-9]|1[0-2])[-/. ](0?[1-9]|1[0-2])[-/. ]", text)
    if both_ways and int(both_ways[1]) != int(both_ways[2]):
        raise ValueError(
            f'In {text!r:.60}, which is the month? Write year, month and day, as in "2028-06-30".'
        )
    try:
        span = pd.Period(text)
    except (ValueError, OverflowError):
        span = pd.NaT
    if span is pd.NaT or str(span.year) not in text:
        raise ValueError(_not_a_time(date, index))
    own = index.freq if isinstance(index, pd.PeriodIndex) else None
    if isinstance(own, QUARTERS_AND_YEARS) and isinstance(span.freq, QUARTERS_AND_YEARS):
        return pd.Period(text, f"{span.freqstr[0]}-{own.name[-3:]}")  # such as Q-MAR or Y-JUN
    return span


def _not_a_time(date: Any, index: pd.Index | None) -> str:
    example = "2028-06" if index is None else label(index, -1)
    return f"{date!r:.60} is not a time like those of the series, such as '{example}'."


def refuse_year(index: pd.Index, steps: Any) -> None:
    """Ask about a number of steps, such as 2030, that is more likely to be a year."""
    if not isinstance(steps, int | float | np.number) or not 1000 <= steps < 3000:
        return
    if holds_years(index):
        first, last = index[0], index[-1]
    elif index.dtype.kind != "i" and not isinstance(index.freq, offsets.Tick) and _long_step(index.freq):
        first, last = index[0].year, index[-1].year
    else:
        return
    if first <= steps <= last + 100:
        raise ValueError(
            f'Is {steps} a year, or a number of steps? For the year, write "{steps}", in quotes. '
            "For so many steps, give the date that they reach."
        )


def _long_step(freq: offsets.BaseOffset) -> bool:
    """Whether a step is a week or more. A series of days may well be forecast 2,030 steps ahead."""
    return not isinstance(freq, offsets.Day | offsets.BusinessDay) or _steps_a_week(freq) <= 1


def holds_years(index: pd.Index) -> bool:
    """Whether a sorted index is whole numbers that could be years."""
    return index.dtype.kind == "i" and 1000 <= index[0] <= index[-1] < 3000


def count_up_to(index: pd.Index, date: Any, inclusive: bool) -> int:
    """How many labels come before `date`, or before its end. "2028-06" stands for the whole month."""
    side = "right" if inclusive else "left"
    if not isinstance(index, pd.DatetimeIndex | pd.PeriodIndex):
        try:
            return int(index.searchsorted(int(date), side))
        except (ValueError, TypeError):
            raise ValueError(_not_a_time(date, index)) from None
    if getattr(date, "tzinfo", None) and getattr(index, "tz", None):  # an exact moment
        return int(index.searchsorted(date, side))
    span = read_date(date, index)
    clock = index.start_time if isinstance(index, pd.PeriodIndex) else index.tz_localize(None)
    return int((clock <= span.end_time if inclusive else clock < span.start_time).sum())


def size_before(index: pd.Index, date: Any) -> int:
    """How many labels come before a date that is inside the index."""
    size = count_up_to(index, date, inclusive=False)
    if not 0 < size < len(index):
        raise ValueError(f"Choose a time from {label(index, 1)} to {label(index, -1)}, not {date}.")
    return size


def steps_to(index: pd.Index, date: Any) -> int:
    """How many steps after the end of a regular index it takes to reach the end of `date`."""
    for most in (10, 100, 1000, MAX_HORIZON + 1):  # a long range of dates is slow to make
        steps = count_up_to(continue_index(index, most), date, inclusive=True)
        if steps == 0:
            raise ValueError(f"The data end at {label(index, -1)}, and {date} does not reach the next step.")
        if steps < most:
            return steps
    raise ValueError(f"{date} is over {MAX_HORIZON:,} steps after the data, which is the limit.")


def label(index: pd.Index, position: int) -> str:
    """A short name for one point in time, such as 2022-06-01 or 2020Q1."""
    time = index[position]
    if not isinstance(time, pd.Timestamp):
        return str(time)
    text = str(time.tz_localize(None)).removesuffix(":00")
    return text if isinstance(index.freq, offsets.Tick) else text.removesuffix(" 00:00")


def some_labels(times: pd.Index) -> str:
    """The first three times, and how many more there are."""
    names = ", ".join(label(times, i) for i in range(min(len(times), 3)))
    return names if len(times) <= 3 else f"{names} and {len(times) - 3:,} more"
