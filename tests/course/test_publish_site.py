"""The course site, built from a lecturer's copy and opened from its folder."""

import contextlib
import io
import shutil
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_notebook

pytest.importorskip("playwright")
pytest.importorskip("myst_nb")

from accessibility import serious_faults, sideways_scroll_when_zoomed
from browsers import BROWSERS, launched

import forecasting_lib as fl
from forecasting_course.cli import main
from forecasting_course.publish import browser, output_folder, sources
from forecasting_course.publish.needs_python import answers_from_data
from forecasting_course.start import copy_course

ROOT = Path(__file__).parents[2]
HIDDEN = Path(__file__).with_name("hidden.js").read_text(encoding="utf-8")
SECRET = "zzunpublishedzz"
# benchmarks/every_page.py reads every page.
ONE_OF_EACH_KIND = [
    "search.html?q=damping",
    "notebooks/02-ses-by-hand.html",
    "notebooks/exercises/02-ses-by-hand.html",
    "docs/publishing.html",
]
# Which of the article's controls has the focus, and whether that can be seen.
FOCUS = """() => {
  const controls = [...document.querySelectorAll("article :is(input, button, summary)")];
  const { outlineStyle, boxShadow } = getComputedStyle(document.activeElement);
  const place = controls.filter((part) => part.checkVisibility()).indexOf(document.activeElement);
  return [place, place < 0 || outlineStyle !== "none" || boxShadow !== "none"];
}"""

# The pinned theme and parser use parts of Sphinx that a later release will drop.
pytestmark = pytest.mark.filterwarnings("ignore::sphinx.deprecation.RemovedInSphinx11Warning")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The site of a copy that has coursework in it, and a page that links to the coursework."""
    course = tmp_path_factory.mktemp("course")
    copy_course(ROOT, course)
    shutil.copytree(ROOT / "notebooks/coursework", course / "notebooks/coursework")
    private = nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(f"# {SECRET}")])
    for name in ("coursework/01-marks.ipynb", "Untitled.ipynb"):
        nbformat.write(private, course / "notebooks" / name)
    (course / "docs/mine.md").write_bytes(
        b"# Mine\n\nSee [the *marks*](../notebooks/coursework/01-marks.ipynb)."
    )
    decks = tmp_path_factory.mktemp("decks")  # stand-ins for what `slides` builds
    (decks / "assets").mkdir()
    for name in ("assets/deck.js", "02-ses-by-hand.html", "02-ses-by-hand.pdf", "04-holt.html"):
        (decks / name).write_bytes(b"built")
    (decks / "01-marks.html").write_bytes(SECRET.encode())
    output_folder.deliver(decks, course / "slides", "slides")
    with contextlib.redirect_stderr(io.StringIO()) as warnings:
        assert main(["site", "--course", str(course), "--out", str(course / "site")]) == 0
    assert warnings.getvalue() == ""
    return course / "site"


@pytest.fixture(scope="module")
def pages(site):
    paths = [path for path in site.rglob("*.html") if "_static" not in path.parts]
    return {path.resolve(): BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser") for path in paths}


def test_every_chapter_exercise_set_document_and_function_has_its_place(site, pages):
    listed = {link["href"] for link in pages[(site / "index.html").resolve()].select("article a")}
    for chapter in sources.chapters(ROOT):
        assert {f"notebooks/{chapter.stem}.html", f"notebooks/exercises/{chapter.stem}.html"} <= listed
    assert {f"docs/{path.stem}.html" for path in ROOT.glob("docs/*.md")} | {"README.html"} <= listed
    reference = pages[(site / "reference.html").resolve()]
    for name in fl.__all__:
        assert not callable(getattr(fl, name)) or reference.find(id=f"forecasting_lib.{name}"), name


def test_every_link_and_anchor_leads_somewhere(pages):
    ids = {path: {element["id"] for element in page.find_all(id=True)} for path, page in pages.items()}
    broken = []
    for path, page in pages.items():
        for element in page.find_all(href=True) + page.find_all(src=True):
            written = element.get("href") or element.get("src") or ""
            address = urlsplit(written)
            if address.scheme == "data" or (address.scheme and element.name == "a"):
                continue
            target = (path.parent / unquote(address.path)).resolve() if address.path else path
            lost = address.fragment and unquote(address.fragment) not in ids.get(target, ())
            if address.netloc or not target.is_file() or lost:
                broken.append(f"{path.name}: {written}")
    assert broken == []


def test_every_figure_is_there_with_its_alt_text(site, pages):
    assert all(image.get("alt", "").strip() for page in pages.values() for image in page.find_all("img"))
    for chapter in sources.chapters(ROOT):
        outputs = [output for cell in nbformat.read(chapter, 4).cells for output in cell.get("outputs", [])]
        stored = [
            output.metadata["image/png"]["alt"] for output in outputs if "image/png" in output.get("data", {})
        ]
        page = pages[(site / "notebooks" / f"{chapter.stem}.html").resolve()]
        assert [image["alt"] for image in page.select(".cell_output img")] == stored


def test_coursework_stays_out_even_when_a_page_links_to_it(site, pages):
    assert "See the marks." in pages[(site / "docs/mine.html").resolve()].get_text()
    assert not list(site.rglob("*.ipynb")) and not (site / "notebooks/coursework").exists()
    assert not any(SECRET.encode() in path.read_bytes() for path in site.rglob("*") if path.is_file())


def test_every_answer_is_folded_away(site, pages):
    for path in site.glob("notebooks/exercises/[0-9]*.html"):
        page = pages[path.resolve()]
        answers = page.select(".tag_answer, .tag_solution")
        assert answers and all(cell.find_parent("details", class_="solution") for cell in answers)
        assert not page.select("details.solution h2, details.solution[open]")


def test_a_chapter_links_to_its_deck_and_handout_if_they_are_built(site, pages):
    links = {
        path.stem: [link["href"] for link in page.select(".downloads a")]
        for path, page in pages.items()
        if page.find(class_="downloads")
    }
    assert links == {
        "02-ses-by-hand": ["../slides/02-ses-by-hand.html", "../slides/02-ses-by-hand.pdf"],
        "04-holt": ["../slides/04-holt.html"],
    }
    assert (site / "slides/assets/deck.js").exists()


def test_a_part_that_needs_python_says_so(site, pages):
    def cell(source, *tags):
        return new_code_cell(source, metadata={"tags": list(tags)})

    cells = [
        cell("import forecasting_lib as fl\nnile = fl.load('nile')"),
        cell("a = fl.mae([1, 2], [2, 2])", "answer"),
        cell("fit = fl.ses(nile)", "solution"),
        cell("b = fit.sse", "answer"),
        cell("c = nile.max()", "answer", "by-hand"),
        cell("fit = 3\nd = fit + sum(nile for nile in [1, 2])", "answer"),
        cell("e = fl.load('co2').mean()", "answer"),
    ]
    assert [found.source[0] for found in answers_from_data(new_notebook(cells=cells))] == ["b", "e"]
    text = str(pages[(site / "notebooks/exercises/02-ses-by-hand.html").resolve()])
    assert text.index("Your answer to 2.1a") < text.index("This part needs Python")


def test_no_page_is_over_two_megabytes(pages):
    assert [path.name for path in pages if path.stat().st_size > 2_000_000] == []


def test_a_chapter_and_its_exercises_differ_in_title_and_link_to_each_other(site, pages):
    for chapter in sources.chapters(ROOT):
        name = f"{chapter.stem}.html"
        taught, set_ = (
            pages[(site / part / name).resolve()] for part in ("notebooks", "notebooks/exercises")
        )
        assert "exercises" in set_.title.text and "exercises" not in taught.title.text
        assert taught.select(f'article a[href="exercises/{name}"]') and set_.select(
            f'article a[href="../{name}"]'
        )
        assert "These are the worked solutions" not in set_.get_text()


@pytest.fixture(scope="class", params=BROWSERS)
def program(request):
    with launched(request.param) as program:
        yield program


@pytest.fixture
def page(program):
    """A page that must make no request to the outside, and meet no error."""
    with browser.offline_page(program) as (page, refused):
        errors = []
        page.on("pageerror", lambda error: errors.append(f"{page.url}: {error}"))
        yield page
    assert errors == refused == []


class TestInABrowser:
    def test_nothing_is_hidden_on_a_phone_or_a_laptop(self, site, pages, page, program):
        """Chromium reads every page, in the dark. Firefox reads those with the widest results."""
        paths = [path for path, source in pages.items() if source.article]
        if program.browser_type.name == "firefox":
            paths = [
                path for path in paths if path.stem in ("04-holt", "06-holt-winters", "formulas", "drills")
            ]
        else:
            page.emulate_media(color_scheme="dark")
        faults, widths = [], [390, 1366]
        page.set_viewport_size({"width": widths[0], "height": 800})
        for path in paths:
            page.goto(path.as_uri())
            for width in widths:  # in turns, so that pages are both opened at a width and resized to it
                page.set_viewport_size({"width": width, "height": 800})
                faults += [f"{path.name} at {width}: {fault}" for fault in page.evaluate(HIDDEN)]
            widths.reverse()
        assert faults == []
        theme = "light" if program.browser_type.name == "firefox" else "dark"
        assert page.get_attribute("html", "data-theme") == theme

    def test_a_result_that_is_cut_off_would_be_noticed(self, site, page):
        page.goto((site / "index.html").as_uri())
        page.locator("article p").first.evaluate("(p) => p.style = 'white-space: nowrap; overflow: auto'")
        assert page.evaluate(HIDDEN)[0].startswith("scrolls")

    def test_answers_are_checked_by_keyboard_and_kept_over_a_reload(self, site, page):
        page.goto((site / "notebooks/exercises/02-ses-by-hand.html").as_uri())
        form = page.get_by_role("form", name="2.1a")
        for answer, verdict in [("69.6", "✗ Not yet. You have swapped"), ("65.4", "✓ Correct.")]:
            form.locator("input").fill(answer)
            assert form.get_by_role("status").text_content() == ""
            page.keyboard.press("Enter")
            assert form.get_by_role("status").inner_text().startswith(verdict)
        page.reload()
        assert form.locator("input").input_value() == "65.4"
        solution = page.locator(".tag_answer").first
        assert not solution.is_visible()
        page.get_by_text("Show the solution").first.click()
        assert solution.is_visible()

    def test_arrow_keys_move_a_slider_and_do_not_turn_the_page(self, site, page):
        page.goto((site / "notebooks/02-ses-by-hand.html").as_uri())
        page.get_by_role("slider").first.press("End")
        page.keyboard.press("ArrowLeft")
        assert "α = 0.99:" in page.locator(".fl-caption").first.inner_text()

    def test_search_works_offline(self, site, page):
        page.goto((site / "search.html").as_uri() + "?q=damping")
        page.locator("#search-results a[href*='05-damping.html']").first.click()
        page.wait_for_url("**/05-damping.html*")
        assert "amping" in page.locator("article h1").inner_text()


@pytest.mark.parametrize("program", ["chromium"], indirect=True)
class TestByTouchKeyboardOrScreenReader:
    @pytest.fixture
    def phone(self, program):
        with program.new_page(viewport={"width": 390, "height": 800}, has_touch=True, is_mobile=True) as page:
            yield page

    def test_sliders_rows_and_drills_work_by_touch(self, site, phone):
        phone.goto((site / "notebooks/02-ses-by-hand.html").as_uri())
        phone.get_by_role("slider").first.tap(position={"x": 1, "y": 15})
        assert "α = 0:" in phone.locator(".fl-caption").first.inner_text()
        phone.get_by_role("button", name="Hide the rows").first.tap()
        assert phone.locator(".fl-covered").count()

        phone.goto((site / "notebooks/exercises/drills.html").as_uri())
        phone.get_by_text("Problem A").first.tap()
        assert phone.locator("table:visible").count() == 1  # the working stays folded
        phone.locator("td input").first.fill("-1")
        phone.get_by_role("button", name="Check").tap()
        assert "The first wrong cell is the forecast" in phone.locator(".fl-verdict").first.inner_text()

    def test_a_search_result_opens_at_the_section(self, site, phone):
        phone.goto((site / "search.html").as_uri() + "?q=safety+stock")
        phone.locator("#search-results a[href$='notebooks/13-from-forecast-to-order.html']").first.tap()
        phone.wait_for_url("**/13-*")
        phone.evaluate("arrived")
        section = phone.evaluate("document.elementFromPoint(195, 300).closest('section').innerText")
        assert "safety stock" in section.lower() and phone.evaluate("scrollY") > 800

    @pytest.mark.parametrize("name", ONE_OF_EACH_KIND)
    def test_axe_finds_no_serious_fault(self, site, page, name):
        page.goto(f"{site.as_uri()}/{name}")
        page.evaluate("document.querySelectorAll('details').forEach((fold) => { fold.open = true; })")
        page.evaluate("pageFitted")
        assert serious_faults(page) == []
        assert sideways_scroll_when_zoomed(page) == 0
        formulas = page.locator("mjx-container").count()
        assert page.locator("mjx-assistive-mml > math").count() == formulas

    def test_the_tab_key_reaches_every_control_and_shows_where_it_is(self, site, page):
        page.goto((site / "notebooks/exercises/02-ses-by-hand.html").as_uri())
        page.keyboard.press("Tab")
        assert page.locator(":focus").inner_text().startswith("Skip to main content")
        page.keyboard.press("Enter")
        controls = page.locator("article :is(input, button, summary):visible").count()
        reached = set()
        while not page.evaluate("Boolean(document.activeElement.closest('.prev-next-area'))"):
            page.keyboard.press("Tab")
            place, marked = page.evaluate(FOCUS)
            assert marked, page.locator(":focus").evaluate("(part) => part.outerHTML")
            reached.add(place)
        assert reached - {-1} == set(range(controls)) and controls > 20
