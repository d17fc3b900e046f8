"""Normal forecast errors: one description gives their intervals, their total and their simulation."""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtri, stdtrit

FEW_STEPS = 200  # beyond these, a Fourier transform convolves more quickly than a matrix


class Spread(NamedTuple):
    """The errors of the next h forecasts."""

    deviation: np.ndarray  # the standard deviation at each step that future shocks cause
    # The share of a shock that is left 0, 1, 2, … steps later, back to the last observation.
    impulse_response: np.ndarray
    shared: np.ndarray | float = 0.0  # that of an error common to every step, such as a wrong slope
    freedom: float = np.inf  # the degrees of freedom, if these deviations are themselves in doubt

    def half_width(self, tail: float) -> np.ndarray:
        """How far each bound is from its forecast."""
        return self._multiplier(tail) * np.hypot(self.deviation, self.shared)

    def total_half_width(self, tail: float) -> float:
        """The same for the sum of the forecasts, in which each shock counts once for every step it is in."""
        counted = np.convolve(self._scales()[::-1], self.impulse_response)[: self.impulse_response.size]
        shared = np.broadcast_to(self.shared, self.deviation.shape).sum()
        return self._multiplier(tail) * np.hypot.reduce(counted, initial=abs(shared))

    def draw(self, paths: int, random: np.random.Generator) -> np.ndarray:
        """Random errors, one path to a row."""
        steps, h = self.impulse_response.size, self.deviation.size
        errors = np.empty((paths, h))
        for block in np.array_split(errors, errors.size // 100_000 + 1):  # a little at a time, to save memory
            block[:] = self._carried(random.normal(size=(len(block), steps)))
        errors *= self._scales()
        errors += self.shared * random.normal(size=(paths, 1))
        if self.freedom < np.inf:
            errors *= np.sqrt(self.freedom / random.chisquare(self.freedom, (paths, 1)))
        return errors

    def _carried(self, shocks: np.ndarray) -> np.ndarray:
        """At each of the last h steps, the sum of what is left of a row's shocks so far."""
        steps, h = self.impulse_response.size, self.deviation.size
        if steps > FEW_STEPS:
            spectrum = np.fft.rfft(shocks, 2 * steps) * np.fft.rfft(self.impulse_response, 2 * steps)
            return np.fft.irfft(spectrum)[:, steps - h : steps]
        lags = np.arange(steps - h, steps) - np.arange(steps)[:, None]
        return shocks @ np.where(lags >= 0, self.impulse_response[lags], 0)

    def _scales(self) -> np.ndarray:
        return self.deviation / np.sqrt(np.cumsum(self.impulse_response**2))[-self.deviation.size :]

    def _multiplier(self, tail: float) -> float:
        return -ndtri(tail) if self.freedom == np.inf else -stdtrit(self.freedom, tail)
