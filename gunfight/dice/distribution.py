"""Exact chances of whole-number results."""

import numpy as np
from numpy.typing import NDArray

from gunfight.data.record import Record

Chances = NDArray[np.float64]

# An exploding die is followed until the chance that it is still rolling falls below this.
NEGLIGIBLE = 1e-14
_MOST_DIRECT_PRODUCTS = 1_000_000


class Distribution(Record, eq=False):
    """`chances[i]` is the chance of the result `lowest + i`."""

    lowest: int
    chances: Chances

    @property
    def results(self) -> NDArray[np.int64]:
        return np.arange(self.lowest, self.lowest + len(self.chances))

    @property
    def mean(self) -> float:
        return float(self.results @ self.chances)

    def at_least(self, result: int) -> float:
        """It is exactly 1 only if nothing less can come up."""
        place = max(0, result - self.lowest)
        return min(float(self.chances[place:].sum()), 1 - NEGLIGIBLE) if self.chances[:place].any() else 1.0

    def __add__(self, other: "Distribution") -> "Distribution":
        return Distribution(self.lowest + other.lowest, convolve(self.chances, other.chances))

    def negated(self) -> "Distribution":
        return Distribution(1 - self.lowest - len(self.chances), self.chances[::-1])

    def times(self, count: int) -> "Distribution":
        """The sum of `count` such results, by doubling, so that a thousand dice take a score of steps."""
        if count <= 1:
            return self if count else constant(0)
        half = self.times(count // 2)
        return half + half + self if count % 2 else half + half


def constant(result: int) -> Distribution:
    return Distribution(result, np.array([1.0]))


def one_die(sides: int, exploding: int = 0) -> Distribution:
    """A die that is rolled again and added, without limit, on its top `exploding` faces."""
    if not exploding:
        return Distribution(1, np.array([1 / sides] * sides))
    stops, goes_on = np.zeros(sides + 1), np.zeros(sides + 1)
    stops[1 : sides - exploding + 1] = 1 / sides
    goes_on[sides - exploding + 1 :] = 1 / sides
    total = latest = stops
    while latest.sum() > NEGLIGIBLE:
        latest = convolve(latest, goes_on)
        total = add(total, latest)
    return Distribution(1, total[1:])


def lowest_of(count: int, sides: int) -> Distribution:
    at_least = (np.arange(sides, -1, -1) / sides) ** count
    return Distribution(1, -np.diff(at_least))


def convolve(first: Chances, second: Chances) -> Chances:
    if len(first) == 1 or len(second) == 1:
        return first * second
    if len(first) * len(second) <= _MOST_DIRECT_PRODUCTS:
        return np.convolve(first, second)
    # Only house rules with huge pools come this way; directly, they would take minutes.
    total = np.zeros(len(first) + len(second) - 1)
    # Rounding would give a tiny chance to totals too low to come up, so the leading zeros are set aside.
    first, second = first[np.argmax(first > 0) :], second[np.argmax(second > 0) :]
    length = len(first) + len(second) - 1
    size = 1 << (length - 1).bit_length()
    total[-length:] = np.abs(np.fft.irfft(np.fft.rfft(first, size) * np.fft.rfft(second, size), size)[:length])
    return total


def add(first: Chances, second: Chances) -> Chances:
    """The sum of two arrays of chances that start at the same result."""
    short, long = (first, second) if len(first) < len(second) else (second, first)
    total = long.copy()
    total[: len(short)] += short
    return total
