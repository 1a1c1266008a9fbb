"""Rows of figures as CSV."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from io import StringIO


def as_spreadsheet(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """A line at a time, after the byte-order mark by which spreadsheets know UTF-8."""
    yield "\ufeff" + _line(headings)
    yield from map(_line, rows)


def _line(cells: Sequence[object]) -> str:
    """Text such as `=1+1` gets an apostrophe first, or a spreadsheet would run it as a formula."""
    line = StringIO()
    csv.writer(line).writerow(
        f"'{cell}" if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@")) else cell for cell in cells
    )
    return line.getvalue()
