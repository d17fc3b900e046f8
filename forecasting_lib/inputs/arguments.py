"""Checking the numbers that a user passes, with a message that names what is wrong."""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from forecasting_lib.timeline import MAX_POINTS, label

MAX_SIZE = 1e100  # sums of squares must stay finite
NOT_SERIES = (str, bytes, dict, set)


def numbers_in(y: Any, name: str = "y") -> np.ndarray:
    """A fresh float array, or an error that points at the first value that is not a usable number."""
    array, index = (y.values, y.index) if isinstance(y, pd.Series) else (y, None)  # an array is quicker
    if isinstance(y, NOT_SERIES) or not hasattr(y, "__len__") or getattr(array, "ndim", 1) != 1:
        raise ValueError(f"{name} must be a list, a one-dimensional array or a Series, not {y!r:.60}.")
    if len(array) > MAX_POINTS:
        raise ValueError(f"{name} has {len(y):,} points and the limit is {MAX_POINTS:,}. Use a part of it.")
    if isinstance(getattr(array, "dtype", None), np.dtype) and array.dtype.kind in "fiub":
        values = np.ma.filled(getattr(array, "values", array).astype(float), np.nan)
    elif set(map(type, y)) <= {float, np.float64}:
        values = np.array(y, dtype=float)
    else:
        values = np.empty(len(y))
        for position, value in enumerate(y):
            if value is None or value is pd.NA:
                value = np.nan
            elif not hasattr(value, "as_integer_ratio") and not isinstance(value, np.integer | np.bool_):
                raise ValueError(
                    f"In {name}, {where_in(index, position)} is {value!r:.60}, not a number. Correct it, or "
                    "write None for a missing value. fl.read_series reads numbers from text files."
                )
            values[position] = value if not isinstance(value, int) or abs(value) < 1e300 else np.inf
    if values.size and np.fmax.reduce(np.abs(values)) > MAX_SIZE:
        position = int(np.argmax(np.abs(values) > MAX_SIZE))
        raise ValueError(
            f"In {name}, {where_in(index, position)} is {values[position]:g}, and values must be finite and "
            f"within ±{MAX_SIZE:g}. Correct it, or write None for a missing value."
        )
    return values


def whole_number(name: str, value: Any, lowest: int, highest: int) -> int:
    return int(number_between(name, value, lowest, highest, whole=True))


def number_between(name: str, value: Any, lowest: float, highest: float, whole: bool = False) -> float:
    number: Any = value if isinstance(value, float | int | Real) and not isinstance(value, bool) else np.nan
    if not lowest <= number <= highest or (whole and number % 1):
        kind = "a whole number" if whole else "a number"
        raise ValueError(f"{name} must be {kind} from {lowest:,} to {highest:,}, not {value!r:.60}.")
    return float(number)


def where_in(index: pd.Index | None, position: int) -> str:
    named = index is not None and label(index, position) != str(position)
    return f"position {position}" + (f" ({label(index, position)})" if named else "")
