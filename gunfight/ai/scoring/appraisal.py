"""What one attack is truly worth, from its whole forecast: ricochets, bystanders, pins and ammunition."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from gunfight.ai.beliefs.enemies import Beliefs
from gunfight.ai.personality import Personality
from gunfight.ai.scoring.exposure import Roamer, cover_from, least_cover_from
from gunfight.ai.scoring.gunnery import ammunition_cost, gunnery, harm, jam_cost
from gunfight.ai.scoring.option import Terms
from gunfight.data.record import replace
from gunfight.dice.expression import distribution
from gunfight.engine.attack.tree import Volley, each, walk
from gunfight.engine.queries.attacks.light_cover import bullets_left
from gunfight.engine.queries.fighters import combatant_of, is_pinned, sees, side_of, standing, victim_of
from gunfight.engine.queries.forecast import Forecast, forecast
from gunfight.engine.queries.goals import goal_of, holds
from gunfight.engine.queries.view import View
from gunfight.engine.state.commands import Attack, Illegal
from gunfight.engine.state.components import Aim, Overwatch, Position, Turn
from gunfight.engine.state.world import Id
from gunfight.grid.field_of_view import field_of_view
from gunfight.grid.lines import steps_apart

_A_WATCHED_MOVE = 0.15
_COVER_SHOT_AWAY = 0.15
_A_WIN = 1.0
_A_QUIET_TURN = 0.1
"""What an enemy's turn is worth when they have no shot: they could still aim, watch or advance."""
_VANTAGES = 40


def appraise(
    beliefs: Beliefs,
    attack: Attack,
    personality: Personality,
    relief: Mapping[Id, float] | None = None,
    *,
    counts_ricochets: bool = True,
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
    direct = seen if counts_ricochets else _without_ricochets(seen)
    for fighter, chances in seen.affected.items():
        if fighter in beliefs.enemies and direct is not seen:
            chances = direct.odds_for(fighter)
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
    elif any(seen.plan.bullets >= bullets_left(view.rules, view.world, cell) for cell in seen.plan.wears):
        terms["cover shot away"] = _COVER_SHOT_AWAY * bool(_hides_an_enemy(beliefs, seen))
    if seen.odds and (jam := jam_cost(view.rules, seen.odds)):
        terms["a jammed gun"] = -jam
    terms["ammunition"] = -ammunition_cost(view.rules, seen.plan.declared.weapon, seen.plan.bullets, personality)
    return {name: worth / seen.plan.declared.mode.pace for name, worth in terms.items()}


def _aim_gain(view: View, shooter: Id, target: Id, steps: int, personality: Personality) -> float:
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


def rescue_worth(view: View, helper: Id, friend: Id, personality: Personality) -> float:
    """A friend who is back with little endurance is soon down again, so a better helper is worth waiting for."""
    rules, world = view.rules, view.world
    restored = distribution(rules.first_aid(combatant_of(rules, world, helper))).mean
    return personality.rescue * (0.5 + min(1, restored / rules.endurance(world.get(friend, rules.sheet_type))))


def _without_ricochets(seen: Forecast) -> Forecast:
    """The same attack, for a player who is handicapped to give ricochets no credit."""
    step = seen.plan.step
    if not seen.plan.room or not seen.plan.room.ricochets:
        return seen
    volleys = (replace(one, aftermath=(None,) * len(one.shots)) for one in walk(step) if isinstance(one, Volley))
    return replace(seen, plan=replace(seen.plan, step=each(*volleys)))


def _hides_an_enemy(beliefs: Beliefs, seen: Forecast) -> bool:
    enemies = [beliefs.view.world.get(enemy, Position).cell for enemy in beliefs.enemies]
    return any(steps_apart(cell, enemy) == 1 for cell in seen.plan.wears for enemy in enemies)


def _their_turn(view: View, enemy: Id, personality: Personality) -> float:
    """The most harm that an enemy could do to any of the side next turn, if some of the time they move first."""
    rules, world = view.rules, view.world
    there = world.get(enemy, Position).cell
    roamer = Roamer(there, rules.speed(victim_of(rules, world, enemy)), _VANTAGES)
    staying, moving = cover_from(world.board, there), least_cover_from(world.board, roamer)
    combatant, worst = combatant_of(rules, world, enemy), _A_QUIET_TURN
    for friend in standing(world, view.side):
        here, victim = world.get(friend, Position), replace(victim_of(rules, world, friend), down=False)
        place = int(here.down), here.cell[1], here.cell[0]
        covers = np.array([staying[place], moving[place]])
        still, moved = gunnery(rules, combatant, victim, personality).best(
            np.array(world.board.feet(there, here.cell)), covers
        )
        worst = max(worst, still + personality.flanking * max(0, moved - still))
    return worst


def _cover_given(view: View, pinner: Id, enemy: Id) -> float:
    """Breaking an overwatch lets those of the squad who have yet to move go round."""
    if not view.world.find(enemy, Overwatch):
        return 0
    return _A_WATCHED_MOVE * sum(bool(view.world.get(friend, Turn).inches) for friend in view.ready if friend != pinner)


def _pin(view: View, enemy: Id, personality: Personality) -> float:
    """The harm prevented by pinning them."""
    world, worth = view.world, 0.0 if view.world.get(enemy, Position).down else personality.pin
    if (aim := world.find(enemy, Aim)) and world.find(aim.target, Position):
        worth += _aim_gain(view, enemy, aim.target, aim.steps, personality)
    if view.rules.shared.suppression.takes_action and not is_pinned(world, enemy):
        worth += personality.denial * _their_turn(view, enemy, personality)
    goal = goal_of(world, side_of(world, enemy))
    if goal.hold and view.rules.shared.objective.must_stand and holds(view.rules, world.get(enemy, Position), goal):
        worth += _A_WIN / (goal.hold - goal.held)
    return worth + _A_WATCHED_MOVE * bool(world.find(enemy, Overwatch))
