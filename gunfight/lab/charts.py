"""Charts as lines of text, so that the screens, the command line and a report can all show them."""

from collections.abc import Sequence

import numpy as np

from gunfight.engine.attack.odds import Odds
from gunfight.lab.estimates import Estimate

_EIGHTHS = " ▁▂▃▄▅▆▇█"


def columns(shares: Sequence[float], height: int) -> list[str]:
    """A column for each share from 0 to 1, top line first. Only a true zero is blank."""
    heights = [max(share > 1e-9, round(8 * height * share)) for share in shares]
    return ["".join(_EIGHTHS[min(8, max(0, h - 8 * line))] for h in heights) for line in reversed(range(height))]


def whiskers(estimates: Sequence[Estimate], width: int) -> tuple[list[str], float, float]:
    """Each estimate with its interval on one scale, and the ends of that scale."""
    low, high = min(e.low for e in estimates), max(e.high for e in estimates)

    def place(value: float) -> int:
        return round((value - low) / (high - low) * (width - 1)) if high > low else width // 2

    lines = (
        " " * place(e.low) + "-" * (place(e.value) - place(e.low)) + "o" + "-" * (place(e.high) - place(e.value))
        for e in estimates
    )
    return [line.ljust(width) for line in lines], low, high


def damage_bars(odds: Odds, most_bars: int) -> tuple[list[float], int, int]:
    """Shares of the tallest bar, the damage that each spans, and where they stop: at 99% of hits that do any."""
    chances = odds.damage[1:]
    most = int(np.searchsorted(np.cumsum(chances), 0.99 * chances.sum())) + 1
    step = -(-most // max(most_bars, 1))
    bars = np.add.reduceat(chances[:most], np.arange(0, most, step))
    return (bars / bars.max()).tolist(), step, most
