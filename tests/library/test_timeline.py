import datetime as dt

import numpy as np
import pandas as pd
import pytest

import forecasting_lib as fl
from forecasting_lib.inputs.notices import DataWarning
from forecasting_lib.inputs.regular import regularise
from forecasting_lib.timeline import continue_index, label, period_of

pytestmark = pytest.mark.filterwarnings("error")


def on(index):
    return pd.Series(np.arange(len(index), dtype=float), index=index)


def dates(*texts):
    return pd.DatetimeIndex(texts)


SEASONS = {
    "YS": 1, "YE": 1, "5YS": 1, "YS-APR": 1, "QS": 4, "QE": 4, "QS-FEB": 4, "2QS": 2, "MS": 12, "ME": 12,
    "2MS": 6, "W-SUN": 52, "W-WED": 52, "2W-MON": 26, "4W-MON": 13, "D": 7, "3D": 1, "B": 5, "h": 24, "6h": 4,
    "30min": 48, "min": 60, "s": 60,
}  # fmt: skip


@pytest.mark.parametrize("zone", [None, "Europe/London"])
@pytest.mark.parametrize("freq", SEASONS)
def test_shuffled_dates_with_a_hole_get_their_frequency_season_and_future(freq, zone):
    full = pd.date_range("2021-03-27", periods=33, freq=freq, tz=zone, name="when")  # clocks change on 28th
    y = on(full[:30]).drop(full[7]).sample(frac=1, random_state=1)
    before = y.copy()
    with pytest.warns(DataWarning, match="skips"):
        result = regularise(y)
    pd.testing.assert_series_equal(y, before)
    pd.testing.assert_series_equal(result, on(full[:30]).replace(7, np.nan), check_freq=False)
    pd.testing.assert_index_equal(continue_index(result.index, 3), full[30:])
    assert period_of(result.index) == period_of(full) == SEASONS[freq]


@pytest.mark.parametrize(
    "index, following, period",
    [
        (pd.RangeIndex(3), "3", 1),
        (pd.Index([1990, 1995, 2000]), "2005", 1),
        (pd.Index([2001, 2002], dtype="Int64"), "2003", 1),
        (pd.Index([2001.0, 2002.0]), "2003", 1),
        (pd.Index([2001.0, 2001.25, 2001.5]), "3", 1),
        (pd.Index(["2001", "2002"]), "2003", 1),
        (pd.Index(["2020Q3", "2020Q4"]), "2021Q1", 4),
        (pd.Index(["2020-11", "2020-12"]), "2021-01", 12),
        (pd.Index(["2020-01-31", "2020-02-29"]), "2020-03-31", 12),
        (pd.Index([dt.date(2021, 2, 1), dt.date(2021, 3, 1)]), "2021-04-01", 12),
        (pd.Index(["Mon", "Tue", "Mon"]), "3", 1),
        (pd.CategoricalIndex(["Week 9", "Week 10"]), "2", 1),
        (pd.to_timedelta([1, 2, 3], unit="h"), "3", 1),
        (pd.PeriodIndex(["2020-01", "2020-04", "2020-07"], freq="M"), "2020-10", 4),
        (pd.period_range("2020-01-01", periods=3, freq="D"), "2020-01-04", 7),
        (dates("2021-07-15", "2021-08-15", "2021-09-15"), "2021-10-15", 12),
        (dates("2021-01-28", "2021-02-28", "2021-03-28"), "2021-04-28", 12),
        (dates("2021-02-28", "2021-03-28"), "2021-04-28", 12),
        (dates("2021-01-30", "2021-02-28", "2021-03-30"), "2021-04", 12),
        (dates("2021-01-29", "2021-02-26", "2021-03-31"), "2021-04", 12),
        (dates("2021-06-15", "2022-06-15", "2023-06-15"), "2024-06-15", 1),
        (dates("2021-01-31", "2021-02-01"), "2021-02-02", 7),
        (dates("2021-01-01 22:00", "2021-01-01 23:00"), "2021-01-02 00:00", 24),
    ],
)
def test_any_index_is_continued(index, following, period):
    result = regularise(on(index))
    assert result.tolist() == list(range(len(index)))
    assert label(continue_index(result.index, 1), 0) == following
    assert period_of(result.index) == period


@pytest.mark.parametrize(
    "index, skipped",
    [
        (pd.Index([2004, 2003, 2001]), "2002"),
        (pd.Index([0, 1, 3]), "2.*reset_index"),
        (pd.PeriodIndex(["2020Q1", "2020Q2", "2020Q4"], freq="Q"), "2020Q3"),
        (pd.PeriodIndex(["2020-01", "2020-04", "2020-10"], freq="M"), "2020-07"),
        (dates("2021-01-29", "2021-02-26", "2021-04-30"), "2021-03"),
    ],
)
def test_skipped_times_are_named(index, skipped):
    with pytest.warns(DataWarning, match=f"skips {skipped}"):
        result = regularise(on(index))
    assert len(result) == 4 and result.isna().sum() == 1


@pytest.mark.parametrize(
    "index, message",
    [
        (dates("2021-01-01", "2021-02-01", "2021-01-01"), "2021-01-01 more than once"),
        (dates("2021-01-01", None), "position 1 is missing"),
        (dates("2021-01-01", "2021-02-01", "2201-03-01"), "from 2021-02-01 to 2201-03-01"),
        (dates("2021-01-01", "2021-01-01 00:00:01", "2201-01-01"), "not evenly spaced"),
        (dates("2021-01-01", "2021-01-08", "2021-01-15", "2021-01-21"), "from 2021-01-15 to 2021-01-21"),
        (pd.Index([2, 0, 1]), "sort_index.*reset_index"),
        (pd.RangeIndex(3)[::-1], "sort_index.*reset_index"),
        (pd.Index([0, 1, 40, 90]), "reset_index"),
        (pd.Index([0.5, 1.0, 2.5]), "even steps"),
        (pd.MultiIndex.from_product([["a", "b"], [1, 2]]), "several levels"),
    ],
)
def test_an_index_that_cannot_be_trusted_is_refused(index, message):
    with pytest.raises(ValueError, match=message):
        regularise(on(index))


FRIDAYS = ["2021-03-12", "2021-03-19", "2021-03-26", "2021-04-02", "2021-04-09", "2021-04-16"]


@pytest.mark.parametrize("zone", [None, "Europe/London"])
def test_a_week_that_closed_early_for_good_friday_keeps_its_place(zone):
    closes = dates(*FRIDAYS[:3], "2021-04-01", *FRIDAYS[4:]).tz_localize(zone)
    with pytest.warns(DataWarning, match="Fridays, except 2021-04-01"):
        result = regularise(on(closes))
    pd.testing.assert_series_equal(result, on(dates(*FRIDAYS).tz_localize(zone)), check_freq=False)
    assert period_of(result.index) == 52


@pytest.mark.parametrize("extra", ["2021-04-15", "2021-04-20"], ids=["twice in a week", "between two weeks"])
def test_a_date_that_no_holiday_explains_is_refused(extra):
    with pytest.raises(ValueError, match="not evenly spaced"):
        regularise(on(dates(*FRIDAYS, extra)))


def test_text_that_only_looks_like_dates_is_refused():
    with pytest.raises(ValueError, match="order in time is not known"):
        regularise(on(["02/01/2020", "01/01/2020"]))


@pytest.mark.parametrize("freq, unit, h", [("YS", "ns", 300), ("MS", "us", 100_000), ("D", "ns", 100_000)])
def test_dates_that_would_overflow_are_refused(freq, unit, h):
    with pytest.raises(ValueError, match="shorter horizon"):
        continue_index(pd.date_range("2020", periods=3, freq=freq, unit=unit), h)


def test_series_that_end_at_one_moment_keep_their_own_zone_name_and_frequency():
    utc = pd.date_range("2024-03-30", periods=5, freq="h", tz="UTC", name="when")
    for index in (utc, utc.tz_convert("Asia/Tokyo").rename("time"), utc.tz_localize(None), utc.as_unit("s")):
        for _ in range(2):
            ahead = fl.naive(pd.Series(1.0, index[:3])).forecast(2).index
            pd.testing.assert_index_equal(ahead, index[3:])
            assert ahead.freq == "h"
            ahead.name, ahead.freq = "changed", None
