"""The averages that several steps share."""

import numpy as np

from forecasting_lib.compiler import compiled, internal

TINY = 1e-100  # keeps a division safe where a series is perfectly regular


@compiled
def quantile(values: np.ndarray, share: float) -> float:
    """As `np.quantile` with method="midpoint", which is far slower on a short series."""
    ordered = np.sort(values)
    rank = share * (values.size - 1)
    return (ordered[int(rank)] + ordered[int(np.ceil(rank))]) / 2


@internal
def between(first: np.ndarray | float, second: np.ndarray | float) -> np.ndarray:
    """The smaller of two amounts that agree in sign, and otherwise zero."""
    return np.minimum(np.maximum(first, np.minimum(second, 0)), np.maximum(second, 0))


@compiled
def smoothed(values: np.ndarray, weights: np.ndarray, decay: float) -> np.ndarray:
    """A weighted mean around each value, in which each step away counts `decay` less."""
    sums, totals = values * weights, weights + TINY
    for t in range(1, values.size):
        sums[t] += decay * sums[t - 1]
        totals[t] += decay * totals[t - 1]
    for t in range(values.size - 2, -1, -1):
        sums[t] += decay * sums[t + 1]
        totals[t] += decay * totals[t + 1]
    return sums / totals
