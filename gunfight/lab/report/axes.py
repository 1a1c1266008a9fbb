"""The scales of a chart, which are the same in the terminal and on the page."""

from math import ceil, floor, isfinite, log10

from gunfight.lab.report.model import Bars, Curves

_MOST_STRETCHES = 5

Ticks = dict[float, str]
"""Each marked value, in order, with its label. The first and the last are the ends of the axis."""


def ticks_of(chart: Bars | Curves) -> Ticks:
    """For the axis that measures the figures. It always takes in zero."""
    if isinstance(chart, Curves):
        low, high = 0.0, chart.top
    else:
        ends = [end for bar in chart.bars for end in (bar.estimate.low, bar.estimate.value, bar.estimate.high)]
        low, high = min(0, *filter(isfinite, ends)), max(0, *filter(isfinite, ends))
    if low == high:
        high = 1
    unit = 10.0 ** floor(log10((high - low) / _MOST_STRETCHES))
    step = next(unit * times for times in (1, 2, 5, 10) if unit * times * _MOST_STRETCHES >= high - low - 1e-9)
    values = [step * count for count in range(floor(low / step + 1e-9), ceil(high / step - 1e-9) + 1)]
    return {value: _label(value, chart) for value in values}


def steps_to_mark(chart: Curves, most: int) -> dict[int, str]:
    """The places along the bottom that get a label, of which there is room for `most`."""
    every = ceil(len(chart.steps) / max(2, most))
    return {place: str(step) for place, step in enumerate(chart.steps) if place % every == 0}


def _label(value: float, chart: Bars | Curves) -> str:
    number = 100 * value if chart.percent else value
    if isinstance(chart, Bars) and chart.of_changes:
        return f"{number:+g}" if number else "0"
    return f"{number:g}%" if chart.percent else f"{number:g}"
