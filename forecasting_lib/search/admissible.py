"""Keeping the search inside the admissible region."""

from forecasting_lib.compiler import internal
from forecasting_lib.stability import beta_star_ceiling, usual_gamma

Rates = tuple[float, float, float, float]  # alpha, beta_star, gamma, phi


@internal
def admissible_rates(
    point: Rates, estimated: tuple[bool, bool, bool, bool], period: int, classical: bool
) -> Rates:
    """The parameters that a point in the optimiser's box stands for.

    An estimated gamma is held as a share of 1 - alpha, and an estimated beta_star as a share of its
    ceiling, so that every point is admissible and the search can slide along the edge.
    """
    alpha, beta_star, gamma, phi = point
    if estimated[2] and not classical:  # a classical gamma is such a share already
        gamma *= 1 - alpha
    if beta_star == 0:  # no trend
        return alpha, beta_star, gamma, phi
    ceiling = beta_star_ceiling(alpha, usual_gamma(alpha, gamma, classical), phi, period)
    if estimated[1]:
        return alpha, beta_star * ceiling, gamma, phi
    if beta_star <= ceiling:
        return alpha, beta_star, gamma, phi

    # beta_star was given and is too high: pull the estimated parameters back, by bisection.
    pull_alpha, pull_gamma, pull_phi = alpha * estimated[0], gamma * estimated[2], (phi - 0.8) * estimated[3]
    share, move = 1.0, 0.5
    for _ in range(50):
        less = share - move
        new_alpha = alpha - less * pull_alpha
        new_gamma = usual_gamma(new_alpha, gamma - less * pull_gamma, classical)
        ceiling = beta_star_ceiling(new_alpha, new_gamma, phi - less * pull_phi, period)
        share, move = less if beta_star < ceiling else share, move / 2
    return alpha - share * pull_alpha, beta_star, gamma - share * pull_gamma, phi - share * pull_phi
