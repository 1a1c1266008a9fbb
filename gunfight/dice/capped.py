"""Chances of amounts from zero up, in arrays that stay short however big the amounts get.

Amounts under `cap` have an entry each. If any can reach `cap`, the array has two more entries: the chance of `cap` or
more, and then the excess, which is what those amounts add to the mean beyond `cap`. So the mean stays exact, and such
arrays can still be scaled, and added to each other, like plain ones.
"""

import numpy as np

from gunfight.dice.distribution import Chances, convolve


def capped(chances: Chances, cap: int, excess: float = 0) -> Chances:
    """From a plain array of any length."""
    if len(chances) <= cap:
        return chances
    over = chances[cap:]
    return np.append(chances[:cap], [over.sum(), excess + np.arange(len(over)) @ over])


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
