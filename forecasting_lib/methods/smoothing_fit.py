"""A fitted smoothing model: its states, likelihood, intervals and working."""

import math
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.special import ndtri

from forecasting_lib import recursion
from forecasting_lib.fit import Fit
from forecasting_lib.inputs.argument_help import shared_help
from forecasting_lib.inputs.checks import report_awkward_data
from forecasting_lib.inputs.history import History, Horizon
from forecasting_lib.model import Model, aicc_correction
from forecasting_lib.recursion import LEVEL, SEASON, SLOTS, TREND
from forecasting_lib.spread import Spread
from forecasting_lib.stability import beta_star_ceiling, usual_gamma

from .variance import carry_over, has_formula, relative_variance

if TYPE_CHECKING:
    from forecasting_lib.display.formatting import Table
    from forecasting_lib.display.working import Working

ADDITIVE_INSTEAD = "Use the additive model instead."
_STATES = pd.Index(["level", "trend", "season"])


def require_positive_if_multiplicative(name: str, history: History, model: Model) -> None:
    if any(model.multiplies):
        history.require_positive(f"{name}, being multiplicative,", ADDITIVE_INSTEAD)


def run(
    model: Model, start: np.ndarray, y: np.ndarray, positions: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The recursion's rows for `y`, and the vector to carry on from."""
    vector = start.copy()
    rows = np.empty((y.size, 4))
    recursion.smooth(y, positions, vector, model.form, rows)
    return rows, vector


@dataclass(frozen=True, eq=False, repr=False)
class SmoothingFit(Fit):
    """SES, Holt, Holt-Winters or any ETS model, fitted to a series."""

    period: int  #: The length of the season, as given or found; 1 for none.
    _model: Model
    _start: np.ndarray  # parameters and starting states, in the recursion's order
    _given: tuple[str, ...]  # the names of those that were not estimated
    _choices: dict[str, Any]  # arguments that are words, such as seasonal="multiplicative"

    @property
    def params(self) -> dict[str, Any]:
        """The parameters and starting states, which its method accepts back. beta is alpha × beta_star."""
        params = {}
        for name in self._model.names:
            params[name] = self._start[SLOTS[name]].tolist()
            if name == "beta_star":
                params["beta"] = params["alpha"] * params["beta_star"]
        return params | self._choices

    @property
    def states(self) -> pd.DataFrame:
        """The level, trend and season after each observation."""
        present = [True, self._model.trend != "N", self._model.season != "N"]
        return pd.DataFrame(self._rows[:, 1:][:, present], self._history.index.view(), _STATES[present])

    @property
    def admissible(self) -> bool:
        """Whether old observations fade from the forecasts, as they do in any model without a season."""
        alpha, beta_star, gamma, phi = self._start[:LEVEL].tolist()
        gamma = usual_gamma(alpha, gamma, self._model.classical)
        return beta_star <= beta_star_ceiling(alpha, gamma, phi, self._model.period)

    @property
    def innovations(self) -> pd.Series:
        """The residuals, divided by the fitted values if the model's errors are multiplicative."""
        errors = self.residuals / self.fitted if self._model.error == "M" else self.residuals
        return errors.rename("innovation")

    @cached_property
    def sigma(self) -> float:
        """The estimated standard deviation of the innovations."""
        return self._sigma(self._errors, self.k - 1)

    @property
    def k(self) -> int:
        """The number of parameters, free starting states and the variance, whether given or estimated."""
        return self._model.k

    @property
    def aic(self) -> float:
        """Akaike's information criterion, as R and FPP3 print it. Lower is better."""
        return self._misfit + 2 * self.k

    @property
    def aicc(self) -> float:
        """The AIC corrected for short series; infinite when the series is too short to judge."""
        correction = aicc_correction(self.k, self._history.seen.size)
        return self.aic + correction if correction < math.inf else correction  # even for a perfect fit

    @property
    def bic(self) -> float:
        """The Bayesian information criterion, which charges ln(n) for each parameter."""
        return self._misfit + self.k * math.log(self._history.seen.size)

    @shared_help
    def table(self, digits: int | None = None) -> "Table":
        """The table that you would write on paper, from the starting states to the next forecast.

        Parameters
        ----------
        digits

        Examples
        --------
        >>> fl.ses([12, 15], alpha=0.5, level0=10).table()
              forecast actual error level
        start                          10
        0           10     12     2    11
        1           11     15     4    13
        2           13
        """
        from forecasting_lib.display.tables import table

        return table(self, digits)

    @shared_help
    def explain(self, t: Any, digits: int | None = None, form: str = "average") -> "Working":
        """One step's equations with the numbers put in.

        Parameters
        ----------
        t, digits
        form
            "average" for weighted averages, or "error" for error correction.

        Examples
        --------
        >>> fl.ses([12, 15], alpha=0.5, level0=10).explain(1)
        Position 1
        forecast = 11
           error = 15 - 11 = 4
           level = 0.5 × 15 + 0.5 × 11 = 13
        """
        from forecasting_lib.display.working import explain

        return explain(self, t, digits, form)

    @shared_help
    def to_excel(self, path: str | Path, h: Horizon = 12) -> None:
        """Save the hand table as a workbook with live formulas, set up for Solver.

        Parameters
        ----------
        path
            The name of an .xlsx file. Any file of that name is replaced.
        h

        Examples
        --------
        >>> fl.holt(fl.load("nile")).to_excel("nile.xlsx", h=5)
        """
        from forecasting_lib.display.workbook import to_excel

        to_excel(self, path, self._history.horizon(h))

    def _summary_rows(self) -> list[tuple[str, Any, str]]:
        from forecasting_lib.display.tables import summary_rows

        return summary_rows(self)

    def _check_data(self) -> None:
        require_positive_if_multiplicative(self.name, self._history, self._model)
        report_awkward_data(self._history, self.period)

    def _run(self) -> tuple[np.ndarray, np.ndarray]:
        span = self._history.span
        return run(
            self._model, self._start, self._history.values[span], self._positions(span.start, span.stop)
        )

    @cached_property
    def _origin(self) -> np.ndarray:
        """The parameters and states just after the last observation."""
        return self._run()[1]

    @property  # quick to work out again, and keeping them would triple the memory of a batch
    def _rows(self) -> np.ndarray:
        """The forecast, level, trend and season at each time."""
        rows, origin = self._run()
        history = self._history
        if len(rows) == history.size:
            return rows
        first = history.span.start
        stop = history.span.stop
        waiting = np.tile([np.nan, self._start[LEVEL], self._start[TREND], np.nan], (first, 1))
        waiting[:, 3] = self._start[SEASON + self._positions(0, first)]
        after, _ = run(self._model, origin, history.values[stop:], self._positions(stop, history.size))
        return np.vstack([waiting, rows, after])

    @property
    def _one_step(self) -> np.ndarray:
        fitted = self._rows[:, 0]
        if "level0" in self._choices:  # the first value only starts the level
            fitted[self._history.span.start] = np.nan
        return fitted

    def _path(self, h: int) -> np.ndarray:
        return self._path_from_origin(self._history.missing_at_end + h)[-h:]

    def _path_from_origin(self, steps: int) -> np.ndarray:
        rows, _ = run(self._model, self._origin, np.full(steps, np.nan), self._positions_ahead(steps))
        return rows[:, 0]

    def _spread(self, h: int) -> Spread | None:
        if any(self._model.multiplies):
            return None
        response = carry_over(self._model, self._start, self._steps(h))
        return Spread(self.sigma * np.sqrt(np.cumsum(response**2))[-h:], response)

    def _bounds(self, h: int, tail: float) -> np.ndarray:
        if self._model.error == "A" or not has_formula(self._model):
            return super()._bounds(h, tail)
        steps = self._steps(h)
        path = self._path_from_origin(steps)
        variance = relative_variance(
            self._model, self._origin, path, self._positions_ahead(steps), self.sigma
        )
        half_width = -ndtri(tail) * np.sqrt(variance)
        return np.array([path - half_width, path + half_width])[:, -h:]

    def _futures(self, h: int, paths: int, random: np.random.Generator) -> np.ndarray:
        steps = self._steps(h)
        futures = random.normal(0, self.sigma, (steps, paths))
        recursion.simulate(self._positions_ahead(steps), self._origin, self._model.form, futures)
        return futures[-h:].T

    def _positions(self, start: int, stop: int) -> np.ndarray:
        return self._history.positions(self._model.period, start, stop)

    def _positions_ahead(self, steps: int) -> np.ndarray:
        return self._positions(self._history.span.stop, self._history.span.stop + steps)

    @property
    def _errors(self) -> np.ndarray:
        fitted = self._rows[:, 0]
        errors = self._history.values - fitted
        return errors / fitted if self._model.error == "M" else errors

    @cached_property
    def _misfit(self) -> float:
        """-2 ln(likelihood), without its constant."""
        seen = self._history.seen
        with np.errstate(divide="ignore"):  # a perfect fit scores minus infinity
            misfit = 2 * seen.size * np.log(np.hypot.reduce(self._errors[seen], initial=0.0))
        if self._model.error == "M":
            misfit += 2 * np.log(np.abs(self._one_step[seen])).sum()
        return float(misfit)
