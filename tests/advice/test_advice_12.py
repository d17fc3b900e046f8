"""Chapter 12's advice against its rivals: keep the combined forecast, refit it, and keep the whole past."""

import numpy as np
import pandas as pd
import pytest
from real_series import m3, retail

import forecasting_lib as fl

pytestmark = pytest.mark.filterwarnings("ignore::forecasting_lib.DataWarning")

MARGINS = (1, 0.9, 0.8)


def outcomes(past, future, period):
    """The MASE on the test set of each way to act on step 4."""
    h = min(len(future), len(past) // 4)
    methods = [lambda y: fl.combined(y, period), fl.naive, fl.mean, fl.drift]
    methods.append(lambda y: fl.seasonal_naive(y, period))
    step = 1 + len(past) // 12
    rolled = np.array(
        [(fl.rolling_origin(past, each, h, step=step) ** 2).mean(axis=None) for each in methods]
    )
    scores = [fl.mase(future[:h], each(past).forecast(h).to_numpy(), past, period) for each in methods]
    best = 1 + rolled[1:].argmin()
    stale = fl.combined(past[:-h], period).forecast(2 * h).to_numpy()[h:]
    row = {
        "combined": scores[0],
        "benchmark": scores[best],
        "stale": fl.mase(future[:h], stale, past, period),
    }
    for margin in MARGINS:
        row[margin] = scores[best] if rolled[best] < margin**2 * rolled[0] else scores[0]
    return row


@pytest.fixture(scope="module")
def results():
    samples = {"quarterly": m3("quarterly", 14), "monthly": m3("monthly", 29), "retail": retail(4)}
    return pd.DataFrame(
        {name: pd.DataFrame([outcomes(*each) for each in sample]).mean() for name, sample in samples.items()}
    )


@pytest.mark.parametrize("margin", MARGINS)
def test_changing_to_a_benchmark_that_won_the_trial_does_not_help(results, margin):
    assert (results.loc[margin] / results.loc["combined"]).mean() > 0.995


def test_the_typical_gain_over_the_best_benchmark_is_about_a_fifth(results):
    assert 0.7 < (results.loc["combined"] / results.loc["benchmark"]).mean() < 0.9


def test_refitting_to_all_the_data_beats_forecasting_from_the_training_set(results):
    assert (results.loc["combined"] < results.loc["stale"]).all()


def cut_over_whole(months_since):
    """The interval score when the data start after a level shift, over that from all the data."""
    rng, months, scores = np.random.default_rng(12), np.arange(108), []
    for shift in [-30, 40] * 10:
        y = 100 + 15 * np.sin(months * np.pi / 6 + rng.uniform(0, 6)) + rng.normal(0, 4, 108)
        y += rng.normal(0, 0.7, 108).cumsum() + shift * (months >= 96 - months_since)
        dated = pd.Series(y, pd.period_range("2010-01", periods=108, freq="M"))
        past, future = fl.split(dated, 12)
        fits = [fl.combined(past.tail(months_since)), fl.combined(past)]
        scores.append([fl.msis(future, fit.interval(12), past, 1) for fit in fits])
    cut, whole = np.mean(scores, axis=0)
    return cut / whole


def test_dropping_the_data_before_a_shift_hurts_while_one_year_is_left():
    assert cut_over_whole(12) > 1


@pytest.mark.parametrize("months_since", [24, 48])
def test_dropping_the_data_before_a_lasting_shift_helps_once_two_years_are_left(months_since):
    assert cut_over_whole(months_since) < 1


def test_the_interval_of_a_total_scores_better_than_bounds_added_up():
    ratios = []
    for sample in (m3("quarterly", 7), m3("monthly", 13), retail(1)):
        scores = []
        for past, future, period in sample:
            fit, h = fl.combined(past, period), len(future)
            ways = [pd.DataFrame([each]) for each in (fit.total(h), fit.interval(h).sum())]
            scores.append([fl.msis([future.sum()], each, past, period) for each in ways])
        total, added = np.mean(scores, axis=0)
        ratios.append(total / added)
    assert np.mean(ratios) < 1, ratios
