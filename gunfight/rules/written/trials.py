"""Trying written rules on ordinary fighters, to find what a condition costs and to catch mistakes before a fight."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from gunfight.data.record import replace
from gunfight.dice.formula import Number
from gunfight.dice.source import SeededDice
from gunfight.engine.attack.flow import RuleMistake
from gunfight.engine.attack.odds import effect_chances, odds
from gunfight.engine.attack.rolling import roll_out
from gunfight.engine.attack.tree import SHOOTER, TARGET, Drop, Harm, Inflict, LoseTurn, SetSpeed, Step, each, walk
from gunfight.engine.ruleset.offers import UNARMED, Combatant, Loadout, Profile, Scene, Situation, Victim
from gunfight.engine.ruleset.protocol import Rules, with_written_rules
from gunfight.engine.state.commands import Illegal, Shape
from gunfight.engine.state.components import Arms
from gunfight.engine.state.world import Id
from gunfight.rules.written.pattern import Pattern
from gunfight.rules.written.weaving import woven_attack, woven_turn_start

_USUAL_FEET = 30
_NOTICEABLE = 0.05


def weighed(rules: Rules, pattern: Pattern, condition: str) -> Inflict:
    """The condition as an effect, marked by what it does to an ordinary fighter with a pistol. The AI goes by that."""
    healthy = _armed(rules, pattern.nobody, "pistol")
    afflicted = replace(healthy, conditions=(condition,))
    try:
        turns = [woven_turn_start(pattern, one) or each() for one in (healthy, afflicted)]
        gained = set(walk(turns[1], SHOOTER)) - set(walk(turns[0], SHOOTER))
        if LoseTurn() in gained or not rules.fresh_turn(afflicted.as_victim).actions:
            return Inflict(condition, stuns=True)
        usual = _mean_damage(rules, pattern, healthy, healthy)
        hinders = (
            any(isinstance(step, Harm | Drop) for step in gained)
            or _speed(rules, afflicted, turns[1]) < _speed(rules, healthy, turns[0])
            or _mean_damage(rules, pattern, afflicted, healthy) < usual * (1 - _NOTICEABLE)
            or _mean_damage(rules, pattern, healthy, afflicted) > usual * (1 + _NOTICEABLE)
        )
    except RuleMistake:
        hinders = False  # The attack that comes to the mistake will report it.
    return Inflict(condition, hinders=hinders)


def try_out(rules: Rules, fighters: Iterable[tuple[Any, Arms]] = ()) -> None:
    """Solve an attack in each mode of each fighter's weapons, which raises a `RuleMistake` for a rule that is at fault.

    Each fighter is a sheet and their arms. With none given, an ordinary fighter tries every weapon.
    """
    if rules.written is None:
        return
    nobody = Victim(rules.sheet(Profile(), "", ""))
    combatants = [Combatant(sheet, arms, rules.fresh_turn(Victim(sheet))) for sheet, arms in dict.fromkeys(fighters)]
    for combatant in combatants or [_armed(rules, nobody, weapon) for weapon in rules.stand_ins]:
        rules.initiative(combatant)
        _solve(rules.written.at_turn_start(combatant, engaged=False), rules.endurance(combatant.sheet), SHOOTER)
        for mode in rules.modes(combatant):
            if not mode.refusal and mode.shape in (Shape.SHOT, Shape.MELEE):
                situation = Situation(combatant, mode, mode.usual, min(_USUAL_FEET, mode.reach), combatant.as_victim)
                with suppress(Illegal):
                    step = with_written_rules(rules, each(*rules.attack(situation)), situation)
                    _solve(step, rules.endurance(combatant.sheet), TARGET)


def _solve(step: Step | None, endurance: int, subject: Id) -> None:
    if step is not None:
        odds(step, endurance, subject, subject)
        effect_chances(step)
        # Rolling also reaches the formulas that make no difference to any odds.
        list(roll_out(step, SeededDice(0), SHOOTER, subject))


def _armed(rules: Rules, victim: Victim[Any], weapon: str) -> Combatant[Any]:
    weapons = tuple(rules.weapon(Loadout(name), victim.sheet) for name in (weapon, UNARMED))
    return Combatant(victim.sheet, Arms(weapons), rules.fresh_turn(victim))


def _speed(rules: Rules, combatant: Combatant[Any], turn: Step) -> int:
    """In feet. A speed that depends on dice is taken to be the slower for it."""
    feet = [step.feet for step in walk(turn, SHOOTER) if isinstance(step, SetSpeed)]
    if not feet:
        return rules.speed(combatant.as_victim) // 12
    return feet[-1].value if isinstance(feet[-1], Number) else 0


def _mean_damage(rules: Rules, pattern: Pattern, shooter: Combatant[Any], target: Combatant[Any]) -> float:
    mode = rules.modes(shooter)[0]
    situation = Situation(shooter, mode, 1, min(_USUAL_FEET, mode.reach), target.as_victim)
    try:
        step = woven_attack(pattern, each(*rules.attack(situation)), Scene(situation))
    except Illegal:
        return 0
    return odds(step, rules.endurance(target.sheet)).mean_damage
