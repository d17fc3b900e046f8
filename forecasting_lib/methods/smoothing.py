"""The smoothing methods. Any parameter or starting state that is left out is estimated."""

import math
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from forecasting_lib.inputs.arguments import MAX_SIZE, number_between, numbers_in, whole_number
from forecasting_lib.inputs.checks import report_awkward_data, report_unseen_season
from forecasting_lib.inputs.history import Data, History, history_of
from forecasting_lib.inputs.notices import notify
from forecasting_lib.model import Model
from forecasting_lib.search.estimation import Search
from forecasting_lib.search.likelihood import MAX_PERIOD

from .credibility import ADDITIVE_INSTEAD, check_fit
from .smoothing_fit import SmoothingFit


def ses(y: Data, alpha: float | None = None, level0: float | Literal["first"] | None = None) -> SmoothingFit:
    """Simple exponential smoothing, for a series with no trend and no season.

    `alpha`, from 0 to 1, is the share of each error that is added to the level. `level0` is the
    level before the first observation, and so the first fitted value. With `level0="first"`, as in
    most operations textbooks, the first value starts the level and has no forecast or error.
    """
    history, choices = history_of(y), {}
    if isinstance(level0, str) and level0.lower() == "first":
        level0, choices = history.observed[0], {"level0": "first"}
    return _fit("SES", history, Model("A", "N", "N"), {"alpha": alpha, "level0": level0}, choices)


def holt(
    y: Data,
    *,
    alpha: float | None = None,
    beta_star: float | None = None,
    phi: float | None = None,
    level0: float | None = None,
    trend0: float | None = None,
    trend: str = "additive",
    damped: bool = False,
    beta: float | None = None,
) -> SmoothingFit:
    """Holt's method, for a series with a trend.

    `alpha` smooths the level and `beta_star` the trend, which start at `level0` and `trend0`. Giving `phi`,
    or `damped=True`, damps the trend. `trend` is "additive" (so much a step) or "multiplicative" (a ratio
    a step). `beta` sets nothing: it is there so that `fl.holt(y, **fit.params)` works.
    """
    given = dict(alpha=alpha, beta_star=beta_star, beta=beta, phi=phi, level0=level0, trend0=trend0)
    model = Model("A", _trend(trend, damped, phi), "N")
    name = "Exponential Holt" if model.trend[0] == "M" else "Holt"
    return _fit(_damped(name, model), history_of(y), model, given, _choices(model))


def holt_winters(
    y: Data,
    *,
    seasonal: str = "additive",
    period: int | None = None,
    alpha: float | None = None,
    beta_star: float | None = None,
    gamma: float | None = None,
    phi: float | None = None,
    level0: float | None = None,
    trend0: float | None = None,
    season0: Sequence[float] | None = None,
    trend: str | None = "additive",
    damped: bool = False,
    form: str = "state space",
    beta: float | None = None,
) -> SmoothingFit:
    """The Holt-Winters method, for a series with a season.

    `seasonal` is "additive" or "multiplicative", and `period` follows from the dates if left out. `gamma`
    smooths the season, which starts at `season0`; its first value applies to the first observation.
    `trend=None` drops the trend. `form="classical"` measures the season from the new level, as Winters and
    most operations textbooks do. The rest is as in `holt`.
    """
    given: dict[str, Any] = dict(alpha=alpha, beta_star=beta_star, beta=beta, gamma=gamma, phi=phi)
    given |= dict(level0=level0, trend0=trend0, season0=season0)
    history = history_of(y)
    kind = "N" if trend is None and not damped else _trend(trend, damped, phi)
    if form not in ("state space", "classical"):
        raise ValueError(f'form must be "state space" or "classical", not {form!r:.60}.')
    period = _period(history, period, season0)
    model = Model("A", kind, _letter("seasonal", seasonal), period, classical=form == "classical")
    name = "Multiplicative Holt-Winters" if model.season == "M" else "Additive Holt-Winters"
    return _fit(_damped(name, model), history, model, given, _choices(model))


def ets(
    y: Data,
    model: str,
    *,
    period: int | None = None,
    alpha: float | None = None,
    beta_star: float | None = None,
    gamma: float | None = None,
    phi: float | None = None,
    level0: float | None = None,
    trend0: float | None = None,
    season0: Sequence[float] | None = None,
    beta: float | None = None,
) -> SmoothingFit:
    """One of the 30 ETS models, named by its error, trend and season, as in "M,Ad,M".

    The parameters are those of `holt_winters`. Any that are left out are estimated by maximum likelihood.
    """
    given: dict[str, Any] = dict(alpha=alpha, beta_star=beta_star, beta=beta, gamma=gamma, phi=phi)
    given |= dict(level0=level0, trend0=trend0, season0=season0)
    history, parsed = history_of(y), Model.parse(model)
    if parsed.season != "N":
        parsed = parsed._replace(period=_period(history, period, season0))
    return _fit(str(parsed), history, parsed, given, period=period)


def _fit(
    name: str,
    history: History,
    model: Model,
    given: dict[str, Any],
    choices: dict[str, Any] | None = None,
    period: int | None = None,
) -> SmoothingFit:
    given = _checked(name, model, given)
    free = [key for key in model.names if key not in given]
    _require_enough(name, history, model, free)
    search = Search(history, given)
    found = search.best(model)
    if free and found.aic == math.inf:
        raise ValueError(
            f"{name} cannot follow this series: its forecasts reach zero or grow without limit. "
            f"{'Change the given values, or use' if given else 'Use'} an additive model."
        )
    period = history.period(period) if model.season == "N" else model.period
    fit = SmoothingFit(name, period, history, model, search.vector(found), tuple(given), choices or {})
    check_fit(fit)
    if "beta_star" in given and not fit.admissible and {"alpha", "gamma", "phi"} & set(free):
        notify(f"With the given values {name} is unstable, whatever is estimated. Lower beta_star.")
    report_awkward_data(history, period)
    if "season0" in free:
        report_unseen_season(history, period)
    return fit


def _require_enough(name: str, history: History, model: Model, free: list[str]) -> None:
    if any(model.multiplies):
        history.require_positive(f"{name}, being multiplicative,", ADDITIVE_INSTEAD)
    count = len(free)
    if "season0" in free:
        whole_number("To estimate a season, period", model.period, 2, MAX_PERIOD)
        advice = "That is two full seasons. Use more data, or a method with no season."
        history.require(2 * model.period, f"{name} with period {model.period}", advice)
        count += model.period - 2
    history.require(count, f"Estimating {count} values for {name}", "Give some, or use a simpler method.")


def _checked(name: str, model: Model, given: dict[str, Any]) -> dict[str, Any]:
    """The values that were given, as numbers that the model can use."""
    beta = given.pop("beta", None)
    given = {
        key: _checked_value(name, model, key, value) for key, value in given.items() if value is not None
    }
    if beta is not None and not math.isclose(beta, given.get("alpha", 0) * given.get("beta_star", math.nan)):
        raise ValueError(
            f"{name} has no beta. Pass beta_star, which is the state space beta divided by alpha."
        )
    return given


def _checked_value(name: str, model: Model, key: str, value: Any) -> Any:
    if key not in model.names:
        raise ValueError(f"{name} has no {key}. It takes {', '.join(model.names)}.")
    if not key.endswith("0"):
        return number_between(key, value, 0, 1)
    if key == "season0":
        value = numbers_in(value, key)
        if value.size != model.period or np.isnan(value).any():
            raise ValueError(f"season0 needs {model.period} numbers, one for each season, not {value!s:.60}.")
    else:
        value = number_between(key, value, -MAX_SIZE, MAX_SIZE)
    _, trend_multiplies, season_multiplies = model.multiplies
    if (season_multiplies if key == "season0" else trend_multiplies) and np.min(value) <= 0:
        raise ValueError(f"{key} must be above zero in {name}, not {value}. A ratio of 1 means no change.")
    return value


def _period(history: History, period: int | None, season0: Sequence[float] | None) -> int:
    if period is None and season0 is not None and history.period(None) == 1:
        period = numbers_in(season0, "season0").size
    return history.seasonal_period(period)


def _choices(model: Model) -> dict[str, Any]:
    """What `holt` and `holt_winters` must be told, beside the numbers, to make this model again."""
    choices: dict[str, Any] = {}
    if model.trend[0] != "A":
        choices["trend"] = None if model.trend == "N" else "multiplicative"
    if model.season == "M":
        choices["seasonal"] = "multiplicative"
    if model.classical:
        choices["form"] = "classical"
    return choices


def _damped(name: str, model: Model) -> str:
    if not model.damped:
        return name
    return "Damped Holt" if name == "Holt" else f"Damped {name[0].lower()}{name[1:]}"


def _trend(trend: str | None, damped: bool, phi: float | None) -> str:
    letter = _letter("trend", trend)
    return letter + "d" if damped or phi is not None else letter


def _letter(name: str, word: str | None) -> str:
    if str(word).lower() not in ("additive", "add", "multiplicative", "mul"):
        raise ValueError(f'{name} must be "additive" or "multiplicative", not {word!r:.60}.')
    return str(word)[0].upper()
