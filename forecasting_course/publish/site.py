"""The course site: the pages are gathered in a scratch folder, and Sphinx builds them."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from sphinx.cmd.build import build_main

from forecasting_course.saving import write_text
from forecasting_course.verification.stored import read_notebook

from . import output_folder as folder
from . import sources
from .notebook_pages import chapter_page, drills_page, exercises_page, linking_to_exercises
from .reference import reference_page
from .sources import ASSETS

PICTURES = (".png", ".jpg", ".jpeg", ".svg", ".gif")
LOOK_UP = ["docs/formulas.md", "docs/glossary.md", "reference.rst", "data/README.md"]
DOWNLOADS = {"Slides": ".html", "PDF handout": ".pdf"}
WELCOME = """# Exponential smoothing

A course in forecasting, from a first table worked by hand to automatic state space models. These pages are
its Jupyter notebooks as they stand after being run. You can move the sliders and check your answers here,
with nothing to install. To change or write code, open the notebooks themselves.
"""


def build(course: Path, out: Path) -> Path:
    """Write the site to `out`, and return its front page."""
    with TemporaryDirectory() as scratch:
        pages, built = Path(scratch, "pages"), Path(scratch, "site")
        decks = built_decks(out)
        gather(course, pages, decks)
        if build_main([str(pages), str(built), "--quiet", "--doctree-dir", str(Path(scratch, "doctrees"))]):
            raise ValueError("Sphinx could not build the site; its message is above.")
        for path in (
            ASSETS / "site.css",
            ASSETS / "maths.js",
            ASSETS / "narrow.js",
            ASSETS / "arrive.js",
            sources.mathjax(),
        ):
            shutil.copyfile(path, built / "_static" / path.name)
        # Every page would run these 1.5 MB to redraw icons that the theme's font already has.
        write_text(built / "_static/scripts/fontawesome.js", "")
        if decks and decks.parent != out:
            copy_decks(course, decks, built / "slides")
        folder.deliver(built, out, "site")
    return out / "index.html"


def built_decks(out: Path) -> Path | None:
    """The folder named slides that the command of that name has built, inside the site or beside it."""
    places = (out / "slides", out.resolve().parent / "slides")
    return next((place for place in places if folder.was_built_by(place, "slides")), None)


def downloads(chapter: Path, decks: Path | None) -> dict[str, str]:
    """The names of the chapter's deck and handout, if they have been built."""
    files = {kind: chapter.stem + suffix for kind, suffix in DOWNLOADS.items()}
    return {kind: name for kind, name in files.items() if decks and (decks / name).exists()}


def copy_decks(course: Path, decks: Path, copy: Path) -> None:
    """Only the chapters' own: a lecturer may have made decks of notebooks that are private."""
    shutil.copytree(decks / "assets", copy / "assets")
    for chapter in sources.chapters(course):
        for name in downloads(chapter, decks).values():
            shutil.copyfile(decks / name, copy / name)


def gather(course: Path, pages: Path, decks: Path | None = None) -> None:
    """Lay out the pages as the course has them, so that relative links hold. Nothing else is taken."""
    chapters, exercises = [], []
    for path in sources.chapters(course):
        chapters.append(f"notebooks/{path.name}")
        links = {kind: f"../slides/{quote(name)}" for kind, name in downloads(path, decks).items()}
        write_text(pages / chapters[-1], chapter_page(read_notebook(path), links))
        if (solutions := path.parent / "solutions" / path.name).exists():
            exercises.append(f"notebooks/exercises/{path.name}")
            write_text(pages / exercises[-1], exercises_page(read_notebook(solutions), path.name))
    if exercises:
        exercises.append("notebooks/exercises/drills.ipynb")
        write_text(pages / exercises[-1], drills_page())
    manual = []
    for pattern in ("README.md", "data/README.md", "docs/*.md", "CHANGELOG.md", "CONTRIBUTING.md"):
        for path in sorted(course.glob(pattern)):
            manual.append(path.relative_to(course).as_posix())
            write_text(pages / manual[-1], linking_to_exercises(path.read_text(encoding="utf-8-sig")))
    copy_pictures(course, pages)
    write_text(pages / "reference.rst", reference_page())
    parts = {
        "Chapters": chapters,
        "Exercises": exercises,
        "Look it up": [name for name in LOOK_UP if (pages / name).exists()],
        "Using the course": [name for name in manual if name not in LOOK_UP],
    }
    write_text(pages / "index.md", WELCOME + "".join(contents(*part) for part in parts.items() if part[1]))
    write_text(pages / "conf.py", f"from {__package__}.sphinx_settings import *\n")


def contents(caption: str, names: list[str]) -> str:
    return "\n".join(["", "```{toctree}", f":caption: {caption}", ":maxdepth: 1", "", *names, "```", ""])


def copy_pictures(course: Path, pages: Path) -> None:
    """Sphinx publishes only those that a page shows."""
    for pattern in ("*", "notebooks/*", "notebooks/images/*", "docs/**/*"):
        for path in course.glob(pattern):
            if path.suffix.lower() in PICTURES:
                copy = pages / path.relative_to(course)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, copy)
