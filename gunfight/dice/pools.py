"""A pool of dice whose numbers are all known: rolling it, and the exact chances of its result."""

from collections.abc import Sequence
from functools import lru_cache
from math import comb, log
from typing import Any

import numpy as np

from gunfight.data.record import Record
from gunfight.dice.distribution import NEGLIGIBLE, Chances, Distribution, add, constant, convolve, one_die
from gunfight.dice.formula import COMPARISONS, MOST_DICE, MOST_SIDES, FormulaMistake, Pool
from gunfight.dice.source import DiceSource

_MOST_RESULTS_OF_A_DIE = 50_000
_ROLLS_OF_AN_EXPLOSION = 10
_MOST_KEEPING_WORK = 300_000_000


class SettledPool(Record):
    count: int
    sides: int
    rerolled: tuple[int, ...]
    """The faces that are rolled again, once."""
    explodes_from: int
    """Over `sides` for dice that do not explode."""
    kept: int
    keeps_highest: bool
    success: str
    success_face: int

    def roll(self, source: DiceSource, faces: list[int]) -> tuple[tuple[int, ...], int]:
        """What each die came to, and the result. Every face that comes up is added to `faces`."""
        dice = tuple(self._roll_one(source, faces) for _ in range(self.count))
        kept = sorted(dice, reverse=self.keeps_highest)[: self.kept]
        return dice, sum(int(self.score(die)) for die in kept)

    def score(self, die: Any) -> Any:
        """What a kept die adds to the result. It takes a number or an array."""
        return COMPARISONS[self.success](die, self.success_face) * 1 if self.success else die

    def _roll_one(self, source: DiceSource, faces: list[int]) -> int:
        faces.append(source.face(self.sides))
        if faces[-1] in self.rerolled:
            faces.append(source.face(self.sides))
        die = faces[-1]
        while faces[-1] >= self.explodes_from:
            faces.append(source.face(self.sides))
            die += faces[-1]
        return die


def settled_pool(pool: Pool, numbers: Sequence[int]) -> SettledPool:
    """`numbers` are the values of the pool's operands. Raises a `FormulaMistake` for dice that are past a limit."""
    count, sides, reroll_face, explodes_from, keep_count, success_face = numbers
    if count < 1 or sides < 1:
        return SettledPool(0, 1, (), 2, 0, True, "", 0)
    if count > MOST_DICE:
        raise FormulaMistake(f"{count}d{sides} is over the limit of {MOST_DICE} dice")
    if sides > MOST_SIDES:
        raise FormulaMistake(f"a d{sides} is over the limit of {MOST_SIDES:,} sides")
    explodes_from = (explodes_from or sides) if pool.explodes else sides + 1
    if explodes_from <= 1:
        raise FormulaMistake(f"a d{sides} that explodes on every face would never stop")
    if (
        explodes_from <= sides
        and sides * log(NEGLIGIBLE) / log(1 - (explodes_from - 1) / sides) > _MOST_RESULTS_OF_A_DIE
    ):
        raise FormulaMistake(f"a d{sides} that explodes from {explodes_from} goes on for too long to be worked out")
    rerolled = tuple(f for f in range(1, sides + 1) if COMPARISONS[pool.reroll](f, reroll_face)) if pool.reroll else ()
    chosen = max(0, min(keep_count, count))
    kept = {"": count, "kh": chosen, "kl": chosen, "dh": count - chosen, "dl": count - chosen}[pool.keep]
    return SettledPool(
        count, sides, rerolled, explodes_from, kept, pool.keep in ("kh", "dl"), pool.success, success_face
    )


def work_of(pool: SettledPool) -> int:
    """Roughly what its chances take to work out, counted in cases."""
    amounts = pool.sides * (_ROLLS_OF_AN_EXPLOSION if pool.explodes_from <= pool.sides else 1)
    keeping = 100 * amounts * pool.kept**2 if pool.kept < pool.count else 0
    return 1000 + amounts * pool.count + keeping


def die_chances(pool: SettledPool) -> Chances:
    """The chance of each amount, from zero up, that one die comes to after rerolling and exploding."""
    first = np.array([0.0] + [1 / pool.sides] * pool.sides)
    if pool.rerolled:
        again = len(pool.rerolled) / pool.sides * first
        first[list(pool.rerolled)] = 0
        first += again
    if pool.explodes_from > pool.sides:
        return first
    stops, goes_on = first.copy(), first.copy()
    stops[pool.explodes_from :] = 0
    goes_on[: pool.explodes_from] = 0
    rest = np.append(0, one_die(pool.sides, pool.sides - pool.explodes_from + 1).chances)
    return add(stops, convolve(goes_on, rest))


@lru_cache(maxsize=512)
def pool_distribution(pool: SettledPool) -> Distribution:
    if not pool.kept:
        return constant(0)
    die = die_chances(pool)
    if 1 < pool.kept < pool.count:
        return Distribution(0, _best_of(pool, die))
    if pool.kept < pool.count:
        die = _best_one(pool, die)
    return Distribution(0, np.bincount(pool.score(np.arange(len(die))), die).astype(np.float64)).times(pool.kept)


def _best_one(pool: SettledPool, die: Chances) -> Chances:
    """The chance of each amount for the one die that is kept. It is the first to show it, and none is better."""
    worst_first = die if pool.keeps_highest else die[::-1]
    no_better = worst_first.cumsum()
    worse = np.concatenate([[0], no_better[:-1]])
    others = sum(worse**earlier * no_better ** (pool.count - 1 - earlier) for earlier in range(pool.count))
    best: Chances = worst_first * others
    return best if pool.keeps_highest else best[::-1]


def _best_of(pool: SettledPool, die: Chances) -> Chances:
    """The chances of the kept dice's result.

    It goes through the amounts that a die can show, best first, and tries each number of dice that could show that
    amount. `placed[n]` holds the chances of the result so far, when n dice have shown better amounts.
    """
    amounts = np.flatnonzero(die).tolist()
    amounts.sort(reverse=pool.keeps_highest)
    size = pool.kept * max(int(pool.score(amount)) for amount in amounts) + 1
    if len(amounts) * pool.kept**2 * max(size, 1000) > _MOST_KEEPING_WORK:
        raise FormulaMistake(f"keeping {pool.kept} of {pool.count}d{pool.sides} is too much to work out exactly")
    worse = np.append(np.cumsum(die[amounts][::-1])[::-1], 0)[1:]
    placed, result = np.zeros((pool.kept, size)), np.zeros(size)
    placed[0, 0] = 1
    for amount, chance_of_worse in zip(amounts, worse.tolist(), strict=True):
        chance, score, before = float(die[amount]), int(pool.score(amount)), placed.copy()
        for done, so_far in enumerate(before):
            left, wanted = pool.count - done, pool.kept - done
            for more in range(1, wanted):
                placed[done + more, more * score :] += comb(left, more) * chance**more * so_far[: size - more * score]
            enough = sum(comb(left, n) * chance**n * chance_of_worse ** (left - n) for n in range(wanted, left + 1))
            result[wanted * score :] += enough * so_far[: size - wanted * score]
    return result
