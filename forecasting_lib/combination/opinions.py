"""Step 4: five beliefs about the trend. Each takes the rates that forecast best from past origins."""

from itertools import product

import numpy as np

from forecasting_lib.compiler import SOURCES, compiled
from forecasting_lib.recursion import predict, update

from . import tuned
from .averages import TINY
from .shocks import Weighed

RATES = ("alpha", "beta", "phi", "trend0", "gamma", "gamma_long")
ALPHA, BETA, PHI, TREND, GAMMA, GAMMA_LONG = range(6)
ADDITIVE = (False, False, False, False)
MOST_ORIGINS = 120

# Each belief's model, and its choices of beta_star, phi and the share of the long-run slope to start from.
BELIEFS: dict[str, tuple[str, list[tuple[float, float, float]]]] = {
    "No trend": ("ETS(A,N,N)", [(0, 1, 0)]),
    "Recent trend": ("ETS(A,A,N)", [(0, 1, 1), *product(tuned.BETAS, [1], [1])]),
    "Damped trend": ("ETS(A,Ad,N)", [(0, 1, 1), *product(tuned.BETAS, tuned.PHIS, [1])]),
    "Half the long-run slope": ("Theta", [(0, 1, 0.5)]),
    "Whole long-run slope": ("Theta, whole slope", [(0, 1, 1)]),
}
_ROWS = sorted({row for _, trends in BELIEFS.values() for row in product(tuned.ALPHAS, trends)})
GRID = np.array([(alpha, alpha * beta_star, phi, share, 0, 0) for alpha, (beta_star, phi, share) in _ROWS])
ALLOWED = np.array([[trend in trends for _, trend in _ROWS] for _, trends in BELIEFS.values()])
LEARNS = ALLOWED @ GRID[:, BETA] > 0  # if so, recent origins judge its trend
SEASONAL = np.array([*product(tuned.ALPHAS[1::3], [0], [1], [0.5], tuned.GAMMAS, tuned.GAMMAS[:3])])
SEASONAL = SEASONAL[SEASONAL[:, [ALPHA, GAMMA, GAMMA_LONG]].sum(axis=1) <= max(tuned.ALPHAS)]


class Trial:
    """The calm series with its growth straightened, laid out for forecasting from any origin."""

    def __init__(self, weighed: Weighed, growth: float, periods: tuple[int, ...]) -> None:
        self.weighed, self.growth, self.periods = weighed, growth, (*periods[-2:], 1, 1)[:2]
        self.rows = weighed.history.seen - weighed.history.seen[0]
        self.values = np.interp(np.arange(self.rows[-1] + 1), self.rows, weighed.calm(growth))
        self.kept = np.bincount(self.rows, weighed.kept)  # a gap has no weight
        length, power, furthest = tuned.LOOK_AHEAD
        self.h = min(1 + int((self.rows.size / length) ** power), furthest)

    def forecasts(self, rates: np.ndarray, origins: np.ndarray, h: int) -> np.ndarray:
        """By origin, step ahead and row of `rates`."""
        history, span = self.weighed.history, self.weighed.history.span
        positions = [history.positions(each, span.start, span.stop + h) for each in self.periods]
        return _forecasts(self.values, self.kept, np.array(positions), rates.T.copy(), origins, h)

    def outcomes(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Past origins, the `h` values that followed each, and the trust in an error made there."""
        later = self.rows[min(self.rows.size // 10 + 1, self.rows.size - 2) : -1]
        gap = min(self.h // 4, later.size // MOST_ORIGINS) + 1
        origins = later[::-gap][:MOST_ORIGINS][::-1].copy()
        targets = origins[:, None] + np.arange(1, self.h + 1)
        weights = np.bincount(self.rows, self.weighed.weights, self.values.size + self.h)
        trust = weights[targets] * (weights[origins, None] + 1e-9) + TINY
        return origins, self.values.take(targets, mode="clip"), trust

    def fading(self, origins: np.ndarray, half_life: float) -> np.ndarray:
        """How much each origin counts, given its age."""
        return 0.5 ** ((self.rows[-1] - origins[:, None]) / half_life)

    @np.errstate(all="ignore")
    def choose_rates(self, power: float, zeros: float, estimated: float) -> np.ndarray:
        """A row of RATES for each belief: the mean of its rows of the grid, weighted by likelihood.

        Picking just one row would make the forecast jump. As `power` rises from 1/2 to 1, squared errors,
        which aim at the mean, replace absolute ones. Slow rates are likelier the more `zeros` there are, and
        the more seasonal values were `estimated`, since those leave errors that seem to last.
        """
        origins, actual, trust = self.outcomes()
        recent = self.fading(origins, tuned.LOOK_AHEAD[-1])  # a trend looks back as far as any looks ahead
        trusts = np.array([trust, trust * recent]).reshape(2, -1)
        evidence = trust.sum() / self.h

        def log_odds(grid: np.ndarray) -> np.ndarray:
            """By all origins, and by recent ones. An unstable model overflows, and so has no chance."""
            errors = self.forecasts(grid, origins, self.h).reshape(-1, len(grid))
            errors -= actual.reshape(-1, 1)
            absolute = np.log(trusts @ np.abs(errors, out=errors) + TINY)
            squared = np.log(trusts @ np.square(errors, out=errors) + TINY**2) / 2
            losses = np.fmin(absolute + (2 * power - 1) * (squared - absolute), np.inf)
            haste = (grid[:, ALPHA] + grid[:, GAMMA]) * tuned.CAUTION * estimated / self.kept.sum()
            return -evidence * losses - haste - zeros * np.log(grid[:, ALPHA])

        time = np.arange(self.values.size) - self.rows[-1] / 2
        slope = time @ self.values / (time @ time)  # of the least-squares line
        in_units = np.array([1, 1, 1, (1 - zeros**2) * slope, 1, 1])
        grid = GRID * in_units
        if self.periods[0] > 1:
            seasonal = SEASONAL[(SEASONAL[:, GAMMA_LONG] == 0) | (self.periods[1] > 1)] * in_units
            grid[:, GAMMA:] = _mean_by_odds(seasonal, log_odds(seasonal)[:1])[:, GAMMA:]
        return _mean_by_odds(grid, np.where(ALLOWED, log_odds(grid)[LEARNS.astype(int)], -np.inf))


def _mean_by_odds(grid: np.ndarray, log_odds: np.ndarray) -> np.ndarray:
    odds = np.exp(log_odds - log_odds.max(axis=1, keepdims=True))
    return odds @ grid / odds.sum(axis=1, keepdims=True)


@compiled
def _forecasts(
    y: np.ndarray,
    kept: np.ndarray,
    positions: np.ndarray,
    rates: np.ndarray,
    origins: np.ndarray,
    h: int,
    _sources: int = SOURCES,
) -> np.ndarray:
    """The usual additive step, with each error scaled by its weight, and with corrections to two seasons.

    There is a model for each column of `rates`. They advance side by side, which the processor does quickly.
    """
    models = rates.shape[1]
    ahead = np.empty((origins.size, h, models))
    short, long = np.zeros((positions[0].max() + 1, models)), np.zeros((positions[1].max() + 1, models))
    level, trend = y[0] - rates[TREND], rates[TREND].copy()
    counted, done = 0.0, 0
    for t in range(origins[-1] + 1):
        counted += kept[t]
        least_rate = 1 / max(counted, 1.0)  # at first the level is the mean so far, so it needs no start
        first, second = short[positions[0, t]], long[positions[1, t]]
        for k in range(models):
            state = level[k], trend[k], first[k] + second[k]
            prediction = predict(state, rates[PHI, k], ADDITIVE)
            error = kept[t] * (y[t] - prediction[2])
            alpha = least_rate if rates[ALPHA, k] * counted < 1 else rates[ALPHA, k]
            smoothing = alpha, rates[BETA, k] / alpha, 0.0
            level[k], trend[k], _ = update(state, prediction, error, smoothing, ADDITIVE)
            first[k] += rates[GAMMA, k] * error
            second[k] += rates[GAMMA_LONG, k] * error
        if t == origins[done]:
            base, slope = level.copy(), trend.copy()
            for step in range(h):
                first, second = short[positions[0, t + 1 + step]], long[positions[1, t + 1 + step]]
                for k in range(models):
                    state = base[k], slope[k], first[k] + second[k]
                    slope[k], base[k], ahead[done, step, k] = predict(state, rates[PHI, k], ADDITIVE)
            done += 1
    return ahead
