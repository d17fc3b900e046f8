"""Chapter 13's advice against its rivals. The rules are the chapter's own functions."""

import numpy as np
import pandas as pd
import pytest
from chapter_code import functions_of
from scipy.stats import norm, poisson

import forecasting_lib as fl
from forecasting_lib.inputs.datasets import course_files

pytestmark = pytest.mark.filterwarnings("ignore::forecasting_lib.DataWarning")

L = 4
TABLES = course_files() / "data" / "tables"
HOSPITAL = pd.read_csv(TABLES / "hospital.csv", index_col="Month").to_numpy()
PARTS = pd.read_csv(TABLES / "car_parts.csv", index_col="Month").to_numpy()


@pytest.fixture(scope="module")
def chapter():
    return functions_of(13, L=L, z=norm.ppf(0.95))


def wandering(alpha):
    """Demand for which SES with this α is the true model."""
    errors = np.random.default_rng(13).normal(0, 10, (48, 500))
    return 300 + errors + alpha * (errors.cumsum(axis=0) - errors)


def service(chapter, demand, targets):
    return chapter.score(demand[-len(targets) :], targets)["service (%)"]


def cost(chapter, demand, targets):
    """The newsvendor's cost for a critical ratio of 0.95, with every product on one scale."""
    stock = chapter.replay(demand[-len(targets) :], targets) / demand.mean(axis=0)
    return np.mean(np.maximum(stock, -19 * stock))


@pytest.mark.parametrize("tails", [4, 100], ids=["heavy tails", "normal"])
def test_triggs_false_alarms_stay_rare_while_the_running_sums_grow(chapter, tails):
    errors = np.random.default_rng(13).standard_t(tails, (220, 4000))
    mad = np.abs(errors[:20]).mean(axis=0)
    errors = errors[20:]
    trigg = np.mean(np.abs(chapter.trigg(errors, mad)) > 0.55, axis=1)
    running = np.mean(np.abs(errors.sum(axis=0)) > 4 * np.abs(errors).mean(axis=0))
    assert trigg.max() < 0.08
    assert running > 0.7


@pytest.mark.parametrize("bias", [0.5, 1, 2])
def test_at_the_same_false_alarm_rate_trigg_finds_a_new_bias_more_often(chapter, bias):
    def signals(errors):
        return np.abs([chapter.trigg(errors, 0.8)[-1], errors.sum(axis=0) / np.abs(errors).mean(axis=0)])

    errors = np.random.default_rng(13).normal(size=(52, 4000))
    limits = np.quantile(signals(errors), 0.96, axis=1, keepdims=True)
    errors[-10:] += bias
    trigg, running = np.mean(signals(errors) > limits, axis=1)
    assert trigg > 1.2 * running


def test_ses_hides_a_small_rise_from_triggs_signal_but_not_a_large_jump_or_a_steep_trend(chapter):
    """Simulated demand, whose noise has a standard deviation of one, changes for its last 20 weeks."""
    noise = np.random.default_rng(13).normal(size=(72, 4000))
    weeks_since = np.maximum(np.arange(72) - 51, 0)[:, None]

    def share_with_an_alarm(change, alpha):
        demand = noise + change
        demand[0] = 0  # the first forecast is the true level
        errors = demand - chapter.ses_forecasts(demand, alpha)
        return np.mean(np.any(np.abs(chapter.trigg(errors, 0.8)[-20:]) > 0.55, axis=0))

    assert share_with_an_alarm(weeks_since > 0, alpha=0) > 0.9
    assert share_with_an_alarm(weeks_since > 0, alpha=0.3) < 0.1
    assert share_with_an_alarm(5 * (weeks_since > 0), alpha=0.3) > 0.9
    assert share_with_an_alarm(0.3 * weeks_since, alpha=0.3) > 0.9


@pytest.mark.parametrize(
    "demand", [HOSPITAL[::-1], wandering(0), wandering(0.3)], ids=["backwards", "steady", "wandering"]
)
def test_the_measured_rule_keeps_its_promise_best_over_alphas(chapter, demand):
    def worst_miss(rule):
        targets = [chapter.targets_for(demand, rule, alpha) for alpha in (0.1, 0.3, 0.5)]
        return max(abs(service(chapter, demand, each) - 95) for each in targets)

    assert worst_miss("measured") < min(2, worst_miss("SES formula"), worst_miss("σ√L"))


def test_the_formula_is_better_for_a_product_with_few_past_totals(chapter):
    young = HOSPITAL[24:36]
    formula, measured = (chapter.targets_for(young, rule, start=6) for rule in ("SES formula", "measured"))
    assert abs(service(chapter, young, formula) - 95) < abs(service(chapter, young, measured) - 95)


def test_on_other_products_the_combined_bound_costs_no_more_than_the_measured_rule(chapter):
    """One total from each product, as a product's overlapping totals run out together."""
    demand = HOSPITAL[:, 1::2]
    measured = chapter.targets_for(demand, "measured")
    left = []
    for column, y in enumerate(demand.T):
        now = 24 + column % 21
        targets = fl.combined(y[:now], period=12).total(L, level=90)["upper"], measured[now - 24][column]
        left.append((np.array(targets) - y[now : now + L].sum()) / y.mean())
    left = np.array(left)
    combined_cost, measured_cost = np.maximum(left, -19 * left).mean(axis=0)
    assert 100 * np.mean(left[:, 0] >= 0) == pytest.approx(95, abs=4)
    assert combined_cost < 1.05 * measured_cost


def test_with_a_season_the_combined_bound_beats_the_measured_rule(chapter):
    retail = pd.read_csv(TABLES / "retail.csv").pivot(index="Month", columns=["State", "Product"])
    demand = retail.dropna(axis=1).to_numpy()[:, ::8]
    start = len(demand) - 15  # so that twelve months are scored
    bounds = [
        np.array([fl.combined(y[:now], period=12).total(L, level=90)["upper"] for y in demand.T])
        for now in range(start, len(demand))
    ]
    measured = chapter.targets_for(demand, "measured", start=start)
    assert service(chapter, demand, bounds) > 90
    assert cost(chapter, demand, bounds) < 0.7 * cost(chapter, demand, measured)


def test_the_chapters_product_is_typical(chapter):
    stock = chapter.replay(HOSPITAL[24:], chapter.targets_for(HOSPITAL, "measured"))
    times_out = np.sum(stock < 0, axis=0)
    assert times_out[9] == np.median(times_out) == 1
    assert np.mean(times_out < 1) == pytest.approx(1 / 2, abs=0.05)
    assert np.mean(times_out > 1) == pytest.approx(1 / 3, abs=0.05)


@pytest.mark.parametrize("alpha", [0.05, 0.1, 0.2])
@pytest.mark.parametrize("promise", [0.95, 0.99])
def test_for_steady_slow_movers_the_negative_binomial_is_nearer_than_poisson(chapter, alpha, promise):
    demand = np.random.default_rng(13).permuted(PARTS, axis=0)
    forecasts = chapter.ses_forecasts(demand, alpha)
    months = range(24, len(demand))
    mean = np.maximum([L * forecasts[now] for now in months], 0.001)
    variance = np.square([chapter.past_rmse(demand, forecasts, now, L) for now in months])
    advised = service(chapter, demand, chapter.count_target(mean, variance, promise)) - 100 * promise
    rival = service(chapter, demand, poisson.ppf(promise, mean)) - 100 * promise
    assert rival < -1 < advised < 2
