"""Chapter 16's advice against its rivals, on items and settings that the chapter does not show."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from chapter_code import code_of, functions_of

import forecasting_lib as fl
from forecasting_lib.inputs.datasets import course_files

pytestmark = pytest.mark.filterwarnings("ignore::forecasting_lib.DataWarning")

TABLES = course_files() / "data" / "tables"
HOSPITAL = pd.read_csv(TABLES / "hospital.csv").drop(columns="Month").astype(float)
HOSPITAL.index = pd.period_range("2003-01", periods=len(HOSPITAL), freq="M")
PARTS = pd.read_csv(TABLES / "car_parts.csv").drop(columns="Month").astype(float)
JEWELLERY = pd.read_csv(TABLES / "jewellery.csv").drop(columns=["Year", "Week"]).astype(float)
RETAIL = pd.read_csv(TABLES / "retail.csv").pivot(index="Month", columns=["State", "Product"], values="Sales")
RETAIL = RETAIL.dropna(axis=1).reset_index(drop=True)
ITEM_SHEETS = ["To review", "Stock", "Forecasts"]
STEADY_PARTS = pd.DataFrame(np.random.default_rng(16).permuted(PARTS, axis=0))


@pytest.mark.parametrize(("service", "cover"), [(90, 2), (95, 4)])
@pytest.mark.parametrize("table", [HOSPITAL, STEADY_PARTS], ids=["regular", "slow"])
def test_the_targets_are_enough_about_as_often_as_planned(table, service, cover):
    chapter = functions_of(16, service=service)
    enough = []
    for i in range(0, table.shape[1], 4 if table is HOSPITAL else 1):
        now = 24 + i % 20
        past, ahead = table.iloc[:now, i], table.iloc[now : now + cover, i]
        enough.append(ahead.sum() <= chapter.target_for(past, chapter.forecaster(past), cover))
    assert 100 * np.mean(enough) > service - 5
    if table is HOSPITAL:  # whole units give slow movers more than they ask for
        assert 100 * np.mean(enough) < service + 4


@pytest.mark.parametrize("age", [1, 6])
def test_a_new_items_cautious_target_is_enough_nine_times_in_ten(age):
    chapter = functions_of(16, service=95)
    enough = []
    for i in range(0, JEWELLERY.shape[1], 2):
        y = JEWELLERY.iloc[i % 110 :, i]
        past = y.iloc[:age]
        enough.append(y.iloc[age : age + 3].sum() <= chapter.target_for(past, chapter.forecaster(past), 3))
    assert np.mean(enough) >= 0.9


def test_items_called_stopped_hold_little_of_the_later_demand():
    kind_of = functions_of(16).kind_of
    for table in (PARTS, STEADY_PARTS):
        stopped = table.iloc[:36].apply(kind_of) == "stopped"
        later = table.iloc[36:42].sum()
        assert later[stopped].sum() < 0.05 * later.sum()
    assert (
        kind_of(pd.Series(([0] * 4 + [9] * 4 + [0] * 4) * 3 + [0] * 4)) != "stopped"
    )  # sells only in summer


@pytest.mark.parametrize(
    ("sales", "silent"),
    [
        ([5, 9, 0, 7] * 6 + [0] * 3, True),
        ([5, 9, 0, 7] * 6, False),
        ([5, 9, 0, 7] * 6 + [0], False),
        ([5, 9, 0, 7] * 6 + [0] * 3 + [7], False),
        ([5, 9, 0, 0, 0, 7, 8, 6] * 3 + [0] * 3, False),
        ([0, 0, 7] * 8 + [0] * 4, False),
        ([5, 9, 0, 7] * 6 + [0] * 8, False),
    ],
    ids=["longest silence", "selling", "usual gap", "selling again", "as long before", "slow", "stopped"],
)
def test_a_regular_item_is_silent_after_longer_without_a_sale_than_ever_before(sales, silent):
    history = {"item": pd.Series(sales, dtype=float)}
    kinds = {"item": functions_of(16).kind_of(history["item"])}
    batch = fl.fit_many(history, lambda y: fl.ses(y, alpha=0.1), progress=False)
    reason = functions_of(16, history=history, kinds=kinds, batch=batch).reason_for("item")
    assert reason.startswith("Silent") == silent


def workshop(keys, dates, column):
    """Run the first sitting on two invented items, in a table with these names for its columns."""
    sales = {"jam": [0, 0, 3] * 4, "tea": [0] * 9 + [4, 6, 5]}
    months = pd.period_range("2024-01", periods=12, freq="M", name=dates)
    rows = pd.DataFrame(sales, months).melt(var_name=keys[0], value_name=column, ignore_index=False)
    rows = rows.reset_index().assign(**{key: f"a {key}" for key in keys[1:]})
    names = dict(path="sales.csv", rows=rows, keys=keys, dates=dates, column=column, missing_rows="zero")
    names |= dict(lead_time=1, service=95, horizon=2, replay_periods=2)
    imports, _, *steps = code_of(16)
    for code in [imports, *steps]:
        exec(code, names)
        if "saved" in names:  # the workbook has been read back
            break
    plt.close("all")
    return names


def test_a_planners_columns_may_have_the_names_of_the_chapters_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    usual = workshop(["Item"], "Month", "Units")
    tables = [usual["rows"], usual["records"], *(usual["saved"][name] for name in ITEM_SHEETS)]
    made = {name for table in tables for name in table.columns} - {"Item", "Month", "Units"}
    assert made == set(usual["taken"])

    keys = ["kind", *sorted(made - {"kind", "stock", "cover"})]
    saved = workshop(keys, "stock", "cover")["saved"]
    for name in ITEM_SHEETS:
        assert (saved[name][[f"your {key}" for key in keys[1:]]] == [f"a {key}" for key in keys[1:]]).all(
            axis=None
        )
    for name in [*ITEM_SHEETS, "Totals", "Replay"]:
        sheet = saved[name].rename(columns={"your kind": "Item", "your stock": "Month"})
        pd.testing.assert_frame_equal(sheet[usual["saved"][name].columns], usual["saved"][name])


@pytest.mark.parametrize("alpha", [0.1, 0.5])
@pytest.mark.parametrize("shelf", [0.3, 1.1], ids=["deliveries fail", "busy periods sell out"])
@pytest.mark.parametrize(
    "table", [RETAIL.iloc[:, ::3], JEWELLERY.iloc[:40, ::10]], ids=["shops", "jewellery"]
)
def test_repairing_stock_outs_leaves_no_more_bias_than_keeping_or_blanking(table, shelf, alpha):
    def level(sales):
        return sales.ewm(alpha=alpha, adjust=False, ignore_na=True).mean().iloc[-1]

    repaired = functions_of(16).repaired
    sold = table.copy()
    sold.iloc[-6:] = sold.iloc[-6:].clip(upper=shelf * table.iloc[-18:-6].mean(), axis=1)
    sold_out = sold < table
    mended = sold.apply(lambda y: repaired(y, sold_out[y.name], alpha))
    repair, *rivals = [
        abs((level(way) / level(table)).mean() - 1) for way in (mended, sold, sold.mask(sold_out))
    ]
    assert repair <= min(rivals) + 0.01


def test_analogy_beats_a_new_items_own_mean_when_similar_items_share_a_season():
    ratios = []
    for product in RETAIL["NSW"]:
        others = RETAIL.xs(product, axis=1, level="Product").drop(columns="SA")
        chapter = functions_of(16, similar=others.mean(axis=1).shift(12))
        for launch in range(12, 84, 7):
            analogy, own = chapter.errors_of(RETAIL["SA", product], launch)
            ratios.append(analogy / own)
    assert np.mean(np.array(ratios) < 1) > 0.6
    assert np.median(ratios) < 0.85
