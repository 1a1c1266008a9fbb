"""A report as plain text, for the command line."""

from collections.abc import Iterator
from textwrap import wrap

from rich.cells import cell_len

from gunfight.data.record import replace
from gunfight.lab.report.model import HeatMap, Part, Report, Table

WIDTH = 79

_GAP = 2
_IN_ASCII = str.maketrans("┌┐└┘├┤┬┴┼─│█·", "+++++++++-|#.")


def as_text(report: Report, *, ascii_only: bool = False) -> str:
    blocks = [[report.title, *_wrapped(report.finding)], [line for note in report.notes for line in _wrapped(note)]]
    for section in report.sections:
        blocks.append([section.title, "-" * min(WIDTH, cell_len(section.title)), *_wrapped(section.finding)])
        blocks += [[*_wrapped(part.caption), *(f"  {line}" for line in drawn(part))] for part in section.parts]
        blocks.append([line for note in section.notes for line in _wrapped(note, "- ")])
    text = "\n\n".join("\n".join(line.rstrip() for line in block) for block in blocks if block)
    return text.translate(_IN_ASCII).encode("ascii", "backslashreplace").decode() if ascii_only else text


def drawn(part: Part, width: int = WIDTH - 2) -> list[str]:
    """A table, a chart or a map, without its caption."""
    if isinstance(part, Table):
        return [line for table in narrowed(part, width) for line in ("", *_table(table))][1:]
    if isinstance(part, HeatMap):
        return _heat_map(part)
    from gunfight.lab.report import plots

    return plots.as_text(plots.plotted(part, width))


def narrowed(table: Table, width: int) -> Iterator[Table]:
    """Split a table that is too wide into several, each of which repeats the labels of its rows."""
    widths = [column + _GAP for column in _widths(table)]
    labels = list(range(table.labels))
    groups = [labels.copy()]
    for column in range(table.labels, len(widths)):
        if groups[-1] != labels and sum(widths[kept] for kept in groups[-1]) + widths[column] - _GAP > width:
            groups.append(labels.copy())
        groups[-1].append(column)
    for columns in groups:
        headings, *rows = (tuple(row[column] for column in columns) for row in (table.headings, *table.rows))
        words = tuple(place for place, column in enumerate(columns) if column in table.words)
        yield replace(table, headings=headings, rows=tuple(rows), words=words)


def _widths(table: Table) -> list[int]:
    return [max(map(cell_len, column)) for column in zip(table.headings, *table.rows, strict=True)]


def _table(table: Table) -> Iterator[str]:
    widths = _widths(table)
    for row in table.headings, *table.rows:
        cells = []
        for column, text in enumerate(row):
            padding = " " * (widths[column] - cell_len(text))
            cells.append(text + padding if table.is_words(column) else padding + text)
        yield (" " * _GAP).join(cells).rstrip()


def _heat_map(heat: HeatMap) -> list[str]:
    levels = heat.levels
    # A side's starting cells are digits too, so they are drawn as floor.
    rows = [
        "".join(str(levels.get((x, y), "." if glyph.isdigit() else glyph)) for x, glyph in enumerate(row))
        for y, row in enumerate(heat.board.rows)
    ]
    bands = "   ".join(f"[{band.level}] {band.words}" for band in heat.bands)
    return [*rows, f"{heat.legend}:", bands] if bands else [*rows, heat.legend]


def _wrapped(text: str, bullet: str = "") -> list[str]:
    return wrap(text, WIDTH, initial_indent=bullet, subsequent_indent=" " * len(bullet), break_on_hyphens=False)
