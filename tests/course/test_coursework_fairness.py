"""Simulated students answer the samples in the ways that the chapters teach, and with known slips.

Their code runs in this process, and its answers pass through JSON, as they do from the sandbox.
"""

import json
import re
from functools import partial
from unittest.mock import MagicMock

import numpy as np
import pytest

pytest.importorskip("nbgrader")

import forecasting_lib as fl
from forecasting_course.coursework.assignment import Assignment
from forecasting_course.coursework.folder import new_course
from forecasting_course.coursework.scoring import automatic_marks
from forecasting_course.coursework.submissions import Cell
from forecasting_lib.course.coursework.answers import as_record, write_files

pytestmark = pytest.mark.filterwarnings("ignore::forecasting_lib.DataWarning")
STUDENTS = 50
LEAST, LEAST_MEAN = 14, 15.5  # of 16. Only marks for accuracy, which has some luck in it, may be lost.
FOR_THE_MARKER = ("alarms-code", "replay-code", "comparison-code", "numbers")  # no number depends on these

PENCIL = {
    "soup-code": """
soup_forecasts = [soup[1]]
for week in range(2, 8):
    actual = soup[:3].mean() if week == 4 else soup[week]
    a = alpha_before if week < 5 else alpha_after
    soup_forecasts.append(round(a * actual + (1 - a) * soup_forecasts[-1], 2))""",
    "ledger-code": """
error = ledger.actual[1] - ledger.forecast[1]
alpha = round((ledger.level[1] - ledger.forecast[1]) / error, 2)
beta_star = round((ledger.trend[1] - ledger.trend[0]) / (alpha * error), 2)
levels, trends = {1: ledger.level[1]}, {1: ledger.trend[1]}
for t in 2, 3, 4:
    error = ledger.actual[t] - levels[t - 1] - trends[t - 1]
    levels[t] = round(levels[t - 1] + trends[t - 1] + alpha * error, 2)
    trends[t] = round(trends[t - 1] + round(alpha * beta_star * error, 2), 2)""",
    "damping-code": """
phi = round(1 / (1 + trends[4] / (capacity - levels[4])), 3)
week_10 = round(levels[4] + trends[4] * phi * (1 - phi**6) / (1 - phi), 2)""",
    "slip-code": "MODEL\ncorrected = dict(zip(['season', 'trend', 'level', 'forecast'], corrected[::-1]))",
}
LIBRARY = {
    "soup-code": """
early = fl.ses(soup.loc[:4].replace(0, float("nan")), alpha=alpha_before, level0="first")
late = fl.ses(soup.loc[5:], alpha=alpha_after, level0=early.forecast(1).iloc[0])
soup_forecasts = pd.concat([early.fitted.loc[2:], late.fitted, late.forecast(1)])""",
    "damping-code": """MODEL
states = dict(level0=levels[-1], trend0=trends[-1])
week_10 = fl.holt([1] * 6, alpha=0, beta_star=0, phi=phi, damped=True, **states).fitted.iloc[-1]""",
}
WITH_STATSMODELS = {
    "swings-code": """
blocks = train.groupby([month // 12 for month in range(96)])
means, swings = blocks.mean().round(1), blocks.max() - blocks.min()""",
    "decomposition-code": """
from statsmodels.tsa.seasonal import seasonal_decompose
parts = seasonal_decompose(train, "multiplicative", period=12)
trend, indices = parts.trend, parts.seasonal.groupby(train.index.strftime("%b")).first().round(4)""",
    "rolling-code": """
methods = {
    "Damped HW": lambda y: fl.holt_winters(y, seasonal="multiplicative", damped=True),
    "HW": fl.holt_winters,
    "Naive": fl.seasonal_naive,
}
errors = {name: fl.rolling_origin(train, m, h=12, start=48, step=6) for name, m in methods.items()}
rolling_rmse = {name: (e**2).mean().mean() ** 0.5 for name, e in errors.items()}""",
    "test-code": "test_rmse = fl.accuracy({name: m(train) for name, m in methods.items()}, test)['RMSE']",
}
PROJECT = """
fits = {product: METHOD(cleaned[product]) for product in sorted(sales, reverse=True)}
bounds = {product: fit.interval(12, level=80) for product, fit in fits.items()}
forecasts = {product: fit.forecast(12) + standing[product][72:] for product, fit in fits.items()}
lower, upper = ({p: bounds[p][end] + standing[p][72:] for p in fits} for end in ("lower", "upper"))"""
STOCK = """
ratios = products.too_few / (products.too_few + products.too_many)
levels = {}
for item in sorted(sales, reverse=True):
    y, L, ratio = sales[item].tolist(), int(products.weeks[item]), ratios[item]
    alpha, f = (0.3 if item in fast else 0.1), [y[0]]
    for actual in y:
        f.append(f[-1] + alpha * (actual - f[-1]))
    variance = np.mean([(sum(y[t : t + L]) - L * f[t]) ** 2 for t in range(1, len(y) - L + 1)])
    mean = max(L * f[-1], 0.001)
    p = mean / max(variance, 1.01 * mean)
    levels[item] = RULE if item in fast else nbinom.ppf(ratio, mean * p / (1 - p), p)"""
MEASURED = STOCK.replace("RULE", "mean + norm.ppf(ratio) * variance**0.5")
POINTS = """
fit, L = fl.ses(sales[fast[0]], alpha=0.3, level0="first"), int(products.weeks[fast[0]])
sigma, level = SIGMA, round(fit.forecast(1).iloc[0], 1)
usual_point = L * level + 1.645 * sigma * L**0.5
ses_point = L * level + 1.645 * sigma * sum((1 + 0.3 * j) ** 2 for j in range(L)) ** 0.5"""
WAYS = {
    "hand-methods": {"Python": {}, "pencil": PENCIL, "library": LIBRARY},
    "trend-and-season": {"by hand": {}, "statsmodels and labels": WITH_STATSMODELS},
    "forecasting-project": {
        "damped ETS": {},
        "auto_ets": {"forecast-code": PROJECT.replace("METHOD", "fl.auto_ets")},
        "combined": {"forecast-code": PROJECT.replace("METHOD", "fl.combined")},
    },
    "stock-levels": {
        "fit.sigma, measured σ_L": {"levels-code": MEASURED},
        "1.25 MAD, SES formula": {
            "signal-code": "MODEL\nsignals = signals.round(2).sort_values()",
            "point-code": POINTS.replace("SIGMA", "1.25 * fit.residuals.abs().mean()"),
            "levels-code": STOCK.replace("RULE", "fl.ses(y).total(L, 200 * ratio - 100)['upper']"),
        },
        "RMSE, combined": {
            "point-code": POINTS.replace("SIGMA", "round((fit.residuals[1:] ** 2).mean() ** 0.5, 1)"),
            "levels-code": STOCK.replace("RULE", "fl.combined(y, 1).total(L, 200 * ratio - 100)['upper']"),
        },
    },
}


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    course = new_course(tmp_path_factory.mktemp("fairness") / "course")
    return {name: Assignment(course, name) for name in course.assignments()}


@pytest.fixture(autouse=True)
def nothing_drawn(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "plot", "plot_forecasts", "plot_panels", "show":
        monkeypatch.setattr(fl, name, MagicMock())


def handed_in(names, cell, *variables):
    cell.answers = json.loads(json.dumps({name: as_record(names.get(name)) for name in variables}))


def marked(assignment, seed, ways, folder):
    """For each way, each question's marks and advice. In a way's code, MODEL stands for the model's."""
    files, truth = assignment.data_from(np.random.default_rng(seed))
    write_files(folder, files)
    results = []
    for way in ways:
        names, cells = {}, []
        for model in assignment.solution.cells:
            if model.cell_type == "code" and model.id not in FOR_THE_MARKER:
                cells.append(
                    Cell(model.id, "code", way.get(model.id, "MODEL").replace("MODEL", model.source))
                )
                names["hand_in"] = partial(handed_in, names, cells[-1])
                exec(cells[-1].source.partition("### BEGIN HIDDEN")[0], names)
        questions = [question for question in assignment.questions if not question.by_hand]
        results.append({q.number: automatic_marks(assignment, q, cells, truth) for q in questions})
    return results


@pytest.mark.parametrize("name", WAYS)
def test_sound_work_earns_full_or_nearly_full_marks(samples, tmp_path, name):
    assert samples.keys() == WAYS.keys()
    results = [marked(samples[name], seed, WAYS[name].values(), tmp_path) for seed in range(STUDENTS)]
    for way, students in zip(WAYS[name], zip(*results, strict=True), strict=True):
        totals = [sum(marks for marks, _ in student.values()) for student in students]
        assert min(totals) >= LEAST and np.mean(totals) >= LEAST_MEAN, (way, students[np.argmin(totals)])
        said = [advice for student in students for _, advice in student.values()]
        assert not [advice for advice in said if not re.match(r"$|Your (MASE|interval|mean cost)", advice)], (
            way
        )


SIGMA = POINTS.replace("SIGMA", "fit.sigma")
UNKNOWN = "The slip was not recognised."
SLIPS = {
    "stock-levels": [
        ("1(a)", "signal-code", "MODEL\nsignals = -signals", 2, "plan minus actual"),
        (
            "1(a)",
            "signal-code",
            "MODEL\nsignals = misses[65:].sum() / misses[65:].abs().mean()",
            2,
            "textbook",
        ),
        ("1(a)", "signal-code", "MODEL\nsignals = signals + 2", 0, UNKNOWN),
        ("1(a)", "signal-code", "MODEL\nsignals = signals[7:]", 1.5, "none missing: 14"),
        ("2(a)", "point-code", SIGMA.replace("L * level", "level"), 2, "forecast of one week"),
        ("2(a)", "point-code", POINTS.replace("SIGMA", "3 * fit.sigma"), 2, UNKNOWN),
        ("2(a)", "point-code", SIGMA.replace("range(L)", "range(1, L + 1)"), 2, "start at 1 + α"),
        ("2(a)", "point-code", POINTS.replace("SIGMA", "0"), 0, UNKNOWN),
        ("4(a)", "levels-code", MEASURED + "\nlevels = pd.Series(levels)[fast]", 7, "Your mean cost"),
        (
            "4(a)",
            "levels-code",
            MEASURED + "\nlevels = [levels[p] if p in fast else None for p in sales]",
            7,
            "",
        ),
        ("4(b)", "levels-code", MEASURED + "\nlevels = pd.Series(levels)[fast]", 0, "so the firm's is used"),
    ],
    "hand-methods": [
        ("1(a)", "soup-code", "MODEL\nsoup_forecasts[-1] += 1", 3.4, "F8 does not follow"),
        ("1(a)", "soup-code", PENCIL["soup-code"].replace("soup[:3].mean()", "0"), 3, "real sale of zero"),
        ("1(a)", "soup-code", PENCIL["soup-code"].replace("week < 5", "True"), 3.4, "kept alpha_before"),
        ("2(a)", "ledger-code", "MODEL\nbeta_star *= alpha", 4, "mixed up β and β*"),
        (
            "2(a)",
            "ledger-code",
            "MODEL\nalpha, beta_star = 1 - alpha, beta_star * alpha / (1 - alpha)",
            5,
            "1 − α",
        ),
        ("3(a)", "damping-code", "MODEL\nweek_10 = levels[-1] + trends[-1] * phi**6", 2, "by φ⁶"),
        ("3(a)", "damping-code", "MODEL\nweek_10 += 1000", 1, UNKNOWN),
        ("3(a)", "damping-code", "phi, week_10 = 0, levels[-1]", 0, "Give a φ between"),
        ("4(a)", "slip-code", "MODEL\ncorrected[2] += 1", 2, "Not right: trend."),
        ("4(a)", "slip-code", "MODEL\ncorrected = quarters.loc[slip_row]", 1, "the printed one"),
    ],
    "trend-and-season": [
        ("2(a)", "decomposition-code", "MODEL\nindices = 100 * indices", 3, "percentages"),
        ("3(a)", "rolling-code", "MODEL\nrolling_rmse = [x**2 for x in rolling_rmse]", 4, "the root"),
        ("4(a)", "test-code", "MODEL\ntest_rmse[0] *= 7", 4, f"seasonal naive: not right. {UNKNOWN}"),
    ],
    "forecasting-project": [
        ("2(a)", "benchmark-code", "MODEL\nbenchmark_mase[0] = 99", 2.5, UNKNOWN),
        ("3(a)", "forecast-code", "MODEL\nforecasts = forecasts.T", 8, "Your MASE"),
        ("3(b)", "forecast-code", "MODEL\nlower, upper = upper, lower", 0, "lower above upper: 72"),
    ],
}


@pytest.mark.parametrize("name", SLIPS)
def test_a_slip_is_charged_once_and_given_only_its_true_reason(samples, tmp_path, name):
    sound = next(iter(WAYS[name].values()))
    for seed in range(2):
        results = marked(samples[name], seed, [sound | {row[1]: row[2]} for row in SLIPS[name]], tmp_path)
        for (number, _, code, marks, reason), result in zip(SLIPS[name], results, strict=True):
            assert result[number][0] == marks and reason in result[number][1], (seed, code, result[number])
            assert len(result[number][1].splitlines()) <= 1 or not marks, (seed, code, result[number])


def test_the_product_to_plot_is_one_product_and_the_marker_has_its_numbers(samples):
    for seed in range(STUDENTS):
        truth = samples["stock-levels"].data_from(np.random.default_rng(seed))[1]
        sizes = (truth["sales"].loc[66:].mean() - truth["products"].plan)[truth["fast"]].abs().nlargest(2)
        assert round(sizes.iloc[0], 1) > round(sizes.iloc[1], 1)
        assert re.search(rf"To plot: {sizes.index[0]}, .* alarm: \d\d", truth["for_marker"]["alarms"])
