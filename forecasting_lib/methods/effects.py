"""Estimating the effects of regressors on a series whose level, slope and season are unknown."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecasting_lib.compiler import compiled
from forecasting_lib.inputs.history import History

ALPHAS = (0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1.0)
SLOPE_ALPHAS = (0, 0.1, 0.4)  # for smoothing the errors in turn, which follows a slope that wanders
ROUNDS = 12  # the most that effects which multiply are refined
MOST_DOUBT = 1000  # a factor; an effect that is known less well could give any forecast at all


class Effects(NamedTuple):
    """Each column's coefficient, and how well it is known."""

    coefficients: pd.Series
    standard_errors: pd.Series
    freedom: int  # the degrees of freedom


class Trial(NamedTuple):
    """The regression after one way of smoothing."""

    aicc: float
    coefficients: np.ndarray
    variances: np.ndarray
    freedom: int
    period: int


def added_effects(history: History, rows: pd.DataFrame, seasons: tuple[int, ...]) -> Effects:
    """Smooth y and each column alike, and regress y's one-step errors on theirs.

    Errors hold no level, trend or season, so two series cannot look related just by drifting together.
    The smoothing parameters, and whether there is a season, are chosen by AICc.
    """
    changes = np.diff(np.column_stack([rows, history.observed]), axis=0)
    sizes = np.linalg.norm(changes, axis=0)
    sizes[sizes == 0] = 1
    unusual, trials = {}, []
    for period in (1, *seasons):
        positions = history.positions(period)[history.seen]
        # A trend and a season move two steps equally if they join the same positions and are equally long.
        alike = np.column_stack([positions[1:], positions[:-1], np.diff(history.seen)])
        _, kinds = np.unique(alike, axis=0, return_inverse=True)
        unusual[period] = _less_group_means(changes / sizes, kinds).round(13)  # never fit rounding error
        for errors in _smoothing_errors(unusual[period].cumsum(axis=0)):
            trials.append(_regress(_less_group_means(errors, positions[1:]), kinds.max() + 1, period))
    best = min(trials, key=lambda trial: trial.aicc)
    _require_distinct(rows.columns, unusual[best.period][:, :-1], best.period)

    # The choice of smoothing is in doubt too, so each trial has a say (Buckland and others, 1997).
    weights = [np.exp((best.aicc - trial.aicc) / 2) for trial in trials]
    squares = [trial.variances + (trial.coefficients - best.coefficients) ** 2 for trial in trials]
    standard_errors = np.sqrt(np.average(squares, axis=0, weights=weights))
    units = pd.Series(sizes[-1] / sizes[:-1], rows.columns)
    return Effects(best.coefficients * units, standard_errors * units, best.freedom)


def multiplied_effects(history: History, rows: pd.DataFrame, seasons: tuple[int, ...]) -> Effects:
    """Effects on the log of y's mean, found without the log of y itself, which a zero does not have.

    As in a generalised linear model, the log is replaced by its tangent at the mean that is expected. That
    mean depends on the effects, so the two are refined in turn.
    """
    y = history.observed / (history.observed.mean() or 1)

    def effects_on(logs: np.ndarray) -> Effects:
        values = history.values.copy()
        values[history.seen] = logs
        return added_effects(history.with_values(values), rows, seasons)

    effects = effects_on(np.log(y + 0.01))
    for _ in range(ROUNDS):
        factors = np.exp(((rows - rows.median()) @ effects.coefficients).to_numpy())
        expected = factors * _local_mean(y / factors)
        previous = effects.coefficients
        effects = effects_on(np.log(expected) + y / expected - 1)
        if ((effects.coefficients - previous).abs() <= 0.05 * effects.standard_errors).all():
            break
    doubt = 4 * effects.standard_errors * (rows.max() - rows.min())  # the width of the interval, in logs
    if not (doubt <= np.log(MOST_DOUBT)).all():
        raise ValueError(
            f"There are too few sales to measure the effect of {doubt.fillna(np.inf).idxmax()!r} as a "
            f"percentage: it is in doubt by a factor of over {MOST_DOUBT:,}. Drop it, or pass percent=False."
        )
    return effects


def _local_mean(values: np.ndarray) -> np.ndarray:
    """The level around each value, from the others alone: a value's own noise would bias the effects."""
    smoothed = _smoothed(np.column_stack([values, values[::-1]]), 0.1)
    forwards, backwards = smoothed[:, 0], smoothed[::-1, 1]
    before = np.append(backwards[1], forwards[:-1])
    after = np.append(backwards[1:], forwards[-2])
    return 0.9 * (before + after) / 2 + 0.1 * (values.mean() or 1)  # above zero, even in a run of zeros


@compiled
def _smoothed(table: np.ndarray, alpha: float) -> np.ndarray:
    """Each column's weighted mean so far: pandas' `ewm(alpha=alpha).mean()`, which is slow to set up."""
    means, weight = table.copy(), 1.0
    for t in range(1, len(table)):
        weight = 1 + (1 - alpha) * weight  # of all the rows so far
        for column in range(table.shape[1]):
            error = table[t, column] - means[t - 1, column]
            means[t, column] = means[t - 1, column] + error / weight
    return means


def _errors(table: np.ndarray, alpha: float) -> np.ndarray:
    """Each column's one-step errors under simple exponential smoothing."""
    return np.vstack([table[:1], table[1:] - _smoothed(table, alpha)[:-1]])


def _smoothing_errors(table: np.ndarray) -> Iterator[np.ndarray]:
    for alpha in ALPHAS:
        errors = _errors(table, alpha)
        for slope_alpha in SLOPE_ALPHAS:
            yield _errors(errors, slope_alpha) if slope_alpha else errors


def _less_group_means(table: np.ndarray, groups: np.ndarray) -> np.ndarray:
    sums = np.column_stack([np.bincount(groups, column) for column in table.T])
    return table - sums[groups] / np.bincount(groups)[groups, None]


def _regress(errors: np.ndarray, means: int, period: int) -> Trial:
    """Least squares of the last column on the others, from which so many means have been taken."""
    x, y = errors[:, :-1], errors[:, -1]
    n, estimated = y.size, x.shape[1] + means
    inverse = np.linalg.pinv(x)
    coefficients = inverse @ y
    squares = (y - x @ coefficients) ** 2
    sse = max(squares.sum(), 1e-20)
    aicc = n * (np.log(sse) + 2 * estimated / max(n - estimated - 1, 0.01 * estimated))
    freedom = max(n - estimated, 1)
    usual = (inverse**2).sum(axis=1) * sse / freedom
    robust = inverse**2 @ squares * n / freedom  # White's, since a promoted week varies more than a quiet one
    return Trial(aicc, coefficients, np.maximum(usual, robust), freedom, period)


def _require_distinct(names: pd.Index, changes: np.ndarray, period: int) -> None:
    """Refuse a column, or a mixture of them, that keeps under 1% of its movement."""
    pattern = "a trend" if period == 1 else f"a trend and a season of {period}"
    for name, movement in zip(names, np.linalg.norm(changes, axis=0), strict=True):
        if movement < 0.01:
            raise ValueError(
                f"In X, {name!r} is collinear with {pattern}, so its effect cannot be told apart. "
                "Drop it, and use a method that has that pattern."
            )
    _, movements, mixtures = np.linalg.svd(changes, full_matrices=False)
    if movements[-1] < 0.01:
        raise ValueError(
            f"In X, the columns {list(names[np.abs(mixtures[-1]) > 0.01])} are collinear: one follows "
            "from the others, so their effects cannot be told apart. Drop one of them."
        )
