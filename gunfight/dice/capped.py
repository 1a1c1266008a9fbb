"""Chances of amounts from zero up, in arrays that stay short however big the amounts get.

Amounts under `cap` have an entry each. If any can reach `cap`, the array has two more entries: the chance of `cap` or
more, and then the excess, which is what those amounts add to the mean beyond `cap`. So the mean stays exact, and such
arrays can still be scaled, and added to each other, like plain ones.
"""

import numpy as np
from numpy.typing import NDArray

from gunfight.dice.distribution import Chances, convolve


def capped(chances: Chances, cap: int, excess: float = 0) -> Chances:
    """From a plain array of any length."""
    if len(chances) <= cap:
        return chances
    over = chances[cap:]
    return np.append(chances[:cap], [over.sum(), excess + np.arange(len(over)) @ over])


def capped_amounts(amounts: NDArray[np.int64], chances: Chances, cap: int) -> Chances:
    """From amounts and the chance of each, without ever making an array as long as the largest."""
    by_amount = np.bincount(np.minimum(amounts, cap), chances).astype(np.float64, copy=False)
    if len(by_amount) <= cap:
        return by_amount
    return np.append(by_amount, np.maximum(amounts - cap, 0) @ chances)


def without_excess(chances: Chances, cap: int) -> Chances:
    """A plain array again, whose entry at `cap` stands for that much or more."""
    return chances[: cap + 1]


def excess_of(chances: Chances, cap: int) -> float:
    return float(chances[cap + 1]) if len(chances) > cap else 0.0


def convolve_capped(first: Chances, second: Chances, cap: int) -> Chances:
    """The chances of the sum of two amounts."""
    if len(first) + len(second) <= cap:
        return convolve(first, second)
    plain_first, plain_second = without_excess(first, cap), without_excess(second, cap)
    excess = excess_of(first, cap) * plain_second.sum() + excess_of(second, cap) * plain_first.sum()
    return capped(convolve(plain_first, plain_second), cap, excess)
