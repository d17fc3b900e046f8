"""The kinds of series that people bring, all simulated: short, seasonal, shocked, fading and sporadic."""

import subprocess
import sys
import warnings
from contextlib import nullcontext

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import forecasting_lib as fl

pytestmark = pytest.mark.filterwarnings("error")
SEEDS = pytest.mark.parametrize("seed", range(5))


def months(values):
    return pd.Series(values, pd.period_range("2018-01", periods=len(values), freq="M"), dtype=float)


def wave(t):
    return 100 + 30 * np.sin(np.asarray(t) * np.pi / 6)


def noisy_wave(n, seed=0):
    return months(wave(range(n)) + np.random.default_rng(seed).normal(0, 3, n))


def width(fit, h):
    return fit.interval(h).diff(axis=1)["upper"].mean()


def quietly(call, *arguments, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", fl.DataWarning)
        return call(*arguments, **options)


@SEEDS
def test_three_years_of_months_keep_their_season_and_a_narrow_interval(seed):
    fit = fl.combined(noisy_wave(36, seed))
    assert fl.mae(wave(range(36, 48)), fit.forecast(12)) < 3
    assert 10 < width(fit, 12) < 22  # the true model needs 11.8
    assert np.ptp(fit.opinions(12), axis=0).min() > 50


def test_a_given_period_is_in_every_opinion_however_weak():
    y = 100 + np.random.default_rng(0).normal(0, 3, 48)
    opinions = fl.combined(y, 12).opinions(24)
    assert (opinions.diff().std() > 0.01).all() and np.ptp(opinions, axis=0).max() < 6


def test_a_bare_array_has_its_season_found():
    air = fl.load("air_passengers")
    with pytest.warns(fl.DataWarning, match="repeat every 12 steps"):
        fit = fl.combined(air.to_numpy())
    assert fit.period == 12 and list(fit.forecast(12)) == approx(list(fl.combined(air).forecast(12)))


def test_no_season_is_found_where_there_is_none():
    random = np.random.default_rng(0)
    for n in (12, 20, 40, 100, 500):
        for _ in range(8):
            noise = random.normal(0, 1, n)
            for y in (noise, noise.cumsum(), noise.cumsum().cumsum()):
                assert quietly(fl.combined, y).period == 1


def test_promotions_at_random_are_seldom_taken_for_a_season():
    random = np.random.default_rng(0)
    sales = [random.normal(100, 5, n) + 80 * (random.random(n) < 0.1) for n in (24, 52) for _ in range(200)]
    assert sum(quietly(fl.combined, y).period != 1 for y in sales) <= 2


def test_three_years_of_weeks_show_a_single_peak():
    y = np.random.default_rng(0).normal(100, 5, 156) + 100 * (np.arange(156) % 52 == 50)
    assert quietly(fl.combined, y).period == 52


def temperatures(days):
    return 11 + 4.5 * np.cos((days.dayofyear.to_numpy() - 25) * 2 * np.pi / 365)


@pytest.mark.parametrize("period", [None, 365])
def test_a_year_in_daily_data_outlasts_a_warm_spell(period):
    days = pd.date_range("1981", "1989-12-31")
    weather = pd.Series(np.random.default_rng(0).normal(0, 5, len(days)), days).ewm(alpha=0.45).mean()
    weather.iloc[-3:] += 4
    fit = fl.combined(weather + temperatures(days), period)
    ahead = fit.forecast("1990")
    assert fit.period == (period or (7, 365))
    assert fl.rmse(temperatures(ahead.index), ahead) < 0.8
    assert 8 < width(fit, 365) < 16  # the weather alone needs 10.6


def demand(hours):
    clock = hours.hour.to_numpy()
    return 100 + 60 * (clock == 8) * (hours.dayofweek < 5) + 20 * np.sin(clock * np.pi / 24)


@SEEDS
def test_hours_have_a_day_and_a_week(seed):
    hours = pd.date_range("2024-01-01", periods=168 * 7, freq="h")
    train, test = fl.split(
        pd.Series(demand(hours) + np.random.default_rng(seed).normal(0, 4, len(hours)), hours), 168
    )
    fit = fl.combined(train)
    assert fit.period == (24, 168)
    assert fl.mae(test, fit.forecast(168)) < 0.9 * fl.mae(test, fl.seasonal_naive(train, 168).forecast(168))
    assert 90 <= fl.coverage(test, fit.interval(168)) < 100 and width(fit, 168) < 21.5  # the noise needs 15.7
    assert list(fl.combined(train.to_numpy(), (24, 168)).forecast(9)) == approx(list(fit.forecast(9)))
    # The noise alone scores 3.2, and STL adds its own, as it estimates each hour from six noisy weeks.
    assert fl.mae(test, fl.with_decomposition(train, fl.ses).forecast(168)) < 5


def trading(freq, n, level, seed=0):
    """Sales whose seasons and 5% noise scale with `level`, a function of the share of `n` steps gone."""
    times = pd.date_range("2020-01-01", periods=n + n // 14, freq=freq)
    year = 1 + 0.3 * np.sin(2 * np.pi * times.dayofyear.to_numpy() / 365)
    week = np.where(times.dayofweek > 4, 1.3, 1)
    seasons = demand(times) / 100 if freq == "h" else week * (year if n > 365 or freq == "W" else 1)
    mean = pd.Series(level(np.arange(len(times)) / n) * seasons, times)
    return mean * np.random.default_rng(seed).normal(1, 0.05, len(times)), mean[n:]


KINDS = pytest.mark.parametrize("freq, n", [("D", 1280), ("D", 300), ("h", 1200), ("W", 400), ("W", 200)])
LEVELS = {
    "growing": lambda gone: 100 * 25**gone,
    "decaying": lambda gone: 5000 / 25**gone,
    "linear": lambda gone: 100 + 400 * gone,
}


@KINDS
@pytest.mark.parametrize("level", LEVELS)
def test_growth_and_seasons_that_scale_with_it_carry_on(freq, n, level):
    y, truth = trading(freq, n, LEVELS[level])
    fit, h = fl.combined(y[:n]), truth.size
    assert fl.mape(truth, fit.forecast(h)) < 4 and fl.coverage(y[n:], fit.interval(h)) >= 85
    assert width(fit, h) < 1.6 * 3.92 * 0.05 * truth.mean()
    assert ("an exponential curve" in repr(fit)) == (level != "linear")
    later = fl.combined(y[: n - h]).update(y[n - h : n])
    assert fl.mape(truth, later.forecast(h)) < 5


@KINDS
def test_growth_that_has_stopped_is_not_carried_on(freq, n):
    y, truth = trading(freq, n, lambda gone: 100 * 8 ** np.minimum(gone, 0.88))
    fit = fl.combined(y[:n])
    assert fl.mape(truth, fit.forecast(truth.size)) < 10


def test_growth_carries_on_through_closed_days_and_gaps():
    y, truth = (each.mask(each.index.dayofweek == 6, 0) for each in trading("D", 1280, LEVELS["growing"]))
    y.iloc[[0, 400, 401, 1279]] = np.nan
    forecast = quietly(fl.combined, y[:1280]).forecast(truth.size)
    assert fl.mae(truth, forecast) < 0.05 * truth.mean()


@KINDS
@pytest.mark.parametrize("after", [100, 150])
def test_a_steady_or_shifted_level_is_not_taken_for_growth(freq, n, after):
    y, truth = trading(freq, n, lambda gone: np.where(gone < 0.5, 100, after))
    fit = fl.combined(y[:n])
    assert fl.mape(truth, fit.forecast(truth.size)) < 7


def test_seasons_that_add_to_a_rising_line_keep_their_size():
    hours = pd.date_range("2024-01-01", periods=168 * 7, freq="h")
    truth = pd.Series(demand(hours) + 0.4 * np.arange(len(hours)), hours)
    fit = fl.combined((truth + np.random.default_rng(0).normal(0, 4, len(hours)))[:-168])
    assert "a straight line" in repr(fit) and "mostly adds" in repr(fit)
    assert fl.mae(truth[-168:], fit.forecast(168)) < 2


def without_trend(y, period=None):
    return fl.holt_winters(y, trend=None, period=period)


def decomposed(y, period=None):
    return fl.with_decomposition(y, fl.ses, period)


seasonal = pytest.mark.parametrize(
    "method", [fl.combined, without_trend, fl.seasonal_naive, fl.theta, decomposed]
)


@seasonal
@pytest.mark.parametrize("last", ["2024-03-30", "2024-04-02", "2024-10-26", "2024-10-27"])
def test_a_peak_stays_at_eight_when_the_clocks_change(method, last):
    hours = pd.date_range(end=f"{last} 23:00", periods=24 * 20, freq="h", tz="Europe/Berlin")
    y = pd.Series(100.0 + 50 * (hours.hour == 8) + np.random.default_rng(0).normal(0, 1, len(hours)), hours)
    assert list(method(y).forecast(70).nlargest(3).index.hour) == [8, 8, 8]


@seasonal
def test_christmas_stays_put_through_a_year_of_53_weeks(method):
    weeks = pd.date_range("2019-07", "2024-06-30", freq="W")
    fit = method(pd.Series(np.where((weeks.month == 12) & weeks.day.isin(range(18, 25)), 250.0, 100), weeks))
    assert fit.forecast(52).idxmax() == pd.Timestamp("2024-12-22")
    assert fit.forecast(52).max() == approx(250, abs=1)


@pytest.mark.parametrize("method", [fl.combined, fl.seasonal_naive, decomposed])
def test_a_date_stays_put_through_a_leap_day(method):
    days = pd.date_range("2021", "2024-01-31")
    y = pd.Series(
        100.0 + 80 * (days.dayofyear == 185) + np.random.default_rng(0).normal(0, 2, len(days)), days
    )
    assert method(y, 365).forecast(365).idxmax() == pd.Timestamp("2024-07-04")


@seasonal
@pytest.mark.parametrize(
    "freq",
    [
        pd.offsets.CDay(holidays=["2024-02-05", "2024-03-20", "2024-04-02"]),
        pd.offsets.CDay(weekmask="Mon Tue Wed Thu Fri Sat"),
        pd.offsets.CDay(weekmask="Tue Wed Fri Sat"),
    ],
)
@pytest.mark.parametrize("declared", [True, False])
def test_friday_stays_friday_across_holidays_and_closed_days(method, freq, declared):
    days = pd.date_range("2024-01-01", "2024-03-28", freq=freq)
    y = pd.Series(100.0 + 50 * (days.dayofweek == 4) + np.random.default_rng(0).normal(0, 1, len(days)), days)
    ahead = quietly(method, y if declared else y.set_axis(pd.DatetimeIndex(days.values))).forecast(
        "2024-04-20"
    )
    assert list(ahead.nlargest(4).index.dayofweek) == [4] * 4
    assert set(ahead.index.dayofweek) == set(days.dayofweek)


@pytest.mark.parametrize("last", ["2024-04-25", "2024-04-26", "2024-05-10"])
def test_days_go_on_where_the_clocks_skip_midnight(last):
    days = pd.date_range("2024-03-01", last).tz_localize("Africa/Cairo", nonexistent="shift_forward")
    fit = fl.holt_winters(pd.Series(10.0 + days.dayofweek, days))
    for each in (fit, fit.update(fit.forecast(3))):
        ahead = each.forecast(7)
        assert list(ahead) == approx(list(10.0 + ahead.index.dayofweek))
    assert fit.forecast().index[0].date() == (pd.Timestamp(last) + pd.Timedelta(days=1)).date()


@SEEDS
@pytest.mark.parametrize("collapse", [[5, 5, 20], [0, 0, 0, 10, 30, 45], [20] * 11])
def test_a_passing_collapse_is_set_aside_and_named(seed, collapse):
    y = noisy_wave(60, seed)
    calm = fl.combined(y)
    y.iloc[27 : 27 + len(collapse)] = collapse
    with pytest.warns(fl.DataWarning, match="Set aside.* at 2020-04, 2020-05, 2020-06"):
        fit = fl.combined(y)
    assert fit.set_aside.equals(y.iloc[27 : 27 + len(collapse)]) and "2020-04" in repr(fit)
    assert fl.mae(calm.forecast(12), fit.forecast(12)) < 2
    assert width(fit, 12) < 1.4 * width(calm, 12)
    kept = fl.combined(y, keep_shocks=True)
    assert kept.set_aside.empty and width(kept, 12) > 2 * width(calm, 12)


@SEEDS
@pytest.mark.parametrize("slips", [[10], [0, 20], [10, 25], [10, 11], [8, 20]])
def test_typing_slips_are_set_aside_and_named(seed, slips):
    y = months(np.random.default_rng(seed).normal(100, 5, 36))
    y.iloc[slips] *= 100
    with pytest.warns(fl.DataWarning, match=", ".join(y.index[slips].astype(str))):
        fit = fl.combined(y)
    assert list(fit.forecast(12)) == approx([100] * 12, abs=10)
    with pytest.warns(fl.DataWarning, match=", ".join(y.index[slips].astype(str))):
        fl.ses(y)


@pytest.mark.parametrize("method", [fl.combined, fl.ses, fl.auto_ets, fl.theta])
@pytest.mark.parametrize("ending", [[0], [0, 0], [30], [900, 950], [2, 1, 3]])
def test_doubtful_latest_values_are_pointed_out_once_and_kept(method, ending):
    y = months([*np.random.default_rng(0).normal(100, 5, 36 - len(ending)), *ending])
    with pytest.warns(fl.DataWarning, match="ends far from its earlier values.*2020-12") as told:
        method(y)
    assert sum("far from" in str(notice.message).lower() for notice in told) == 1


@SEEDS
@pytest.mark.parametrize("start", [20, 45, 54])
@pytest.mark.parametrize("ratio", [0.5, 2])
def test_a_lasting_shift_is_followed(seed, start, ratio):
    y = noisy_wave(60, seed)
    y.iloc[start:] *= ratio
    with pytest.warns(fl.DataWarning, match="ends far from") if start == 54 else nullcontext():
        fit = fl.combined(y)
    assert fit.set_aside.empty
    assert fl.mape(ratio * wave(range(60, 66)), fit.forecast(6)) < 12  # the old level scores 50 or 100


@pytest.mark.parametrize("end", ["2017-07", "2017-10", "2018-10"])
def test_a_shift_in_a_rising_series_is_neither_a_shock_nor_a_trend(end):
    whole = fl.load("us_leisure_employment").loc["2010":]
    y = whole.where(whole.index < "2017-04", 0.7 * whole)
    fit = quietly(fl.combined, y[:end])  # a recent shift is pointed out
    assert fit.set_aside.empty
    assert fl.mape(y[end:][1:3], fit.forecast(2)) < 2


def test_the_ordinary_weeks_that_a_moving_holiday_leaves_are_not_shocks():
    mondays = fl.load("us_births").iloc[5::7]
    assert (quietly(fl.combined, mondays).set_aside < 10_000).all()


def test_spikes_that_keep_coming_are_part_of_the_series():
    y = np.random.default_rng(0).normal(100, 3, 100)
    y[[5, 17, 26, 41, 49, 68, 77, 90]] *= 4
    assert fl.combined(y, 1).set_aside.empty


def test_a_shock_is_set_aside_when_an_update_shows_that_it_passed():
    y = noisy_wave(60)
    y.iloc[50] = 5
    with pytest.warns(fl.DataWarning, match="ends far from"):
        fit = fl.combined(y[:48]).update(y[48:51])
    with pytest.warns(fl.DataWarning, match="Set aside.*5 at 2022-03"):
        assert fl.mae(wave(range(60, 72)), fit.update(y[51:]).forecast(12)) < 3


@SEEDS
def test_a_fading_product_still_sells(seed):
    t = np.arange(48)
    truth = 900 * np.exp(-t / 12) * (1 + 0.4 * np.sin(t * np.pi / 6))
    fit = fl.combined(months(truth[:36] * np.random.default_rng(seed).normal(1, 0.1, 36)))
    assert list(fit.forecast(12)) == approx(list(truth[36:]), rel=0.5)
    assert fit.forecast(60).min() > 0


def test_sporadic_demand_stays_in_proportion():
    for seed in range(60):
        random = np.random.default_rng(seed)
        y = months(np.where(random.random(72) < 0.78, 0.001, random.uniform(70, 650, 72)))
        assert quietly(fl.theta, y).forecast(24).max() < 800
        fit = fl.combined(y)
        assert fit.interval(24)["upper"].max() < 1000
        assert 0.3 < fit.forecast(12).mean() / y.mean() < 2.2


@SEEDS
def test_years_of_sporadic_days_are_forecast_at_their_rate(seed):
    days, random = pd.date_range("2021", "2023-12-31"), np.random.default_rng(seed)
    y = pd.Series((random.random(len(days)) < 0.1) * random.integers(1, 9, len(days)), days)
    forecast = fl.combined(y).forecast(90)
    assert forecast.mean() == approx(0.45, rel=0.35) and forecast.min() > 0


def test_wild_positive_values_get_bounds_of_their_own_size():
    y = [840, 1672, 2883, 633, 3771, 1862, 588, 658, 978, 657, 392, 289, 16, 19, 484, 566, 4480, 1693, 583]
    y += [598, 880, 746, 407, 307, 858, 1949, 2617, 579, 3516, 1831]
    assert quietly(fl.combined, months(y)).interval(18)["upper"].max() < 3 * 4480


@pytest.mark.parametrize("rate", [0.3, 1, 3, 10])
def test_small_counts_are_not_forecast_low(rate):
    counts = np.random.default_rng(0).poisson(rate, (30, 60))
    forecasts = [quietly(fl.combined, months(y)).total(12)["forecast"] / 12 for y in counts]
    assert np.mean(forecasts) == approx(counts.mean(), rel=0.08)


def test_allow_negative_is_obeyed_on_mostly_zero_data():
    parts = fl.load("spare_parts")
    assert fl.combined(parts).interval(3)["lower"].max() == 0
    assert fl.combined(parts, allow_negative=True).interval(3)["lower"].max() < 0


def test_a_named_method_says_that_its_bounds_are_rough_for_sporadic_demand():
    with pytest.warns(fl.DataWarning, match="55 of 72 values are zero"):
        fl.ses(fl.load("spare_parts"))


@pytest.mark.parametrize(
    "labels",
    [
        ["Apr-21", "Feb-21", "Jan-21"],
        ["2021M03", "2021M02", "2021M01"],
        ["Mar", "Feb", "Jan"],
        ["Week 1", "Week 10", "Week 2"],
    ],
)
def test_an_index_of_text_in_no_known_order_is_refused(labels):
    with pytest.raises(ValueError, match="reset_index"):
        fl.naive(pd.Series([1, 2, 3], labels))


@pytest.mark.parametrize(
    "labels", [["Nov", "Dec", "Jan"], ["Week 9", "Week 10", "Week 11"], ["Q3", "Q4", "Q1"], list("cab")]
)
def test_plain_labels_in_order_are_taken_as_they_stand(labels):
    assert fl.naive(pd.Series([1, 2, 3], labels)).forecast().item() == 3


INTERRUPTED = """
import _thread, threading, numpy as np, forecasting_lib as fl
from forecasting_lib.search import optimiser
y = np.random.default_rng(0).normal(100, 1, 105_120)
fl.holt_winters(y[:40], period=4)
minimise, results = optimiser.minimise, []
def interrupted(*arguments):
    threading.Timer(0.05, _thread.interrupt_main).start()
    results.append(minimise(*arguments)[0])
optimiser.minimise = interrupted
try:
    fl.holt_winters(y, period=288)
except KeyboardInterrupt:
    print(results)
"""


def test_ctrl_c_ends_a_long_search_before_it_has_a_result():
    done = subprocess.run([sys.executable, "-c", INTERRUPTED], capture_output=True, encoding="utf-8")
    assert done.stdout.strip() == "[inf]", done.stderr
