"""The `forecasting-course` command."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from . import refresh, slow_imports, start, verify  # noqa: F401
from .coursework import commands as coursework
from .exercises import commands as exercises
from .publish import commands as publish
from .quizzes import commands as quizzes


def main(argv: Sequence[str] | None = None) -> int:
    """Run one subcommand and return its exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Windows gives a pipe an encoding that has no Greek
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    parser = argparse.ArgumentParser(
        prog="forecasting-course", description="Study, teach and maintain the exponential smoothing course."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in (start, verify, exercises, quizzes, coursework, publish, refresh):
        module.add_commands(commands)
    given = vars(parser.parse_args(argv))
    arguments = argparse.Namespace(**{name: _with_home(value) for name, value in given.items()})
    try:
        return arguments.run(arguments) or 0
    except (ValueError, OSError) as problem:
        print(f"forecasting-course: {problem}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _with_home(argument: object) -> object:
    """Expand ~ in paths, which Windows shells leave alone, as all shells do in --course=~/stats."""
    if isinstance(argument, list):
        return [_with_home(item) for item in argument]
    return Path(os.path.expanduser(argument)) if isinstance(argument, Path) else argument
