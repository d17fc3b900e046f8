"""A throwaway JupyterLab on loopback, for trying a live deck as a lecturer would give it."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from playwright.sync_api import Browser, Page

from forecasting_lib.course.publish.live import LAB_OPTIONS

from .browser import offline_page

PATIENCE = 300  # seconds

LAUNCH = "import forecasting_course.slow_imports, jupyterlab.labapp as lab; lab.main()"
OPTIONS = [
    "--no-browser",
    "--allow-root",
    "--expose-app-in-browser",
    "--ServerApp.ip=127.0.0.1",
    "--ServerApp.port=0",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]

SESSION = "jupyterapp.shell.currentWidget?.sessionContext"
IDLE = f"{SESSION}.session?.kernel?.status === 'idle'"

# Which slide is showing, how many there are, and whether this one has more to come.
POSITION = """() => [
  ...document.querySelector(".deck-remote output").value.split(" / ").map(Number),
  Boolean(document.querySelector(".deck-on-slide:is(.deck-to-come, :has(.deck-to-come, .fl-covered))")),
]"""


@contextmanager
def server(scratch: Path) -> Iterator[tuple[str, str]]:
    """Serve `scratch`/course, with settings of its own, and give the address and token."""
    token = secrets.token_hex()
    private = (
        "JUPYTER_CONFIG_DIR",
        "JUPYTER_DATA_DIR",
        "JUPYTER_RUNTIME_DIR",
        "JUPYTERLAB_SETTINGS_DIR",
        "JUPYTERLAB_WORKSPACES_DIR",
    )
    environment = os.environ | {name: str(scratch / name) for name in private} | {"JUPYTER_TOKEN": token}
    command = [sys.executable, "-c", LAUNCH, *OPTIONS, *LAB_OPTIONS]
    log = scratch / "server.log"
    with (
        log.open("wb") as output,
        subprocess.Popen(
            command, cwd=scratch / "course", env=environment, stdout=output, stderr=output
        ) as process,
    ):
        try:
            deadline = time.monotonic() + PATIENCE
            while not (address := _address(scratch)):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise OSError(f"JupyterLab did not start:\n{log.read_text('utf-8', 'replace')}")
                time.sleep(0.1)
            yield address, token
        finally:
            process.terminate()


def _address(scratch: Path) -> str | None:
    """The server's address, once it answers. It writes that down a moment before it listens."""
    try:
        about = json.loads(next(scratch.glob("*/jpserver-*.json")).read_bytes())
        socket.create_connection(("127.0.0.1", about["port"]), PATIENCE).close()
    except (StopIteration, ValueError, OSError):
        return None
    return about["url"]


@dataclass(frozen=True)
class Lab:
    """JupyterLab, open in a page. One serves any number of notebooks, as it is slow to start."""

    page: Page
    folder: Path  # what it serves
    refused: list[str]  # the page's requests to the outside

    def open(self, path: Path) -> None:
        """Open a notebook in `folder`, and wait for its kernel."""
        name = path.relative_to(self.folder).as_posix()
        self.command("docmanager:open", path=name)
        self.page.wait_for_function(f"(name) => {SESSION}?.path === name && {IDLE}", arg=name)

    def command(self, name: str, **arguments: str) -> None:
        self.page.evaluate(
            "async (given) => void await jupyterapp.commands.execute(...given)", [name, arguments]
        )

    def run(self) -> None:
        self.command("notebook:run-all-cells")
        self.page.wait_for_function(IDLE)

    def close(self) -> None:
        """Close the notebook that is in front, without saving it."""
        self.page.evaluate(f"{SESSION}.shutdown().then(() => jupyterapp.shell.currentWidget.dispose())")

    @contextmanager
    def presenting(self, notebook: Path) -> Iterator[None]:
        """A copy of the notebook, run and showing its first slide."""
        copy = Path(mkdtemp(dir=self.folder), "notebooks")
        copy_with_neighbours(notebook, copy)
        self.open(copy / notebook.name)
        self.run()
        self.page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex = 0")
        self.command("deck:start")
        yield
        self.page.locator(".deck-remote").get_by_role("button", name="End").click()
        self.close()


@contextmanager
def jupyterlab(browser: Browser) -> Iterator[Lab]:
    with TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name, "course")
        folder.mkdir()
        with server(Path(name)) as (address, token), offline_page(browser, address) as (page, refused):
            page.set_default_timeout(PATIENCE * 1000)
            page.goto(f"{address}lab?token={token}")
            page.wait_for_function("window.jupyterapp?.restored.then(() => true)")
            yield Lab(page, folder, refused)


def copy_with_neighbours(notebook: Path, copy: Path) -> None:
    """The notebook may read the files beside it, those in images, and those in the course's data folder."""
    copy.mkdir(parents=True)
    shutil.copyfile(notebook, copy / notebook.name)
    for path in notebook.parent.iterdir():
        if path.is_file() and path.suffix != ".ipynb":
            shutil.copyfile(path, copy / path.name)
    if (images := notebook.parent / "images").is_dir():
        shutil.copytree(images, copy / "images")
    if (data := notebook.resolve().parent.parent / "data").is_dir():
        shutil.copytree(data, copy.parent / "data")


def each_slide(page: Page) -> Iterator[None]:
    """Press the space bar to the end of the deck, pausing whenever a slide is complete."""
    while True:
        number, count, more = page.evaluate(POSITION)
        if not more:
            page.evaluate("new Promise(requestAnimationFrame)")
            yield
            if number == count:
                return
        page.keyboard.press("Space")
