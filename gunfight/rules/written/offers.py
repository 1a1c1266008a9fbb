"""What written rules change about a fighter's choices: added modes, refusals, bands of range, and clearing jams."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from gunfight.data.record import replace
from gunfight.dice.binding import bound
from gunfight.dice.cases import Budget, Cases
from gunfight.dice.formula import (
    ONE,
    Formula,
    FormulaMistake,
    Items,
    Number,
    Text,
    Variable,
    has_dice,
    names_in,
    operands_of,
    variables_in,
)
from gunfight.dice.solving import is_direct, values
from gunfight.engine.attack.flow import blamed_on
from gunfight.engine.attack.tree import SetFault
from gunfight.engine.ruleset.offers import Action, Band, Combatant, Mode, Victim
from gunfight.engine.state.commands import ActionKind, Shape
from gunfight.engine.state.components import Turn, Weapon
from gunfight.rules.base import remembered
from gunfight.rules.handling import busy, cannot_fire, cut
from gunfight.rules.written.facts import Facts, mode_in_formulas, number_of
from gunfight.rules.written.model import Rule, Source
from gunfight.rules.written.pattern import KINDS, Placed

_FARTHEST = 1200
_MOST_CUTS = 12
_MOST_SHOTS = 30
_FEET = Variable("feet")


def added_modes(facts: Facts, combatant: Combatant[Any], single: Mode) -> Iterator[Mode]:
    """Each starts as the ruleset's single shot. A list of `rounds` gives a mode for each count, such as `volley-10`."""
    gun = combatant.arms.held
    for name, added in facts.program.modes.items():
        with blamed_on(f"modes.{name}"):
            counts = dict.fromkeys(max(0, _number(facts, combatant, source)) for source in added.rounds)
            for rounds in counts if added.enabled else ():
                if added.condition and not _number(facts, combatant, added.condition, rounds):
                    continue
                most = min(_number(facts, combatant, added.shots, rounds), _MOST_SHOTS)
                if most < 1:
                    continue
                most = max(1, min(most, gun.loaded // rounds)) if rounds else most
                called = f"{name}-{rounds}" if len(added.rounds) > 1 else name
                refusal = busy(combatant.turn) or cannot_fire(gun, rounds) or (single.refusal if gun.loaded else "")
                yield replace(
                    single,
                    name=called,
                    most=most,
                    usual=most,
                    splits=False,
                    counts=(),
                    tracks=False,
                    refusal=refusal,
                    rounds=rounds,
                )


def single_shot(modes: Iterable[Mode], combatant: Combatant[Any]) -> Mode | None:
    return next((mode for mode in modes if mode.shape is Shape.SHOT and mode.weapon == combatant.arms.in_hand), None)


def with_refusals(facts: Facts, rules: Sequence[Placed], combatant: Combatant[Any], mode: Mode) -> Mode:
    """A rule that refuses a shot whoever the target is takes it off what the mode offers."""
    refusing = [
        one for one in rules if one.rule.refuse and one.rule.is_for(KINDS[mode.shape]) and mode.shape is not Shape.CONE
    ]
    for shots in range(mode.most) if refusing and not mode.refusal else ():
        for placed in refusing:
            with blamed_on(f"rule.{placed.key}"):
                refuses = _surely_holds(facts, placed.rule, combatant, mode, combatant.turn.attacks + shots + 1)
            if refuses and not shots:
                return replace(mode, refusal=placed.rule.refuse)
            if refuses:
                counts = tuple(count for count in mode.counts if count <= shots)
                return replace(mode, most=shots, usual=min(mode.usual, shots), counts=counts)
    return mode


def with_bands_cut(facts: Facts, of_feet: tuple[Formula, ...], combatant: Combatant[Any], mode: Mode) -> Mode:
    """The odds must be the same throughout a band, so one ends wherever a formula of the range changes its value."""
    if not of_feet or mode.shape is Shape.MELEE:
        return mode
    known = _with_only_feet_unknown(facts, of_feet, combatant.as_victim, combatant.arms.weapons[mode.weapon])
    return replace(mode, bands=_bands_cut(mode.bands, known)) if known else mode


@remembered
def _with_only_feet_unknown(
    facts: Facts, of_feet: tuple[Formula, ...], shooter: Victim[Any], weapon: Weapon
) -> tuple[Formula, ...]:
    def lookup(path: str) -> Formula:
        owner, _, key = path.partition(".")
        if owner == "feet":
            return _FEET
        return facts.of_weapon(weapon, key) if owner == "weapon" else facts.of_fighter(shooter, key)

    known = []
    for formula in of_feet:
        with suppress(FormulaMistake):  # It may divide by zero where its rule does not apply.
            known.append(bound(formula, lookup))
    return tuple(formula for formula in known if variables_in(formula) and is_direct(formula))


@remembered
def _bands_cut(bands: tuple[Band, ...], of_feet: tuple[Formula, ...]) -> tuple[Band, ...]:
    feet = np.arange(1, min(bands[-1].feet, _FARTHEST) + 1)
    cases, cuts = Cases({_FEET: feet}, np.ones(len(feet)), Budget()), set()
    for formula in of_feet:
        with suppress(FormulaMistake):
            cuts.update(feet[:-1][np.diff(values(cases, formula)) != 0].tolist())
    ends = sorted(cuts)
    if len(ends) > _MOST_CUTS:
        # The nearer ones matter most.
        places = np.geomspace(1, len(ends), _MOST_CUTS).round().astype(int) - 1
        ends = [ends[place] for place in places.tolist()]
    return tuple(cut(bands, end)[-1] for end in sorted({*ends, *(band.feet for band in bands)}))


def parts_about_range(formula: Formula) -> Iterator[Formula]:
    """The largest parts of a formula that read `feet`, and besides that only the shooter and the weapon."""
    names = names_in(formula)
    if "feet" not in names:
        return
    known = all(name == "feet" or name.startswith(("shooter.", "weapon.")) for name in names)
    if known and not has_dice(formula) and "weapon.damage" not in names and not isinstance(formula, Items):
        yield formula
    else:
        for operand in operands_of(formula):
            yield from parts_about_range(operand)


def with_clearing(actions: Iterable[Action], combatant: Combatant[Any], spent: Turn) -> Iterator[Action]:
    """A jam that a rule causes can be cleared under any ruleset. `spent` is what an action leaves of the turn."""
    gun, actions = combatant.arms.held, list(actions)
    own = [action for action in actions if action.kind is ActionKind.CLEAR]
    if gun.fault != "jammed" or (own and not gun.clearing):
        yield from actions
        return
    yield from (action for action in actions if action not in own)
    deed, done, refusal = f"works at the jammed {gun.name}", gun.loading + 1, busy(combatant.turn)
    if done < gun.clearing:
        after = replace(combatant.holding(replace(gun, loading=done)), turn=spent)
        yield Action("clear", ActionKind.CLEAR, f"{deed}: turn {done} of {gun.clearing}", after, refusal)
    else:
        yield Action("clear", ActionKind.CLEAR, deed, replace(combatant, turn=spent, aim=0), refusal, SetFault(""))


def _number(facts: Facts, combatant: Combatant[Any], source: Source, rounds: int = 0) -> int:
    return number_of(
        bound(source.tree, lambda path: Number(rounds) if path == "rounds" else facts.of_shooter(combatant, path))
    )


def _surely_holds(facts: Facts, rule: Rule, combatant: Combatant[Any], mode: Mode, shot: int) -> bool:
    armed = replace(combatant, arms=replace(combatant.arms, in_hand=mode.weapon))

    def lookup(path: str) -> Formula:
        if path == "shot":
            return Number(shot)
        if path == "mode":
            return Text(mode_in_formulas(facts.program, mode))
        needs_no_target = path.startswith(("shooter.", "weapon.")) or path in ("round", "speed", "moved")
        return facts.of_shooter(armed, path) if needs_no_target and path != "weapon.damage" else Variable(path)

    holds = bound(rule.condition.tree, lookup) if rule.condition else ONE
    return isinstance(holds, Number) and bool(holds.value)
