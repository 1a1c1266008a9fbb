"""The critical and fumble tables, as steps."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from gunfight.data.record import replace
from gunfight.dice.expression import D20, AnyDice, Dice
from gunfight.dice.modifiers import modifiers
from gunfight.engine.attack.tree import (
    ANY,
    SHOOTER,
    Drop,
    Harm,
    Inflict,
    Jam,
    KnockDown,
    On,
    Outcome,
    Roll,
    SetFault,
    Step,
    Stop,
    at_least,
    chance,
    each,
    table,
)
from gunfight.engine.ruleset.offers import Situation, Victim
from gunfight.engine.state.events import RollKind
from gunfight.rules.dcc.figures import Critical, DccFigures, Fumble
from gunfight.rules.dcc.sheet import DccSheet, stepped
from gunfight.rules.rolls import classic_modifier, one_of, save

R = TypeVar("R", Critical, Fumble)

_RAMROD_LEFT_IN = "the ramrod was left in the barrel"
_FALLS = {name: Drop(name) for name in ("dead", "unconscious", "paralysed")}


def inflict(figures: DccFigures, name: str, *, stuns: bool = False) -> Step:
    return _FALLS.get(name) or Inflict(name, figures.conditions[name].turns, stuns)


def critical(figures: DccFigures, shooter: DccSheet, victim: DccSheet, harm: Harm) -> Roll:
    """Roll the class's crit die plus Luck on the critical table. A total below the first row counts as the first."""

    disarmed = SetFault("dropped", replaces=False, any_weapon=figures.melee.disarmed)

    def effect(row: Critical) -> Step:
        fortitude = modifiers(("fortitude", victim.fort))
        dc = row.dc + (shooter.level if row.plus_level else 0)
        lasting = [(str(n), Inflict(row.lasting.replace("{}", str(n)))) for n in range(1, row.lasting_die + 1)]
        dice = (*harm.dice, row.damage) if row.damage else harm.dice
        least = row.least if row.halved and harm.least else harm.least
        return each(
            replace(harm, dice=dice, halved=int(row.halved), least=least),
            {"shooter": Jam("dropped"), "target": disarmed, None: None}[row.disarms],
            KnockDown() if row.prone else None,
            *(inflict(figures, name) for name in row.conditions),
            table("critical", [*lasting]) if row.lasting else None,
            save("critical", dc, inflict(figures, row.fails), modifiers=fortitude) if row.fails else None,
        )

    *higher, lowest = _rows(figures.criticals, effect)
    luck = modifiers(("luck", classic_modifier(shooter.luck)))
    return Roll("critical", RollKind.TABLE, shooter.crit, (*higher, replace(lowest, margin=ANY)), luck)


def fumble(figures: DccFigures, situation: Situation[DccSheet], damage: AnyDice) -> Step:
    """Roll the armor's fumble die, less Luck, on the fumble table. Any fumble ends a string of shots."""
    sheet = situation.shooter.sheet
    die = stepped(Dice(1, sheet.fumble), figures.fighter.novice_steps if sheet.novice else 0)
    fumbles = figures.fumbles
    if figures.weapons[situation.weapon.name].feed == "powder":
        left_in = {n: row.model_copy(update={"text": _RAMROD_LEFT_IN}) for n, row in fumbles.items() if row.ramrod}
        fumbles = fumbles | left_in
    rows = _rows(fumbles, lambda row: _fumble(figures, situation, row, damage))
    luck = modifiers(("luck", -classic_modifier(sheet.luck)))
    return each(Roll("fumble", RollKind.TABLE, die, (*rows, Outcome("only a miss")), luck), Stop())


def _rows(rows: Mapping[int, R], effect: Callable[[R], Step | None]) -> list[Outcome]:
    return [Outcome(rows[n].text, effect(rows[n]), margin=at_least(n)) for n in sorted(rows, reverse=True)]


def _fumble(figures: DccFigures, situation: Situation[DccSheet], row: Fumble, weapon_damage: AnyDice) -> Step | None:
    shooter = situation.shooter
    if row.ramrod and figures.weapons[situation.weapon.name].feed == "powder":
        return _ramrod(figures, situation, weapon_damage)
    dice = weapon_damage if row.weapon_damage else row.damage
    harm = Harm("fumble", (dice,), least=0) if dice else None

    def unless_avoided(victim: Victim[DccSheet], step: Step | None) -> Step | None:
        if row.avoid in ("luck", "under luck"):
            highest = victim.sheet.luck - 1 if row.avoid == "under luck" else victim.sheet.luck
            outcomes = Outcome("lucky", margin=at_least(0), success=True), Outcome("unlucky", step)
            return Roll("fumble", RollKind.SAVE, D20, outcomes, against=highest, under=True)
        dc = row.dc + (shooter.sheet.level if row.plus_level else 0)
        return save("fumble", dc, step, modifiers=modifiers(("reflex", victim.sheet.ref))) if row.avoid else step

    others = [other for other in situation.company if row.hurts == "everyone" or other.ally]
    strays: list[Step] = [On(other.fighter, each(unless_avoided(other.victim, harm))) for other in others]
    if row.hurts == "ally":
        return one_of("fumble", strays)
    agility = modifiers(("agility", shooter.sheet.agility))
    own = each(
        harm,
        Jam(row.fault) if row.fault else None,
        inflict(figures, row.condition) if row.condition else None,
        None if row.agility_dc is None else save("fumble", row.agility_dc, KnockDown(), modifiers=agility),
    )
    steps = [On(SHOOTER, each(unless_avoided(shooter.as_victim, own)))]
    if row.hurts == "everyone":
        harm = harm and replace(harm, strikes=False)  # For the target, this is an accident and not a hit.
        return each(*steps, unless_avoided(situation.target, harm) if situation.target else None, *strays)
    return each(*steps)


def _ramrod(figures: DccFigures, situation: Situation[DccSheet], weapon_damage: AnyDice) -> Step:
    rod = figures.ramrod
    beside = [On(other.fighter, Harm("ramrod", (rod.damage,))) for other in situation.company if other.by_target]
    skewers = Harm("ramrod", (weapon_damage, rod.damage)) if situation.target else None
    return each(chance("ramrod", rod.percent, skewers, one_of("ramrod", beside)), Jam("without its ramrod"))
