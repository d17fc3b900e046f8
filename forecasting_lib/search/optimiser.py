"""The search for the best parameters: Levenberg-Marquardt steps inside a box, from several starts."""

import math
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import numpy as np

from forecasting_lib.compiler import SOURCES, compiled, inlined, internal
from forecasting_lib.recursion import ALPHA, LEVEL, PHI, SEASON

from .lanes import LANES, load, store, table
from .likelihood import Objective, linearise, tables_for

LOWEST, HIGHEST = 1e-4, 0.9999
LOWEST_PHI, HIGHEST_PHI = 0.8, 0.98


@inlined
def _limits(entry: int, highest_alpha: float) -> tuple[float, float]:
    if entry >= LEVEL:
        return -math.inf, math.inf
    if entry == PHI:
        return LOWEST_PHI, HIGHEST_PHI
    return LOWEST, highest_alpha if entry == ALPHA else HIGHEST


@internal
def _propose(
    objective: Objective,
    equations: np.ndarray,
    work: np.ndarray,
    damping: float,
    point: np.ndarray,
    trial: np.ndarray,
) -> float:
    """Put the next point to try in `trial`; return the share of the misfit that it should remove."""
    size = objective.free.size
    for i in range(size):
        for k in range(0, size + 1, LANES):
            store(work, i, k, load(equations, i, k))
        entry, downhill = objective.free[i], equations[i, size]
        low, high = _limits(entry, objective.highest_alpha)
        work[i, i] += work[i, i] * (damping if entry < LEVEL else 0.01 * damping * damping + 1e-13) + 1e-12
        if (point[entry] <= low and downhill < 0) or (point[entry] >= high and downhill > 0):
            work[i, i] = 1e60  # held against its limit
    for i in range(size):  # Gaussian elimination: np.linalg.solve takes seconds to compile
        work[i, i] = inverse = 1 / work[i, i]
        for k in range(i - i % LANES, size + 1, LANES):
            pivot = inverse * load(work, i, k)
            for j in range(i + 1, min(k + LANES, size)):
                store(work, j, k, load(work, j, k) - work[i, j] * pivot)
    for i in range(point.size):
        trial[i] = point[i]
    gain = 0.0
    for i in range(size - 1, -1, -1):  # clipping as we go lets the earlier entries allow for it
        entry, move, slope = objective.free[i], work[i, size], equations[i, size]
        for j in range(size - 1, i, -1):
            move -= work[i, j] * work[j, size]
            slope -= equations[i, j] * work[j, size]
        low, high = _limits(entry, objective.highest_alpha)
        trial[entry] = min(max(point[entry] + move * work[i, i], low), high)
        work[i, size] = move = trial[entry] - point[entry]
        if entry >= SEASON:
            trial[objective.balance] -= move
        gain += move * (2 * slope - equations[i, i] * move)
    return gain


def minimise_listening(fields: tuple, *others: Any) -> tuple[float, np.ndarray]:
    """Compiled code cannot hear Ctrl+C, so a long search runs on another thread while this one listens."""
    with ThreadPoolExecutor(1) as pool:
        job = pool.submit(minimise, fields, *others)
        try:
            while not wait([job], timeout=0.1).done:  # Windows does not interrupt an endless wait
                pass
        except KeyboardInterrupt:
            Objective(*fields).stop[0] = True
            raise
    return job.result()


@compiled
def minimise(
    fields: tuple,
    lead: np.ndarray,
    starts: np.ndarray,
    guess: np.ndarray,
    tolerance: float,
    patience: float,
    _sources: int = SOURCES,
) -> tuple[float, np.ndarray]:
    """Walk downhill from `lead`, unless empty, and from each of `starts + guess`; return the lowest point.

    A walk ends when a step promises less than `tolerance`, or when even `patience` such steps would
    not catch up with an earlier walk. `fields` are an Objective's.
    """
    objective = Objective(*fields)
    point, trial, best_point = np.empty(guess.size), np.empty(guess.size), np.empty(guess.size)
    tables = tables_for(objective.free.size, guess.size)
    equations, next_equations = table(*tables.products.shape), table(*tables.products.shape)
    best, first = math.inf, -1 if lead.size else 0
    for row in range(first, len(starts)):
        for i in range(point.size):
            point[i] = lead[i] if row < 0 else starts[row, i] + guess[i]
        misfit, damping = linearise(objective, point, tables, equations), 0.1
        for step in range(1000 if misfit < math.inf else 0):
            gain = _propose(objective, equations, tables.products, damping, point, trial)
            hope = misfit + patience * math.log(max(1 - gain, 1e-9))
            if damping > 1e8 or 0 <= gain < tolerance or (step > 0 and gain > 0 and hope > best):
                break
            new = linearise(objective, trial, tables, next_equations) if gain > 0 else math.inf
            kept = (1 - math.exp(min(new - misfit, 1.0))) / abs(gain)  # the share of the promise
            if new < misfit:
                misfit, point, trial = new, trial, point
                equations, next_equations = next_equations, equations
            damping = damping / 5 if kept > 0.75 else damping if kept > 0.25 else 3 * damping + 0.2
        if misfit < best or row == first:
            best, best_point, point = misfit, point, best_point
    return best, best_point
