"""Sliders over a plot. Every position is fitted beforehand, so the browser has only to draw."""

import base64
import itertools
import math
from collections.abc import Callable, Iterator
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from forecasting_lib.fit import Fit
from forecasting_lib.inputs.argument_help import shared_help
from forecasting_lib.inputs.history import Horizon
from forecasting_lib.inputs.notices import held_notices

from .charts import Chart
from .formatting import GREEK, number
from .interactive import ASSETS, Interactive
from .plots import plot_forecasts, steps_to_draw

MOST_FITS, MOST_POINTS = 1400, 120_000  # about a second to fit, and a third of a megabyte to store
HEIGHTS = 1024  # a line's height is stored as a whole number up to this
Setting = float | tuple[float, float, float, float]


@shared_help
def slider(
    make_fit: Callable[..., Fit],
    h: Horizon = 0,
    title: str = "",
    *,
    test: pd.Series | None = None,
    last: int | None = None,
    alt: str = "",
    **settings: Setting,
) -> Interactive:
    """Sliders for the arguments of a method, above a plot of its fitted values and forecasts.

    Every position is fitted beforehand, 1,400 at most. So several sliders, or a long series, move in longer
    steps than were asked for: three from 0 to 1 move in tenths. For finer steps, narrow their ranges.

    Parameters
    ----------
    make_fit
        A function that takes the sliders' values, and returns a fit to the same series each time.
    h, title
    test
        The values that really followed. They set `h`, if that is left out.
    last
        How many past values to show. Left out, all are shown.
    alt
    **settings
        For each argument, its starting value for a slider from 0 to 1, or (start, lowest, highest, step).

    Examples
    --------
    >>> y = [20, 22, 18, 21, 22]
    >>> sliders = fl.slider(lambda alpha: fl.ses(y, alpha=alpha, level0=20), h=3, alpha=0.3)
    """
    ranges = {name: _range(name, setting) for name, setting in settings.items()}
    start = {name: setting[0] for name, setting in ranges.items()}
    fit = make_fit(**start)
    h = steps_to_draw(fit, h, test)
    values = ", ".join(f"{GREEK.get(name, name)} = {value:.10g}" for name, value in start.items())
    caption = f"{fit.name} with {values}: SSE {number(fit.sse)}"
    figure = plot_forecasts(fit, h, title or caption, test=test, fitted=True, last=last, alt=alt)
    figure.set_figheight(3.6)
    still = figure.bundle()
    plt.close(figure)

    def moving_lines(fit: Fit) -> np.ndarray:
        fitted = fit._one_step[-last if last else None :]
        return np.append(fitted, fit._forecasts(fit._history.horizon(h))) if h else fitted

    stops = _stops(ranges, most=min(MOST_FITS, max(MOST_POINTS // moving_lines(fit).size, 12)))
    sliders = [
        {"name": GREEK.get(name, name), "stops": each, "start": each.index(start[name])}
        for name, each in stops.items()
    ]
    data = {"title": title, "alt": alt, "sliders": sliders} | _scenery(figure, moving=2 if h else 1)
    data |= _frames(make_fit, stops, moving_lines, fit._history.values, figure)
    return Interactive(ASSETS / "slider.js", data, *still)


def _range(name: str, setting: Setting) -> tuple[float, ...]:
    """(start, lowest, highest, step), as whole numbers if all four were given so."""
    four = setting if isinstance(setting, tuple) else (setting, 0.0, 1.0, 0.01)
    if len(four) == 4 and np.isfinite(four).all():
        start, low, high, step = four
        if low <= start <= high and step > 0:
            kind = int if all(isinstance(value, int | np.integer) for value in four) else float
            return tuple(kind(value) for value in four)
    raise ValueError(
        f"Give {name} a starting value from 0 to 1, or (start, lowest, highest, step), not {setting!r}."
    )


def _stops(ranges: dict[str, tuple[float, ...]], most: int) -> dict[str, list[float]]:
    """Each slider's positions. The one with the most takes longer steps, until there are few enough."""
    choices = {name: _ever_longer(low, high, step) for name, (_, low, high, step) in ranges.items()}
    counts, steps = {}, {}
    for name in ranges:
        counts[name], steps[name] = next(choices[name])
    while math.prod(count + 1 for count in counts.values()) > most and max(counts.values()) > 1:
        name = max(counts, key=lambda name: counts[name])
        counts[name], steps[name] = next(choices[name])
    return {
        name: sorted({start, high, *(round(low + i * steps[name], 12) for i in range(counts[name]))})
        for name, (start, low, high, _) in ranges.items()
    }


def _ever_longer(low: float, high: float, step: float) -> Iterator[tuple[int, float]]:
    """Steps 1, 2, 5, 10, 20, … times as long as `step`, each after how many it takes to reach `high`."""
    for power in itertools.count():
        for size in (1, 2, 5):
            longer = step * (size * 10**power)
            yield math.ceil((high - low) / longer - 1e-9), longer


def _scenery(figure: Chart, moving: int) -> dict[str, Any]:
    """What stays the same, read from the still so that the two agree. Its last lines are those that move."""
    ax = figure.ax
    left, right = ax.get_xlim()

    def across(x: Any) -> Any:
        return np.round(100 * (x - left) / (right - left), 3).tolist()

    names = [*(line.get_label() for line in ax.lines[:-moving]), *["fitted values", "forecast"][:moving]]
    lines = []
    for name, line in zip(names, ax.lines, strict=True):
        x, y = np.asarray(line.get_xydata()).T
        look = {"colour": line.get_color(), "width": line.get_linewidth(), "dashed": line.is_dashed()}
        lines.append({"name": name, "x": across(x), "dots": bool(line.get_marker()), **look})
        if line not in ax.lines[-moving:]:
            lines[-1]["y"] = [None if np.isnan(value) else float(f"{value:.7g}") for value in y]
    ticks = zip(ax.get_xticks(), ax.get_xticklabels(), strict=True)
    offset = ax.xaxis.get_offset_text().get_text()  # the year and month, where the ticks are days
    x_title = f"{ax.get_xlabel()} (to {offset})" if offset else ax.get_xlabel()
    return {
        "lines": lines,
        "times": [[across(x), label.get_text()] for x, label in ticks if left <= x <= right],
        "titles": [x_title, " ".join(ax.get_ylabel().split())],
    }


def _frames(
    make_fit: Callable[..., Fit],
    stops: dict[str, list[float]],
    moving_lines: Callable[[Fit], np.ndarray],
    y: np.ndarray,
    figure: Chart,
) -> dict[str, Any]:
    """For each position, the last slider's changing fastest: what to draw, or why there is no fit."""
    low, high = figure.ax.dataLim.intervaly
    usual = _ticks(*(figure.ax.get_ylim() if math.isclose(low, high) else (low, high)))
    axes, names = {usual: 0}, dict[str, int]()  # many frames share one, so they hold only its number
    frames: list[Any] = []
    for position in itertools.product(*stops.values()):
        try:
            with held_notices(), np.errstate(all="ignore"):  # those of the starting position have been shown
                fit = make_fit(**dict(zip(stops, position, strict=True)))
                values = moving_lines(fit)
        except (ValueError, ArithmeticError) as problem:
            frames.append(str(problem))
            continue
        if not np.array_equal(fit._history.values, y, equal_nan=True):
            raise ValueError(
                "A slider may change the method, but not the data. Fit the same series each time."
            )
        drawn = np.isfinite(values)
        low, high = values[drawn].min(initial=usual[0]), values[drawn].max(initial=usual[-1])
        ticks = usual if (low, high) == (usual[0], usual[-1]) else _ticks(low, high)
        # Rounded twice, so that a last digit that differs between computers does not decide a tie.
        heights = (HEIGHTS * (values - ticks[0]) / (ticks[-1] - ticks[0])).round(5).round()
        packed = base64.b64encode(np.where(drawn, heights, -1).astype("<i2").tobytes()).decode()
        name, axis = names.setdefault(fit.name, len(names)), axes.setdefault(ticks, len(axes))
        frames.append([name, number(fit.sse), number(values[-1]), axis, packed])
    return {"frames": frames, "names": list(names), "axes": list(axes), "heights": HEIGHTS}


def _ticks(low: float, high: float) -> tuple[float, ...]:
    """Round numbers that reach from `low` or below to `high` or above."""
    ticks = MaxNLocator(7, steps=[1, 2, 2.5, 5, 10]).tick_values(low, high)
    return tuple(float(f"{tick:.14g}") for tick in ticks)
