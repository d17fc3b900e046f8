"""Forecasting with regressors: take the effects of known events out, forecast the rest, and put them back."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from forecasting_lib.fit import Fit
from forecasting_lib.inputs.history import Data, History, history_of, seasons_in
from forecasting_lib.inputs.notices import held_notices, notify
from forecasting_lib.inputs.predictors import predictors_in, rows_for
from forecasting_lib.search.effects import estimate_effects
from forecasting_lib.timeline import continue_index, longer_index

from .wrapper import Method, WrapperFit, fit_inner


@dataclass(frozen=True, eq=False, repr=False)
class RegressorFit(WrapperFit):
    """A fit to the series without the effects of its regressors, with those effects put back."""

    _table: pd.DataFrame
    _effects: pd.Series
    _usual: float  # the part of the effects that stays in the baseline

    @property
    def params(self) -> dict[str, Any]:
        """Each column's effect: the change in y when that column rises by 1."""
        return self._effects.to_dict()

    @property
    def baseline(self) -> Fit:
        """The method's fit to the series with the effects held at one usual value."""
        return self._inner

    def with_plan(self, plan: pd.DataFrame | dict[str, Any]) -> Self:
        """The same fit with other future rows of X: a table, or a dict of lists for the next steps."""
        index = self._history.index
        if isinstance(plan, dict):
            steps = max((np.size(values) for values in plan.values()), default=1)
            plan = pd.DataFrame(plan, continue_index(index, steps))
        plan = predictors_in(plan, index)
        if set(plan) != set(self._table):
            raise ValueError(f"The plan needs the columns {list(self._table)}, and has {list(plan)}.")
        return replace(self, _table=pd.concat([self._table.reindex(index), plan[~plan.index.isin(index)]]))

    @property
    def _stops_at_zero(self) -> bool:
        return self._history.intermittent or (self._inner._stops_at_zero and self._history.lowest >= 0)

    def _forward(self, history: History) -> np.ndarray:
        rows_for(self._table, history.index[history.seen])  # new observations need their rows too
        return history.values - _lift(self._table.reindex(history.index), self._usual, self._effects)

    def _back(self, values: np.ndarray, start: int) -> np.ndarray:
        times = longer_index(self._history.index, start + values.shape[-1])[start:]
        rows = rows_for(self._table, times) if start else self._table.reindex(times)
        return values + _lift(rows, self._usual, self._effects)

    def _summary_rows(self) -> list[tuple[str, Any, str]]:
        effects = [(name, effect, "the effect of a rise of 1") for name, effect in self.params.items()]
        return effects + self._inner._summary_rows()


def with_regressors(y: Data, X: pd.DataFrame | pd.Series, method: Method) -> RegressorFit:
    """Estimate the effect of each column of `X`, fit `method` to `y` without them, and add them back.

    `X` holds numbers, such as a price or 1 for a holiday. It needs a row for each value of `y` and each step
    to forecast, matched by index. Effects add: for percentages, pass the log of `y`. The interval is that of
    `method`, so it takes the effects and the future rows as known. An effect need not be a cause.
    """
    history = history_of(y)
    table = predictors_in(X, history.index, by_position=not isinstance(y, pd.Series | pd.DataFrame))
    history.require(table.shape[1] + 5, "Estimating these effects", "Use more data or fewer columns.")
    rows = rows_for(table, history.index[history.seen])

    def fit_with(seasons: tuple[int, ...]) -> RegressorFit:
        effects = estimate_effects(history, rows, seasons)
        usual = (rows @ effects).median()
        lowest = (history.observed - rows @ effects).min() + usual
        if lowest < 0 <= history.lowest:  # the method must still see that y is never negative
            usual += history.lowest - lowest + 1e-9 * history.largest
        rest = history.values - _lift(table.reindex(history.index), usual, effects)
        inner = fit_inner(method, history, rest)
        name = f"{inner.name} with regressors"
        return RegressorFit(name, inner.period, history, inner, table, effects, usual)

    # A year of days passes slowly enough for the level to follow, and Christmas must stay a regressor.
    seasons = tuple(period for period in history.seasons_from_dates() if period != 365)
    with held_notices() as notices:  # this fit may yet be replaced
        fit = fit_with(seasons)
    unforeseen = set(filter(history.holds_twice, seasons_in(fit.period))) - {*seasons, 365}
    if unforeseen:
        return fit_with((*seasons, *unforeseen))
    for notice in notices:
        notify(notice)
    return fit


def _lift(rows: pd.DataFrame, usual: float, effects: pd.Series) -> np.ndarray:
    return (rows @ effects).to_numpy() - usual
