"""The recommended forecast by degrees: shocks, growth, recurring days and short seasons, all simulated."""

import numpy as np
import pandas as pd
import pytest
from dateutil.easter import easter
from pytest import approx

import forecasting_lib as fl

pytestmark = pytest.mark.filterwarnings("ignore::forecasting_lib.DataWarning", "error::RuntimeWarning")
# Not Hypothesis: it draws on the constants in whichever modules are loaded, so its cases vary between runs.
SEEDS = range(15)


@pytest.fixture(params=range(3))
def random(request):
    return np.random.default_rng(request.param)


def months(values):
    return pd.Series(values, pd.period_range("2010-01", periods=len(values), freq="M"), dtype=float)


def days(values):
    return pd.Series(values, pd.date_range("2021", periods=len(values)), dtype=float)


def width(fit, h):
    return fit.interval(h).diff(axis=1)["upper"].mean()


def shop(n, seed):
    """Months near 100, with a season of 20 and noise of 4."""
    return 100 + 20 * np.sin(np.arange(n) * np.pi / 6) + np.random.default_rng(seed).normal(0, 4, n)


def assert_close(first, second):
    """The next year's forecasts move by under a quarter of the interval's width, and that by under half."""
    one, other = fl.combined(months(first)), fl.combined(months(second))
    end = other.forecast(12).index
    assert fl.mae(one.forecast(end[-1])[end], other.forecast(12)) < width(one, 12) / 4
    assert 1 / 1.5 < width(other, 12) / width(one, 12) < 1.5


@pytest.mark.parametrize("n", [21, 22, 23, 24, 25, 35, 49, 120])
def test_one_more_ordinary_value_changes_little(n):
    for seed in SEEDS:
        y = shop(n + 1, seed)
        y[-1] = 100 + 20 * np.sin(n * np.pi / 6)
        assert_close(y[:-1], y)


@pytest.mark.parametrize("n", [22, 23, 24, 26, 36, 120])
def test_one_more_slip_changes_little(n):
    for seed, share in zip(SEEDS, np.linspace(0, 0.08, len(SEEDS)), strict=True):
        y = shop(n, seed)
        *slips, another = np.random.default_rng(seed).choice(n - 3, 1 + int(share * n), replace=False)
        y[slips] *= 100
        more = y.copy()
        more[another] *= 100
        if all((another - slip) % 12 for slip in slips):  # in two cycles, such a pair is a season
            assert_close(y, more)


@pytest.mark.parametrize("n", [22, 23, 24, 26, 36, 60, 168])
def test_one_more_closed_month_changes_little(n):
    for seed, share in zip(SEEDS, np.linspace(0, 0.2, len(SEEDS)), strict=True):
        y, start = shop(n, seed), n // 2
        stop = start + int(share * n)
        y[start:stop] *= 0.05
        more = y.copy()
        more[stop] *= 0.05
        assert_close(y, more)


def test_a_third_slip_in_two_years_does_not_hide_the_season():
    y = shop(26, 217)
    y[[15, 18]] *= 100
    more = y.copy()
    more[22] *= 100
    assert_close(y, more)


@pytest.mark.parametrize("count", [3, 4, 10])
def test_any_few_slips_are_ignored(count, random):
    y = months(random.normal(100, 5, 120))
    slips = np.sort(random.choice(118, count, replace=False))
    y.iloc[slips] *= 100
    fit = fl.combined(y)
    assert fit.forecast(12).mean() == approx(100, abs=3)
    assert list(fit.interval(12).mean()) == approx([90, 110], abs=4)
    assert fit.set_aside.equals(y.iloc[slips]) and fit.set_aside.equals(y[fit.weights < 0.1])


@pytest.mark.parametrize("slips", [[0], [1], [0, 1], [0, 2]])
def test_slips_at_the_very_start_are_ignored(slips, random):
    y = months(random.normal(100, 5, 36))
    y.iloc[slips] *= 100
    fit = fl.combined(y)
    assert fit.set_aside.equals(y.iloc[slips]) and fit.forecast(12).mean() == approx(100, abs=10)


@pytest.mark.parametrize("opening", [20, 40, 55])
def test_a_season_survives_a_hundredfold_jump(opening, random):
    truth = 200 + np.arange(78) + 30 * np.sin(np.arange(78) * np.pi / 6)
    y = months(truth[:66] + random.normal(0, 5, 66))
    y.iloc[:opening] /= 100
    fit = fl.combined(y)
    assert fit.set_aside.empty and fl.mape(truth[66:], fit.forecast(12)) < 5  # a flat line scores 7


@pytest.mark.parametrize("n", [26, 36])
@pytest.mark.parametrize("since_peak", [0, 1, 5])
@pytest.mark.parametrize("height", [0.02, 3, 100])
def test_a_sharp_season_is_kept_wherever_the_series_ends(n, since_peak, height, random):
    truth = np.where((n - 1 - since_peak - np.arange(n + 12)) % 12, 100, 100 * height)
    fit = fl.combined(months(truth[:n] * random.normal(1, 0.05, n)))
    assert fl.mae(truth[n:], fit.forecast(12)) < 0.15 * truth[n:].mean()  # three times the noise


@pytest.mark.parametrize("n", range(36, 48))
def test_a_season_that_switches_on_and_off_is_no_shift(n):
    truth = np.where(np.arange(n + 12) % 12 < 4, 400.0, 100)
    fit = fl.combined(months(truth[:n] * np.random.default_rng(n).normal(1, 0.05, n)))
    assert fl.mape(truth[n:], fit.forecast(12)) < 10 and fit.set_aside.empty  # twice the noise


@pytest.mark.parametrize("length", [12, 13, 30])
def test_a_collapse_of_any_length_is_forgotten(length, random):
    y = 1000 * (1 + 0.2 * np.sin(np.arange(168) * np.pi / 6)) * random.normal(1, 0.02, 168)
    y[100 : 100 + length] *= 0.05
    assert width(fl.combined(months(y)), 12) == approx(80, rel=0.25)


def test_weights_cover_every_row_and_keep_shocks_makes_them_whole():
    y = months(shop(60, 0))
    y.iloc[20], y.iloc[30] = 9000, np.nan
    fit = fl.combined(y)
    assert fit.weights.index.equals(y.index) and fit.weights.between(0, 1).all()
    assert fit.weights.iloc[20] < 1e-3 and fit.weights.iloc[30] == 0 and fit.weights.median() == 1
    assert (fl.combined(y, keep_shocks=True).weights[y.notna()] == 1).all()
    assert "weight: 59 points" in repr(fit.plot_weights()) and "9000 at 2011-09" in repr(fit)


def test_a_spike_that_fades_leaves_no_season(random):
    dates = pd.date_range("2010", "2023-06-01", freq="W-SAT")
    weeks = (dates - pd.Timestamp("2020-03-21")).days.to_numpy() / 7
    spike = np.where(weeks >= 0, 1 + 25 * np.exp(-np.abs(weeks) / 12), 1)
    fit = fl.combined(pd.Series(200 * spike * random.normal(1, 0.03, dates.size), dates))
    assert list(fit.forecast(52)) == approx([200] * 52, rel=0.04)


@pytest.fixture(scope="module")
def after_growth_stops():
    """Totals for 90 days, as multiples of the truth. Each series doubled yearly until 60 days ago."""
    level = 100 * 2 ** (np.minimum(np.arange(1095), 1035) / 365)
    series = [days(level * np.random.default_rng(seed).normal(1, 0.05, 1095)) for seed in range(5)]
    return pd.DataFrame([fl.combined(y).total(90) / (90 * level[-1]) for y in series])


def test_the_bounds_hold_when_growth_has_just_stopped(after_growth_stops):
    assert after_growth_stops["lower"].max() < 1 < after_growth_stops["upper"].min()


def test_growth_that_has_just_stopped_is_not_carried_on(after_growth_stops):
    assert (after_growth_stops["forecast"] - 1).abs().mean() < 0.05


def black_friday(dates):
    return (dates.month == 11) & (dates.dayofweek == 4) & (dates.day >= 23) & (dates.day <= 29)


RULES = {
    "day after the fourth Thursday of November": black_friday,
    "fourth Thursday of November": lambda dates: black_friday(dates + pd.Timedelta(days=1)),
    "last Monday of May": lambda dates: (dates.month == 5) & (dates.dayofweek == 0) & (dates.day > 24),
    "Easter Sunday": lambda dates: np.isin(dates.date, [easter(year) for year in range(2020, 2025)]),
    "25 December": lambda dates: (dates.month == 12) & (dates.day == 25),
    "day 25 of the month": lambda dates: dates.day == 25,
    "last day of the month": lambda dates: dates.is_month_end,
}


@pytest.mark.parametrize("name", RULES)
def test_a_recurring_day_is_found_and_named(name):
    dates = pd.date_range("2020", "2024-12-31")
    truth = pd.Series(np.where(RULES[name](dates), 500, 100), dates)
    fit = fl.combined((truth + np.random.default_rng(0).normal(0, 5, dates.size))[:"2023"])
    assert list(fit.forecast("2024")) == approx(list(truth["2024"]), rel=0.05)
    assert fit.special_days["effect"].head(1).to_dict() == {name: approx(400, rel=0.05)}
    assert fit.set_aside.empty


def test_a_holiday_has_one_effect_on_a_weekday_and_another_at_a_weekend(random):
    dates = pd.date_range("2004", "2022-12-31")  # the last Christmas is a Sunday
    truth = pd.Series(np.where(dates.dayofweek < 5, 100.0, 75), dates)
    truth[(dates.month == 12) & (dates.day == 25)] = 65
    fit = fl.combined((truth + random.normal(0, 2, dates.size))[:"2021"])
    assert fit.forecast("2022")["2022-12-25"] == approx(65, rel=0.1)


def test_a_week_takes_the_peak_that_falls_in_it(random):
    dates = pd.date_range("2016", "2024-12-31", freq="W-SAT")
    truth = pd.Series(np.where(black_friday(dates - pd.Timedelta(days=1)), 250, 100), dates)
    fit = fl.combined((truth + random.normal(0, 3, dates.size))[:-52])
    assert list(fit.forecast(52)) == approx(list(truth[-52:]), rel=0.05)


def test_a_closure_has_no_anniversary(random):
    y = random.normal(100, 10, 800)
    y[443:473] = 0
    fit = fl.combined(days(y))
    assert list(fit.forecast(45)) == approx([100] * 45, abs=6) and width(fit, 45) < 1.25 * 39.2


def test_the_end_of_the_second_year_is_no_cliff(random):
    curve = 10 + 1000 / (1 + np.exp(-(np.arange(820) - 365) / 52))
    y = days(curve * random.normal(1, 0.05, 820))
    before, after = (fl.combined(y[:n]).total(90) for n in (729, 730))
    assert after["forecast"] == approx(before["forecast"], rel=0.05)
    assert after["forecast"] == approx(curve[730:].sum(), rel=0.1)
    assert after["lower"] < curve[730:].sum() < after["upper"]


@pytest.mark.parametrize("count, ratio", [(3, 0), (4, 0), (8, 0.5)])
def test_a_recent_drop_is_told_of_and_the_bounds_reach_the_old_level(count, ratio, random):
    y = random.normal(100, 5, 365)
    y[-count:] *= ratio
    with pytest.warns(fl.DataWarning, match="ends far from its earlier values"):
        fit = fl.combined(days(y))
    assert fit.total(28)["upper"] > 2800


def test_a_drop_to_zero_after_fast_growth_stays_in_proportion():
    y = 100 * 25 ** (np.arange(600) / 600) * np.random.default_rng(0).normal(1, 0.03, 600)
    y[-5:] = 0
    assert fl.combined(days(y)).interval(90).max(axis=None) < 3 * y.max()


def test_steady_growth_is_followed_as_well_at_any_period():
    errors = []
    for period in (4, 5, 6, 12, 13):
        t = np.arange(108)
        truth = 100 * 1.02**t * (1 + 0.2 * np.sin(2 * np.pi * t / period))
        y = truth * np.random.default_rng(period).normal(1, 0.01, t.size)
        errors.append(fl.mape(truth[96:], fl.combined(y[:96], period).forecast(12)))
    assert max(errors) < 1.5


@pytest.mark.parametrize("n", [330, 335, 336])
def test_a_week_seen_almost_twice_is_used(n, random):
    hours = pd.date_range("2024-01-01", periods=n, freq="h")
    office = 10 + 45 * np.exp(-(((hours.hour.to_numpy() - 12) / 3) ** 2)) * (hours.dayofweek < 5)
    fit = fl.combined(pd.Series(office + random.normal(0, 1.5, n), hours))
    assert fit.forecast(40)["2024-01-15 12:00"] == approx(55, rel=0.1)


def test_a_short_first_month_long_ago_has_no_effect(random):
    y = random.normal(1000, 30, 180)
    whole = fl.combined(months(y))
    y[0] /= 15
    assert width(fl.combined(months(y)), 12) == approx(width(whole, 12), rel=0.02)


def test_a_recovery_is_carried_on_and_not_blamed(random):
    share = np.concatenate([np.ones(120), np.full(12, 0.05), np.linspace(0.15, 0.6, 6)])
    with pytest.warns(fl.DataWarning) as told:
        fit = fl.combined(months(3e7 * share * random.normal(1, 0.02, share.size)))
    assert not any("leave it out" in str(notice.message) or "e+" in str(notice.message) for notice in told)
    assert fit.forecast(12).iloc[-1] > 0.7 * 3e7


def test_a_product_launched_late_or_withdrawn_is_forecast_as_it_is_now(random):
    sales = np.concatenate([np.zeros(90), random.poisson(100, 10)])
    assert fl.combined(sales, 1).forecast(3).mean() == approx(100, rel=0.15)
    assert fl.combined(sales[::-1], 1).forecast(3).max() < 1
