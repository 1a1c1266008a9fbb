"""Means and shares, each with its interval."""

from dataclasses import dataclass
from functools import lru_cache
from math import inf, pi, sqrt, tan
from statistics import NormalDist

import numpy as np

from gunfight.data.record import Record

FEWEST_TO_TELL = 30
"""Fewer fights than this say too little about how a figure is spread to call a difference real."""

_RISK = 0.05
_Z = NormalDist().inv_cdf(1 - _RISK / 2)
_MOST_DEGREES = 1000
"""Past this, Student's t hardly changes."""


class Estimate(Record):
    value: float
    low: float
    high: float

    def within(self, least: float, most: float) -> "Estimate":
        """The interval, cut to the values that the figure can have."""
        return Estimate(self.value, max(least, self.low), min(most, self.high))


def share(count: int, of: int) -> Estimate:
    """Wilson's 95% interval, which stays honest near 0 and 1."""
    middle = (count + _Z**2 / 2) / (of + _Z**2)
    reach = _Z * sqrt(count * (of - count) / of + _Z**2 / 4) / (of + _Z**2)
    return Estimate(count / of, middle - reach, middle + reach).within(0, 1)


@dataclass
class Mean:
    """Of whole numbers, so the sums are exact and no list need be kept."""

    count: int = 0
    total: int = 0
    squares: int = 0
    cubes: int = 0

    def add(self, number: int) -> None:
        self.count += 1
        self.total += number
        self.squares += number**2
        self.cubes += number**3

    def estimate(self, among: int = 1) -> Estimate:
        """Student's interval, widened for rare and lopsided counts. One number alone sets no bounds.

        `among` is how many intervals must all hold at once, 95 times in 100. They share the risk equally.
        """
        count, mean = self.count, self.total / self.count
        if count == 1:
            return Estimate(mean, -inf, inf)
        t = students_t(min(count - 1, _MOST_DEGREES), _RISK / among)
        spread = count * self.squares - self.total**2
        variance = spread / (count * (count - 1))
        # What has not happened yet may still happen in about t² fights of this many, as in Wilson's interval.
        unseen = t**2 / count
        reach = t * sqrt((variance + unseen) / count)
        # A sample that is short of its rare large values has both too low a mean and too low a variance.
        skew = count**2 * self.cubes - 3 * count * self.total * self.squares + 2 * self.total**3
        tail = skew / (count * spread) if spread else 0
        lean = unseen * abs(tail) / 2
        far_reach = lean + sqrt(lean**2 + reach**2)
        below, above = (reach, far_reach) if tail > 0 else (far_reach, reach)
        return Estimate(mean, mean - below, mean + above)


@lru_cache(maxsize=64)
def students_t(degrees: int, risk: float) -> float:
    """The value that Student's t passes, on one side or the other, with this chance.

    Written as the tangent of an angle, t has a density that is a power of that angle's cosine, which is summed here.
    """
    angles = np.linspace(0, pi / 2, 10_000)
    middles = (angles[:-1] + angles[1:]) / 2
    sums = np.cumsum(np.cos(middles) ** (degrees - 1))
    return sqrt(degrees) * tan(np.interp(1 - risk, sums / sums[-1], angles[1:]))
