"""Rolls that several of the base games make in the same way."""

from collections.abc import Sequence
from typing import Any, TypeVar

from gunfight.data.record import replace
from gunfight.dice.expression import D20, Dice
from gunfight.dice.modifiers import Modifiers, total
from gunfight.engine.attack.tree import ANY, Harm, Kept, Outcome, Roll, Shot, Step, Volley, at_least, chance, table
from gunfight.engine.queries.attacks.collateral import some_attacks
from gunfight.engine.ruleset.offers import Mode, Situation
from gunfight.engine.ruleset.protocol import Rules
from gunfight.engine.state.events import ONE_OF_THEM, RollKind

T = TypeVar("T")


def to_hit(
    rule: str,
    modifiers: Modifiers,
    ac: int,
    hit: Step,
    miss: Step | None = None,
    *,
    keep: str = "",
    defenses: Modifiers = (),
    dice: Dice = D20,
) -> Roll:
    """A roll against `ac` and `defenses`, where a natural 1 always misses and the top face always hits."""
    outcomes = (
        Outcome("natural 1", miss, faces=(1, 1)),
        Outcome("hit", hit, margin=at_least(0), success=True),
        Outcome(f"natural {dice.sides}", hit, faces=(dice.sides, dice.sides), success=True),
        Outcome("miss", miss),
    )
    return Roll(rule, RollKind.ATTACK, dice, outcomes, modifiers, ac + total(defenses), keep, defenses=defenses)


def save(
    rule: str, number: int | Kept, failed: Step | None, passed: Step | None = None, modifiers: Modifiers = ()
) -> Roll:
    outcomes = Outcome("saved", passed, margin=at_least(0), success=True), Outcome("failed", failed)
    return Roll(rule, RollKind.SAVE, D20, outcomes, modifiers, number)


def save_for_half(number: int, harm: Harm, modifiers: Modifiers = ()) -> Roll:
    return save(harm.rule, number, harm, replace(harm, halved=harm.halved + 1), modifiers)


def when_at_least(rule: str, kept: Kept, number: int, then: Step) -> Roll:
    """Nothing is rolled: `then` follows if a kept number is high enough."""
    outcomes = Outcome(f"{number} or more", then, margin=at_least(0), success=True), Outcome(f"under {number}")
    return Roll(rule, RollKind.TABLE, kept, outcomes, against=number)


def morale_check(score: int, breaks: Step) -> Roll:
    outcomes = Outcome("holds", margin=(ANY[0], 0), success=True), Outcome("breaks", breaks)
    return Roll("morale", RollKind.SAVE, Dice(2, 6), outcomes, against=score)


def one_of(rule: str, steps: Sequence[Step]) -> Step | None:
    """Picked at random, with no die when there is no choice."""
    return table(rule, [(ONE_OF_THEM, step) for step in steps]) if steps[1:] else next(iter(steps), None)


def scythe(rules: Rules, situation: Situation[Any], bullets: int) -> Roll:
    """The d20 article's check for suppressing fire: (bullets + level)% of a die's worth of unaimed attacks."""
    assert situation.target is not None
    bullet = rules.unaimed("suppression", situation.weapon, situation.target, situation.cover)
    attacks = some_attacks("suppression", bullet, rules.shared.collateral.most_attacks, bullets)
    return chance("suppression", min(100, bullets + situation.shooter.sheet.level), attacks)


def one_pull(mode: Mode, bullets: int, step: Step | None = None) -> tuple[Volley]:
    """An attack that is a single pull of the trigger."""
    return (Volley((Shot(mode.weapon, bullets, step),)),)


def blows(situation: Situation[Any], blow: Step | None) -> tuple[Volley]:
    """A melee attack, with each of its blows rolled in the same way."""
    return (Volley((Shot(situation.mode.weapon, 0, blow),) * situation.shots),)


def by_level(rows: Sequence[T], level: int) -> T:
    """Rows start at level 0, and the last serves for every level beyond it."""
    return rows[min(level, len(rows) - 1)]


def classic_modifier(score: int) -> int:
    """The ability modifier of B/X and its kin: -3 at 3, +3 at 18."""
    return sum(score >= step for step in (4, 6, 9, 13, 16, 18)) - 3
