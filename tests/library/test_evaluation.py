"""Accuracy measures and rolling origins."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import forecasting_lib as fl

pytestmark = pytest.mark.filterwarnings("error")

TRAIN, ACTUAL, FORECAST = [1, 5, 2, 8], [10, None, 20, 40], [12, 99, 15, 40]
SPARSE = [0, 0, 4, 0, 0, 0, 6, 0, 3, 0, 0, 0]


def test_the_measures_by_hand():
    assert fl.mae(ACTUAL, FORECAST) == approx(7 / 3)
    assert fl.rmse(ACTUAL, FORECAST) == approx(np.sqrt(29 / 3))
    assert fl.mape(ACTUAL, FORECAST) == approx((20 + 25) / 3)
    assert fl.smape(ACTUAL, FORECAST) == approx(200 * (2 / 22 + 5 / 35) / 3)
    assert fl.smape([0, 0], [0, 1]) == 100
    assert fl.mase(ACTUAL, FORECAST, TRAIN) == approx(7 / 13)
    assert fl.mase(ACTUAL, FORECAST, TRAIN, period=2) == approx(7 / 6)


def test_the_interval_measures_by_hand():
    bounds = pd.DataFrame({"lower": [11, 0, 15, 30], "upper": [14, 1, 20, 38]})
    assert fl.coverage(ACTUAL, bounds) == approx(100 / 3)
    assert fl.msis(ACTUAL, bounds, TRAIN) == approx((3 + 5 + 8 + 40 * (1 + 2)) / 13)
    assert fl.msis(ACTUAL, bounds, TRAIN, level=80) == approx((3 + 5 + 8 + 10 * (1 + 2)) / 13)
    with pytest.raises(ValueError, match="a percentage"):
        fl.msis(ACTUAL, bounds, TRAIN, level=0.95)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fl.mae([1, 2], [1]), "2 actual values and 1 forecasts"),
        (lambda: fl.mae([None], [1]), "nothing to measure"),
        (lambda: fl.mape([0, 1], [1, 1]), "one of them is zero"),
        (lambda: fl.mase([1], [2], [3, 3]), "no change"),
        (lambda: fl.split(TRAIN, 4), "from 1 to 3"),
        (lambda: fl.accuracy(fl.naive(TRAIN), pd.Series(TRAIN)[-2:]), "not for the same times"),
        (lambda: fl.accuracy(fl.naive(TRAIN), [1], period=0), "period must be"),
        (lambda: fl.accuracy(fl.naive(TRAIN), [1], ["R2"]), "'R2' is not a measure"),
        (lambda: fl.accuracy([fl.ses(TRAIN), fl.ses(TRAIN)], [1]), "same name"),
        (lambda: fl.rolling_origin(TRAIN, fl.holt), "At origin 1: .* at least 4"),
        (lambda: fl.ljung_box(fl.ses([7] * 20)), "do not vary"),
    ],
)
def test_what_cannot_be_measured_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_accuracy_scales_by_the_season_of_the_dates_or_the_one_given():
    train, test = fl.split(fl.load("air_passengers"), 12)
    error, scale = (test - train.iloc[-1]).abs().mean(), train.diff(12).abs().mean()
    assert fl.accuracy([fl.naive(train)], test).loc["Naive", ["MAE", "MASE"]].tolist() == approx(
        [error, error / scale]
    )
    undated = fl.accuracy(fl.naive(list(train)), list(test), period=12)
    assert undated.loc["Naive", "MASE"] == approx(error / scale)


def test_accuracy_leaves_a_measure_blank_where_it_does_not_exist():
    assert list(fl.accuracy(fl.naive([3, 3]), [0]).iloc[0]) == approx([3, 3, np.nan, np.nan], nan_ok=True)


def test_rolling_origins_see_only_the_past():
    y = pd.Series([1.0, 2, 4, 8, 16, 32, 64], pd.RangeIndex(2001, 2008))
    errors = fl.rolling_origin(y, fl.naive, h=2, start=2, step=2)
    assert errors.to_dict("index") == {2002: {1: 2, 2: 6}, 2004: {1: 8, 2: 24}}
    assert list(fl.rolling_origin(y, fl.naive).index) == [2004, 2005, 2006]
    assert list(fl.rolling_origin(np.arange(500), fl.naive).index) == list(range(399, 499))


def test_rolling_origins_take_another_packages_fits():
    from statsmodels.tsa.holtwinters import SimpleExpSmoothing

    def theirs(y):
        model = SimpleExpSmoothing(y, initialization_method="known", initial_level=1)
        return model.fit(smoothing_level=0.5, optimized=False)

    assert list(fl.rolling_origin(TRAIN, theirs)[1]) == approx([2 - 3, 8 - 2.5])


def test_rolling_origins_sum_up_their_notices_in_one():
    with pytest.warns(fl.DataWarning, match="24 of 24 origins .* 35 of 47 values are zero") as told:
        fl.rolling_origin(SPARSE * 4, fl.ses)
    assert len(told) == 1
