"""The recursion against a second implementation, compiled and not."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import plain_ets
import pytest
from plain_ets import MODELS, some_parameters, some_quarters
from pytest import approx

import forecasting_lib as fl


@pytest.mark.parametrize("gaps", [[], [3, 11, 12, 28, 29]])
@pytest.mark.parametrize("model", MODELS)
def test_every_model_matches_the_weighted_average_form(model, gaps):
    y, given = some_quarters(), some_parameters(model)
    y[gaps] = np.nan
    fit = fl.ets(y, model, period=4, **given)
    fitted, forecasts = plain_ets.smooth(y, model, 9, **given)
    assert fit.fitted.to_numpy() == approx(fitted, rel=1e-11)
    assert fit.forecast(9).to_numpy() == approx(forecasts, rel=1e-11)

    n, k = 30 - len(gaps), sum(np.size(value) for value in given.values()) + ("gamma" not in given)
    misfit = plain_ets.misfit(y, fitted, model)
    assert fit.aic == approx(misfit + 2 * k)
    assert fit.aicc == approx(misfit + 2 * k + 2 * k * (k + 1) / (n - k - 1))
    assert fit.bic == approx(misfit + k * np.log(n))


def run_python(code, cwd=None, **variables):
    done = subprocess.run(
        [sys.executable, "-W", "error::RuntimeWarning", "-c", code],
        env=os.environ | variables,
        cwd=cwd,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


FITS = """
import forecasting_lib as fl
y = fl.load("uk_gas").iloc[-20:].copy()
y.iloc[5] = None
fits = [fl.ses(y), fl.ets(y, "MAdN"), fl.ets(y, "MNM"), fl.ets(y, "AMN", alpha=0.2), fl.holt([7] * 6)]
results = [[*fit.forecast(5), *fit.interval(5).upper] for fit in fits]
"""


def test_the_results_are_the_same_without_the_compiler():
    exec(FITS, compiled := {})
    plain = run_python(FITS + "print(results)", NUMBA_DISABLE_JIT="1")
    assert np.array(plain) == approx(np.array(compiled["results"]), rel=1e-5)


def test_editing_the_recursion_recompiles_the_optimiser(tmp_path):
    y = list(fl.load("nile"))
    alpha = fl.ses(y).params["alpha"]  # the cache is now warm, and is copied with the code
    package = tmp_path / "forecasting_lib"
    shutil.copytree(Path(fl.__file__).parent, package, ignore=shutil.ignore_patterns("course*"))
    source = (package / "recursion.py").read_text(encoding="utf-8")
    edited = source.replace("base + alpha * level_error", "base + alpha / 2 * level_error")
    (package / "recursion.py").write_text(edited, encoding="utf-8")
    code = f"import forecasting_lib as fl; print(fl.ses({y}).params['alpha'])"
    found = run_python(
        code, cwd=tmp_path, NUMBA_OPT="0"
    )  # quicker to compile, and no part of the cache's key
    assert found == approx(2 * alpha, rel=1e-4)
