"""Step 1: the scale on which the noise is even, and the one on which growth is a straight line."""

import numpy as np

from forecasting_lib.inputs.history import History

from . import tuned
from .averages import TINY, quantile

# The powers that straighten growth: by a steady percentage, of the usual kind, and by a steady amount.
SHAPES = np.array([[0.01], [1], [2]])
FLOOR = 0.01  # below this share of the highest value, a power goes on as a straight line


def raised(values: np.ndarray, power: float) -> np.ndarray:
    """A power that keeps the sign, so that it can always be undone."""
    return np.copysign(np.abs(values) ** power, values)


def straightened(values: np.ndarray, growth: float) -> np.ndarray:
    """The values to the power `growth`, made safe at zero and below."""
    slope = max(growth * FLOOR ** (growth - 1), 1)
    return np.maximum(values, FLOOR) ** growth - FLOOR**growth + slope * np.minimum(values, FLOOR)


def curved(values: np.ndarray, growth: float) -> np.ndarray:
    """The reverse of `straightened`."""
    slope = max(growth * FLOOR ** (growth - 1), 1)
    above = np.maximum(values - slope * FLOOR, 0)
    return np.where(above > 0, (above + FLOOR**growth) ** (1 / growth), values / slope)


def noise_power(history: History, periods: tuple[int, ...]) -> float:
    """1/2 for square roots, rising to 1 as squaring back would lose more of the total: for small counts."""
    values = history.observed / (history.largest or 1)
    roots = np.sqrt(values)
    noise = np.inf
    for lag in (1, *periods):
        if lag < roots.size:
            changes = np.abs(roots[lag:] - roots[:-lag])
            changes = np.minimum(changes, tuned.GROSS * quantile(changes, 0.75))  # a slip is not noise
            noise = min(noise, changes @ changes / changes.size / 2)
    loss = min(noise / (quantile(values, 0.5) + TINY) + history.zero_share**4, 1)
    return 1 - 0.5 / (1 + (loss / tuned.MEAN_LOSS) ** 4)


def growth_power(values: np.ndarray, weights: np.ndarray, periods: tuple[int, ...]) -> float:
    """The power that makes growth steadiest, judged over whole cycles and about a quarter of the series."""
    shortest, longest = min(periods, default=1), max(periods, default=1)
    lag = longest * max(round(values.size / 4 / longest), 1) // shortest * shortest
    if lag >= values.size:
        return 1.0
    weights = weights[lag:] * weights[:-lag] * (values[:-lag] > 1e-6) + TINY  # zeros do not grow
    straight = np.maximum(values, 0) ** SHAPES
    growth = (straight[:, lag:] - straight[:, :-lag]) @ weights / weights.sum()
    expected = np.maximum(straight[:, :-lag] + growth[:, None], 0) ** (1 / SHAPES)
    misfit = np.abs(values[lag:] - expected) @ weights + 1e-9
    odds = (misfit.min() / misfit) ** (values.size**0.5)
    odds[1] *= tuned.GROWTH_PRIOR
    return float(odds @ SHAPES[:, 0] / odds.sum())
