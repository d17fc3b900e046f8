"""Static decks and handouts, in a real browser with outside requests blocked."""

import base64
import io
import re
from contextlib import chdir
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image

pytest.importorskip("playwright")
pytest.importorskip("sphinx_revealjs")

from accessibility import ZOOMED, serious_faults, sideways_scroll_when_zoomed
from browsers import BROWSERS, launched
from ordinary_answers import ANSWERS
from playwright.sync_api import expect

import forecasting_lib as fl
from forecasting_course.cli import main
from forecasting_course.publish import browser, check, output_folder, render, slides, sources

CHAPTERS = sources.chapters(Path(__file__).parents[2])


def prose(source, kind="slide"):
    return new_markdown_cell(source, metadata={"slideshow": {"slide_type": kind}})


def code(data, about=None, tags=()):
    output = new_output("display_data", data, metadata=about or {})
    return new_code_cell("the_code()", outputs=[output], metadata={"tags": list(tags)})


def png():
    picture = io.BytesIO()
    Image.new("RGB", (90, 40)).save(picture, "png")
    return base64.b64encode(picture.getvalue()).decode()


def save(path, *cells):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=list(cells)), path)
    return path


def write_talk(course):
    table = fl.reveal(pd.DataFrame({"actual": [71, 72], "level": [81, 82]}))
    slider = fl.slider(lambda alpha: fl.ses([3, 5, 4], alpha=alpha, level0=3), alpha=(0.5, 0, 1, 0.25))
    save(course / "notebooks/02-next.ipynb", prose("# Next"))
    return save(
        course / "notebooks/01-talk.ipynb",
        prose("# Année <b>\n\n[next](02-next.ipynb), [exercises](exercises/01-talk.ipynb)"),
        prose("left out", "skip"),
        prose("the answer", "fragment"),
        prose("## Table"),
        code({"application/javascript": table.script()}),
        prose("the moral", None),
        prose("## Slider"),
        code({"application/javascript": slider.script()}, tags=["hide-input"]),
        prose(r"Say $\alpha$ aloud", "notes"),
        prose("## Figure"),
        code({"image/png": png()}, {"image/png": {"alt": 'A "<flat>" line'}}, tags=["hide-input"]),
    )


@pytest.fixture
def talk(tmp_path):
    return write_talk(tmp_path)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """The folder that `slides` makes in a course, with the whole browser that most people have."""
    course = tmp_path_factory.mktemp("course")
    write_talk(course)
    with chdir(course), pytest.MonkeyPatch.context() as patch:
        patch.setattr(browser, "PROGRAMS", [name for name in browser.PROGRAMS if "headless" not in name])
        assert main(["slides"]) == 0
    return course / "build/slides"


def test_no_slide_of_any_chapter_has_a_fault():
    reports = check.static_decks(CHAPTERS)
    assert reports and all(report.slides >= 10 for report in reports)
    assert not any(report.faults for report in reports), "\n".join(map(str, reports))


def test_a_slide_shows_a_figures_code_without_its_description(tmp_path):
    source = 'y = 1\nalt = (\n    "It rises."\n)\n\nplot(y, alt=alt)'
    (slide,) = slides.slides_of(save(tmp_path / "a.ipynb", new_code_cell(source)))
    assert BeautifulSoup(slide.steps[0], "html.parser").text == "y = 1\nplot(y, alt=alt)\n"


def test_a_deck_reads_markdown_as_a_markers_page_does(tmp_path):
    html = render.cell_html(new_markdown_cell(f"{ANSWERS[0]}\n\n{ANSWERS[17]}"), tmp_path)
    assert '<th align="right">$|e_t|$</th>' in html
    assert '<span class="k">if</span>' in html and '\n    <span class="n">cost</span>' in html


def test_the_check_names_each_fault_and_its_slide(tmp_path, capsys):
    notebook = save(
        tmp_path / "faulty.ipynb",
        prose("# Sound\n\n$x_1$ costs \\$5 or \\$6, and `\\alpha` is code."),
        prose("## Tall"),
        prose("line\n\n" * 20, "fragment"),
        prose("## Wide\n\n$$" + "x + " * 50 + "x$$"),
        prose("## Raw\n\nAn unclosed $\\alpha"),
        prose("## Misspelt\n\n$\\alhpa$"),
        prose("## Missing\n\n![a plot](nowhere.png)"),
        prose("## Undescribed"),
        code({"image/png": png()}),
        prose("## Remote\n\n![a plot](http://example.invalid/plot.png)"),
        prose("## Which is right?\n\nThis one."),
        prose("## Asked\n\nWhich is right?"),
        prose("This one.", "notes"),
        prose("## Question: why?\n\nThink about it."),
        prose("## Answered\n\n> **Question.** Why?"),
        prose("Because.", "fragment"),
    )
    assert main(["slides", str(notebook), "--check", "--pictures", str(tmp_path / "pictures")]) == 1
    assert re.sub(r"\d+ px", "N px", capsys.readouterr().out).splitlines() == [
        "faulty: 12 slides, faults: 10",
        '  slide 2 "Tall": overflow: N px too tall',
        '  slide 3 "Wide": overflow: N px too wide',
        '  slide 4 "Raw": raw TeX: An unclosed $\\alpha',
        '  slide 5 "Misspelt": MathJax error: Undefined control sequence \\alhpa',
        '  slide 6 "Missing": missing image: nowhere.png',
        '  slide 7 "Undescribed": image without alt text',
        '  slide 8 "Remote": missing image: http://example.invalid/plot.png',
        f'  slide 10 "Asked": {check.UNANSWERED}',
        f'  slide 11 "Question: why?": {check.UNANSWERED}',
        "  needs the network: http://example.invalid/plot.png",
    ]
    assert [path.name for path in (tmp_path / "pictures").iterdir()] == ["faulty-1.png"]


def test_a_handout_has_two_slides_to_a_page(built):
    assert len(re.findall(rb"/Type /Page\b", (built / "01-talk.pdf").read_bytes())) == 2


def on_screen(slide):
    phrases = [
        "aloud",
        "left out",
        "the answer",
        "the_code",
        "72",
        "81",
        "82",
        "the moral",
        "Slider",
        "Figure",
    ]
    shown = slide.inner_text()
    return [phrase for phrase in phrases if phrase in shown]


def press(page, key):
    page.keyboard.press(key)
    return on_screen(page.locator("section.present"))


@pytest.fixture(scope="class", params=BROWSERS)
def page(request, built):
    expect.set_options(timeout=60_000)
    with launched(request.param) as program:
        page = program.new_page(viewport={"width": 1280, "height": 720})
        page.set_default_timeout(120_000)
        yield page


@pytest.fixture(scope="module")
def chapter(tmp_path_factory):
    """A deck with formulas, tables, figures and a slider."""
    return slides.write_decks([CHAPTERS[1]], tmp_path_factory.mktemp("chapter"))[0]


class TestABuiltDeck:
    def test_it_opens_from_the_index_and_takes_one_press_a_step_each_way(self, page, built):
        page.goto((built / "index.html").as_uri())
        page.get_by_text("Année <b>").click()
        page.wait_for_function("window.Reveal?.isReady()")
        links = page.locator("section a").evaluate_all("all => all.map(a => a.href)")
        assert links == [(built / "02-next.html").as_uri()]
        table = ["the_code", "72", "81", "82", "the moral"]
        steps = [[], ["the answer"], table[:2], table[:3], table[:4], table, ["Slider"], ["Figure"]]
        assert [press(page, "Space") for _ in steps[1:]] == steps[1:]
        assert page.locator("section.present img").get_attribute("alt") == 'A "<flat>" line'
        assert [press(page, "PageUp") for _ in steps[1:]] == steps[-2::-1]

    def test_a_clicker_moves_on_from_a_slider_and_leaves_it_alone(self, page, built):
        slides.open_deck(page, built / "01-talk.html")
        page.evaluate("Reveal.slide(2)")
        page.get_by_label("α").focus()
        assert press(page, "ArrowRight") == ["Slider"]
        assert press(page, "PageDown") == ["Figure"]
        assert "α = 0.75" in page.locator(".fl-caption").text_content()

    def test_the_speakers_window_opens_on_the_same_slide_with_its_notes(self, page, built):
        slides.open_deck(page, built / "01-talk.html")
        page.evaluate("Reveal.slide(2)")
        with page.expect_popup() as opened:
            page.keyboard.press("s")
        speaker = opened.value
        speaker.locator(".speaker-controls-notes .value", has_text="aloud").locator("svg").wait_for()
        for frame, heading in (("#current-slide", "Slider"), ("#upcoming-slide", "Figure")):
            expect(speaker.frame_locator(f"{frame} iframe").locator("section.present h2")).to_have_text(
                heading
            )
        assert on_screen(page.locator("section.present")) == ["Slider"]
        speaker.close()

    def test_the_handout_shows_every_step(self, page, built):
        slides.open_deck(page, built / "01-talk.html", "handout")
        assert on_screen(page.locator("main")) == [
            *("the answer", "the_code", "72", "81", "82", "the moral", "Slider", "Figure")
        ]

    def test_a_chapter_has_no_fault_and_its_formulas_are_mathml(self, page, chapter):
        slides.open_deck(page, chapter)
        formulas = page.locator(".slide-content mjx-container").count()
        assert page.locator(".slide-content mjx-assistive-mml > math").count() == formulas > 0
        assert [found for found in page.evaluate(check.STEP_THROUGH) if found["faults"]] == []


@pytest.mark.parametrize("page", ["chromium"], indirect=True)
class TestByTouchKeyboardOrScreenReader:
    def test_dragging_a_slider_by_touch_does_not_turn_the_slide(self, page, built):
        phone = page.context.browser.new_page(has_touch=True, is_mobile=True)
        slides.open_deck(phone, built / "01-talk.html")
        phone.evaluate("Reveal.slide(2)")
        screen = phone.context.new_cdp_session(phone)

        def swipe_left(part):
            box = part.bounding_box()
            x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
            for kind, left in (("touchStart", 0), ("touchMove", 30), ("touchMove", 70), ("touchMove", 120)):
                screen.send(
                    "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x - left, "y": y}]}
                )
            screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

        swipe_left(phone.get_by_role("slider"))
        expect(phone.locator(".fl-caption")).to_contain_text("α = 0.25")
        assert on_screen(phone.locator("section.present")) == ["Slider"]
        swipe_left(phone.locator(".fl-plot svg"))
        expect(phone.locator("section.present h2")).to_have_text("Figure")
        phone.close()

    def test_axe_finds_no_serious_fault(self, page, built, chapter):
        """The handout's view has every slide of a deck in sight at once."""
        page.goto((built / "index.html").as_uri())
        assert serious_faults(page) == [] and sideways_scroll_when_zoomed(page) == 0
        for deck, view in ((built / "01-talk.html", ""), (chapter, "handout")):
            slides.open_deck(page, deck, view)
            assert serious_faults(page) == []

    def test_the_tab_key_leads_to_one_page_that_can_be_zoomed(self, page, chapter):
        slides.open_deck(page, chapter)
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        page.wait_for_url(re.compile(r"\?read$"))
        page.evaluate("deckReady")
        assert sideways_scroll_when_zoomed(page) == 0
        page.set_viewport_size(ZOOMED)
        assert page.locator("main p").first.evaluate("(p) => getComputedStyle(p).fontSize") == "20px"
        assert serious_faults(page, ["dark"]) == []
        page.set_viewport_size({"width": 1280, "height": 720})


def test_without_a_browser_decks_are_built_and_only_our_files_go(talk, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv(browser.SETTING, str(tmp_path / "no-such-browser"))
    out = tmp_path / "out"
    out.mkdir()
    (out / "mine.html").write_bytes(b"mine")
    assert main(["slides", "--course", str(tmp_path), "--out", str(out)]) == 0
    assert "PDF handouts were left out" in capsys.readouterr().err
    assert "PDF" not in (out / "index.html").read_text(encoding="utf-8")

    assert main(["slides", str(talk), "--out", str(out)]) == 0  # one deck again: the other stays
    for name in ("index.html", "01-talk.html"):
        assert 'href="02-next.html"' in (out / name).read_text(encoding="utf-8")

    (talk.parent / "02-next.ipynb").unlink()
    assert main(["slides", "--course", str(tmp_path), "--out", str(out)]) == 0
    assert sorted(path.name for path in out.glob("*.html")) == ["01-talk.html", "index.html", "mine.html"]


def test_a_file_of_the_users_is_never_overwritten(talk, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv(browser.SETTING, str(tmp_path / "no-such-browser"))
    (tmp_path / "index.html").write_bytes(b"mine")
    assert main(["slides", str(talk), "--out", str(tmp_path)]) == 1
    assert "index.html was not made by this command" in capsys.readouterr().err
    assert (tmp_path / "index.html").read_bytes() == b"mine"


def test_a_folder_with_no_course_is_refused(tmp_path, capsys):
    assert main(["slides", "--course", str(tmp_path)]) == 1
    assert "the folder that holds notebooks/" in capsys.readouterr().err


def test_a_notebook_is_taken_from_the_course_that_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv(browser.SETTING, str(tmp_path / "no-such-browser"))
    for course in ("clone", "copy"):
        save(tmp_path / course / "notebooks/04-holt.ipynb", prose(f"# From the {course}"))
    monkeypatch.chdir(tmp_path / "clone")
    for notebook in ("notebooks/04-holt.ipynb", "../copy/notebooks/04-holt.ipynb"):
        assert main(["slides", "--course", "../copy", notebook]) == 0
        assert "From the copy" in Path("build/slides/04-holt.html").read_text(encoding="utf-8")


def test_the_decks_and_the_site_refuse_each_others_folder(built, tmp_path, capsys):
    (tmp_path / "site").mkdir()
    for name in ("index.html", "searchindex.js"):
        (tmp_path / "site" / name).write_bytes(b"the site")
    output_folder.deliver(tmp_path / "site", tmp_path / "out", "site")
    assert main(["slides", "--course", str(built.parents[1]), "--out", str(tmp_path / "out")]) == 1
    assert "what another command built" in capsys.readouterr().err
    assert [path.read_bytes() for path in (tmp_path / "out").glob("[!.]*")] == [b"the site"] * 2
    with pytest.raises(ValueError, match="what another command built"):
        output_folder.deliver(tmp_path / "site", built, "site")
