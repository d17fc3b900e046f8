"""A script that imports the slow packages once, and then forks a new kernel for each line that it reads.

It imports nothing of the course and runs no cell, so every notebook starts clean.
"""

import gc
import json
import os
import signal
import sys
from importlib import import_module

SLOW = "ipykernel.debugger matplotlib.pyplot pandas.io.formats.style scipy.stats statsmodels.tsa.api"

os.environ["MPLBACKEND"] = "module://matplotlib_inline.backend_inline"  # as a kernel does before any import
os.environ["PYDEVD_DISABLE_FILE_VALIDATION"] = "1"  # or the debugger warns

gc.set_threshold(50_000)  # as in conftest.py

import numba  # noqa: E402
import pandas as pd  # noqa: E402
from ipykernel.kernelapp import IPKernelApp  # noqa: E402


def warm_up():
    for name in SLOW.split():
        import_module(name)
    numba.njit(lambda: 0)()  # it loads most of itself on the first call
    pd.set_option("display.max_columns", 20)  # its default when it is imported inside a kernel
    gc.freeze()


def be_kernel(folder, connection_file):
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    os.setsid()
    os.chdir(folder)
    for stream in (0, 1, 2):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    IPKernelApp.launch_instance(["-f", connection_file], parent_handle=os.getppid())


if __name__ == "__main__":
    warm_up()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # a kernel that ends leaves no zombie
    for request in sys.stdin:
        if pid := os.fork():
            print(pid, flush=True)
        else:
            be_kernel(*json.loads(request))
            break
