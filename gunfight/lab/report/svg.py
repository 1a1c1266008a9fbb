"""Charts and maps as SVG to put inside a page, drawn by matplotlib."""

import re
import warnings
from io import StringIO
from math import ceil
from textwrap import fill

import numpy as np
from matplotlib import style
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from gunfight.grid.terrain import TERRAIN
from gunfight.lab.report.axes import steps_to_mark, ticks_of
from gunfight.lab.report.model import Bars, Chart, Curves, HeatMap

_INCHES_ACROSS = 4.6
"""Narrow, so that its words can still be read once it has shrunk to the width of a phone."""
_LONGEST_LINE = 22
_INK, _PALE = "#1f4e79", "#a9c8e4"
_COLORS = "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#222222", "#8c6d31", "#7570b3"
_MARKERS = "osD^vPX*h"
_HEAT = "#fee08b", "#fdae61", "#f46d43", "#d7191c", "#7f0000"
_GROUND = {"open ground": "#f6f5f0", "cover": "#bcc5b4", "wall": "#55595f"}
_STYLE = {
    "svg.fonttype": "none",  # Words stay words, in the reader's own fonts.
    "svg.hashsalt": "gunfight",
    "text.parse_math": False,  # A name may have dollar signs in it.
    "font.size": 9.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e2e2e2",
    "legend.frameon": False,
}


def as_svg(part: Chart | HeatMap) -> str:
    drawing = StringIO()
    with style.context(["default", _STYLE]), warnings.catch_warnings():
        # matplotlib only measures the words, so it does not matter if its font lacks their letters.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = Figure(layout="constrained")
        match part:
            case Bars():
                _bars(figure, part)
            case Curves():
                _curves(figure, part)
            case HeatMap():
                _heat_map(figure, part)
        figure.savefig(drawing, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    svg = drawing.getvalue()
    # Every drawing gives its groups the same ids, and those in one page must differ.
    return re.sub(r'<g id="[^"]*"', "<g", svg[svg.index("<svg") :])


def _bars(figure: Figure, chart: Bars) -> None:
    labels, ticks = [fill(bar.label, _LONGEST_LINE) for bar in chart.bars], ticks_of(chart)
    lines = max(label.count("\n") for label in labels) + 1
    axes = _axes(figure, 0.75 + len(labels) * (0.1 + 0.15 * lines))
    estimates = [bar.estimate.within(min(ticks), max(ticks)) for bar in chart.bars]
    places, values = range(len(labels)), [estimate.value for estimate in estimates]
    if chart.of_changes:
        axes.axvline(0, color="#777777", linewidth=1)
    else:
        axes.barh(places, values, height=0.66, color=_PALE)
    if not chart.is_exact:
        reach = np.abs([(one.value - one.low, one.high - one.value) for one in estimates]).T
        axes.errorbar(values, places, xerr=reach, fmt="o", color=_INK, markersize=4, capsize=3, clip_on=False)
    axes.set_yticks(places, labels)
    axes.set_xticks(list(ticks), ticks.values())
    axes.set(xlim=(min(ticks), max(ticks)), ylim=(len(labels) - 0.5, -0.5), xlabel=fill(chart.axis, 38))
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")


def _curves(figure: Figure, chart: Curves) -> None:
    names, ticks, marked = (
        [fill(name, 2 * _LONGEST_LINE) for name in chart.lines],
        ticks_of(chart),
        steps_to_mark(chart, 9),
    )
    columns = _columns_for(names)
    axes = _axes(figure, 3 + 0.2 * len(names) / columns)
    lines: list[Artist] = []
    for values, color, marker in zip(chart.lines.values(), _COLORS, _MARKERS, strict=False):
        lines += axes.plot(np.array(values, float), color=color, marker=marker, markersize=4.5, linewidth=1.5)
    axes.set_xticks(list(marked), marked.values())
    axes.set_yticks(list(ticks), ticks.values())
    axes.set(ylim=(0, 1.02 * max(ticks)), xlabel=chart.x_axis, ylabel=chart.y_axis)
    axes.grid()
    figure.legend(lines, names, loc="outside lower center", ncols=columns)


def _heat_map(figure: Figure, heat: HeatMap) -> None:
    board = heat.board
    axes = figure.add_subplot()
    picture = np.array([[to_rgb(_GROUND[_ground(glyph)]) for glyph in row] for row in board.rows])
    for (x, y), level in heat.levels.items():
        picture[y, x] = to_rgb(_HEAT[level - 1])
    feet = board.cell_inches / 12
    axes.imshow(picture, interpolation="none", extent=(0, feet * board.width, feet * board.height, 0))
    axes.set(xlabel="feet", ylabel="feet")
    axes.spines[:].set_visible(True)
    key: list[tuple[Artist, str]] = [(Patch(color=_HEAT[band.level - 1]), f"{band.words} fell") for band in heat.bands]
    key += [(Patch(facecolor=color, edgecolor="#999999"), name) for name, color in _GROUND.items()]
    for number, (side, cells) in enumerate(heat.starts.items()):
        across, down = (feet * (np.array(cells) + 0.5)).T
        size = min(5, 180 / max(board.width, board.height))
        look = {"marker": _MARKERS[number % len(_MARKERS)], "markersize": size, "fillstyle": "none", "color": _INK}
        key.append((axes.plot(across, down, linestyle="", **look)[0], fill(f"start of {side}", _LONGEST_LINE)))  # type: ignore[arg-type]
    marks, names = zip(*key, strict=True)
    columns = _columns_for(list(names))
    rows = ceil(sum(name.count("\n") + 1 for name in names) / columns)
    figure.set_size_inches(_INCHES_ACROSS, min(6, 4 * board.height / board.width) + 0.9 + 0.22 * rows)
    figure.legend(marks, names, loc="outside lower center", ncols=columns)


def _ground(glyph: str) -> str:
    terrain = TERRAIN[glyph]
    return "wall" if terrain.opaque else "cover" if terrain.cover else "open ground"


def _columns_for(names: list[str]) -> int:
    longest = max(len(line) for name in names for line in name.splitlines())
    return max(1, min(3, 72 // (longest + 7)))


def _axes(figure: Figure, inches_down: float) -> Axes:
    figure.set_size_inches(_INCHES_ACROSS, inches_down)
    return figure.add_subplot()
