"""A pytest plugin that gives nbval its kernels from kernel_factory.py, which saves seconds a notebook.

It is for Linux, where forking is safe. `forecasting-course verify` starts each kernel in the usual way.
"""

import json
import os
import signal
import subprocess
import sys
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import nbval.kernel
import psutil
from jupyter_client.blocking import BlockingKernelClient


@cache
def factory():
    script = Path(__file__).with_name("kernel_factory.py")
    return subprocess.Popen([sys.executable, "-P", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE)


class ForkedKernel:
    """As much of a KernelManager as nbval uses."""

    def __init__(self, cwd):
        self.folder = TemporaryDirectory()
        self.client = BlockingKernelClient(transport="ipc", ip=f"{self.folder.name}/socket")
        self.client.connection_file = f"{self.folder.name}/kernel.json"
        self.client.write_connection_file()
        factory().stdin.write(json.dumps([cwd, self.client.connection_file]).encode() + b"\n")
        factory().stdin.flush()
        self.process = psutil.Process(int(factory().stdout.readline()))

    def is_alive(self):
        return self.process.is_running()

    def interrupt_kernel(self):
        os.killpg(self.process.pid, signal.SIGINT)

    def shutdown_kernel(self, now):
        os.killpg(self.process.pid, signal.SIGKILL)
        self.folder.cleanup()


def start_new_kernel(startup_timeout, cwd, **_):
    kernel = ForkedKernel(cwd)
    kernel.client.start_channels(hb=False)
    heard = False
    while not heard:  # outputs are lost until one has come through, and nbval would wait a second for each
        kernel.client.kernel_info(reply=True, timeout=startup_timeout)
        heard = kernel.client.iopub_channel.socket.poll(20)
    return kernel, kernel.client


def pytest_configure():
    nbval.kernel.start_new_kernel = start_new_kernel
    nbval.kernel.pformat = repr  # it lays out every message for a log that is off


def pytest_collection_finish(session):
    """Start early, as a core is free while the library compiles."""
    if any(item.path.suffix == ".ipynb" for item in session.items):
        factory()


def pytest_unconfigure():
    if factory.cache_info().currsize:
        factory().communicate()
