"""Many simulated series of five years' months, fitted from a long table and forecast for a year.

Run on an idle computer: uv run --extra teach python benchmarks/many.py [SERIES] [METHOD]

It reports the time and memory of 100,000 series on two cores. Memory is the peak of all the processes
together, with the table. Then one core and two take turns on half as many, and so do two separate programs
with half of those each. These show the most that the computer can gain, as its cores may slow each other.
"""

import argparse
import subprocess
import sys
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil

MONTHS = 60


def simulated_table(count):
    import numpy as np
    import pandas as pd

    random = np.random.default_rng(0)
    season = 1 + random.uniform(0, 0.3, (count, 1)) * np.sin(np.arange(MONTHS) * np.pi / 6)
    level = 100 * np.exp(random.normal(0.002, 0.02, (count, MONTHS)).cumsum(axis=1))
    sales = level * season * random.lognormal(0, 0.05, (count, MONTHS))
    store, item = np.divmod(np.arange(count).repeat(MONTHS), 1000)
    month = np.tile(pd.date_range("2020", periods=MONTHS, freq="MS"), count)
    return pd.DataFrame({"Store": store, "Item": item, "Month": month, "Sales": sales.ravel()}, copy=False)


def forecast_all(count, method, workers):
    """Print the seconds from the table to its fits, and from those to the forecasts."""
    import forecasting_lib as fl

    warnings.simplefilter("ignore", fl.DataWarning)
    table, method = simulated_table(count), getattr(fl, method)
    method(table["Sales"].head(MONTHS), 12)  # imports and compiled code
    start = time.perf_counter()
    batch = fl.fit_many(table, method, workers, progress=False, by=["Store", "Item"])
    fitted = time.perf_counter()
    assert len(batch.forecast(12)) == 12 * count
    print(fitted - start, time.perf_counter() - fitted)


def measure(count, method, workers):
    """Run that in a new process, and watch it and its helpers."""
    command = [sys.executable, __file__, str(count), method, "--workers", str(workers)]
    process, peak, cpu = psutil.Popen(command, stdout=subprocess.PIPE), 0, {}
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
            cpu |= {member.pid: sum(member.cpu_times()[:2]) for member in family}
        time.sleep(0.2)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    fitting, forecasting = map(float, process.stdout.read().split())
    print(
        f"{count:,} series, {method}, {workers} core(s): {fitting:.1f} s to fit, {forecasting:.1f} s to "
        f"forecast, {peak / 1e6:.0f} MB, {sum(cpu.values()):.1f} s of CPU with start-up",
        flush=True,
    )
    return fitting


def take_turns(count, method):
    """The seconds of fitting on one core, on two, and in two separate programs."""
    one, two = measure(count, method, 1), measure(count, method, 2)
    with ThreadPoolExecutor(2) as pool:
        return one, two, max(pool.map(lambda _: measure(count // 2, method, 1), range(2)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("series", nargs="?", type=int, default=100_000)
    parser.add_argument("method", nargs="?", choices=["auto_ets", "combined"], default="auto_ets")
    parser.add_argument("--workers", type=int, help="only run once, here, on so many cores")
    given = parser.parse_args()
    if given.workers:
        forecast_all(given.series, given.method, given.workers)
    else:
        measure(given.series, given.method, 2)
        turns = [take_turns(given.series // 2, given.method) for _ in range(3)]
        one, two, apart = map(sum, zip(*turns, strict=True))
        print(f"The second core gains {one / two:.2f} times; two separate programs gain {one / apart:.2f}")
