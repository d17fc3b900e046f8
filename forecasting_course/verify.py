"""`forecasting-course verify`: check that the course's numbers come out the same on this computer."""

import argparse
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from forecasting_lib.inputs.datasets import course_files

from .refresh import report
from .start import copy_course

PYTEST = "-m pytest -p forecasting_course.slow_imports -q -x --color=no"
NBVAL = f"{PYTEST} --nbval --nbval-current-env --nbval-kernel-startup-timeout=300"
MOST_KERNELS = 4


def add_commands(commands: argparse._SubParsersAction) -> None:
    summary = "run the chapters and solutions, and check every output and every number in their text"
    parser = commands.add_parser("verify", help=summary, description=summary)
    parser.add_argument("names", nargs="*", metavar="NAME", help="such as 4 or 04-holt; default: all")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    """Work in a fresh copy, since a student's own is meant to be changed, and a notebook may write files."""
    from .verification.stored import course_notebooks

    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        copy_course(course_files(), folder)
        paths = _named(course_notebooks(folder / "notebooks"), arguments.names)
        print(f"Running {len(paths)} notebooks.", flush=True)
        with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_KERNELS)) as kernels:
            found = zip(paths, kernels.map(verify, paths), strict=True)
            failed = sum(report(path.relative_to(folder), problems) for path, problems in found)
    print(f"{len(paths) - failed} of {len(paths)} notebooks verified.")
    return int(bool(failed))


def verify(path: Path) -> list[str]:
    """What is wrong with a stored notebook, and the first output that a fresh run does not repeat."""
    from .verification.stored import problems, read_notebook

    rerun = subprocess.run(
        [sys.executable, *NBVAL.split(), path.name],
        cwd=path.parent,
        env=os.environ | {"PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    differences = [rerun.stdout + rerun.stderr] if rerun.returncode else []
    return problems(read_notebook(path), path.name) + differences


def _named(paths: list[Path], names: list[str]) -> list[Path]:
    def has_name(path: Path, name: str) -> bool:
        return Path(name).stem.zfill(2) in (path.stem, path.stem.partition("-")[0])

    for name in names:
        if not any(has_name(path, name) for path in paths):
            raise ValueError(f"There is no chapter {name!r}. Give its number, such as 4.")
    return [path for path in paths if not names or any(has_name(path, name) for name in names)]
