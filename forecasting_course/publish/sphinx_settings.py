"""The site's conf.py."""

import re
from functools import cache
from typing import Any

from docutils import nodes
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx
from sphinx.search.en import SearchEnglish

project = html_title = "Exponential smoothing"
language = "en"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]

nb_execution_mode = "off"
nb_merge_streams = True
myst_enable_extensions = ["amsmath", "dollarmath", "html_image"]
myst_dmath_double_inline = True
myst_heading_anchors = 4
myst_update_mathjax = False
mathjax_path = "tex-svg-full.js"

default_role = "code"
add_module_names = False
autodoc_member_order = "bysource"
autodoc_typehints = "none"
autodoc_preserve_defaults = True

html_theme = "sphinx_book_theme"
html_theme_options = {"use_download_button": False, "footer_content_items": [], "navbar_persistent": []}
html_context = {"default_mode": "auto"}  # dark if the device is
html_css_files = ["site.css"]
html_js_files = ["maths.js", "narrow.js", "arrive.js"]
html_use_index = False
html_copy_source = False
html_show_search_summary = False  # summaries are fetched, which browsers forbid from a folder


def unlink_unpublished(_app: Sphinx, page: nodes.document) -> None:
    """A link to a file that the site leaves out, such as source code or coursework, becomes its text."""
    for link in list(page.findall(pending_xref)):
        if link.get("myst_link_uri"):
            link.replace_self([part for label in link.children for part in label.children])


def look_for_maths(_app: Sphinx, _name: str, _template: str, context: dict[str, Any], _page: Any) -> None:
    """MathJax is 2 MB, so only a page with maths loads it. Sphinx cannot see that in an output's HTML."""
    if re.search(r"\$|\\[(\[]|\\begin", context.get("body", "")):
        context["has_maths_elements"] = True


class RememberedStems(SearchEnglish):
    """Sphinx would work out each word's stem again for every page."""

    def __init__(self, options: dict[str, str]) -> None:
        super().__init__(options)
        self.stem = cache(self.stem)  # type: ignore[method-assign]


def setup(app: Sphinx) -> None:
    app.add_search_language(RememberedStems)
    app.connect("doctree-read", unlink_unpublished)
    app.connect("html-page-context", look_for_maths, priority=400)  # before Sphinx adds the script
