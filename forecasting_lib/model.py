"""Naming an ETS model, and counting what it has to estimate."""

import math
import re
from typing import NamedTuple

from .recursion import SLOTS, Form


class Model(NamedTuple):
    """ETS(error, trend, season): A is additive, M multiplicative, N none, and d damped."""

    error: str
    trend: str
    season: str
    period: int = 1
    classical: bool = False  # whether the season is measured from the new level

    @classmethod
    def parse(cls, text: str) -> "Model":
        """Read "M,Ad,M", "MAdM" or "ETS(M,Ad,M)", in any letter case."""
        parts = re.fullmatch(r"(?:ETS)?([AM])(N|[AM]D?)([NAM])", re.sub(r"[\s,()]", "", str(text).upper()))
        if not parts:
            raise ValueError(
                f"{text!r:.60} is not an ETS model. Give the error (A or M), the trend (N, A, Ad, M or Md) "
                'and the season (N, A or M), as in "M,Ad,M".'
            )
        return cls(parts[1], parts[2].capitalize(), parts[3])

    def __str__(self) -> str:
        return f"ETS({self.error},{self.trend},{self.season})"

    @property
    def damped(self) -> bool:
        return self.trend.endswith("d")

    @property
    def form(self) -> Form:
        return self.error == "M", self.trend[0] == "M", self.season == "M", self.classical

    @property
    def multiplies(self) -> tuple[bool, bool, bool]:
        return self.form[:3]

    @property
    def names(self) -> list[str]:
        """The parameters and starting states that this model has."""
        trend, season = self.trend != "N", self.season != "N"
        has = {"beta_star": trend, "trend0": trend, "gamma": season, "season0": season, "phi": self.damped}
        return [name for name in SLOTS if has.get(name, True)]

    @property
    def k(self) -> int:
        """The count in the AIC: parameters, free starting states, and the variance."""
        count = 3  # alpha, level0 and the variance
        if self.trend != "N":
            count += 3 if self.damped else 2
        if self.season != "N":
            count += self.period  # gamma, and all but one of the starting seasons
        return count


def aicc_correction(k: int, n: int) -> float:
    """AICc minus AIC. Infinite when there are too few observations to judge a model of this size."""
    return 2 * k * (k + 1) / (n - k - 1) if n > k + 1 else math.inf
