"""The numbers that a code cell offers to back the prose, each with the names that it goes by there."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache
from typing import Literal

from bs4 import BeautifulSoup, Tag
from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode

from .numerals import Numeral, in_markup, in_plain_text, label_positions, words
from .outputs import shown_text

DATE = re.compile(r"\d{4}(-\d\d){0,2}|\d{4}Q\d")
LINE_END = re.compile(r"\n|\\\\(?!\s*&+\s*=)")


@dataclass(frozen=True)
class Fact:
    value: Decimal
    kind: Literal["result", "input", "label"]  # a label is a date, or names a row or column
    names: frozenset[str] = frozenset()  # its headings, or the variable or argument that holds it
    row: frozenset[Decimal] = frozenset()  # a result's labels, or a label's results
    inner: bool = False  # a label with other rows both above and below it


def facts(cell: NotebookNode) -> list[Fact]:
    """Those of the code and then those of the outputs, in the order of reading."""
    return list(_facts(cell.source, tuple(map(shown_text, cell.outputs))))


@lru_cache(maxsize=16)  # several paragraphs lean on each cell
def _facts(source: str, shown: tuple[tuple[str, str], ...]) -> list[Fact]:
    found = list(_in_code(source))
    for kind, text in shown:
        if kind == "text/html":
            page = BeautifulSoup(text, "html.parser")
            for table in page.find_all("table"):
                found += _mark_inner(list(_table_rows(table.extract())))
            text = str(page)
        if kind == "text/latex":
            lines = [f"${line}$" for line in LINE_END.split(text.replace("$", ""))]
        else:
            lines = text.splitlines() if kind == "text/plain" else [text]
        is_series = "dtype:" in text
        found += _mark_inner([_line(line, kind == "text/plain", is_series) for line in lines])
    return found


def _line(text: str, plain: bool, starts_with_label: bool) -> list[Fact]:
    labels = label_positions(text) | ({0} if starts_with_label else set())
    numerals = in_plain_text(text) if plain else in_markup(text)
    return _link([fact for n in numerals for fact in _read(n, n.start in labels, words(text))])


def _table_rows(table: Tag) -> Iterator[list[Fact]]:
    columns: list[str] = []
    for row in table.find_all("tr"):
        cells = row.find_all(["th", "td"])
        texts = [cell.get_text(" ") for cell in cells]
        heading = " ".join(cell.get_text(" ") for cell in cells if cell.name == "th")
        is_header = not row.find("td")
        found: list[Fact] = []
        for at, (cell, text) in enumerate(zip(cells, texts, strict=True)):
            names = words(text) if is_header else words(" ".join([heading, *columns[at : at + 1]]))
            labels = label_positions(text)
            names_a_row = cell.name == "th" and not cell.get("colspan")  # a wider heading is a title
            for numeral in in_plain_text(text):
                is_label = numeral.start in labels or (names_a_row and numeral.text.isdigit())
                found += _read(numeral, is_label, names)
        if is_header and not columns:
            columns = texts
        yield _link(found)


def _read(numeral: Numeral, is_label: bool, names: frozenset[str]) -> Iterator[Fact]:
    yield Fact(numeral.value, "label" if is_label else "result", names)
    if numeral.subtracted:
        yield Fact(-numeral.value, "result", names)


def _link(row: list[Fact]) -> list[Fact]:
    return [replace(fact, row=frozenset(f.value for f in row if f.kind != fact.kind)) for fact in row]


def _mark_inner(rows: list[list[Fact]]) -> Iterator[Fact]:
    labelled = [at for at, row in enumerate(rows) if any(fact.kind == "label" for fact in row)]
    for at, row in enumerate(rows):
        yield from (replace(fact, inner=fact.kind == "label" and at in labelled[1:-1]) for fact in row)


def _in_code(source: str) -> Iterator[Fact]:
    """The numbers and dates that code computes with. Comments, titles and descriptions prove nothing."""
    try:
        tree = ast.parse(TransformerManager().transform_cell(source))
    except SyntaxError:  # a cell may show a mistake on purpose
        return
    yield from _in_node(tree, "")


def _in_node(node: ast.AST, name: str) -> Iterator[Fact]:
    match node:
        case ast.Constant(str(text)) if DATE.fullmatch(text):
            yield from (Fact(numeral.value, "label") for numeral in in_plain_text(text))
        case ast.Constant(number) if type(number) in (int, float):
            yield Fact(Decimal(str(number)), "input", words(name))
        case ast.UnaryOp(ast.USub(), ast.Constant() as number):
            yield from (replace(fact, value=-fact.value) for fact in _in_node(number, name))
        case ast.Subscript(ast.Attribute(series, "loc"), labels):
            yield from _in_node(series, name)
            yield from (Fact(fact.value, "label") for fact in _in_node(labels, ""))
        case ast.Call(ast.Attribute(owner, "explain" | "RangeIndex"), arguments):
            yield from _in_node(owner, "")
            yield from (Fact(fact.value, "label") for label in arguments for fact in _in_node(label, ""))
        case ast.Subscript(series, position):  # y[-12:] is "the last 12", so a position has no sign
            yield from _in_node(series, name)
            yield from (replace(fact, value=abs(fact.value)) for fact in _in_node(position, ""))
        case ast.Call(ast.Attribute(attr="show"), [shown, *_digits]):
            yield from _in_node(shown, "")
        case ast.Call(ast.Attribute(attr=method)) if method.startswith("set_"):
            pass  # the look of an axis
        case ast.keyword("digits" | "linewidth" | "alt") | ast.Assign([ast.Name("alt")]):
            pass
        case ast.keyword(argument, value):
            yield from _in_node(value, argument or "")
        case ast.Assign([target], value):
            yield from _in_node(value, ast.unparse(target))
        case ast.comprehension(target, values):
            yield from _in_node(values, ast.unparse(target))
        case _:
            holds_values = isinstance(node, ast.List | ast.Tuple)
            for child in ast.iter_child_nodes(node):
                yield from _in_node(child, name if holds_values else "")
