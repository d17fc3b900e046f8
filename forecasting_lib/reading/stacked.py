"""Years that stand over their months or quarters: in two rows of headings, or as in a pivot table."""

import re
from itertools import islice, pairwise

from forecasting_lib.inputs.notices import notify
from forecasting_lib.reading.across import times_across
from forecasting_lib.reading.cells import TOTAL, YEAR, Rows, has_data, part_of_year, role


def with_years_joined(rows: Rows) -> Rows:
    """The rows, with each such year written into its months or quarters."""
    top = list(islice(rows, 60))
    firsts = [rows[line][0] for line in top if has_data(rows[line]) or part_of_year(rows[line][0])]
    if any(YEAR.fullmatch(above) and part_of_year(below) for above, below in pairwise(firsts)):
        return _joined_down(rows)
    for upper, lower, under in zip(top, top[1:], top[2:], strict=False):
        if heading := _joined_across(rows[upper], rows[lower], rows[under], upper):
            return {n: heading if n == lower else cells for n, cells in rows.items() if n != upper}
    return rows


def _joined_across(upper: list[str], lower: list[str], under: list[str], line: int) -> list[str]:
    """Two rows as one heading, if the upper holds the years of the lower's months or quarters."""
    years = [j for j, cell in enumerate(upper) if YEAR.fullmatch(cell)]
    parts = times_across(lower) if years else {}
    first = min(parts, default=-1)
    if first not in years or not part_of_year(parts[first]):
        return []
    in_a_title = len(years) == 1 and any(cell and role(cell) != "year" for cell in upper[:first])
    if in_a_title or any(map(YEAR.fullmatch, upper[:first] + under[:first])):
        return []
    heading, over, year = list(lower), upper + [""] * len(lower), ""
    for j, part in parts.items():
        year = _year(over[j], line) if over[j] else year  # a merged year stands only over its first column
        heading[j] = f"{year} {part}"
    return [cell or over[j] for j, cell in enumerate(heading)]


def _joined_down(rows: Rows) -> Rows:
    """A year's own row holds its total or nothing, and is left out. So is a quarter's, over its months."""
    joined, year = dict(rows), ""
    timed = [n for n, (label, *_) in rows.items() if part_of_year(label) or re.match(r"[12]\d{3}\b", label)]
    parts = [part_of_year(rows[line][0]) for line in timed]
    for line, part, following in zip(timed, parts, [*parts[1:], ""], strict=True):
        label, *rest = joined.pop(line)
        if part and part[0] + following[:1] != "QM":
            joined[line] = [f"{year} {part}".strip(), *rest]
        elif following and not part:
            year = _year(label, line)
        elif not part and has_data(rest) and not TOTAL.search(label):
            raise ValueError(f"{label[:60]!r} in row {line} has no months under it. Add them, or delete it.")
    if totals := [line for line in rows if line not in joined and has_data(rows[line][1:])]:
        notify(f"Totals of years or quarters left out: {len(totals):,}, the first in row {totals[0]}.")
    return dict(sorted(joined.items()))


def _year(cell: str, line: int) -> str:
    if not YEAR.fullmatch(cell):
        raise ValueError(f"{cell[:60]!r} in row {line} stands where a year should. Write the year alone.")
    return cell[:4]
