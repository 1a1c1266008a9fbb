"""Conditions that wear off, and what goes on happening to those who are out of the fight."""

from gunfight.data.record import replace
from gunfight.engine.fight import Fight
from gunfight.engine.queries.fighters import conditions_of, victim_of
from gunfight.engine.ruleset.offers import PINNED
from gunfight.engine.state.components import Condition, Conditions, Out
from gunfight.engine.state.events import CheckBegan, Recovered
from gunfight.engine.state.world import Id
from gunfight.engine.systems.effects import resolve


def count_down(fight: Fight, fighter: Id) -> None:
    """Each of a fighter's conditions is a turn older. The ruleset says what follows when one runs out."""
    if not (conditions := fight.world.find(fighter, Conditions)):
        return
    older = [_a_turn_older(condition) for condition in conditions.held]
    lasting = tuple(condition for condition in older if condition.turns is None or condition.turns > 0)
    fight.world.put(fighter, Conditions(lasting))
    for name in dict.fromkeys(condition.name for condition in older if condition.turns == 0):
        if step := fight.rules.expires(name):
            fight.emit(CheckBegan(fighter, name))
            resolve(fight, step, fighter, fighter)
        elif name != PINNED and all(name != kept.name for kept in lasting):
            fight.emit(Recovered(fighter, name))


def let_lapse(fight: Fight, fighter: Id) -> None:
    """Some conditions last only until the fighter's next turn begins."""
    held = conditions_of(fight.world, fighter)
    if (lasting := tuple(condition for condition in held if not fight.rules.lapses(condition.name))) != held:
        fight.world.put(fighter, Conditions(lasting))


def check_the_fallen(fight: Fight) -> None:
    for fighter, out in fight.world.all(Out):
        if check := fight.rules.upkeep(victim_of(fight.rules, fight.world, fighter), out.how):
            fight.emit(CheckBegan(fighter, check.rule))
            resolve(fight, check, fighter, fighter)


def _a_turn_older(condition: Condition) -> Condition:
    if condition.fresh or not condition.turns:
        return replace(condition, fresh=False)
    return replace(condition, turns=condition.turns - 1)
