"""What `fl.combined` returns: the forecast in the user's own terms, and its working."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from forecasting_lib.inputs.argument_help import shared_help
from forecasting_lib.inputs.checks import described, report_doubtful_end
from forecasting_lib.inputs.history import History, Horizon
from forecasting_lib.inputs.notices import notify
from forecasting_lib.methods.wrapper import WrapperFit
from forecasting_lib.timeline import label, some_labels

from . import tuned
from .median import MedianFit
from .opinions import BELIEFS, RATES
from .scale import raised
from .seasons import Calendar
from .shocks import LITTLE, Weighed

if TYPE_CHECKING:
    from forecasting_lib.display.charts import Chart


@dataclass(frozen=True, eq=False, repr=False)
class CombinedFit(WrapperFit):
    """The median of five forecasts, made with the same scale, weights and seasons."""

    _inner: MedianFit
    _unit: float
    _power: float
    _calendar: Calendar
    _allow_negative: bool

    @property
    def weights(self) -> pd.Series:
        """How much each past value counted, from 0 to 1. A missing value has 0."""
        weights = np.bincount(self._history.seen, self._weighed.weights, self._history.size)
        return self._history.series(weights).rename("weight")

    @property
    def set_aside(self) -> pd.Series:
        """The past values that counted for little, with a weight under 0.1."""
        return self.y.iloc[self._rows_under(LITTLE)]

    @property
    def special_days(self) -> pd.DataFrame:
        """Each recurring day found in daily or weekly data, and what it adds at the latest level."""
        from forecasting_lib.display.formatting import Table

        days, level = pd.Series(self._calendar.days, dtype=float), self._calendar.level[-1]
        effects = self._unscaled(level + days.to_numpy()) - self._unscaled(np.array(level))
        return Table({"effect": effects}, days.index.rename("day")).iloc[np.argsort(-np.abs(effects))]

    @property
    def candidates(self) -> pd.DataFrame:
        """The model behind each opinion, with its rates."""
        from forecasting_lib.display.formatting import Table

        models = pd.Index([model for model, _ in BELIEFS.values()], name="model")
        table = Table(self._inner._rates, models, RATES, digits=3)
        table = table.assign(opinion=list(BELIEFS), beta_star=table["beta"] / table["alpha"], weight=1 / 5)
        gammas = ["gamma", "gamma_long"][: len(self._calendar.periods)]
        return table[["opinion", "alpha", "beta_star", "phi", *gammas, "weight"]]

    @shared_help
    def opinions(self, h: Horizon = 1) -> pd.DataFrame:
        """The forecasts of each opinion. The combined forecast is the median of each row.

        Parameters
        ----------
        h

        Examples
        --------
        >>> fl.combined(fl.load("us_gdp")).opinions(8).iloc[-1].idxmin()
        'No trend'
        """
        from forecasting_lib.display.formatting import Table

        index = self.forecast(h).index
        paths = self._back(self._inner._opinions(len(index)), self._history.size)
        return Table(self._checked(paths).T, index, list(BELIEFS))

    @shared_help
    def plot_weights(self, title: str = "How much each value counted", *, alt: str = "") -> "Chart":
        """Draw the data above their weights.

        Parameters
        ----------
        title, alt

        Examples
        --------
        >>> figure = fl.combined(fl.load("nile")).plot_weights()
        """
        from forecasting_lib.display.plots import plot_panels

        figure = plot_panels({"data": self.y, "weight": self.weights.where(self.y.notna())}, title, alt=alt)
        figure.axes[1].set_ylim(-0.05, 1.05)
        return figure

    @property
    def _stops_at_zero(self) -> bool:
        return self._history.lowest >= 0 and not self._allow_negative

    @property
    def _weighed(self) -> Weighed:
        return self._inner._trial.weighed

    def _forward(self, history: History) -> np.ndarray:
        factor, offset = self._calendar.on_rows(history, 0, history.size)
        return (raised(history.values / self._unit, self._power) - offset) / factor

    def _back(self, values: np.ndarray, start: int) -> np.ndarray:
        factor, offset = self._calendar.on_rows(self._history, start, start + values.shape[-1])
        return self._unscaled(values * factor + offset)

    def _unscaled(self, values: np.ndarray) -> np.ndarray:
        return raised(values, 1 / self._power) * self._unit

    def _rows_under(self, weight: float) -> np.ndarray:
        return self._history.seen[self._weighed.weights < weight]

    def _check_data(self) -> None:
        if (shocks := self._rows_under(LITTLE)).size:
            notify(
                f"Set aside as a passing shock: {described(self._history, shocks)}. If such values will come "
                "again, pass keep_shocks=True."
            )
        shifts, shifted, seen = self._weighed.shifts, self._shifted(), self._history.seen
        recent = shifted[shifted >= seen.size - tuned.SETTLING // 2]
        if recent.size and not self._recovering() and abs(shifts.sum()) > abs(shifts[: recent[0]].sum()):
            report_doubtful_end(self._history, seen[recent[0] :])  # it has jumped away from its past

    def _shifted(self) -> np.ndarray:
        return np.flatnonzero(np.abs(self._weighed.shifts) > 2 * self._weighed.surprise)

    def _recovering(self) -> bool:
        return self._weighed.unsettled()[1] < 1

    def _summary_rows(self) -> list[tuple[str, Any, str]]:
        history, calendar = self._history, self._calendar
        scale = {0.5: "square roots", 1.0: "as given"}.get(round(self._power, 1), f"power {self._power:.1f}")
        rows: list[tuple[str, Any, str]] = [("Scale", scale, "")]
        growth = round(self._power * self._calendar.growth, 1)
        if growth != round(self._power, 1):
            shape = "an exponential curve" if growth < self._power else "a straight line"
            rows.append(("Growth", f"power {growth}", f"the trend is closer to {shape}"))
        if (shocks := self._rows_under(LITTLE)).size:
            rows.append(("Set aside", shocks.size, described(history, shocks)))
        if (lesser := np.setdiff1d(self._rows_under(0.5), shocks)).size:
            rows.append(("Under half weight", lesser.size, some_labels(history.index[lesser])))
        if (shifts := history.seen[self._shifted()]).size:
            remark = "; still recovering" if self._recovering() else ""
            rows.append(("Shifts", shifts.size, f"the latest at {label(history.index, shifts[-1])}{remark}"))
        kind = "multiplies" if calendar.multiplies > 0.5 else "adds"
        for period, (_, share, _) in calendar.patterns.items():
            rows.append(("Season", period, f"mostly {kind}; the evidence supports {share:.0%} of it"))
        if not calendar.patterns:
            rows.append(("Season", "none", ""))
        if calendar.days:
            rows.append(("Special days", len(calendar.days), f"the largest is {self.special_days.index[0]}"))
        if self._stops_at_zero:
            rows.append(("Floor", 0, "as no value is negative"))
        return [*rows, ("Opinions", len(BELIEFS), "the forecast is their median")]
