"""Where a fighter wants to get to, by its side's goal or the enemy's, and how much it will risk for that."""

import numpy as np

from gunfight.ai.beliefs.enemies import Beliefs
from gunfight.ai.personality import Personality
from gunfight.data.record import Record
from gunfight.engine.queries.fighters import combatant_of, fighting_sides, standing, victim_of
from gunfight.engine.queries.first_aid import bleeding, rounds_to_live
from gunfight.engine.queries.goals import goal_of, quiet_rounds_left
from gunfight.engine.queries.view import View
from gunfight.engine.state.components import Arms, Goal, Out, Position
from gunfight.engine.state.world import Id
from gunfight.grid.board import Board, Field, per_ground
from gunfight.grid.paths import UNREACHABLE, walking_inches
from gunfight.grid.terrain import NEIGHBORS, OBJECTIVE, Cell

_RACE_ROUNDS = 3
_LEAST_CAUTION = 0.1
_UNARMED_ROUNDS = 4
"""With no gun to fire, it closes in as if it had waited this long."""
_PURPOSE = 3
"""How much more a step toward a goal is worth than one toward an enemy."""
_HOLDING_MOVES = 3
"""Ending a turn at a place that must be held counts as this many more moves of ground gained."""
_WAY_OUT_INCHES = 720
"""Leaving by an exit counts as this much more ground gained."""


class Intent(Record):
    inches_to_go: Field
    """How far each cell is from where the fighter wants to be. It is below zero at an exit."""
    advance: float
    caution: float
    restless: bool = False
    """Whether it has waited so long that, once up, it will not just duck again."""
    stake: float = 0
    """What it is worth to end the turn holding the place that it is heading for."""


def intent_of(beliefs: Beliefs, actor: Id, weights: Personality) -> Intent:
    """Decide where the fighter is heading. It grows bolder the longer nobody is hurt, or as the enemy nears a win."""
    view = beliefs.view
    world, goal = view.world, goal_of(view.world, view.side)
    theirs = [goal_of(world, side) for side in fighting_sides(world) if side != view.side]
    combatant = combatant_of(view.rules, world, actor)
    caution = weights.caution * (1 + weights.wounded * combatant.wounds / view.rules.endurance(combatant.sheet))
    unarmed = not _has_a_gun(view, actor)
    quiet = max(0, world.clock.round - (world.clock.last_violence or 1) - 1)
    own_wait = quiet + _UNARMED_ROUNDS if unarmed else quiet
    waited = max(own_wait, *(_pressure(other, world.clock.round) for other in theirs))

    def toward(cells: tuple[Cell, ...], purpose: float = 1, bonus: int = 0, moves_at_stake: int = 0) -> Intent:
        boldness = weights.impatience * waited
        advance = purpose * weights.advance * (1 + 2 * boldness)
        return Intent(
            _inches_to(world.board, cells, bonus, moves_at_stake * view.rules.speed(combatant.as_victim)),
            advance=advance,
            stake=advance * moves_at_stake,
            caution=caution * max(_LEAST_CAUTION, 1 - boldness),
            restless=waited > 0,
        )

    if goal.escape:
        return toward(goal.place, _PURPOSE, _WAY_OUT_INCHES)
    if actor == goal.ward or (goal.survive and not goal.hold):
        return Intent(toward(()).inches_to_go, advance=0, caution=2 * caution if actor == goal.ward else caution)
    if (friend := _to_rescue(view, actor)) is not None:
        return toward((world.get(friend, Out).cell,), _PURPOSE)
    if held := next((other for other in (goal, *theirs) if other.hold), None):
        nearly_lost = any(0 < other.hold <= other.held + _RACE_ROUNDS - 1 for other in theirs)
        if nearly_lost or actor == _nearest_to(view, held.place):
            return toward(_around(world.board, held.place), _PURPOSE, moves_at_stake=_HOLDING_MOVES)
        if not beliefs.in_contact:
            return toward(held.place)
    if _must_race(view, actor, quiet):
        return toward(world.board.marked(OBJECTIVE), _PURPOSE)
    if not beliefs.in_contact and (exits := next((other.place for other in theirs if other.escape), None)):
        return toward(exits)
    nearest = beliefs.nearest_first(actor)[:1]
    # An enemy with no gun must close in, so there is no need to go to them.
    lets_them_come = not waited and beliefs.in_contact and not _has_a_gun(view, nearest[0])
    return toward(tuple(world.get(enemy, Position).cell for enemy in nearest), purpose=0 if lets_them_come else 1)


def _has_a_gun(view: View, fighter: Id) -> bool:
    weapons = view.world.get(fighter, Arms).weapons
    return any(gun.rounds and not gun.fault and view.rules.capacity(gun) for gun in weapons)


def _nearest_to(view: View, cells: tuple[Cell, ...]) -> Id:
    """Which of the side has the shortest walk to any of the cells."""
    world, inches = view.world, walking_inches(view.world.board, cells)
    return min(standing(world, view.side), key=lambda fighter: inches.item(world.get(fighter, Position).cell[::-1]))


def _to_rescue(view: View, actor: Id) -> Id | None:
    """A bleeding friend whom this fighter is the nearest to, and can get to in time."""
    world = view.world
    for friend in bleeding(world, view.side):
        cell, (x, y) = world.get(friend, Out).cell, world.get(actor, Position).cell
        reach = min(2, rounds_to_live(world, friend)) * view.rules.speed(victim_of(view.rules, world, actor))
        if actor == _nearest_to(view, (cell,)) and walking_inches(world.board, (cell,))[y, x] <= reach:
            return friend
    return None


@per_ground
def _around(board: Board, place: tuple[Cell, ...]) -> tuple[Cell, ...]:
    """The cells from which a place is held."""
    near = ((x + dx, y + dy) for x, y in place for dx, dy in ((0, 0), *NEIGHBORS))
    return tuple(cell for cell in dict.fromkeys(near) if cell in board and board[cell].standable)


@per_ground
def _inches_to(board: Board, cells: tuple[Cell, ...], bonus: int, stake: int) -> Field:
    """Arriving counts for `bonus` or `stake` more ground gained. Only a bonus takes the figure below zero."""
    inches = walking_inches(board, cells)
    to_go: Field = np.where(inches < UNREACHABLE, inches, 0) - bonus * (inches == 0) + stake * (inches > 0)
    return to_go


def _must_race(view: View, actor: Id, quiet: int) -> bool:
    """Say whether to run for the objective: it will soon decide the fight, or there is only just time to get there."""
    world, left = view.world, quiet_rounds_left(view.rules, view.world)
    if left is None:
        return False
    x, y = world.get(actor, Position).cell
    inches = walking_inches(world.board, world.board.marked(OBJECTIVE))[y, x]
    is_far = inches >= left * view.rules.speed(victim_of(view.rules, world, actor))
    return left <= _RACE_ROUNDS or bool(quiet and is_far)


def _pressure(goal: Goal, now: int) -> float:
    """How near an enemy is to winning by the clock, in rounds of impatience."""
    lasted = now / goal.survive if goal.survive else 0
    return _UNARMED_ROUNDS * max(lasted, goal.held / goal.hold if goal.hold else 0)
