"""Chapter 11's advice against its rivals, on data that the chapter does not use."""

import numpy as np
import pandas as pd
import pytest
from real_series import m3
from statsmodels.tsa.arima.model import ARIMA

import forecasting_lib as fl
from forecasting_lib.inputs.datasets import course_files

pytestmark = pytest.mark.filterwarnings("ignore::forecasting_lib.DataWarning")


@pytest.fixture(scope="module")
def all_retail():
    """Real monthly series with a season."""
    table = pd.read_csv(course_files() / "data" / "tables" / "retail.csv")
    return table.pivot(index="Month", columns=["State", "Product"]).dropna(axis=1).to_numpy().T


@pytest.fixture(scope="module")
def retail(all_retail):
    return all_retail[::6]


def wandering(random, alpha, n):
    errors = random.normal(0, 5, n)
    return 100 + errors + alpha * (errors.cumsum() - errors)


def errors_after_a_shift(alpha, shift):
    """The MAEs when the forecast is made once, updated and refitted."""
    random = np.random.default_rng(11)
    maes = []
    for _ in range(20):
        y = wandering(random, alpha, 75)
        y[60:] += shift
        errors = [y[60:] - fl.ses(y[:60]).forecast(15).to_numpy()]
        errors += [fl.rolling_origin(y, fl.ses, start=60, refit=refit)[1] for refit in (False, True)]
        maes.append(np.abs(errors).mean(axis=1))
    return np.mean(maes, axis=0)


@pytest.mark.parametrize("shift", [-15, 30])
def test_after_a_shift_new_values_give_most_of_the_gain_unless_the_series_was_steady(shift):
    once, updated, refitted = errors_after_a_shift(0.4, shift)
    assert once - updated > 0.8 * (once - refitted) > 0
    assert refitted < 1.02 * updated
    once, updated, refitted = errors_after_a_shift(0, shift)
    assert refitted < 0.8 * updated


def forecasts_with_a_gap(y, gap):
    """With nothing missing, and with the gap kept, deleted and made zero."""
    kept = y.copy()
    kept[gap] = np.nan
    versions = y, kept, kept[~np.isnan(kept)], np.nan_to_num(kept)
    return np.array([fl.holt_winters(each, period=12).forecast(12) for each in versions])


@pytest.mark.parametrize("gap", [slice(-40, -39), slice(-20, -17), slice(-9, -4)], ids=["1", "3", "5"])
def test_a_gap_that_is_kept_disturbs_the_forecast_least(retail, gap):
    forecasts = np.array([forecasts_with_a_gap(y[:-12], gap) for y in retail])
    kept, deleted, zero = np.abs(forecasts[:, 1:] / forecasts[:, :1] - 1).mean(axis=(0, 2))
    assert kept < min(deleted, zero) / 2
    if gap.start > -24:  # Holt-Winters has time to forget an older gap, however it is treated
        kept, deleted, zero = np.abs(forecasts[:, 1:] / retail[:, None, -12:] - 1).mean(axis=(0, 2))
        assert kept < min(deleted, zero)


@pytest.mark.parametrize("growth", [0.01, 0.02])
def test_box_cox_mends_the_coverage_when_swings_grow(growth):
    random = np.random.default_rng(11)
    t = np.arange(108)
    plain, transformed = [], []
    for _ in range(25):
        y = 100 * np.exp(growth * t + 0.2 * np.sin(t * np.pi / 6) + random.normal(0, 0.05, t.size))
        fits = fl.holt_winters(y[:96], period=12), fl.box_cox(y[:96], lambda w: fl.holt_winters(w, period=12))
        for held, fit in zip((plain, transformed), fits, strict=True):
            lower, upper = fit.interval(12).to_numpy().T
            held.extend((lower <= y[96:]) & (y[96:] <= upper))
    assert abs(np.mean(transformed) - 0.95) < 0.08
    assert np.mean(transformed) > np.mean(plain) + 0.05


def means_and_medians(y, method, lam=None):
    """The fits with and without the bias adjustment, which share one estimation."""
    medians = fl.box_cox(y, method, lam)
    return fl.box_cox(y, lambda _: medians.transformed, medians.lam, bias_adjust=True), medians


@pytest.mark.parametrize("lam", [0, None], ids=["logs", "chosen"])
def test_bias_adjustment_gets_the_total_of_many_simulated_shops_right(lam):
    """SES is the true model of the logs, so each shop's expected total for next year is known.

    By theory the medians are 9% short. One shop's level is known to about 8%, and so the total
    of 200 to 0.6%. The limits allow three such standard errors.
    """
    alpha, sigma = 0.2, 0.4
    errors = np.random.default_rng(11).normal(0, sigma, (200, 60))
    levels = alpha * errors.cumsum(axis=1)
    variances = sigma**2 * (1 + alpha**2 * np.arange(12))
    truth = 100 * np.exp(levels[:, -1:]) * np.exp(variances / 2).sum()
    totals = []
    for y in 100 * np.exp(levels + (1 - alpha) * errors):
        totals.append([fit.forecast(12).sum() for fit in (*means_and_medians(y, fl.ses, lam), fl.ses(y))])
    means, medians, _ = np.sum(totals, axis=0) / truth.sum() - 1
    assert abs(means) < 0.02
    assert medians < -0.07
    means, medians, untransformed = np.mean((totals / truth - 1) ** 2, axis=0)
    assert means < min(medians, untransformed)


def excess_of_means_and_medians(series):
    """A row for each series: by how much its forecasts are too high, as a share of its recent level."""
    excess = []
    for past, future, period in series:
        fits = means_and_medians(
            pd.Series(past, pd.period_range("1900", periods=len(past), freq="M" if period == 12 else "Y")),
            fl.auto_ets,
        )
        level = past[-max(period, 4) :].mean()
        excess.append([(fit.forecast(len(future)).mean() - future.mean()) / level for fit in fits])
    return np.array(excess)


def test_on_monthly_m3_bias_adjustment_helps_the_total_of_many_series_but_not_each_ones_own():
    excess = excess_of_means_and_medians(m3("monthly", 3))
    means, medians = excess.mean(axis=0)
    assert abs(means) < abs(medians)
    means, medians = np.abs(excess).mean(axis=0)
    assert means > medians


def test_on_yearly_m3_bias_adjustment_raises_a_total_that_is_already_too_high():
    means, medians = excess_of_means_and_medians(m3("yearly", 2)).mean(axis=0)
    assert means > medians > 0


@pytest.mark.parametrize("alpha", [0.05, 0.1, 0.2])
def test_learning_from_zeros_loses_little_on_steady_demand_and_gains_when_it_changes(alpha):
    random = np.random.default_rng(11)

    def against_croston(chances):
        """The RMSE of TSB and SES, over that of the better of Croston and SBA."""
        errors = []
        for y in (random.random((60, 96)) < chances) * (1 + random.poisson(3, (60, 96))):
            fits = [fl.croston(y, alpha, variant=name, gap0="first") for name in ("croston", "sba", "tsb")]
            fits.append(fl.ses(y, alpha=alpha, level0="first"))
            errors.append([fit.residuals.to_numpy()[60:] for fit in fits])
        rmse = np.sqrt(np.mean(np.square(errors), axis=(0, 2)))
        return rmse[2:] / rmse[:2].min()

    assert against_croston(0.3).max() < 1.05
    assert against_croston(np.repeat([0.5, 0.05], 48)).max() < 0.9


def test_arima_wins_when_smoothing_leaves_autocorrelation():
    y = fl.load("elnino")
    y = (y - y.groupby(y.index.month).transform("mean")).to_numpy()
    train, test = y[:480], y[480:]
    smoothed = fl.auto_ets(train)
    assert smoothed.residuals.autocorr(12) ** 2 + smoothed.residuals.autocorr(1) ** 2 > 4 / train.size
    arima = ARIMA(train, order=(2, 0, 1)).fit().append(test)
    assert np.mean(arima.resid[480:] ** 2) < np.mean(smoothed.update(test).residuals.iloc[480:] ** 2)


@pytest.mark.parametrize("months", [4, 15])
def test_a_known_shock_is_best_blanked_and_then_given_to_combined(all_retail, months):
    """Real series, with a simulated closure that ends two years before the origin.

    The gain is small, as `combined` finds most of the closure itself, so a sample of the series can miss it.
    """
    scores = []
    for y in all_retail:
        train, test = y[:-12].copy(), y[-12:]
        closure = slice(-24 - months, -24)
        train[closure] *= np.linspace(0.3, 0.8, months)
        blanked = train.copy()
        blanked[closure] = np.nan
        fits = fl.combined(blanked, 12), fl.combined(train, 12), fl.auto_ets(blanked, period=12)
        scores.append(
            [fl.msis(test, fit.interval(12).reset_index(drop=True), y[:-12], period=12) for fit in fits]
        )
    advised, *rivals = np.mean(scores, axis=0)
    assert advised < min(rivals)
