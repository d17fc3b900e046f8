"""The combined forecast's opinions and floor, and the notices that go with automatic forecasts."""

import numpy as np
import pytest
from scipy import stats

import forecasting_lib as fl

H = 6


def test_the_forecast_is_the_median_of_five_opinions():
    fit = fl.combined(fl.load("air_passengers"))
    assert fit.opinions(H).shape == (H, 5)
    assert list(fit.forecast(H)) == pytest.approx(list(fit.opinions(H).median(axis=1)))


def test_each_opinion_is_the_smoothing_that_its_rates_describe():
    """On a series that goes below zero, and has no shock, the opinions see the values as they are."""
    y = np.random.default_rng(0).normal(0.3, 1, 200).cumsum() - 20
    fit = fl.combined(y, 1)
    opinions, rates = fit.opinions(H), fit.candidates.set_index("opinion")
    alpha = rates.loc["No trend", "alpha"]
    level = y[0]
    for value in y:
        level += alpha * (value - level)
    assert list(opinions["No trend"]) == pytest.approx([level] * H)
    slope = np.polyfit(range(200), y, 1)[0]
    assert list(opinions["Whole long-run slope"].diff()[1:]) == pytest.approx([slope] * (H - 1), rel=0.02)
    assert list(opinions["Half the long-run slope"].diff()[1:]) == pytest.approx(
        [slope / 2] * (H - 1), rel=0.02
    )
    steps = opinions["Damped trend"].diff()
    assert steps.iloc[2] / steps.iloc[1] == pytest.approx(rates.loc["Damped trend", "phi"])


def test_a_long_random_walk_gets_the_textbook_interval():
    """Its errors h steps ahead have a standard deviation of the square root of h."""
    interval = fl.combined(np.random.default_rng(0).normal(0, 1, 2000).cumsum(), 1, True).interval(H)
    half_widths = (interval["upper"] - interval["lower"]) / 2
    assert list(half_widths) == pytest.approx(
        list(stats.t.ppf(0.975, 20) * np.sqrt(np.arange(1, H + 1))), rel=0.15
    )


def test_each_opinion_has_a_fifth_of_the_weight():
    candidates = fl.combined(fl.load("www_usage")).candidates
    assert list(candidates.groupby("opinion")["weight"].sum()) == pytest.approx([0.2] * 5)


def test_a_series_that_was_never_negative_stops_at_zero_unless_told_otherwise():
    drink = fl.load("fading_drink")
    assert fl.combined(drink).interval(20)["lower"].min() == 0
    assert fl.combined(drink, allow_negative=True).forecast(20).min() < 0
    assert fl.combined(drink - 200).forecast(20).min() < 0


@pytest.mark.parametrize("n", [24, 27, 30, 33])
def test_an_obvious_season_survives_on_a_short_series(n):
    wave = 250 + 80 * np.cos(np.arange(n + 12) * np.pi / 6)
    y = wave[:n] + np.random.default_rng(n).normal(0, 15, n)
    assert fl.mae(wave[n:], fl.combined(y, period=12).forecast(12)) < 15  # a flat line scores about 50


def test_auto_ets_says_so_when_the_aicc_drops_such_a_season():
    y = 250 + 80 * np.cos(np.arange(24) * np.pi / 6) + np.random.default_rng(1).normal(0, 15, 24)
    with pytest.warns(fl.DataWarning, match="look seasonal"):
        assert fl.auto_ets(y, period=12).name.endswith("N)")


@pytest.mark.parametrize("typo", [930, -930])
def test_a_lone_extreme_value_is_pointed_out(typo):
    with pytest.warns(fl.DataWarning, match=f"{typo} at 4"):
        fl.combined([91, 88, 95, 102, typo, 97, 85, 93, 99, 90])


def shop(n):
    """Simulated monthly sales, between 160 and 310."""
    t = np.arange(n)
    return 200 + t + 30 * np.sin(t * np.pi / 6) + np.random.default_rng(0).normal(0, 5, n)


@pytest.mark.parametrize("method", [fl.combined, fl.auto_ets])
@pytest.mark.parametrize("n", [36, 48, 72])
def test_bounds_stay_in_proportion_after_a_lockdown(method, n):
    y = shop(n)
    y[26:29] = 20, 1, 2
    assert method(y, period=12).interval(12)["upper"].max() < 5 * y.max()


@pytest.mark.parametrize("method", [fl.combined, fl.auto_ets])
@pytest.mark.parametrize("opening", [20, 40, 55])
def test_bounds_stay_in_proportion_after_a_hundredfold_jump(method, opening):
    y = shop(66)
    y[:opening] /= 100
    assert method(y, period=12).interval(12)["upper"].max() < 10 * y.max()


def test_a_noisy_member_does_not_swamp_a_long_horizon():
    y = np.exp(5 + np.random.default_rng(0).normal(0, 0.3, 60).cumsum())
    reach = fl.combined(y).interval(400)["upper"]
    assert reach.iloc[399] < 5**2 * reach.iloc[99]  # four times as far: polynomial, not exponential


def test_naming_a_model_whose_errors_swamp_the_level_gets_a_notice():
    with pytest.warns(fl.DataWarning, match="over 100%"):
        fl.ets([200, 210, 1, 205, 190], "M,N,N", alpha=0.99, level0=200)


def test_an_unfinished_last_month_is_pointed_out_and_not_taken_for_a_dive():
    y = np.append(shop(47), 8)
    with pytest.warns(fl.DataWarning, match="ends far from its earlier values, with 8 at 47"):
        fit = fl.auto_ets(y, period=12)
    assert fit.name.startswith("ETS(A") or fit.forecast(12).min() > 0


def test_auto_ets_says_so_when_it_forecasts_below_zero():
    with pytest.warns(fl.DataWarning, match="below zero"):
        assert fl.auto_ets(fl.load("fading_drink")).forecast(30).min() < 0


def test_an_interval_out_of_all_proportion_is_pointed_out():
    y = np.exp(np.random.default_rng(0).normal(0, 1, 40).cumsum())
    with pytest.warns(fl.DataWarning, match="over 20 times"):
        fl.box_cox(y, fl.naive, 0).interval(100)


def test_croston_asks_whether_demand_has_stopped():
    with pytest.warns(fl.DataWarning, match="last 12 values are zero"):
        fl.croston([5, 0, 6, 0, 4] + [0] * 12)
