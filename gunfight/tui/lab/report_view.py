"""A lab's report on screen."""

from collections.abc import Iterable, Sequence
from functools import partial
from math import ceil

from textual.app import ComposeResult
from textual.containers import VerticalGroup
from textual.widget import Widget

from gunfight.lab.report import model
from gunfight.lab.report.model import Band, Chart, HeatMap, Part, Report, Section
from gunfight.lab.report.text import narrowed
from gunfight.tui.parts.picture import picture
from gunfight.tui.parts.table import Table
from gunfight.tui.parts.text import Row, Span, row, width_of, wrapped
from gunfight.tui.parts.widgets import Flow, Label

_CURVE_INKS = "friend", "warn", "good", "bad", "civilian", "glass", "bright", "wood", "steel"
_HEAT_INKS = "bright on reach", "bright on fire-paper", "token on enemy-paper", "on-key on warn", "page on bright"
_TABLE_MARGINS = 3


class ReportView(VerticalGroup):
    """It is as tall as what it shows, so the page that it is on does the scrolling."""

    def __init__(self) -> None:
        super().__init__()
        self._report: Report | None = None
        self._sections: Sequence[Section] = ()
        self._laid_out_for = 0

    def show(self, report: Report) -> None:
        self._report, self._sections = report, report.sections
        self.refresh(recompose=True)

    def show_sections(self, sections: Sequence[Section]) -> None:
        self._report, self._sections = None, sections
        self.refresh(recompose=True)

    def on_resize(self) -> None:
        if self.size.width != self._laid_out_for:
            self.refresh(recompose=True)  # Tables are split to fit.

    def compose(self) -> ComposeResult:
        self._laid_out_for = self.size.width
        if report := self._report:
            yield from (Label(report.finding, classes="finding"), Label(" ".join(report.notes), classes="caption"))
        for section in self._sections:
            yield Label(section.title, classes="title")
            if section.finding:
                yield Label(section.finding)
            for part in section.parts:
                yield Label(part.caption, classes="caption")
                yield from self._drawn(part)
            if section.notes:
                yield Label(Flow(partial(_listed, section.notes)), classes="notes")
        if report and report.command:
            yield from (Label("To repeat this", classes="title"), Label(report.command))

    def _drawn(self, part: Part) -> Iterable[Widget]:
        if isinstance(part, model.Table):
            return map(_Figures, narrowed(part, self._laid_out_for - _TABLE_MARGINS))
        return [Label(Flow(partial(heat_rows, part) if isinstance(part, HeatMap) else partial(chart_rows, part)))]


class _Figures(Table):
    def __init__(self, table: model.Table) -> None:
        super().__init__()
        self._table = table

    def on_mount(self) -> None:
        table = self._table
        figures = [heading for column, heading in enumerate(table.headings) if not table.is_words(column)]
        cells = [[row(text, "" if n < table.labels else "bright") for n, text in enumerate(one)] for one in table.rows]
        self.fill(table.headings, cells, figures=figures)


def chart_rows(chart: Chart, width: int, height: int = 15) -> list[Row]:
    from gunfight.lab.report.plots import plotted

    return [
        [Span(text, "" if curve is None else _CURVE_INKS[curve]) for text, curve in line]
        for line in plotted(chart, width, height)
    ]


def heat_rows(heat: HeatMap, width: int) -> list[Row]:
    """The legend comes first, where it can be seen without scrolling."""
    board = heat.board
    heat = heat.in_blocks(ceil(board.width / max(1, width // 2)))
    legend: list[Row] = [[]]
    for band in heat.bands:
        if width_of(legend[-1]) + len(band.words) + 4 > width:
            legend.append([])
        legend[-1] += _keyed(band)
    marks = {cell: _mark(level) for cell, level in heat.levels.items()}
    drawing = picture(board, width, ceil(board.height / heat.block), marks)
    return [*wrapped(heat.legend, width), *legend, *drawing]


def _keyed(band: Band) -> Row:
    return [_mark(band.level), Span(f"= {band.words}  ")]


def _mark(level: int) -> Span:
    return Span(f"{level} ", f"bold {_HEAT_INKS[level - 1]}")


def _listed(notes: Sequence[str], width: int) -> list[Row]:
    return [spans for note in notes for spans in wrapped(f"- {note}", width, hang="  ")]
