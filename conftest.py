"""Settings for the whole suite: tests/ and, through nbval, notebooks/."""

import gc
import os
import signal
import subprocess
import sys

import matplotlib
import pytest

# The sample assignments are templates, which the coursework tests release and grade.
collect_ignore = ["notebooks/coursework"]

pytest_plugins = ["tests.forked_kernels"] if sys.platform == "linux" else []

MOST_WORKERS = 4  # each one runs a kernel or a browser too
SLOWEST = "notebooks/10-"  # it reruns a competition
gc.set_threshold(50_000)  # at Python's 700, garbage is looked for again and again during imports
COMPILER = pytest.StashKey[subprocess.Popen]()


@pytest.fixture(scope="session", autouse=True)
def no_windows():
    """On a desktop, matplotlib would ask for a window for each figure."""
    matplotlib.use("agg")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail the run if any test is skipped")


def pytest_configure():
    """A shell's background jobs ignore Ctrl+C, and the tests that send it would then wait for an hour."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_sessionfinish(session):
    """A student may lack a browser or a sandbox, but CI must run everything."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.option.no_skips and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.hookimpl(wrapper=True)
def pytest_cmdline_main(config):
    """Run the whole suite in parallel where xdist is installed, and named files in one process."""
    if config.pluginmanager.hasplugin("xdist") and not hasattr(config, "workerinput"):
        if config.args_source == pytest.Config.ArgsSource.TESTPATHS and config.option.numprocesses is None:
            config.option.numprocesses, config.option.maxprocesses = "auto", MOST_WORKERS
        if config.option.numprocesses:
            config.option.dist = "loadfile"  # a notebook's cells must share a kernel
            config.option.loadscopereorder = False  # it would sort files by their number of tests
            os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the cores are already full
    return (yield)


def pytest_collection_finish():
    """What has been imported and collected stays to the end, so it need not be searched for garbage."""
    gc.freeze()


def pytest_collection_modifyitems(items):
    """Begin the slowest file first, so that no worker is left to finish it alone."""
    items.sort(key=lambda item: not item.nodeid.startswith(SLOWEST))


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_setupnodes(config):
    """Compile the library while the workers collect their tests, or each of them would do it."""
    config.stash[COMPILER] = subprocess.Popen([sys.executable, "-m", "forecasting_course.warm_up"])


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_node_collection_finished(node):
    node.config.stash[COMPILER].wait()
