"""With no dates the file's order stands, and every row counts, unless the labels give cause for doubt."""

import re
from itertools import pairwise

import numpy as np
import pandas as pd

from forecasting_lib.inputs.notices import notify
from forecasting_lib.reading.cells import TOTAL, role
from forecasting_lib.reading.columns import ask_about_totals, mostly, sample
from forecasting_lib.reading.spellings import respell

WEEKDAYS = {day: [n] for n, day in enumerate(["mon", "tue", "wed", "thu", "fri", "sat", "sun"])}


def check_undated(y: pd.Series, labels: pd.DataFrame) -> None:
    """A row may be a total if its label is just Total, or its value is the sum of those above."""
    sums = np.isclose(y.cumsum(), 2 * y, rtol=1e-9, atol=0) & ((y > 0).cumsum() > 2)
    worded = any(map(TOTAL.search, labels[sums].to_numpy().flat))
    ask_about_totals(labels, TOTAL.pattern if worded else f"^{TOTAL.pattern}$")
    for name in labels:
        cells = sample(labels[name])
        counted = 2 * sum(bool(_numbers_in(cell)) for cell in cells) > len(cells)
        if (cells and role(name)) or (counted and mostly(cells, "text")):
            _check_order(labels[name], cells, counted)
            break
    if sums.iloc[4:].any():
        notify(f"Row {sums.iloc[4:].idxmax()} is the sum of the rows above it. If it is a total, delete it.")


def _check_order(column: pd.Series, cells: list[str], counted: bool) -> None:
    """Labels such as Apr, Mar, Feb run the wrong way, and Max after Week 52 is no further week."""
    cause = f"Column {column.name!r} holds no full dates ({cells[0][:60]!r} in row {column.index[0]})"
    numbers = list(map(_numbers_in, cells))
    # Either number of a label such as 12/24 may be the one that counts most.
    falls = [sum(a[::way] > b[::way] for a, b in pairwise(numbers)) for way in (1, -1)]
    if min(falls) > 0 and max(falls) > (0.4 if cells[0].isalpha() else 0.6) * len(cells):
        raise ValueError(f"{cause}, and does not run oldest first. Sort the rows, or write full dates.")
    if counted and (last := column.iloc[-1]) and not _numbers_in(last):
        advice = "Delete any such rows that are not part of the series, or keep them with dates=False"
        raise ValueError(f"{last[:60]!r} in row {column.index[-1]} is unlike the labels above. {advice}.")
    season = "period=12" if role(column.name) == "month" else "the period"
    notify(f"{cause}, so the rows are taken in order, one step apart. Give seasonal methods {season}.")


def _numbers_in(label: str) -> list[int]:
    """Such as [24, 3] for 24-Mar, or [1] for Tuesday."""
    return [int(n) for n in re.findall(r"\d{1,9}", respell(label))] or WEEKDAYS.get(label[:3].lower(), [])
