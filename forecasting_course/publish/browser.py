"""Driving whichever Chromium, Chrome or Edge the computer has."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from playwright.sync_api import Browser, Error, Page, Playwright, Route, sync_playwright

SETTING = "FORECASTING_COURSE_BROWSER"
# The first is Chromium without its toolbars, which take a second to build for each window.
PROGRAMS = ("chromium-headless-shell", "chromium", "google-chrome", "chromium-browser")


class NoBrowser(ValueError):
    """No browser could be started."""


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright, launch(playwright) as browser:
        yield browser


def launch(playwright: Playwright) -> Browser:
    if chosen := os.environ.get(SETTING):
        try:
            return playwright.chromium.launch(executable_path=chosen)
        except Error as problem:
            raise NoBrowser(f"{SETTING} names {chosen}, which did not start as a browser.") from problem
    on_path = filter(None, map(shutil.which, PROGRAMS))
    # No channel means the browser that `playwright install chromium` downloads.
    candidates = [(path, None) for path in on_path] + [(None, name) for name in ("chrome", "msedge", None)]
    for path, channel in candidates:
        with suppress(Error):
            return playwright.chromium.launch(executable_path=path, channel=channel)
    raise NoBrowser(f"no Chromium, Chrome or Edge was found. Install one, or set {SETTING} to its program.")


@contextmanager
def offline_page(browser: Browser, home: str = "file:") -> Iterator[tuple[Page, list[str]]]:
    """A 1280×720 page that can load only addresses starting with `home`, and the list of those refused."""
    refused: list[str] = []

    def refuse(route: Route) -> None:
        refused.append(route.request.url)
        route.abort()

    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        context.route(re.compile(f"^(?!{re.escape(home)})"), refuse)
        yield context.new_page(), refused
