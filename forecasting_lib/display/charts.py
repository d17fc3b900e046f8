"""Figures of your own, in the house style, with alt text and a checkable digest of what they show."""

import io
import re
import textwrap
from collections.abc import Iterable
from itertools import cycle
from typing import Any, cast

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from forecasting_lib.inputs.argument_help import shared_help

from .digest import digest
from .style import OTHERS, PALETTE, use_style

SCREEN_DPI = 100
TITLE_WIDTH = 78  # characters
QUICK_PNG = {"compress_level": 3}  # the same pixels in nearly half the time, for 5% more bytes


class Chart(Figure):
    """A matplotlib Figure. Its text form sums up the data drawn, so that nbval checks figures too."""

    alt = ""  # the description that its author wrote
    outline = ""  # what a screen reader is given if there is none

    @property
    def ax(self) -> Axes:
        """The first panel, to draw more on."""
        return self.axes[0]

    def bundle(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """What a notebook stores for this figure: its data and metadata."""
        about = {"alt": self.alt or self.outline, "width": round(self.get_figwidth() * SCREEN_DPI)}
        return {"image/png": self._png(), "text/plain": repr(self)}, {"image/png": about}

    def _png(self) -> bytes:
        """What `savefig` would give, though that draws the figure twice."""
        picture, screen, dpi = io.BytesIO(), self.canvas, self.dpi
        try:
            canvas = FigureCanvasAgg(self)
            self.set_dpi(1.3 * SCREEN_DPI)
            canvas.print_png(picture, metadata={"Software": None}, pil_kwargs=QUICK_PNG)
        finally:
            self.set_dpi(dpi)
            self.set_canvas(screen)
        return picture.getvalue()

    def _ipython_display_(self) -> None:
        from IPython.display import display

        data, metadata = self.bundle()
        display(data, metadata=metadata, raw=True)
        plt.close(self)  # or the notebook would show it again at the end of the cell

    def __repr__(self) -> str:
        return digest(self, self.alt)


@shared_help
def chart(title: str, xlabel: str = "", ylabel: str = "", alt: str = "", **layout: Any) -> Chart:
    """An empty figure in the house style, to draw on through `.ax` or `.axes`.

    Parameters
    ----------
    title
    xlabel, ylabel
        The names of the axes, with their units.
    alt
    **layout
        `height` in inches, and the arguments of matplotlib's `subplots`, such as `ncols`.

    Examples
    --------
    >>> figure = fl.chart("Sales double", "Week", "Cakes")
    >>> lines = figure.ax.plot([1, 2, 3], [20, 29, 40])
    """
    use_style()
    size = (9, layout.pop("height", 4))
    figure = cast(Chart, plt.figure(figsize=size, dpi=SCREEN_DPI, layout="constrained", FigureClass=Chart))
    figure.suptitle(textwrap.fill(title, TITLE_WIDTH), x=0.01, ha="left")
    figure.alt = alt
    figure.outline = title
    grid = figure.subplots(squeeze=False, **layout)
    for ax in grid[-1]:
        ax.set_xlabel(xlabel)
    for ax in grid[:, 0]:
        ax.set_ylabel(textwrap.fill(ylabel, 32))
    return figure


def colours(names: Iterable[str]) -> list[str]:
    """Each name's own colour if it has one that is still free, or else the next free one."""
    chosen: list[str] = []
    for name in names:
        words = [word for word in PALETTE if re.search(rf"\b{word}\b", str(name).lower())]
        chosen.append(PALETTE[words[0]] if words and PALETTE[words[0]] not in chosen else "")
    free = cycle([colour for colour in OTHERS if colour not in chosen] or OTHERS)
    return [colour or next(free) for colour in chosen]


def x_values(index: pd.Index) -> np.ndarray:
    """An index as matplotlib wants it."""
    if isinstance(index, pd.PeriodIndex):
        return index.to_timestamp().to_numpy()
    return (index.tz_localize(None) if isinstance(index, pd.DatetimeIndex) else index).to_numpy()


def draw(ax: Axes, series: pd.Series, name: str, colour: str, **style: Any) -> Any:
    """Add one line, with dots if it is short enough to count them."""
    if series.index.dtype.kind in "iu":
        ax.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    elif isinstance(series.index, pd.PeriodIndex | pd.DatetimeIndex):
        narrow = ax.get_position().width < 0.5
        ticks = AutoDateLocator(minticks=2 if narrow else 4, maxticks=6 if narrow else 10)
        ax.xaxis.set_major_locator(ticks)
        ax.xaxis.set_major_formatter(ConciseDateFormatter(ticks))
    style = {"marker": "o" if len(series) <= 30 else "", "markersize": 4.5} | style
    y = series.to_numpy(float, na_value=np.nan)
    return ax.plot(x_values(series.index), y, label=name, color=colour, **style)[0]


def label_lines(ax: Axes, lines: Iterable[Any] | None = None) -> None:
    """Name each line at the right-hand edge, level with its end and clear of the other names.

    Parameters
    ----------
    ax
        The panel, such as `figure.ax`. Each line is named by its `label`.
    lines
        The lines to name. Left out, all are named.

    Examples
    --------
    >>> figure = fl.chart("Sales double")
    >>> lines = figure.ax.plot([20, 29, 40], label="cakes")
    >>> fl.label_lines(figure.ax)
    """
    low, high = ax.get_ylim()
    ends = []
    for line in ax.lines if lines is None else lines:
        values = np.asarray(line.get_ydata(), dtype=float)
        if not str(line.get_label()).startswith("_") and np.isfinite(values).any():
            ends.append(((values[np.isfinite(values)][-1] - low) / (high - low), line))
    ends.sort(key=lambda end: end[0])
    names = [textwrap.fill(str(line.get_label()), 20, break_on_hyphens=False) for _, line in ends]
    line_height = 0.24 / cast(Figure, ax.figure).get_figheight()
    room = line_height * np.array([name.count("\n") + 1.15 for name in names])
    # Stack the names from the bottom, and lift each towards its line, but never less than the one below.
    stacked = np.cumsum(room) - room / 2
    lift = np.clip([height for height, _ in ends], 0, 1) - stacked
    lift = (np.maximum.accumulate(lift) + np.minimum.accumulate(lift[::-1])[::-1]) / 2
    heights = stacked + np.clip(lift, 0, max(1.05 - room.sum(), 0))
    for name, height, (_, line) in zip(names, heights, ends, strict=True):
        ax.text(1.005, height, name, color=line.get_color(), va="center", transform=ax.transAxes)
