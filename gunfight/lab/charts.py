"""Charts as lines of text, so that the screens, the command line and a report can all show them."""

from collections.abc import Sequence
from math import ceil

import numpy as np

from gunfight.engine.attack.odds import Odds
from gunfight.lab.estimates import Estimate

_EIGHTHS = " ▁▂▃▄▅▆▇█"


def columns(shares: Sequence[float], height: int) -> list[str]:
    """A column for each share from 0 to 1, top line first. Only a true zero is blank."""
    heights = [max(1 if share > 1e-9 else 0, round(8 * height * share)) for share in shares]
    return ["".join(_EIGHTHS[min(8, max(0, h - 8 * line))] for h in heights) for line in reversed(range(height))]


def whiskers(estimates: Sequence[Estimate], width: int) -> tuple[list[str], float, float]:
    """Draw each estimate as a line such as `--o---`, all on one scale. Returns the lines and the scale's two ends."""
    low, high = min(e.low for e in estimates), max(e.high for e in estimates)

    def place(value: float) -> int:
        return round((value - low) / (high - low) * (width - 1)) if high > low else width // 2

    lines = []
    for estimate in estimates:
        left, middle, right = place(estimate.low), place(estimate.value), place(estimate.high)
        line = " " * left + "-" * (middle - left) + "o" + "-" * (right - middle)
        lines.append(line.ljust(width))
    return lines, low, high


def damage_bars(odds: Odds, most_bars: int) -> tuple[list[float], int, int]:
    """Group the spread of damage into bars, covering 99% of the attacks that do any.

    Returns each bar's height as a share of the tallest, the points of damage to a bar, and the most damage shown.
    """
    chances = odds.damage[1:]
    most = int(np.searchsorted(np.cumsum(chances), 0.99 * chances.sum())) + 1
    step = ceil(most / max(most_bars, 1))
    bars = np.add.reduceat(chances[:most], np.arange(0, most, step))
    return (bars / bars.max()).tolist(), step, most
