"""What one attack is truly worth, from its whole forecast: ricochets, bystanders, pins and ammunition."""

from collections import defaultdict
from collections.abc import Mapping

from gunfight.ai.beliefs.enemies import Beliefs
from gunfight.ai.personality import Personality
from gunfight.ai.scoring.gunnery import ammunition_cost, gunnery, harm, jam_cost
from gunfight.ai.scoring.option import Terms
from gunfight.data.record import replace
from gunfight.engine.queries.fighters import combatant_of, sees, victim_of
from gunfight.engine.queries.forecast import forecast
from gunfight.engine.queries.view import View
from gunfight.engine.state.commands import Attack, Illegal
from gunfight.engine.state.components import Aim, Overwatch, Position, Turn
from gunfight.engine.state.world import Id
from gunfight.grid.field_of_view import field_of_view

_A_WATCHED_MOVE = 0.15
_COVER_SHOT_AWAY = 0.15


def appraise(
    beliefs: Beliefs, attack: Attack, personality: Personality, relief: Mapping[Id, float] | None = None
) -> Terms | None:
    """None for an attack that is illegal, or too dangerous to friends. `relief` is what each drop spares."""
    view = beliefs.view
    try:
        seen = forecast(view, attack)
    except Illegal:
        return None
    if seen.endangers(personality.risk_limit):
        return None
    terms: Terms = defaultdict(float)
    for fighter, chances in seen.affected.items():
        done = harm(chances, view.rules.endurance(view.world.get(fighter, view.rules.sheet_type)), personality.drop)
        if fighter in beliefs.enemies:
            pinned = chances.pin and chances.pin * (1 - chances.drop) * _pin(view, fighter, personality)
            terms["covering a friend's move"] += chances.pin * _cover_given(view, attack.actor, fighter)
            terms["harm done"] += beliefs.prize(fighter) * done
            terms["harm prevented"] += beliefs.prize(fighter) * pinned + chances.drop * (relief or {}).get(fighter, 0)
        else:
            terms["risk to bystanders"] -= personality.friends * done
    if seen.at_an_obstacle and seen.odds:
        terms["cover shot away"] = _COVER_SHOT_AWAY * seen.odds.drop
    if seen.odds and (jam := jam_cost(view.rules, seen.odds)):
        terms["a jammed gun"] = -jam
    terms["ammunition"] = -ammunition_cost(view.rules, seen.plan.declared.weapon, seen.plan.bullets, personality)
    return {name: worth / seen.plan.declared.mode.pace for name, worth in terms.items()}


def aim_gain(view: View, shooter: Id, target: Id, steps: int, personality: Personality) -> float:
    """How much better next turn's attack is with this much aim than with none."""
    rules, world = view.rules, view.world
    here, there = world.get(shooter, Position), world.get(target, Position)
    if not sees(world, here, there):
        return 0
    around, victim = field_of_view(world.board, here.cell), victim_of(rules, world, target)
    combatant = replace(combatant_of(rules, world, shooter), turn=rules.fresh_turn(victim_of(rules, world, shooter)))
    aimed, plain = (gunnery(rules, replace(combatant, aim=aim), victim, personality) for aim in (steps, 0))
    place = around.feet_to(there.cell), around.cover(there.cell)
    return aimed.best_at(*place) - plain.best_at(*place)


def _cover_given(view: View, pinner: Id, enemy: Id) -> float:
    """Breaking an overwatch lets those of the squad who have yet to move go round."""
    if not view.world.find(enemy, Overwatch):
        return 0
    return _A_WATCHED_MOVE * sum(bool(view.world.get(friend, Turn).inches) for friend in view.ready if friend != pinner)


def _pin(view: View, enemy: Id, personality: Personality) -> float:
    """The harm prevented by pinning them."""
    world, worth = view.world, 0.0 if view.world.get(enemy, Position).down else personality.pin
    if (aim := world.find(enemy, Aim)) and world.find(aim.target, Position):
        worth += aim_gain(view, enemy, aim.target, aim.steps, personality)
    return worth + _A_WATCHED_MOVE * bool(world.find(enemy, Overwatch))
