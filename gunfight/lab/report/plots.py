"""Charts as lines of text, drawn by plotext. The command line, the screens and Markdown all use them."""

import re

import numpy as np
import plotext
from rich.cells import cell_len, set_cell_size

from gunfight.lab.report.axes import steps_to_mark, ticks_of
from gunfight.lab.report.model import Bars, Chart, Curves

Line = list[tuple[str, int | None]]
"""Pieces of text, each with the number of the curve that it belongs to, if it does."""

_MARKERS = "ox*#@%&=~"
_FRAME_LINES, _FRAME_COLUMNS = 3, 7
_NARROWEST = 24
_COLORED = re.compile(r"\x1b\[38;5;(\d+)m([^\x1b]*)|\x1b\[[\d;]*m|([^\x1b]+)")


def plotted(chart: Chart, width: int, height: int = 14) -> list[Line]:
    """`height` is for the frame of curves. Bars take a line each."""
    return _bars(chart, width) if isinstance(chart, Bars) else _curves(chart, width, height)


def as_text(lines: list[Line]) -> list[str]:
    return ["".join(text for text, _ in line).rstrip() for line in lines]


def _bars(chart: Bars, width: int) -> list[Line]:
    """The labels are set beside the plot, since plotext takes every character to be one column wide."""
    figures = max(len(bar.figure) for bar in chart.bars)
    room = min(max(cell_len(bar.label) for bar in chart.bars), max(8, width - figures - _NARROWEST - 3))
    margins = [f"{set_cell_size(bar.label, room)}  {bar.figure:>{figures}} " for bar in chart.bars]
    indent, ticks = cell_len(margins[0]), ticks_of(chart)
    low, high, across = min(ticks), max(ticks), max(_NARROWEST, width - indent - 2)
    _start(across, len(chart.bars) + _FRAME_LINES)
    if chart.of_changes:
        plotext.vline(0)
    for place, bar in enumerate(chart.bars):
        estimate = bar.estimate.within(low, high)
        if not chart.is_exact:
            plotext.plot([estimate.low, estimate.high], [-place] * 2, marker="─", color=0)
            plotext.scatter([estimate.value], [-place], marker="o", color=0)
        elif estimate.value:
            plotext.plot([0, estimate.value], [-place] * 2, marker="█", color=0)
    plotext.scatter([low], [1], marker=" ")  # Off the chart. Without a point, plotext draws no scale.
    plotext.xlim(low, high)
    plotext.ylim(min(1 - len(chart.bars), -0.1), 0)
    _mark_across(ticks, across)
    plotext.yticks([])
    margins = [" " * indent, *margins, *[" " * indent] * 2]
    lines: list[Line] = [[(margin, None), *line] for margin, line in zip(margins, _built(), strict=True)]
    return [*lines, _centered(chart.axis, indent + across, across)]


def _curves(chart: Curves, width: int, height: int) -> list[Line]:
    ticks = ticks_of(chart)
    # A whole number of lines to each stretch of the scale keeps its marks evenly spaced.
    stretches = len(ticks) - 1
    _start(width, max(1, (height - _FRAME_LINES) // stretches) * stretches + 1 + _FRAME_LINES)
    runs = [(number, run) for number, values in enumerate(chart.lines.values()) for run in _runs(values)]
    for number, run in runs:
        plotext.plot(list(run), list(run.values()), marker="·", color=number)
    column = len(chart.steps) / (width - _FRAME_COLUMNS)
    for number, run in runs:
        marks = _marks(run, number, len(chart.lines), column)
        plotext.scatter(list(marks), list(marks.values()), marker=_MARKERS[number], color=number)
    plotext.xlim(-0.5, len(chart.steps) - 0.5)
    plotext.ylim(0, max(ticks))
    marked = steps_to_mark(chart, width // 7)
    plotext.xticks(list(marked), list(marked.values()))
    plotext.yticks(list(ticks), list(ticks.values()))
    return [[(chart.y_axis, None)], *_built(), _centered(chart.x_axis, width, width), *_legend(chart, width)]


def _runs(values: tuple[float | None, ...]) -> list[dict[float, float]]:
    """The stretches of a curve that have no gap, as figures by their places."""
    runs: list[dict[float, float]] = [{}]
    for place, value in enumerate(values):
        if value is None:
            runs.append({})
        else:
            runs[-1][place] = value
    return [run for run in runs if run]


def _marks(run: dict[float, float], number: int, curves: int, column: float) -> dict[float, float]:
    """Each curve's marks have columns of their own, so that where curves meet, none hides another.

    They go beside the points if there is room, and otherwise at intervals along the curve.
    """
    between = column * (curves + 1)
    if between < 1:
        return {place + column * (number - curves // 2): value for place, value in run.items()}
    places = [place for place in np.arange(column * number, max(run), between).tolist() if place >= min(run)]
    return {place: float(np.interp(place, list(run), list(run.values()))) for place in places} or run


def _legend(chart: Curves, width: int) -> list[Line]:
    lines: list[Line] = [[]]
    for marker, (number, name) in zip(_MARKERS, enumerate(chart.lines), strict=False):
        if lines[-1] and sum(cell_len(text) for text, _ in lines[-1]) + cell_len(name) + 2 > width:
            lines.append([])
        lines[-1].append((f"{marker} {name}   ", number))
    return lines


def _mark_across(ticks: dict[float, str], width: int) -> None:
    """Where labels would run together, every other one is left out."""
    is_crowded = (max(map(len, ticks.values())) + 3) * (len(ticks) - 1) > width
    first = list(ticks).index(0) % 2
    marked = list(ticks)[first::2] if is_crowded else list(ticks)
    plotext.xticks(marked, [ticks[value] for value in marked])


def _start(width: int, height: int) -> None:
    plotext.clear_figure()
    plotext.limit_size(False, False)
    plotext.plot_size(width, height)
    plotext.theme("clear")


def _built() -> list[Line]:
    """Each curve was given its number as its color, and that is read back here."""
    return [
        [(colored, int(number)) if number else (plain, None) for number, colored, plain in _COLORED.findall(line)]
        for line in plotext.build().splitlines()
    ]


def _centered(text: str, right: int, width: int) -> Line:
    """In the `width` columns that end at `right`, or further left if it is too long for them."""
    return [(text.center(width).rjust(right), None)]
