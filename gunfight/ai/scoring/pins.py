"""What it is worth to pin an enemy: the turn, the aim, the overwatch and the score that they lose by it."""

import numpy as np

from gunfight.ai.personality import Personality
from gunfight.ai.scoring.exposure import Roamer, cover_from, least_cover_from
from gunfight.ai.scoring.gunnery import gunnery
from gunfight.data.record import replace
from gunfight.engine.queries.fighters import combatant_of, is_pinned, sees, side_of, standing, victim_of
from gunfight.engine.queries.goals import goal_of, holds
from gunfight.engine.queries.view import View
from gunfight.engine.state.components import Aim, Overwatch, Position, Turn
from gunfight.engine.state.world import Id
from gunfight.grid.field_of_view import field_of_view

_A_WATCHED_MOVE = 0.15
_A_WIN = 1.0
_A_QUIET_TURN = 0.1
"""What an enemy's turn is worth when they have no shot: they could still aim, watch or advance."""
_VANTAGES = 40


def pin_worth(view: View, enemy: Id, personality: Personality) -> float:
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


def cover_given(view: View, pinner: Id, enemy: Id) -> float:
    """Breaking an overwatch lets those of the squad who have yet to move go round."""
    if not view.world.find(enemy, Overwatch):
        return 0
    return _A_WATCHED_MOVE * sum(bool(view.world.get(friend, Turn).inches) for friend in view.ready if friend != pinner)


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
        feet = np.array(world.board.feet(there, here.cell))
        still, moved = gunnery(rules, combatant, victim, personality).best(feet, covers)
        worst = max(worst, still + personality.flanking * max(0, moved - still))
    return worst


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
