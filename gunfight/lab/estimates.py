"""Means and shares, each with its 95% interval."""

from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

from gunfight.data.record import Record

FEWEST_TO_TELL = 30
"""With fewer fights than this, the normal approximation is not to be trusted."""

_Z = NormalDist().inv_cdf(0.975)


class Estimate(Record):
    value: float
    low: float
    high: float


def share(count: int, of: int) -> Estimate:
    """Wilson's interval, which stays honest near 0 and 1."""
    middle = (count + _Z**2 / 2) / (of + _Z**2)
    reach = _Z * sqrt(count * (of - count) / of + _Z**2 / 4) / (of + _Z**2)
    return Estimate(count / of, max(0, middle - reach), min(1, middle + reach))


@dataclass
class Mean:
    """Of whole numbers, so the sums are exact and no list need be kept."""

    count: int = 0
    total: int = 0
    squares: int = 0

    def add(self, number: int) -> None:
        self.count, self.total, self.squares = self.count + 1, self.total + number, self.squares + number**2

    @property
    def estimate(self) -> Estimate:
        count, mean = self.count, self.total / self.count
        reach = _Z * sqrt((count * self.squares - self.total**2) / max(1, count - 1)) / count
        return Estimate(mean, mean - reach, mean + reach)

    @property
    def is_more_than_noise(self) -> bool:
        return self.count >= FEWEST_TO_TELL and not self.estimate.low <= 0 <= self.estimate.high
