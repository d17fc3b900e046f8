"""The admissible region: where a seasonal model with a trend forgets its distant past."""

import math

from .compiler import internal


@internal
def beta_star_ceiling(alpha: float, gamma: float, phi: float, period: int) -> float:
    """The largest beta_star, up to 1, at which old observations still fade away.

    The model is on the edge when a root of its characteristic polynomial (Hyndman, Koehler, Ord and
    Snyder, 2008, chapter 10) lies on the unit circle, at some angle 2·theta. The imaginary part of
    that condition fixes theta, and the real part then gives beta.
    """
    if period == 1 or alpha <= 0 or gamma <= 0 or phi <= 0:  # no trend and season that feed each other
        return 1.0
    slack = 2 - alpha - gamma
    ratio = gamma / (alpha + slack * (1 - phi) / (1 + phi))
    theta = math.pi / (period + (period < 4))  # a first guess, clear of the pole of tan
    for _ in range(4):  # Newton's method on period·theta + atan(ratio·tan(theta)) = pi
        tan = math.tan(theta)
        slope = period + ratio * (1 + tan * tan) / (1 + ratio * ratio * tan * tan)
        step = (period * theta + math.atan(ratio * tan) - math.pi) / slope
        theta -= step
        if abs(step) < 1e-8:  # the next would be its square
            break
    beta = slack * (1 - 2 * phi * math.cos(2 * theta) + phi * phi) / (phi * (1 + phi))
    return min(1.0, beta / alpha)


@internal
def usual_gamma(alpha: float, gamma: float, classical: bool) -> float:
    """The share of an error that goes to the season. A classical gamma applies to what alpha leaves."""
    return gamma * (1 - alpha) if classical else gamma
