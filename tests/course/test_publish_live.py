"""The course in a real JupyterLab, with outside requests blocked. The tests share one, to save time."""

import re
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

pytest.importorskip("playwright")

from accessibility import serious_faults
from ordinary_answers import ANSWERS, COMMENT, OUTLINE
from playwright.sync_api import expect

from forecasting_course.coursework import rendering, returning
from forecasting_course.execution import KERNEL_METADATA
from forecasting_course.publish import browser, check, lab, slides

CHAPTER = Path(__file__).parents[2] / "notebooks/02-ses-by-hand.ipynb"
NOTEBOOK = "jupyterapp.shell.currentWidget.content"


def cell(make, source, kind=None):
    return make(source, metadata={"slideshow": {"slide_type": kind}} if kind else {})


TALK = [
    cell(new_markdown_cell, "# Title", "slide"),
    cell(new_markdown_cell, "A long aside.\n\n" * 60, "skip"),
    cell(new_code_cell, "import pandas as pd, forecasting_lib as fl; runs = []", "skip"),
    cell(new_code_cell, "rows = pd.DataFrame({'actual': [71, 72], 'level': [81, 82]})", "skip"),
    cell(new_markdown_cell, "## Counting", "slide"),
    cell(new_code_cell, "runs.append(1); print(f'run {len(runs)}')"),
    cell(new_markdown_cell, "aloud", "notes"),
    cell(new_markdown_cell, "first", "fragment"),
    cell(new_markdown_cell, "second"),
    cell(new_markdown_cell, "third"),
    cell(new_markdown_cell, "## Table", "slide"),
    cell(new_code_cell, "fl.reveal(rows)"),
    cell(new_markdown_cell, "the moral"),
    cell(new_markdown_cell, "## Slider", "slide"),
    cell(new_code_cell, "fl.slider(lambda alpha: fl.ses([3, 5, 4], alpha=alpha, level0=3), alpha=0.5)"),
    cell(new_markdown_cell, "## Figure", "slide"),
    cell(new_code_cell, 'alt = (\n    "A described line."\n)\nfl.plot([3, 5, 4], alt=alt)'),
    cell(new_markdown_cell, "## Last\n\nSee [the manual](manual.md#holts-far-end).", "slide"),
    cell(new_markdown_cell, "goodbye", "notes"),
]
STEPS = [
    "Title",
    "Counting",
    "Counting first second third",
    "Table 72",
    "Table 72 81",
    "Table 72 81 82",
    "Table 72 81 82 moral",
    "Slider",
    "Figure",
    "Last",
]
PHRASES = [*dict.fromkeys(" ".join(STEPS).split()), "import", "described", "aloud", "goodbye"]


def on_screen(page):
    shown = page.evaluate("document.querySelector('.live-deck')?.innerText ?? ''")
    return " ".join(phrase for phrase in PHRASES if phrase in shown)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    return on_screen(page)


def sources(page):
    return page.evaluate(f"{NOTEBOOK}.widgets.map((cell) => cell.model.sharedModel.getSource())")


MANUAL = (
    "# The manual\n\n[down](#holts-far-end)\n\n"
    + "A line.\n\n" * 80
    + "## Holt's far end\n\n[up](#the-manual)"
)


def save(path, cells):
    path.parent.mkdir(exist_ok=True)
    nbformat.write(new_notebook(cells=cells, metadata=KERNEL_METADATA), path)
    return path


@pytest.fixture(scope="module")
def jupyterlab():
    expect.set_options(timeout=60_000)
    with browser.chromium() as chromium, lab.jupyterlab(chromium) as opened:
        yield opened


def test_a_marker_sees_ordinary_answers_as_they_looked_in_jupyterlab(jupyterlab):
    page = jupyterlab.page
    cells = [new_markdown_cell(f"{answer}\n\n$end$") for answer in ANSWERS]
    comment = returning._markers_cell(COMMENT)  # as it goes back to Canvas, in a notebook
    page.set_viewport_size({"width": 1000, "height": 5000})
    jupyterlab.open(save(jupyterlab.folder / "answers.ipynb", [comment, *cells]))
    shown = page.locator(".jp-MarkdownOutput:has(p:last-child mjx-container)")
    shown.nth(len(ANSWERS) - 1).wait_for(state="attached")
    seen = [cell.evaluate(OUTLINE) for cell in shown.all()]
    note = page.locator(".jp-MarkdownOutput .alert").inner_text()
    jupyterlab.close()
    page.set_viewport_size({"width": 1280, "height": 720})
    assert note == COMMENT
    with page.context.new_page() as blank:
        blank.set_content("".join(f"<div>{rendering.shown('markdown', c.source, {})}</div>" for c in cells))
        ours = [cell.evaluate(OUTLINE) for cell in blank.locator("body > div").all()]
    assert dict(zip(ANSWERS, ours, strict=True)) == dict(zip(ANSWERS, seen, strict=True))
    assert all("<table>" in outline for outline in ours[:5])


def test_a_chapter_fits_when_it_is_run_and_presented(jupyterlab):
    report = check.live_deck(jupyterlab, CHAPTER)
    assert report.faults == []
    assert report.slides == len(slides.slides_of(CHAPTER))


OUTPUTS = [
    "import warnings\nimport forecasting_lib as fl\ny = [20, 22, 18, 21, 22]",
    "fl.slider(lambda alpha: fl.ses(y, alpha=alpha, level0=20), h=2, alt='Sliding.', alpha=0.49)",
    "fl.plot(y, alt='A \"<flat>\" line.')",
    "fl.reveal(fl.ses([21, 35], alpha=0.5, level0=13).table())",
    "fl.ses([21, 35], alpha=0.5, level0=13).explain(1)",
    "batch = fl.fit_many([y, []], fl.naive)",
    "with warnings.catch_warnings(record=True) as caught:\n"
    "    fl.fit_many([y, []], fl.naive, progress=False)\n"
    "print('caught', caught[0].category.__name__)",
]


def test_outputs_work_and_speak_when_run_when_reopened_and_when_not_trusted(jupyterlab):
    page = jupyterlab.page
    page.set_viewport_size({"width": 1280, "height": 2400})
    saved = save(jupyterlab.folder / "mine.ipynb", [new_code_cell(code) for code in OUTPUTS])

    def hear_the_outputs():
        for description in ("Sliding.", 'A "<flat>" line.'):
            expect(page.get_by_role("img", name=description)).to_be_visible()
        expect(page.get_by_role("columnheader", name="forecast")).to_have_attribute("scope", "col")
        expect(page.locator(".jp-RenderedLatex mjx-assistive-mml math")).to_have_count(1)

    def use_the_outputs():
        page.get_by_role("slider").press("ArrowRight")
        page.keyboard.press("ArrowUp")
        page.keyboard.press("ArrowDown")
        assert page.inner_text(".fl-caption") == "SES with α = 0.5: SSE 18.31"
        page.get_by_text("Hide the rows").press("Enter")
        shown = page.locator(".fl-reveal td span:visible").filter(has_text=re.compile(r"\d"))
        assert shown.all_inner_texts() == ["13", "21", "35"]

    jupyterlab.open(saved)
    jupyterlab.run()
    page.get_by_text("caught DataWarning").wait_for()
    hear_the_outputs()
    use_the_outputs()
    jupyterlab.command("docmanager:save")
    jupyterlab.close()

    jupyterlab.open(saved)
    use_the_outputs()
    assert page.inner_text(".fl-note").startswith("Note. 1 series fitted, 1 failed.\n")
    assert not re.search(r"%\||series/s|DataWarning:|Error", page.inner_text(".jp-Notebook"))
    jupyterlab.close()

    cells = nbformat.read(saved, 4).cells
    cells[0].source += "  # changed elsewhere, so no longer trusted"
    jupyterlab.open(save(jupyterlab.folder / "exercises/mine.ipynb", cells))
    hear_the_outputs()
    expect(page.locator(".fl-note:visible")).to_have_count(1)
    assert not page.locator(".fl-slider:visible").count()
    # It has its chapter's file name, so its tab must say what it is.
    tab = page.locator(".jp-mod-current .lm-TabBar-tabLabel").filter(has_text="mine.ipynb")
    assert "Exercises" in tab.evaluate("(tab) => getComputedStyle(tab, '::before').content")
    # On Binder or a hub every notebook is untrusted, and running it brings the sliders.
    jupyterlab.run()
    use_the_outputs()
    jupyterlab.close()
    page.set_viewport_size({"width": 1280, "height": 720})


@pytest.fixture(scope="class")
def talk(jupyterlab):
    (jupyterlab.folder / "manual.md").write_text(MANUAL, encoding="utf-8")
    jupyterlab.open(save(jupyterlab.folder / "talk.ipynb", TALK))
    jupyterlab.run()
    return jupyterlab.page


@pytest.fixture
def page(talk):
    """The talk, on its first slide."""
    if not talk.locator(".live-deck").count():
        talk.get_by_role("tab", name="talk.ipynb").click()
        talk.get_by_role("button", name="Present").click()
    press(talk, "PageUp", "Home")
    return talk


class TestGivingATalk:
    @pytest.mark.parametrize(
        ("on", "back"),
        [
            ("Space", "Shift+Space"),
            ("ArrowRight", "ArrowLeft"),
            ("ArrowDown", "ArrowUp"),
            ("PageDown", "PageUp"),
        ],
    )
    def test_one_press_is_one_step_in_each_direction(self, page, on, back):
        assert [press(page, on) for _ in STEPS] == [*STEPS[1:], STEPS[-1]]
        assert [press(page, back) for _ in STEPS] == [*STEPS[-2::-1], STEPS[0]]

    def test_a_cell_before_notes_runs_in_place_and_the_keys_live_on(self, page):
        assert press(page, "Space", "Shift+Enter") == "Counting"
        expect(page.get_by_text("run 2")).to_be_visible()
        page.locator(".cm-content", has_text="runs.append").click()
        assert press(page, "End", "Space", "#", "b", "Shift+Enter") == "Counting"
        expect(page.get_by_text("run 3")).to_be_visible()
        assert sources(page)[5] == TALK[5].source + " #b"
        page.locator(".cm-content", has_text="runs.append").click()
        assert press(page, "End", "ArrowDown") == "Counting"  # out of the editor, towards the notes
        assert press(page, "PageDown") == STEPS[2]

    def test_a_clicker_moves_on_from_a_slider_and_leaves_it_alone(self, page):
        slider = page.locator("input[type=range]")
        press(page, "End", "PageUp", "PageUp")
        slider.click()
        before = int(slider.input_value())
        assert press(page, "ArrowRight") == "Slider"
        assert press(page, "PageDown") == "Figure"
        assert int(slider.input_value()) == before + 1

    def test_jupyters_shortcuts_do_not_change_the_chapter(self, page):
        before = sources(page)
        press(page, "Space", "b")
        expect(page.locator(".deck-blank")).to_have_count(1)
        keys = ["b", "a", "d", "d", "x", "v", "m", "1", "Shift+M", "Control+Shift+ArrowUp", "Alt+Enter"]
        assert press(page, *keys, "End", "Shift+Enter") == "Last"
        page.wait_for_timeout(200)  # JupyterLab acts on a key a moment after it is pressed
        assert sources(page) == before

    @pytest.mark.parametrize(("width", "height"), [(1920, 1080), (1024, 768), (2560, 1080), (1280, 720)])
    def test_a_slide_is_as_large_as_the_window_allows(self, page, width, height):
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("new Promise(requestAnimationFrame)")
        wide = min(width, height * 16 / 9)
        box = {
            "x": (width - wide) / 2,
            "y": (height - wide * 9 / 16) / 2,
            "width": wide,
            "height": wide * 9 / 16,
        }
        assert page.locator(".live-deck .jp-Notebook").bounding_box() == pytest.approx(box, abs=1)

    def test_escape_gives_back_the_whole_notebook_and_present_resumes(self, page):
        assert press(page, "Space", "Space", "Space", "Escape") == ""
        expect(page.get_by_text("aloud").last).to_be_visible()
        assert page.locator(".fl-covered").count() == 0
        page.get_by_role("button", name="Present").click()
        assert on_screen(page) == "Table 72"

    @pytest.mark.parametrize("way_out", ["key", "button"])
    def test_keys_pressed_after_the_end_are_not_typed_into_a_cell(self, page, way_out):
        before = sources(page)
        press(page, "Space")
        if way_out == "key":
            press(page, "Escape")
        else:
            page.get_by_role("button", name="End").click()
        expect(page.locator(".jp-Cell.jp-mod-active", has_text="runs.append")).to_be_in_viewport()
        page.wait_for_timeout(300)  # JupyterLab opens an editor a moment after it is asked to
        expect(page.locator(".jp-Cell.jp-mod-active")).to_be_in_viewport()
        assert page.evaluate(f"{NOTEBOOK}.mode") == "command"
        press(page, "Space", ".")
        assert sources(page) == before

    def test_a_double_click_on_present_shows_the_title(self, page):
        press(page, "Escape")
        page.get_by_role("button", name="Present").dblclick()
        page.wait_for_timeout(300)
        expect(page.locator(".live-deck").get_by_role("heading", name="Title")).to_be_visible()
        page.locator(".live-deck h1").dblclick()  # one that is meant still opens the editor
        expect(page.locator(".live-deck .cm-content", has_text="# Title")).to_be_visible()

    def test_a_description_shows_only_while_its_cell_is_edited(self, page):
        assert press(page, "End", "PageUp") == "Figure"
        page.locator(".cm-line", has_text="fl.plot").click()
        assert on_screen(page) == "Figure described"

    def test_a_link_to_the_manual_opens_it_rendered_at_the_section(self, page):
        press(page, "End")
        page.get_by_role("link", name="the manual").click()
        far_end = page.get_by_role("heading", name="Holt's far end")
        expect(far_end).to_be_in_viewport()
        page.get_by_role("link", name="up", exact=True).click()
        expect(far_end).not_to_be_in_viewport()
        page.get_by_role("link", name="down", exact=True).click()
        expect(far_end).to_be_in_viewport()

    def test_a_slide_can_be_read_in_the_dark_theme(self, jupyterlab, page):
        jupyterlab.command("apputils:change-theme", theme="JupyterLab Dark")
        page.wait_for_selector("[data-jp-theme-light=false]:not(:has(#jupyterlab-splash))", state="attached")
        for key in ("Space", "End"):
            press(page, key)
            assert (
                serious_faults(page, ["dark"], within=".live-deck .deck-on-slide .jp-RenderedMarkdown") == []
            )

    def test_after_the_browser_is_closed_the_notebook_opens_as_a_notebook(self, page):
        press(page, "Space")
        page.reload()
        expect(page.get_by_role("button", name="Present")).to_be_visible()
        expect(page.get_by_text("aloud").last).to_be_visible()
