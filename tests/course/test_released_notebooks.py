"""A student's saved copy of release 1.0 still runs, and its solutions still pass their checks.

released/notebooks-1.0.json holds the code cells of that release's chapters and solutions. Never edit it.
"""

import ast
import json
import shutil
import warnings
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

from forecasting_lib.inputs.datasets import course_files

RELEASED = json.loads((Path(__file__).parent / "released/notebooks-1.0.json").read_bytes())


def run_cell(code, names):
    """Run a cell, and return the value of its last line, as a notebook would show it."""
    code = code.replace("list(M3)", "list(M3)[::10]")  # the whole competition would add nothing but time
    statements = ast.parse(code).body
    last = statements.pop() if statements and isinstance(statements[-1], ast.Expr) else None
    exec(compile(ast.Module(statements, []), "cell", "exec"), names)
    return eval(compile(ast.Expression(last.value), "cell", "eval"), names) if last else None


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    shutil.copytree(course_files() / "data", folder / "data")
    (folder / "notebooks/solutions").mkdir(parents=True)
    return folder


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_notebook_runs_and_passes_its_checks(name, copy, monkeypatch):
    monkeypatch.chdir((copy / "notebooks" / name).parent)
    plt.switch_backend("agg")
    warnings.simplefilter("ignore")  # pytest puts the filters back
    names = {"__name__": "__main__", "display": repr}
    for cell in RELEASED[name]:
        if cell.get("raises"):
            with pytest.raises(ValueError):
                run_cell(cell["code"], names)
        else:
            shown = repr(run_cell(cell["code"], names))
            assert shown.startswith("✓") == cell.get("passes", False), (cell["code"], shown)
        plt.close("all")
    names.clear()  # as closing a kernel would, so that no later test meets this notebook's temporary folder
