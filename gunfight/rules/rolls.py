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
    """Build an attack roll against `ac` plus `defenses`. A natural 1 always misses, and the top face always hits."""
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


def when_at_least(rule: str, kept: Kept, number: int, then: Step, otherwise: Step | None = None) -> Roll:
    """Build a step that rolls no dice, and leads to `then` if a total kept from earlier is at least `number`."""
    reached = Outcome(f"{number} or more", then, margin=at_least(0), success=True)
    return Roll(rule, RollKind.TABLE, kept, (reached, Outcome(f"under {number}", otherwise)), against=number)


def morale_check(score: int, breaks: Step) -> Roll:
    outcomes = Outcome("holds", margin=(ANY[0], 0), success=True), Outcome("breaks", breaks)
    return Roll("morale", RollKind.SAVE, Dice(2, 6), outcomes, against=score)


def one_of(rule: str, steps: Sequence[Step]) -> Step | None:
    """Build a step that picks one of `steps` at random. No die is rolled unless there are at least two."""
    if len(steps) > 1:
        return table(rule, [(ONE_OF_THEM, step) for step in steps])
    return steps[0] if steps else None


def scythe(rules: Rules, situation: Situation[Any], bullets: int) -> Roll:
    """Build the d20 article's check for someone caught in suppressing fire.

    The chance in percent is the bullets fired plus the shooter's level. If it comes up, a die says how many
    unaimed attacks are made on them.
    """
    assert situation.target is not None
    bullet = rules.unaimed("suppression", situation.weapon, situation.target, situation.cover)
    attacks = some_attacks("suppression", bullet, rules.shared.collateral.most_attacks, bullets)
    return chance("suppression", min(100, bullets + situation.shooter.sheet.level), attacks)


def one_pull(mode: Mode, bullets: int, step: Step | None = None) -> tuple[Volley]:
    """Build an attack that is a single pull of the trigger."""
    return (Volley((Shot(mode.weapon, bullets, step),)),)


def blows(situation: Situation[Any], blow: Step | None) -> tuple[Volley]:
    """Build a melee attack, with each of its blows rolled in the same way."""
    return (Volley((Shot(situation.mode.weapon, 0, blow),) * situation.shots),)


def by_level(rows: Sequence[T], level: int) -> T:
    """Look up a level in a table that starts at level 0. The last row serves for every higher level."""
    return rows[min(level, len(rows) - 1)]


def classic_modifier(score: int) -> int:
    """Turn an ability score into its modifier as B/X does, from -3 for a score of 3 to +3 for 18."""
    return sum(score >= step for step in (4, 6, 9, 13, 16, 18)) - 3
