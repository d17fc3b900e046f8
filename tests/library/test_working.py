"""The printed working is redone here as a student with a calculator would, and must come out as printed."""

import re

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from plain_ets import MODELS, some_parameters, some_quarters
from pytest import approx

import forecasting_lib as fl
from forecasting_lib.display.formatting import number

Y = some_quarters(10).round(1)
Y[6] = np.nan
NAME = r"<b>$x$ & \alpha_{1}%</b>"
both_forms = pytest.mark.parametrize("form", ["average", "error"])
every_model = pytest.mark.parametrize("model", MODELS)


def calculate(tex):
    text = re.sub(r"\{([^{}]*)\}\^\{([^{}]*)\}", r"(\1)^(\2)", tex)
    text = re.sub(r"\\frac\{(.*?)\}\{(.*?)\}", r"((\1) / (\2))", text)
    for old, new in {r"\times": "*", r"\,": "*", "×": "*", "^": "**"}.items():
        text = text.replace(old, new)
    assert re.fullmatch(r"[\d.+\-*/() ]+", text), tex
    return eval(text)


def typeset_lines(working):
    """For each name, the sides of its equation: its symbol, the formula, the sum if any, and the result."""
    rows = re.findall(r"\\text\{(\w+)\} & (.*?) = \\mathbf\{(.*?)\}", working._repr_latex_())
    return {name: [*re.sub(r"\\\\|&", "", sides).split("="), result] for name, sides, result in rows}


def printed_table(table):
    head, *rows = (
        [cell.get_text() for cell in row.find_all(["th", "td"])]
        for row in BeautifulSoup(table._repr_html_(), "html.parser").find_all("tr")
    )
    return pd.DataFrame(rows, columns=["time", *head[1:]]).set_index("time")


@both_forms
@every_model
def test_each_printed_sum_gives_its_printed_result_and_the_tables_value(model, form):
    fit = fl.ets(Y, model, period=4, **some_parameters(model))
    table = printed_table(fit.table(digits=8))
    for t in (0, 3, 4, 6, 7, 9):
        working = fit.explain(t, digits=8, form=form)
        lines = typeset_lines(working)
        assert set(lines) == set(table.columns) - {"actual"} - ({"error"} if t == 6 else set())
        for name, sides in lines.items():
            sum_ = sides[2]
            assert calculate(sum_) == approx(float(sides[-1]), abs=2e-6)
            assert float(sides[-1]) == float(table.loc[str(t), name])
        for line in repr(working).splitlines()[1:]:
            sides = line.split(" = ")  # a sum of one number is printed once
            sum_, result = sides[1], sides[-1]
            assert calculate(sum_) == approx(float(result), abs=2e-6)


@both_forms
@every_model
def test_each_formula_in_symbols_is_true(model, form):
    fit = fl.ets(Y, model, period=4, **some_parameters(model))
    rows = fit.table().reindex(columns=["forecast", "actual", "error", "level", "trend", "season"])
    now, params = rows.loc[5], fit.params
    values = {r"\hat{y}_t": now["forecast"], "y_t": now["actual"], "e_t": now["error"]}
    values |= {r"\ell_t": now["level"], "b_t": now["trend"], "s_t": now["season"]}
    values |= {r"\ell_{t-1}": rows.loc[4, "level"], "b_{t-1}": rows.loc[4, "trend"]}
    values |= {"s_{t-4}": rows.loc[1, "season"], r"\beta^*": params.get("beta_star", 0)}
    values |= {"\\" + name: params.get(name, 0) for name in ("alpha", "gamma", "phi")}
    for left, right, *_ in typeset_lines(fit.explain(5, form=form)).values():
        for symbol, value in values.items():
            left, right = (side.replace(symbol, f"({value:.12f})") for side in (left, right))
        assert calculate(right) == approx(calculate(left))


@both_forms
@every_model
def test_with_estimates_and_default_digits_a_calculator_agrees_to_four_figures(model, form):
    y = fl.load("uk_gas").iloc[:24]
    for _, _, sum_, *result in typeset_lines(fl.ets(y, model).explain(13, form=form)).values():
        assert calculate(sum_) == approx(float(result[-1] if result else sum_), abs=1e-4 * y.max())


@every_model
def test_the_table_runs_from_the_starting_states_to_the_next_forecast(model):
    given = some_parameters(model)
    fit = fl.ets(Y, model, period=4, **given)
    table, period = pd.DataFrame(fit.table()), len(given.get("season0", [0]))
    start, body = table.iloc[:period], table.iloc[period:-1]
    for state in fit.states:
        assert list(start[state].dropna()) == list(np.ravel(given[f"{state}0"]))
    expected = np.column_stack([fit.fitted, Y, Y - fit.fitted, fit.states])
    assert np.array_equal(body, expected, equal_nan=True)
    assert table.loc[10].dropna().to_dict() == {"forecast": fit.forecast(1).item()}


def test_a_hand_table_rounds_half_up_and_keeps_exact_values():
    table = fl.ses([20, 22, 18, 21, 22], alpha=0.5, level0=20).table(digits=1)
    assert list(printed_table(table)["forecast"]) == ["", "20.0", "20.0", "21.0", "19.5", "20.3", "21.1"]
    assert table.loc[4, "forecast"] == 20.25


@pytest.mark.parametrize(
    ("value", "digits", "text"),
    [
        (20.25, 1, "20.3"),
        (27.549999999999997, 1, "27.6"),
        (-0.125, 2, "-0.13"),
        (-0.001, 1, "0.0"),
        (2.5, 0, "3"),
    ],
)
def test_numbers_round_as_on_paper(value, digits, text):
    assert number(value, digits) == repr(fl.show(value, digits)) == text


def test_dates_are_shown_without_a_time_unless_one_of_them_has_one():
    days = pd.date_range("2020-01-01", periods=500)
    long = pd.Series(1.5, days)
    tables = [long, long.reset_index(), long[:2].tz_localize("Asia/Tokyo"), long[:2].to_frame().T]
    for table in map(fl.show, [*tables, pd.concat({"shop": long}), {"first": days[0], "count": 2}]):
        for text in (repr(table), table._repr_html_()):
            assert "2020-01-01" in text and "00:00" not in text
    assert repr(fl.show([days[0], pd.NaT, days[1]])) == "2020-01-01, , 2020-01-02"
    hours = pd.DataFrame({"when": pd.date_range("2020-01-01", periods=2, freq="h")})
    assert list(printed_table(fl.show(hours))["when"]) == ["2020-01-01 00:00:00", "2020-01-01 01:00:00"]


def test_a_step_is_found_by_its_label_or_position():
    fit = fl.ses(fl.load("air_passengers"), alpha=0.5, level0=100)
    assert repr(fit.explain("1949-02")) == repr(fit.explain(1))
    assert "118 - 106 = 12" in repr(fit.explain(1))
    for absent in ("1948-12", "1949", 144, "soon"):
        with pytest.raises(ValueError, match="from 1949-01 to 1960-12"):
            fit.explain(absent)


def test_there_is_no_working_before_the_first_observation():
    fit = fl.holt([None, None, 875, 791], alpha=0.4, beta_star=0.15, level0=875, trend0=-50)
    assert typeset_lines(fit.explain(2))["level"][-1] == "845"
    with pytest.raises(ValueError, match="first observation"):
        fit.explain(1)


@pytest.mark.parametrize("unit", [1e-12, 1e-9, 1e15])
def test_working_is_shown_in_any_units(unit):
    fit = fl.ses(np.array([20, 22]) * unit, alpha=0.3, level0=20 * unit)
    assert float(repr(fit.explain(1)).split(" = ")[-1]) / unit == approx(20.6)
    assert float(printed_table(fit.table()).loc["1", "level"]) / unit == approx(20.6)
    assert float(re.search(r"level0 +(\S+)", repr(fit))[1]) / unit == approx(20)


def test_names_from_a_file_stay_text():
    y = pd.Series([1.0, 3, 2, 4, 3, 5], pd.RangeIndex(6, name=NAME), name=NAME)
    fit = fl.ses(y)
    tables = [
        fit.table(),
        fl.show(y),
        fl.show({NAME: 1}),
        fl.show({"a": NAME}),
        fl.accuracy({NAME: fit}, [4]),
    ]
    pages = [table._repr_html_() for table in tables] + [fl.reveal(fit.table()).data["table"]]
    for page in (BeautifulSoup(html, "html.parser") for html in pages):
        assert NAME in page.get_text() and not page.find("b")
    title = re.search(r"\\textbf\{(.*?)\}", fit.explain(2)._repr_latex_())[1]
    assert re.fullmatch(r"[a-z\d ]+", title) and title.split() == ["b", "x", "alpha", "1", "b", "2"]
