"""The search for the best parameters: Levenberg-Marquardt steps inside a box, from several starts."""

import math
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np

from forecasting_lib import recursion, stability
from forecasting_lib.recursion import ALPHA, LEVEL, PHI, SEASON, checksum, compiled, inlined, internal

from . import admissible, likelihood
from .likelihood import Objective, linearise

LOWEST, HIGHEST = 1e-4, 0.9999
LOWEST_PHI, HIGHEST_PHI = 0.8, 0.98
LONG_SEARCH = 5e6  # multiplications in one step
SOURCES = checksum(recursion, stability, admissible, likelihood)


@inlined
def _limits(objective: Objective, entry: int) -> tuple[float, float]:
    if entry >= LEVEL:
        return -math.inf, math.inf
    if entry == PHI:
        return LOWEST_PHI, HIGHEST_PHI
    return LOWEST, objective.highest_alpha if entry == ALPHA else HIGHEST


@internal
def _propose(
    objective: Objective, equations: np.ndarray, damping: float, point: np.ndarray, trial: np.ndarray
) -> float:
    """Put the next point to try in `trial`; return the share of the misfit that it should remove."""
    size, work = objective.free.size, np.empty(equations.shape)
    for i in range(size):
        for j in range(i, size + 1):
            work[i, j] = equations[i, j]
        entry, downhill = objective.free[i], equations[i, size]
        low, high = _limits(objective, entry)
        work[i, i] += work[i, i] * (damping if entry < LEVEL else 0.01 * damping * damping + 1e-13) + 1e-12
        if (point[entry] <= low and downhill < 0) or (point[entry] >= high and downhill > 0):
            work[i, i] = 1e60  # held against its limit
    for i in range(size):  # Gaussian elimination: np.linalg.solve takes seconds to compile
        for j in range(i + 1, size):
            factor = work[i, j] / work[i, i]
            for k in range(np.uint64(j), np.uint64(size + 1)):
                work[j, k] -= factor * work[i, k]
    for i in range(point.size):
        trial[i] = point[i]
    gain = 0.0
    for i in range(size - 1, -1, -1):  # clipping as we go lets the earlier entries allow for it
        entry, move, slope = objective.free[i], work[i, size], equations[i, size]
        for j in range(i + 1, size):
            move -= work[i, j] * work[j, size]
            slope -= equations[i, j] * work[j, size]
        low, high = _limits(objective, entry)
        trial[entry] = min(max(point[entry] + move / work[i, i], low), high)
        work[i, size] = move = trial[entry] - point[entry]
        if entry >= SEASON:
            trial[objective.balance] -= move
        gain += move * (2 * slope - equations[i, i] * move)
    return gain


def descend(objective: Objective, starts: np.ndarray, tolerance: float, patience: float) -> tuple[float, int]:
    """Call `minimise`. Compiled code cannot hear Ctrl+C, so a long search runs while this thread listens."""
    if objective.y.size * (objective.free.size + 10) ** 2 < LONG_SEARCH:
        return minimise(tuple(objective), starts, tolerance, patience)
    with ThreadPoolExecutor(1) as pool:
        job = pool.submit(minimise, tuple(objective), starts, tolerance, patience)
        try:
            while not wait([job], timeout=0.1).done:  # Windows does not interrupt an endless wait
                pass
        except KeyboardInterrupt:
            objective.stop[0] = True
            raise
    return job.result()


@compiled
def minimise(
    fields: tuple, starts: np.ndarray, tolerance: float, patience: float, _sources: int = SOURCES
) -> tuple[float, int]:
    """Walk each row of `starts` downhill in place; return the lowest misfit and its row.

    A walk ends when a step promises less than `tolerance`, or when even `patience` such steps would
    not catch up with an earlier row. `fields` are an Objective's: a plain tuple is quicker to pass.
    """
    objective = Objective(*fields)
    size, trial = objective.free.size, np.empty(starts.shape[1])
    equations, next_equations = np.empty((size, size + 1)), np.empty((size, size + 1))
    best, best_row = math.inf, 0
    for row in range(starts.shape[0]):
        point, damping = starts[row], 0.1
        misfit = linearise(objective, point, equations)
        for step in range(1000 if misfit < math.inf else 0):
            gain = _propose(objective, equations, damping, point, trial)
            hope = misfit + patience * math.log(max(1 - gain, 1e-9))
            if damping > 1e8 or 0 <= gain < tolerance or (step > 0 and gain > 0 and hope > best):
                break
            new = linearise(objective, trial, next_equations) if gain > 0 else math.inf
            kept = (1 - math.exp(min(new - misfit, 1.0))) / abs(gain)  # the share of the promise
            if new < misfit:
                misfit, equations, next_equations = new, next_equations, equations
                for i in range(point.size):
                    point[i] = trial[i]
            damping = damping / 5 if kept > 0.75 else damping if kept > 0.25 else 3 * damping + 0.2
        if misfit < best:
            best, best_row = misfit, row
    return best, best_row
