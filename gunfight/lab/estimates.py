"""Means and shares, each with its interval."""

from dataclasses import dataclass
from functools import lru_cache
from math import ceil, inf, pi, sqrt, tan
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
    """Return `count / of` with Wilson's 95% interval, which stays accurate near 0 and 1."""
    middle = (count + _Z**2 / 2) / (of + _Z**2)
    reach = _Z * sqrt(count * (of - count) / of + _Z**2 / 4) / (of + _Z**2)
    return Estimate(count / of, middle - reach, middle + reach).within(0, 1)


def fights_for(rate: float, margin: float) -> int:
    """The fights that it takes for both ends of a win rate's interval to be within `margin` of it."""
    # An end of Wilson's interval lies Z of its own standard errors from the rate.
    spread = max(end * (1 - end) for end in (max(0, rate - margin), min(1, rate + margin)))
    return max(FEWEST_TO_TELL, ceil(_Z**2 * spread / margin**2))


def most_fights_for(margin: float) -> int:
    """Enough for any win rate."""
    return max(FEWEST_TO_TELL, ceil(_Z**2 / 4 / margin**2))


@dataclass
class Mean:
    """A running mean of whole numbers. Its sums are exact, so the numbers themselves need not be kept."""

    count: int = 0
    total: int = 0
    squares: int = 0
    cubes: int = 0

    def add(self, number: int) -> None:
        self.count += 1
        self.total += number
        self.squares += number**2
        self.cubes += number**3

    def over(self, count: int) -> "Mean":
        """As if zeros had been added to make up that count, for something that is added only when it happens."""
        return Mean(count, self.total, self.squares, self.cubes)

    def estimate(self) -> Estimate:
        """The mean of a count, which is never negative, with its 95% interval."""
        # Counts that vary widely beside their mean must have a long upper tail, whether or not it has been seen yet.
        tail = max(self._tail, 2 * self._variance / self._mean) if self.total else 0
        return self._interval(_RISK, tail).within(0, inf)

    def difference(self, among: int) -> Estimate:
        """The mean of a difference. `among` is how many such intervals must all hold at once, 95 times in 100."""
        return self._interval(_RISK / among, self._tail)

    def _interval(self, risk: float, tail: float) -> Estimate:
        """Student's interval, widened for rare and lopsided counts. One number alone sets no bounds."""
        count, mean = self.count, self._mean
        if count == 1:
            return Estimate(mean, -inf, inf)
        t = students_t(min(count - 1, _MOST_DEGREES), risk)
        # What has not happened yet may still happen in about t² fights of this many, as in Wilson's interval.
        unseen = t**2 / count
        reach = t * sqrt((self._variance + unseen) / count)
        # A sample that is short of its rare large values has both too low a mean and too low a variance.
        lean = unseen * abs(tail) / 2
        far_reach = lean + sqrt(lean**2 + reach**2)
        below, above = (reach, far_reach) if tail > 0 else (far_reach, reach)
        return Estimate(mean, mean - below, mean + above)

    @property
    def _mean(self) -> float:
        return self.total / self.count

    @property
    def _variance(self) -> float:
        return (self.count * self.squares - self.total**2) / (self.count * max(1, self.count - 1))

    @property
    def _tail(self) -> float:
        """The third moment over the second: roughly how far from the mean the rare values lie, and on which side."""
        second = self.count * self.squares - self.total**2
        third = self.count**2 * self.cubes - 3 * self.count * self.total * self.squares + 2 * self.total**3
        return third / (self.count * second) if second else 0


@lru_cache(maxsize=64)
def students_t(degrees: int, risk: float) -> float:
    """The value that Student's t passes, on one side or the other, with this chance.

    Written as the tangent of an angle, t has a density that is a power of that angle's cosine, which is summed here.
    """
    angles = np.linspace(0, pi / 2, 10_000)
    middles = (angles[:-1] + angles[1:]) / 2
    sums = np.cumsum(np.cos(middles) ** (degrees - 1))
    return sqrt(degrees) * tan(np.interp(1 - risk, sums / sums[-1], angles[1:]))
