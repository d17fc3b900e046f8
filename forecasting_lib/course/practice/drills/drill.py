"""A drill as the student meets it: the question, the check and the working."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape
from typing import Any

import pandas as pd

from forecasting_lib.display.formatting import Table
from forecasting_lib.display.working import Working

from ..reading import decimals_in, entries, numbers, rounds_to
from ..verdict import Verdict
from .problems import METHODS, Problem
from .rounding import honest_values
from .slips import slips
from .steps import steps, text
from .stock import Sums

SYMBOLS = {"alpha": "α", "beta_star": "β*", "gamma": "γ", "phi": "φ", "level0": "ℓ₀", "trend0": "b₀"}


@dataclass(frozen=True, repr=False)
class Solution:
    """The finished table, and every step behind it."""

    table: Table
    steps: Sequence[Working | Sums]

    def __repr__(self) -> str:
        return "\n\n".join(map(repr, [self.table, *self.steps]))

    def _ipython_display_(self) -> None:
        from IPython.display import display

        display(self.table, *self.steps)


@dataclass(frozen=True, repr=False)
class Drill:
    """A problem to work by hand. Display it, fill in its table, then `check` it or see its `working`."""

    problem: Problem

    @property
    def method_name(self) -> str:
        return METHODS[self.problem.method].title

    @property
    def title(self) -> str:
        return f"{self.method_name} (seed {self.problem.seed})"

    @property
    def question(self) -> str:
        given = self.problem.given
        if "window" in given:
            return f"Forecast each week by the mean of the {given['window']} before it."
        if "weights" in given:
            return f"Forecast each week with the weights {_listed(given['weights'])}, oldest first."
        if "plan" in given:
            return f"The forecast is {given['plan']} each week. The sum and MAD cover all the weeks so far."
        if "z" in given:
            return (
                "L is the lead time in weeks, and the forecasts are from SES with the α shown. "
                "Take σ as 1.25 × MAD. Keep at least two decimals at each step."
            )
        values = ", ".join(f"{SYMBOLS[name]} = {_listed(given[name])}" for name in SYMBOLS if name in given)
        if "season0" in given:
            values += f", and starting seasons of {_listed(given['season0'])} for quarters 1 to 4"
        if self.problem.method == "croston":
            month, size = next((t, y) for t, y in enumerate(self.problem.y, 1) if y)
            values += f". The first sale starts the size at {size} and the gap at {month}"
        if self.problem.method in ("croston", "multiplicative"):
            values += ". Keep at least two decimals at each step"
        return f"Use {values}."

    def blank_table(self) -> Table:
        """The table, with a ? in each cell to be worked out."""
        table = self.problem.table
        blank = table.map(lambda value: "" if pd.isna(value) else "?")
        return Table(blank.assign(**{name: table[name].map(text) for name in self.problem.shown}))

    def check(self, rows: Any = ...) -> Verdict:
        """Find the first wrong cell. Give a list for each row that has a ?, holding its cells in order.

        Leave None or `...` in the cells not yet reached. A DataFrame with the same columns will do too.
        """
        try:
            cells = self._cells(rows)
        except ValueError as unreadable:
            return Verdict("wrong", str(unreadable))
        for (t, column), value in cells.items():
            if not any(_agree(honest, value) for honest in self._honest[t, column]):
                cause = self._cause(t, column, value)
                where = f"the {column} for {self.problem.unit} {t}"
                return Verdict("wrong", f"The first wrong cell is {where}. {cause}")
        left = sum(map(len, self.wanted.values())) - len(cells)
        if left:
            return Verdict("blank", f"Right so far, with {left} still to fill in." if cells else "")
        return Verdict("right", "Every cell is right.")

    def working(self) -> Solution:
        """The finished table and each step's equations, with the numbers put in."""
        return Solution(Table(self.problem.table.map(text)), steps(self.problem))

    def cells(self) -> list[dict[str, Any]]:
        """Each cell to be worked out, in reading order."""
        return [self.cell(t, column) for t, columns in self.wanted.items() for column in columns]

    def cell(self, t: int, column: str) -> dict[str, Any]:
        """One cell's place, its right value, what rounding may make of that, and its slips."""
        known = slips(self.problem, t, column)
        return {
            "name": f"{column} for {self.problem.unit} {t}",
            "row": int(t),
            "column": column,
            "right": float(self.problem.table.at[t, column]),
            "honest": honest_values(self.problem, t, column),
            "slips": [(float(slip), cause) for slip, cause in known if pd.notna(slip)],
        }

    @cached_property
    def wanted(self) -> dict[int, list[str]]:
        """The columns to fill in, for each row that has any."""
        table = self.problem.table.drop(columns=self.problem.shown).dropna(how="all")
        return {t: list(row.dropna().index) for t, row in table.iterrows()}

    @cached_property
    def _honest(self) -> dict[tuple[int, str], list[float]]:
        places = [(t, column) for t, columns in self.wanted.items() for column in columns]
        return {place: honest_values(self.problem, *place) for place in places}

    def _cells(self, rows: Any) -> dict[tuple[int, str], float]:
        """The cells that the student has filled in, in reading order."""
        rows, wanted = self._rows(rows), self.wanted
        if len(rows) > len(wanted):
            raise ValueError(f"I expected {len(wanted)} rows, each a list, and you gave {len(rows)}.")
        cells: dict[tuple[int, str], float] = {}
        for (t, columns), row in zip(wanted.items(), rows, strict=False):
            values = numbers(row, near=[self.problem.table.at[t, name] for name in columns])
            if len(values) != len(columns) and any(value is not None for value in values):
                raise ValueError(f"The row for {self.problem.unit} {t} should be [{', '.join(columns)}].")
            cells |= {(t, name): v for name, v in zip(columns, values, strict=False) if v is not None}
        return cells

    def _rows(self, rows: Any) -> list[Any]:
        if isinstance(rows, pd.DataFrame):
            columns = self.problem.table.columns.drop(self.problem.shown)
            if columns[0] not in rows:
                return [row.dropna() for _, row in rows.iterrows()]
            named = rows.filter(columns).dropna(subset=columns[0])
            filled = [row.dropna() for _, row in named.iterrows()]
            wanted = list(self.wanted.values())
            by_name = [[row.get(name) for name in names] for row, names in zip(filled, wanted, strict=False)]
            return by_name + filled[len(wanted) :]
        return list(rows) if pd.api.types.is_list_like(rows) else [rows]

    def _cause(self, t: int, column: str, value: float) -> str:
        causes = [cause for slip, cause in slips(self.problem, t, column) if _agree(slip, value)]
        if causes:  # two slips can land on the same number
            return f"Likely cause: {' Or: '.join(causes[:2])}"
        right = self.problem.table.at[t, column]
        if abs(value - right) < 10 ** (1 - fewest_decimals(right)):
            return "It is close. Keep at least two decimals at each step, and go over the arithmetic."
        return "Write out its formula, put in the numbers, and go over the arithmetic."

    def _template(self) -> str:
        rows = [
            f"    {[None] * len(names)},  # {self.problem.unit} {t}: {', '.join(names)}"
            for t, names in self.wanted.items()
        ]
        return "\n".join(["rows = [", *rows, "]"])

    def __repr__(self) -> str:
        return f"{self.title}\n{self.question}\n\n{self.blank_table()!r}\n\n{self._template()}"

    def _repr_html_(self) -> str:
        return (
            f"<p><b>{escape(self.title)}.</b> {escape(self.question)}</p>{self.blank_table().html()}"
            f"<details><summary>A blank answer to copy</summary><pre>{self._template()}</pre></details>"
        )


def _agree(exact: float, value: float) -> bool:
    return rounds_to(exact, value, max(fewest_decimals(exact), decimals_in(value)))


def fewest_decimals(exact: float) -> int:
    """A cell may be rounded to one decimal, but a small one, such as a seasonal ratio, needs two."""
    return 2 if abs(exact) < 10 else 1


def _listed(values: Any) -> str:
    return ", ".join(map(text, entries(values))).replace("-", "−")
