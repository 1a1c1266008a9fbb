"""Rolls that several of the base games make in the same way."""

from collections.abc import Sequence
from typing import TypeVar

from gunfight.dice.expression import D20
from gunfight.engine.attack.tree import Kept, Modifier, Outcome, Roll, RollKind, Step, at_least

T = TypeVar("T")


def to_hit(
    rule: str, modifiers: tuple[Modifier, ...], ac: int, hit: Step, miss: Step | None = None, keep: str = ""
) -> Roll:
    """A d20 against ascending AC, where a natural 1 always misses and a natural 20 always hits."""
    outcomes = (
        Outcome("natural 1", miss, faces=(1, 1)),
        Outcome("hit", hit, margin=at_least(0), success=True),
        Outcome("natural 20", hit, faces=(20, 20), success=True),
        Outcome("miss", miss),
    )
    return Roll(rule, RollKind.ATTACK, D20, outcomes, modifiers, ac, keep)


def save(
    rule: str,
    number: int | Kept,
    failed: Step,
    passed: Step | None = None,
    modifiers: tuple[Modifier, ...] = (),
) -> Roll:
    outcomes = Outcome("saved", passed, margin=at_least(0), success=True), Outcome("failed", failed)
    return Roll(rule, RollKind.SAVE, D20, outcomes, modifiers, number)


def by_level(rows: Sequence[T], level: int) -> T:
    """Rows start at level 0, and the last serves for every level beyond it."""
    return rows[min(level, len(rows) - 1)]


def classic_modifier(score: int) -> int:
    """The ability modifier of B/X and its kin: -3 at 3, +3 at 18."""
    return sum(score >= step for step in (4, 6, 9, 13, 16, 18)) - 3
