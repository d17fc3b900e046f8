"""`forecasting-course start`: the student's copy, and the server that shows it."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import psutil
import pytest
from starting import eventually, get, serving

from forecasting_course.cli import main
from forecasting_course.start import FIRST_CHAPTER, copy_course
from forecasting_lib.inputs.datasets import course_files

FOR_STUDENTS = [
    "notebooks/01-a.ipynb",
    "notebooks/exercises/01-a.ipynb",
    "notebooks/solutions/01-a.ipynb",
    "data/nile.csv",
    "data/messy/sales.csv",
    "docs/install.md",
]
NOT_FOR_STUDENTS = [
    "notebooks/coursework/one.ipynb",
    "notebooks/.ipynb_checkpoints/01-a.ipynb",
    "data/recipes/__pycache__/real.pyc",
    "tests/test_a.py",
]

# Settings from guides to running Jupyter on a server. 127.0.0.2 stands in for a public address.
CARELESS = {"ip": "127.0.0.2", "token": "", "password": "", "allow_origin": "*", "disable_check_xsrf": True}

# Stands in for a browser, and notes what it was asked to open.
BROWSER = "import pathlib, sys; pathlib.Path(__file__).with_name('opened').write_text(sys.argv[1], 'utf-8')"


@pytest.fixture
def source(tmp_path):
    for name in FOR_STUDENTS + NOT_FOR_STUDENTS:
        (tmp_path / "course" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "course" / name).write_bytes(b"original")
    return tmp_path / "course"


def test_it_copies_what_a_student_needs_and_no_coursework(source, tmp_path):
    copy_course(source, tmp_path / "mine")
    copied = [
        path.relative_to(tmp_path / "mine") for path in (tmp_path / "mine").rglob("*") if path.is_file()
    ]
    assert sorted(path.as_posix() for path in copied) == sorted(FOR_STUDENTS)


def test_run_again_it_adds_what_is_new_and_keeps_the_students_work(source, tmp_path):
    copy_course(source, tmp_path / "mine")
    (tmp_path / "mine/notebooks/01-a.ipynb").write_bytes(b"my work")
    (source / "notebooks/02-b.ipynb").write_bytes(b"new")
    added, kept = copy_course(source, tmp_path / "mine")
    assert (added, kept) == ([Path("notebooks/02-b.ipynb")], [Path("notebooks/01-a.ipynb")])
    assert (tmp_path / "mine/notebooks/01-a.ipynb").read_bytes() == b"my work"


@pytest.mark.parametrize("inside", [".", "notebooks", "new"])
def test_a_folder_inside_the_course_is_refused(source, inside):
    with pytest.raises(ValueError, match="inside the course's own files"):
        copy_course(source, source / inside)


def test_a_file_is_refused_as_the_folder(tmp_path, capsys):
    (tmp_path / "notes.txt").touch()
    assert main(["start", str(tmp_path / "notes.txt")]) == 1
    assert "is a file" in capsys.readouterr().err


def test_a_home_that_cannot_be_written_to_is_named_before_anything_is_copied(tmp_path, monkeypatch, capsys):
    (tmp_path / "home").touch()  # unlike a read-only folder, a file stops root too
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "home/jupyter"))
    assert main(["start", str(tmp_path / "mine")]) == 1
    assert "needs a home folder that it can write to" in capsys.readouterr().err
    assert not (tmp_path / "mine").exists()


def test_the_warm_up_leaves_nothing_for_the_first_fits_to_compile():
    script = (
        "import forecasting_lib as fl, forecasting_course.warm_up as w; w.warm_up(); print('WARM');"
        "y = fl.load('nile');"
        "fl.ses(y, alpha=0.3).table(), fl.holt(y, damped=True).interval(3), fl.auto_ets(y).simulate(3)"
    )
    environment = os.environ | {"NUMBA_DEBUG_CACHE": "1"}  # it names all that is compiled or read from disk
    log = subprocess.check_output([sys.executable, "-c", script], env=environment, errors="replace")
    during, after = log.split("WARM")
    assert "[cache] data" in during and after.strip() == ""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="module")
def started(home):
    """The command's process, the address that it prints and the folder that it serves."""
    settings = {app: CARELESS for app in ("ServerApp", "NotebookApp", "LabApp")}
    for name in ("jupyter_server_config", "jupyter_lab_config", "jupyter_notebook_config"):
        (home / f"{name}.json").write_text(
            json.dumps(settings | {"IdentityProvider": {"token": ""}}), "utf-8"
        )
    (home / "browser.py").write_text(BROWSER, "utf-8")
    private = {f"JUPYTER_{name}_DIR": str(home / ".jupyter") for name in ("DATA", "RUNTIME")} | {
        "JUPYTER_CONFIG_DIR": str(home),
        "HOME": str(home),
        "NUMBA_CACHE_DIR": str(home / "compiled"),
        "NUMBA_OPT": "0",  # quicker to compile, and nothing here runs the result
        "BROWSER": f"'{sys.executable}' '{home / 'browser.py'}' %s",
    }
    folder = home / "Zoë's course"
    script = "from forecasting_course.cli import main; main()"
    environment = os.environ | private | {"JUPYTER_TOKEN": "", "JUPYTER_PORT": "0"}
    with serving([sys.executable, "-c", script, "start", str(folder)], env=environment) as (process, address):
        yield process, address, folder


def listening_addresses(process):
    sockets = process.net_connections()
    for child in process.children(recursive=True):  # on Windows, a launcher starts Python
        # Jupyter briefly runs npm, to look for language servers. A child that has exited has no sockets.
        with suppress(psutil.NoSuchProcess, psutil.AccessDenied):
            sockets += child.net_connections()
    return {socket.laddr.ip for socket in sockets if socket.status == "LISTEN"}


def test_the_server_keeps_a_token_and_loopback_whatever_the_users_settings(started):
    process, address, _ = started
    assert listening_addresses(process) == {"127.0.0.1"}
    assert get(address, "/api/contents")[0] == 403
    status, headers, _ = get(address, f"/api/contents?{address.query}")
    assert status == 200 and not headers.get("Access-Control-Allow-Origin")
    assert address.query.removeprefix("token=") not in " ".join(process.cmdline())


def test_the_address_opens_a_trusted_copy_of_chapter_one(started):
    _, address, folder = started
    assert address.path == f"/lab/tree/{FIRST_CHAPTER}"
    assert (folder / FIRST_CHAPTER).read_bytes() == (course_files() / FIRST_CHAPTER).read_bytes()
    cells = json.loads(get(address, f"/api/contents/{FIRST_CHAPTER}?{address.query}")[2])["content"]["cells"]
    assert {cell["metadata"]["trusted"] for cell in cells if cell["cell_type"] == "code"} == {True}


def test_jupyterlab_is_told_to_fetch_no_news(started):
    _, address, _ = started
    assert b'"news": {"disabled": true}' in get(address, f"/lab?{address.query}")[2]


def test_the_browser_gets_the_token_from_a_private_page_that_a_snap_may_read(started, home):
    _, address, _ = started
    opened = urlsplit(eventually(lambda: (home / "opened").exists() and (home / "opened").read_text("utf-8")))
    page = Path(url2pathname(opened.path))
    assert (opened.scheme, opened.query) == ("file", "")
    assert address.query in page.read_text("utf-8")
    if sys.platform == "linux":  # a snap may read what is in the home folder and not hidden
        assert page.parent == home and not page.name.startswith(".")
        assert page.stat().st_mode & 0o077 == 0


def test_the_library_is_compiled_while_jupyterlab_runs(started, home):
    assert eventually(lambda: any(home.glob("compiled/*/recursion.smooth*.nbc")))
