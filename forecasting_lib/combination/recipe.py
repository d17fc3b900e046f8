"""The recommended forecast. Every series takes the same steps, and the evidence sets how far each counts."""

import numpy as np

from forecasting_lib.inputs.argument_help import shared_help
from forecasting_lib.inputs.checks import report_unseen_season
from forecasting_lib.inputs.history import Data, History, Seasons, as_period, history_of, seasons_in
from forecasting_lib.inputs.notices import notify
from forecasting_lib.methods.seasons import find_period
from forecasting_lib.timeline import calendar_steps, seasons_of

from . import tuned
from .averages import TINY
from .median import MedianFit
from .opinions import Trial
from .result import CombinedFit
from .scale import growth_power, noise_power, raised
from .seasons import Calendar, seasonal_jump
from .shocks import Weighed

LONGEST_PERIOD = 20_000


@shared_help
def combined(
    y: Data, period: Seasons | None = None, allow_negative: bool = False, *, keep_shocks: bool = False
) -> CombinedFit:
    """The recommended forecast: the median of five opinions, which share one reading of the data.

    Parameters
    ----------
    y
    period
        The steps in a season: one, several as in (24, 168), or 1 for none. Left out, it follows from the
        dates, or without them from the values.
    allow_negative
        If no value is negative, forecasts and bounds stop at zero. Pass True for a profit or a temperature.
    keep_shocks
        Whether every value keeps its full weight. Pass True if past shocks will come again.

    Examples
    --------
    >>> fit = fl.combined(fl.load("air_passengers"))
    >>> fit.forecast("1961").idxmax()
    Period('1961-07', 'M')
    """
    history = history_of(y)
    history.require(2, "The combined forecast", "Use fl.naive.")
    period, periods = _decide_seasons(history, period)
    positive = history.lowest >= 0 and not allow_negative

    unit = history.largest or 1.0
    power = noise_power(history, periods) if positive else 1.0
    steadiness = 2 - 2 * power  # in mostly noise, or below zero, nothing can be said to multiply
    scaled = history.with_values(raised(history.values / unit, power))

    order = scaled.observed @ scaled.observed / (np.abs(scaled.observed).sum() + TINY)
    resolution = history.zero_share**4 * order  # in sporadic demand, an order is no surprise
    seasonal = max((seasonal_jump(scaled, each) for each in periods), default=0.0)  # nor is a season's jump
    weighed = Weighed(scaled, resolution, np.inf if keep_shocks else seasonal / 2)
    rows = history.seen - history.seen[0]
    filled, weights = np.bincount(rows, weighed.filled), np.bincount(rows, weighed.weights)
    growth = 1 + steadiness * (growth_power(filled, weights, periods) - 1)

    calendar = Calendar(scaled, periods, growth, steadiness)
    least_surprise = tuned.MISFIT * weighed.surprise
    for _ in range(tuned.ROUNDS if periods else 0):  # shocks hide seasons, and seasons hide shocks
        weighed = Weighed(calendar.measure(weighed), resolution, least_surprise)

    estimated = sum(pattern.estimated for pattern in calendar.patterns.values())
    trial = Trial(weighed, growth, periods)
    rates = trial.choose_rates(power, history.zero_share, estimated)
    median = MedianFit("Combined", period, weighed.history, trial, rates, estimated, positive)
    fit = CombinedFit("Combined", period, history, median, unit, power, calendar, allow_negative)
    fit._check_data()
    return fit


def _decide_seasons(history: History, given: Seasons | None) -> tuple[Seasons, tuple[int, ...]]:
    """The period to report, and the seasons to measure: those of which some part has come round again."""

    def repeats(period: int) -> bool:
        steps = calendar_steps(history.index, period, history.span.start, history.span.stop)
        return steps[-1] - steps[0] > period and history.seen.size > period / 2

    if given is not None:
        wanted = possible = seasons_in(given)
    elif history.dated:
        wanted = history.seasons_from_dates() or seasons_in(history.period(None))
        possible = tuple(each for each in seasons_of(history.index) if each <= LONGEST_PERIOD)
    else:
        wanted = possible = seasons_in(find_period(history))
        if wanted:
            notify(
                f"There are no dates, but the values repeat every {wanted[0]} steps, so that season is "
                "used. To choose for yourself, pass period=."
            )
    if wanted and wanted[-1] > LONGEST_PERIOD:
        raise ValueError(
            f"period is {wanted[-1]:,} and the limit is {LONGEST_PERIOD:,}. Total the data over longer steps."
        )
    periods = tuple(filter(repeats, possible))
    for period in wanted:
        if not history.holds_twice(period):
            notify(
                f"A season of {period} needs {2 * period} observations and there are {history.seen.size}, "
                f"so it is {'used only in part' if period in periods else 'not used'}."
            )
    if periods:
        report_unseen_season(history, periods[0])
    return as_period(wanted), periods if given is not None else periods[-2:]
