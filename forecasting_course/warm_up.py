"""Running the library once, so that numba's compiled code is on disk before anyone waits for it."""

import gc
import subprocess
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import forecasting_lib as fl


def warm_up() -> None:
    """Make the calls that most notebooks make, the earliest chapters' first."""
    import matplotlib

    matplotlib.use("agg")  # or a desktop would be asked for a window
    passengers = fl.load("air_passengers")
    by_hand = fl.ses([1, 3, 2, 4, 3], alpha=0.5)
    for fit in (by_hand, fl.ses(passengers), fl.holt_winters(passengers), fl.seasonal_naive(passengers)):
        fit.interval(2)
        fit.simulate(2, paths=2)
    fl.combined(passengers).plot(2)
    with warnings.catch_warnings(action="ignore"):  # a shock has compiled code of its own
        fl.combined([5, 6, 4, 5, 6, 500, 5, 4, 6, 5])
    fl.with_regressors(passengers, passengers.gt(400).astype(float), fl.seasonal_naive)


@contextmanager
def in_background() -> Iterator[None]:
    """Warm up in another process, which ends with the block at the latest.

    It is silent: if the library cannot run, the first notebook will say why.
    """
    nowhere = subprocess.DEVNULL
    command = [sys.executable, "-P", "-m", __name__]
    with subprocess.Popen(command, stdin=nowhere, stdout=nowhere, stderr=nowhere) as process:
        try:
            yield
        finally:
            process.terminate()


if __name__ == "__main__":
    gc.set_threshold(50_000)  # at Python's 700, the search for garbage adds a second to compiling
    warm_up()
