"""Notices, which tell the user about something that was done to their data."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from html import escape
from typing import Any

_held: ContextVar[list[str] | None] = ContextVar("held", default=None)
NOTE_STYLE = "border-left: 4px solid #c08400; padding: 0.3em 0.7em; overflow-wrap: anywhere"


class DataWarning(UserWarning):
    """The result is usable, but there is something about the data that you should know."""


def notify(message: str) -> None:
    """Warn on every call, and without a file path, which would end up in stored notebooks."""
    if (held := _held.get()) is not None:
        held.append(message)
    else:
        warnings.warn_explicit(message, DataWarning, filename="forecasting_lib", lineno=0)


@contextmanager
def held_notices() -> Iterator[list[str]]:
    """Gather notices in a list instead of showing them. Unlike catch_warnings, this is safe in threads."""
    held: list[str] = []
    token = _held.set(held)
    try:
        yield held
    finally:
        _held.reset(token)


def in_notebook() -> bool:
    """Whether a Jupyter kernel is running this code."""
    return "IPython" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel")


def show_notices_as_notes() -> None:
    """In a notebook, a notice that passes the warning filters shows as a note, and not as an error."""
    show_others = warnings.showwarning

    def show(message: Warning | str, category: type[Warning], *where: Any, **options: Any) -> None:
        if not issubclass(category, DataWarning):
            return show_others(message, category, *where, **options)
        from IPython.display import display

        lines = escape(str(message)).replace("\n", "<br>")
        html = f'<div class="fl-note" style="{NOTE_STYLE}"><b>Note.</b> {lines}</div>'
        display({"text/html": html, "text/plain": f"Note. {message}"}, raw=True)

    if in_notebook():
        warnings.showwarning = show  # type: ignore[assignment]
