"""Measuring forecasts: accuracy on a test set, and from rolling origins."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence, ValuesView
from typing import Any, Literal, cast

import numpy as np
import pandas as pd

from .batch.batch import Batch
from .batch.fitting import check_method
from .batch.rows import GROUPS, refuse_foreign, require_wide, times_in
from .batch.scoring import cases_to_score, errors_by_origin
from .batch.sources import source_of
from .batch.table import Table, even_dates
from .fit import Fit, tail_of
from .inputs.argument_help import shared_help
from .inputs.arguments import numbers_in, whole_number
from .inputs.history import Data, Date, Horizon, Seasons, history_of, seasons_in
from .inputs.notices import held_notices, notify
from .inputs.regular import as_times
from .timeline import MAX_HORIZON, label, refuse_year, size_before

Fits = Fit | Sequence[Fit] | Mapping[str, Fit]
MEASURES = ("MAE", "RMSE", "MAPE", "MASE")
DEFAULT_ORIGINS = 100


def split(y: Data | pd.DataFrame, h: Horizon, dates: Hashable = None) -> tuple[Any, Any]:
    """A training set, and a test set that follows it.

    Parameters
    ----------
    y
        A series, or a table of many series, which is cut at one date for all.
    h
        How many of the last steps to test on, or the date from which to test.
    dates
        For a long table, the name of its column of dates.

    Examples
    --------
    >>> train, test = fl.split(fl.load("air_passengers"), "1960-01")
    >>> len(train), len(test)
    (132, 12)
    """
    refuse_foreign(y)
    if isinstance(y, pd.DataFrame) and (y.shape[1] > 1 or dates is not None):
        if dates is None:
            require_wide(y, "dates= (the column of dates)")
        times = as_times(y.index) if dates is None else times_in(y, dates)
        distinct = times.unique().sort_values()
        with held_notices():  # what is odd about the dates is told when the table is fitted
            calendar, steps = even_dates(distinct)
        in_training = times.isin(distinct[steps < _training_size(calendar, h)])
        return y[in_training], y[~in_training]
    history = history_of(y)
    series = history.series(history.values)
    size = _training_size(history.index, h)
    return series.iloc[:size], series.iloc[size:]


def _training_size(index: pd.Index, h: Horizon) -> int:
    if isinstance(h, Date):
        return size_before(index, h)
    refuse_year(index, h)
    return len(index) - whole_number("The size h of the test set", h, 1, len(index) - 1)


@shared_help
def mae(actual: Data, forecast: Data) -> float:
    """The mean absolute error, or MAD.

    Parameters
    ----------
    actual, forecast

    Examples
    --------
    >>> fl.mae([10, 20], [13, 19])
    2.0
    """
    errors = _errors(actual, forecast)
    return float(np.abs(errors).mean())


@shared_help
def mean_error(actual: Data, forecast: Data) -> float:
    """The mean error, or bias: above zero if the forecasts are too low.

    Parameters
    ----------
    actual, forecast

    Examples
    --------
    >>> fl.mean_error([10, 20], [13, 19])
    -1.0
    """
    errors = _errors(actual, forecast)
    return float(errors.mean())


@shared_help
def mse(actual: Data, forecast: Data) -> float:
    """The mean squared error.

    Parameters
    ----------
    actual, forecast

    Examples
    --------
    >>> fl.mse([10, 20], [13, 19])
    5.0
    """
    errors = _errors(actual, forecast)
    return float((errors**2).mean())


@shared_help
def rmse(actual: Data, forecast: Data) -> float:
    """The root mean squared error.

    Parameters
    ----------
    actual, forecast

    Examples
    --------
    >>> round(fl.rmse([10, 20], [13, 19]), 2)
    2.24
    """
    return float(np.sqrt(mse(actual, forecast)))


@shared_help
def mape(actual: Data, forecast: Data) -> float:
    """The mean absolute percentage error, which does not exist if an actual value is zero.

    Parameters
    ----------
    actual, forecast

    Examples
    --------
    >>> fl.mape([10, 20], [13, 19])
    17.5
    """
    y, f = _paired(actual, forecast)
    if (y == 0).any():
        raise ValueError("MAPE divides by the actual values, and one of them is zero. Use MAE or MASE.")
    return float(100 * np.abs((y - f) / y).mean())


@shared_help
def smape(actual: Data, forecast: Data) -> float:
    """The symmetric MAPE of the M3 competition, from 0 to 200.

    Parameters
    ----------
    actual, forecast

    Examples
    --------
    >>> fl.smape([10], [30])
    100.0
    """
    y, f = _paired(actual, forecast)
    size = np.abs(y) + np.abs(f)
    size[size == 0] = 1  # forecasting a zero as zero is no error
    return float(200 * (np.abs(y - f) / size).mean())


@shared_help
def mase(actual: Data, forecast: Data, train: Data, period: Seasons | None = None) -> float:
    """The MAE, over the MAE of the (seasonal) naive forecast one step ahead on the training set.

    Parameters
    ----------
    actual, forecast, train, period

    Examples
    --------
    >>> fl.mase([10, 20], [13, 19], train=[1, 5, 9])
    0.5
    """
    return mae(actual, forecast) / _naive_error(train, period)


PLAIN = {"me": mean_error, "mae": mae, "mad": mae, "mse": mse, "rmse": rmse, "mape": mape, "smape": smape}


@shared_help
def coverage(actual: Data, interval: pd.DataFrame) -> float:
    """The percentage of actual values inside their interval.

    Parameters
    ----------
    actual, interval

    Examples
    --------
    >>> bounds = pd.DataFrame({"lower": [8, 8], "upper": [12, 12]})
    >>> fl.coverage([10, 13], bounds)
    50.0
    """
    y, lower = _paired(actual, interval["lower"])
    y, upper = _paired(actual, interval["upper"])
    inside = (lower <= y) & (y <= upper)
    return float(100 * (np.count_nonzero(inside) / y.size))


@shared_help
def msis(
    actual: Data, interval: pd.DataFrame, train: Data, period: Seasons | None = None, level: float = 95
) -> float:
    """The mean scaled interval score: width plus a charge for each miss, scaled like MASE.

    Parameters
    ----------
    actual, interval, train, period, level

    Examples
    --------
    >>> bounds = pd.DataFrame({"lower": [8, 8], "upper": [12, 12]})
    >>> round(fl.msis([10, 13], bounds, train=[1, 5, 9]), 1)
    6.0
    """
    y, lower = _paired(actual, interval["lower"])
    y, upper = _paired(actual, interval["upper"])
    width = upper - lower
    miss = np.maximum(lower - y, 0) + np.maximum(y - upper, 0)
    return float((width + miss / tail_of(level)).mean()) / _naive_error(train, period)


def accuracy(
    fits: Fits | Batch | Mapping[str, Batch],
    test: Any,
    measures: Sequence[str] = MEASURES,
    period: Seasons | None = None,
) -> pd.DataFrame:
    """Score each fit's forecasts of `test`. A measure that does not exist for these data is left blank.

    Parameters
    ----------
    fits
        A fit, or a list or dict of fits, which get a row each. Or a batch or a dict of batches, in which
        each series gets a row.
    test
        The values that follow the fits' data. For a batch, lay it out like the table that was fitted.
    measures
        Any of "ME", "MAE", "MAD", "MSE", "RMSE", "MAPE", "sMAPE" and "MASE".
    period
        MASE scales by the naive forecast from this many steps back. Left out, it is the period of the fits.

    Examples
    --------
    >>> scores = fl.accuracy([fl.naive([1, 5, 9]), fl.drift([1, 5, 9])], [12, 18])
    >>> scores["MAE"].to_dict()
    {'Naive': 6.0, 'Drift': 1.0}
    """
    from .display import formatting

    measures = [measures] if isinstance(measures, str) else list(measures)
    if unknown := [name for name in measures if name.lower() not in (*PLAIN, "mase")]:
        raise ValueError(
            f"{unknown[0]!r} is not a measure. Choose ME, MAE, MAD, MSE, RMSE, MAPE, sMAPE or MASE."
        )
    if isinstance(fits, Batch):
        return _batch_scores({"": fits}, test, measures, period).droplevel("method")
    if isinstance(fits, Mapping) and fits and all(isinstance(each, Batch) for each in fits.values()):
        return _batch_scores(cast(Mapping[str, Batch], fits), test, measures, period)
    named = by_name(cast(Fits, fits))
    period = _shared_period(named.values(), period)
    rows = [_scores(fit, test, measures, period) for fit in named.values()]
    return formatting.Table(rows, index=list(named), columns=measures)


def _shared_period(fits: Iterable[Fit], given: Seasons | None) -> int:
    """One scale for all, or the rows could not be compared."""
    if given is not None:
        return shortest_season(given)
    return max(shortest_season(fit.period) for fit in fits)


def _scores(fit: Fit, test: Data, measures: list[str], period: int) -> list[float]:
    y, f = _paired(test, fit.forecast(len(test)))  # a test set at other times is an error, not a blank
    scores = []
    for measure in map(str.lower, measures):
        try:
            scores.append(mase(y, f, fit.y, period) if measure == "mase" else PLAIN[measure](y, f))
        except ValueError:
            scores.append(np.nan)
    return scores


def _batch_scores(
    batches: Mapping[str, Batch], test: Any, measures: list[str], period: Seasons | None
) -> pd.DataFrame:
    tables = {}
    for method, batch in batches.items():
        rows = {}
        for name, (fit, actual) in cases_to_score(batch, test).items():
            rivals = [require_fit(each.fits[name]) for each in batches.values() if name in each.fits]
            rows[name] = (fit, actual, measures, _shared_period(rivals, period))
        rows = batch._each(_scores_of_case, rows)
        tables[method] = pd.DataFrame(list(rows.values()), batch._index(rows), measures)
    scores = pd.concat(tables, names=["method"])
    blanks = scores.isna().groupby(level=list(range(1, scores.index.nlevels))).any()
    for measure, count in blanks.sum().items():
        if count:
            notify(
                f"{measure} does not exist for {count:,} of {len(blanks):,} series. A mean leaves those out."
            )
    return scores


def _scores_of_case(case: tuple) -> list[float]:
    return _scores(*case)


@shared_help
def rolling_origin(
    y: Data | pd.DataFrame,
    method: Callable[[pd.Series], Fit],
    h: int = 1,
    start: int | Date | None = None,
    step: int = 1,
    refit: bool = True,
    *,
    by: Hashable | list[Hashable] = None,
    dates: Hashable = None,
    column: Hashable = None,
    missing_rows: Literal["zero", "missing"] | None = None,
    regressors: Hashable | list[Hashable] = None,
    percent: bool = False,
    workers: int | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Forecast errors from fitting `method` to the first `start` values, then `step` more, and so on.

    Each row is an origin, labelled by its last training value, and each column a horizon. For a table,
    each series has a row for every origin after its first value.

    Parameters
    ----------
    y
        A series, or a long or wide table as for `fl.fit_many`, which the arguments from `by` on describe.
    method
    h
        How many steps to forecast from each origin.
    start
        The size of the first training set, or the first date to forecast. Left out, the origins are the
        last 100, within the second half of the series.
    step
        How far to move from one origin to the next.
    refit
        If False, the parameters are estimated once, and the fit is updated from then on.
    by, dates, column, missing_rows, regressors, percent, workers, progress

    Examples
    --------
    >>> fl.rolling_origin([1, 2, 4, 8, 16], fl.naive, h=2, start=2)
    horizon    1     2
    1        2.0   6.0
    2        4.0  12.0
    """
    check_method(method, percent, regressors)
    several = isinstance(y, GROUPS) or (isinstance(y, pd.DataFrame) and y.shape[1] > 1)
    if several or any(option is not None for option in (by, dates, column, missing_rows, regressors)):
        table = cast(Table, source_of(y, by, dates, column, regressors, missing_rows))
        sizes = _origins(table.calendar.since(0), h, start, step)
        return errors_by_origin(table, method, percent, sizes, int(h), refit, workers, progress)

    history = history_of(y)
    series = history.series(history.values)
    sizes = _origins(history.index, h, start, step)
    h = int(h)
    errors = np.empty((sizes.size, h))
    notices = []
    for row, size in enumerate(sizes.tolist()):
        origin = label(history.index, size - 1)
        try:
            with held_notices() as held:
                if refit or row == 0:
                    fit = method(series.iloc[:size])
                else:
                    fit = fit.update(history.values[sizes[row - 1] : size])
                # A fit of ours can skip dating its forecasts. Another package's may be used too.
                forecast = fit._forecasts(h) if isinstance(fit, Fit) else np.asarray(fit.forecast(h))
        except ValueError as problem:
            raise ValueError(f"At origin {origin}: {problem}") from None
        errors[row] = history.values[size : size + h] - forecast
        if held:
            notices.append(f"{origin}: {' '.join(held)}")
    if notices:
        notify(f"{len(notices)} of {sizes.size} origins gave a notice, the last at {notices[-1]}")
    return pd.DataFrame(errors, history.index[sizes - 1], pd.RangeIndex(1, h + 1, name="horizon"))


def _origins(index: pd.Index, h: int, start: int | Date | None, step: int) -> np.ndarray:
    """The size of the training set at each origin."""
    n = len(index)
    last = n - whole_number("The horizon h", h, 1, min(n - 1, MAX_HORIZON))
    step = whole_number("step", step, 1, n)
    if start is None:
        half = (n + 1) // 2
        start = min(last, max(half, last - (DEFAULT_ORIGINS - 1) * step))
    elif isinstance(start, Date):
        start = size_before(index, start)
    else:
        refuse_year(index, start)
    return np.arange(whole_number("start", start, 1, last), last + 1, step)


def by_name(fits: Fits) -> dict[str, Fit]:
    """One fit, a list or a dict of them, as a dict."""
    if isinstance(fits, Mapping):
        return {name: require_fit(fit) for name, fit in fits.items()}
    if not isinstance(fits, list | tuple | ValuesView | Iterator):
        fits = [require_fit(fits)]
    listed = [require_fit(fit) for fit in fits]
    named = {fit.name: fit for fit in listed}
    if len(named) < len(listed):
        raise ValueError('Two fits have the same name. Pass a dict: {"a name": fit, "another": fit}.')
    return named


def require_fit(fit: object) -> Fit:
    if not isinstance(fit, Fit):
        raise ValueError(
            f"Pass a fit, such as fl.ses(y), not a {type(fit).__name__}. For plain values, use "
            "fl.plot to draw them, or a measure such as fl.mae(actual, forecast) to score them."
        )
    return fit


def shortest_season(period: Seasons) -> int:
    return min(seasons_in(period), default=1)


def _errors(actual: Data, forecast: Data) -> np.ndarray:
    y, f = _paired(actual, forecast)
    return y - f


def _paired(actual: Data, forecast: Data) -> tuple[np.ndarray, np.ndarray]:
    """The actual values and their forecasts, at the times that have both."""
    y = numbers_in(actual, "actual")
    f = numbers_in(forecast, "forecast")
    if y.size != f.size:
        raise ValueError(f"There are {y.size} actual values and {f.size} forecasts. Pass one for each.")
    if isinstance(actual, pd.Series) and isinstance(forecast, pd.Series):
        left = actual.index
        right = forecast.index
        positions = pd.RangeIndex(y.size)
        if not (left.equals(right) or left.equals(positions) or right.equals(positions)):
            raise ValueError(
                f"The actual values ({label(left, 0)} to {label(left, -1)}) and the forecasts "
                f"({label(right, 0)} to {label(right, -1)}) are not for the same times. "
                "Make the test set with fl.split(y, h)."
            )
    missing = np.isnan(y + f)
    if np.count_nonzero(missing) == y.size:
        raise ValueError("No time has both an actual value and a forecast, so there is nothing to measure.")
    return y[~missing], f[~missing]


def _naive_error(train: Data, period: Seasons | None) -> float:
    history = history_of(train)
    period = history.period(None) if period is None else shortest_season(period)
    changes = np.abs(history.values[period:] - history.values[:-period])
    changes = changes[~np.isnan(changes)]
    if not changes.any():
        raise ValueError(f"The training set shows no change over {period} step(s) to scale by. Use MAE.")
    return float(changes.mean())
