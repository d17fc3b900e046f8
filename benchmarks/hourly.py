"""M4's hourly series beside statsforecast's MSTL. Run: uv run python benchmarks/hourly.py FOLDER

The folder holds hourly-train.csv.gz and hourly-test.csv.gz, in which a line is an ID and its values.
The data are at https://github.com/Mcompetitions/M4-methods.
"""

import gzip
import sys
import warnings
from pathlib import Path
from types import SimpleNamespace

from m3 import scores
from stopwatch import cpu_seconds, statsforecast

# isort: split
import numpy as np
import pandas as pd

import forecasting_lib as fl

SEASONS = 24, 168


def read(path):
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [np.array(line.split(",")[1:], float) for line in file]


def ours(s):
    fits = []
    seconds = cpu_seconds(
        lambda: (fits.append(fl.combined(s.x, SEASONS)), fits[0].forecast(s.h)), repeat=False
    )
    return scores(s, fits[0].forecast(s.h), fits[0].interval(s.h)) | {"seconds": seconds}


def theirs(ask, s):
    (reply,) = ask(method="mstl", series=[(s.x.tolist(), SEASONS, s.h)])
    interval = pd.DataFrame({"lower": reply["lo-95"], "upper": reply["hi-95"]})
    return scores(s, reply["mean"], interval) | {"seconds": reply["seconds"]}


def main(folder):
    warnings.simplefilter("ignore", fl.DataWarning)
    pairs = zip(read(folder / "hourly-train.csv.gz"), read(folder / "hourly-test.csv.gz"), strict=True)
    series = [SimpleNamespace(x=x, xx=xx, h=xx.size, period=24, type="hourly") for x, xx in pairs]
    with statsforecast() as ask:
        rows = [(theirs(ask, s), ours(s)) for s in [series[0], *series]][1:]  # compiling is not timed
    tables = [pd.DataFrame(each).drop(columns="kind") for each in zip(*rows, strict=True)]
    summary = pd.DataFrame([table.mean() for table in tables], ["statsforecast MSTL", "combined"])
    summary["seconds"] *= len(series)
    summary["speed"] = summary["seconds"].iloc[0] / summary["seconds"]
    print(f"{len(series)} series", fl.show(summary, 3), sep="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
