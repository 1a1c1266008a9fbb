"""Three ways in which a person might try to beat the AI. Each walks to a post, and fights from it. Never tuned."""

from collections.abc import Callable
from functools import partial

import numpy as np

from gunfight.ai.player import Mind
from gunfight.ai.scoring.appraisal import safe_forecast
from gunfight.ai.scoring.rooms import hard_rooms_at, overlooking
from gunfight.ai.yardsticks.greedy import ready_a_gun
from gunfight.engine.queries.best_shot import best_shot
from gunfight.engine.queries.fighters import combatant_of, fighting_sides
from gunfight.engine.queries.goals import around, goal_of
from gunfight.engine.queries.legality import refusal
from gunfight.engine.queries.routes import reachable
from gunfight.engine.queries.view import View
from gunfight.engine.state.commands import REAL_RISK, Attack, Command, EndTurn, Move, SetStance, Shape, Watch
from gunfight.engine.state.components import Position, Turn
from gunfight.engine.state.world import Id
from gunfight.grid.board import Mask, cells_of, mask_of
from gunfight.grid.field_of_view import field_of_view
from gunfight.grid.paths import walking_inches
from gunfight.grid.rooms import Room
from gunfight.grid.sightlines import indexes_of
from gunfight.grid.terrain import OBJECTIVE, Cell, Cover

_Step = Callable[[View, Id], Command | None]


def camper(view: View, mind: Mind) -> Command:
    """Takes the nearest cover that looks onto the middle of the field, and waits there on overwatch."""
    return _fight_from(view, _covering_the_middle(view))


def rusher(view: View, mind: Mind) -> Command:
    """Sends everyone to the objective, firing after each move, and stays on it."""
    board = view.world.board
    return _fight_from(view, mask_of(board, around(board, _middle(view))))


def baiter(view: View, mind: Mind) -> Command:
    """Leaves an objective in a hard room to the enemy, and sprays the room once they are in it. Otherwise it camps."""
    board, rules = view.world.board, view.rules
    (room,) = hard_rooms_at(rules, board, indexes_of(board, _middle(view)[:1]))
    if room is None:
        return camper(view, mind)
    outside = overlooking(rules, board, room) & ~mask_of(board, room.cells) & board.layer("standable")
    covered = outside & _covering_the_middle(view)
    return _fight_from(view, covered if covered.any() else outside, partial(_spray, room))


def _fight_from(view: View, posts: Mask, *specials: _Step) -> Command:
    actor = view.ready[0]
    steps: list[_Step] = [partial(_go_to, posts), *specials, _fire, _reload, _watch]
    for step in steps:
        if (command := step(view, actor)) and not refusal(view, command):
            return command
    return EndTurn(actor)


def _middle(view: View) -> tuple[Cell, ...]:
    board = view.world.board
    return board.marked(OBJECTIVE) or ((board.width // 2, board.height // 2),)


def _covering_the_middle(view: View) -> Mask:
    """Cells that see the middle, with half cover against it. If there are none, any that see it will do."""
    board = view.world.board
    views = [field_of_view(board, cell) for cell in _middle(view)]
    seeing: Mask = np.any([around.clear for around in views], axis=0) & board.layer("standable")
    covered: Mask = seeing & np.any([around.clear & (around.cover_there >= Cover.HALF) for around in views], axis=0)
    return covered if covered.any() else seeing


def _go_to(posts: Mask, view: View, actor: Id) -> Command | None:
    world = view.world
    here = world.get(actor, Position)
    if here.down:
        return SetStance(actor, down=False)
    taken = {position.cell for other, position in world.all(Position) if other != actor}
    free = tuple(cell for cell in cells_of(posts) if cell not in taken)
    if here.cell in free or not free:
        return None
    left, cells = walking_inches(world.board, free), reachable(world, actor)
    best = min(cells, key=lambda cell: (left.item(cell[1], cell[0]), cells[cell]))
    return None if best == here.cell else Move(actor, best)


def _fire(view: View, actor: Id) -> Command | None:
    shot = best_shot(view, actor, view.enemies)
    return shot.command if shot and not shot.endangers(REAL_RISK) else None


def _reload(view: View, actor: Id) -> Command | None:
    return None if view.world.get(actor, Turn).attacks else ready_a_gun(view, actor)


def _watch(view: View, actor: Id) -> Command | None:
    modes = view.rules.modes(combatant_of(view.rules, view.world, actor))
    shots = [mode for mode in modes if mode.shape is Shape.SHOT and not mode.refusal]
    return Watch(actor, shots[-1].name) if shots else None


def _spray(room: Room, view: View, actor: Id) -> Command | None:
    """As many bullets as it can, if an enemy has been seen in the room or has scored there."""
    world = view.world
    seen = [world.get(enemy, Position).cell for enemy in view.enemies]
    lost = [one.position.cell for one in view.knowledge.contacts if view.is_enemy(one.fighter) and not one.cold]
    inside = [cell for cell in (*seen, *lost) if cell in room.cells]
    if not inside and not any(goal_of(world, side).held for side in fighting_sides(world) if side != view.side):
        return None
    here = field_of_view(world.board, world.get(actor, Position).cell)
    marks = [cell for cell in (*inside, *room.cells) if here.sees(cell) and not world.board[cell].opaque][:1]
    modes = [mode for mode in view.rules.modes(combatant_of(view.rules, world, actor)) if mode.shape is Shape.SHOT]
    attacks = (safe_forecast(view, Attack(actor, mode.name, mark), REAL_RISK) for mode in modes for mark in marks)
    bouncing = [one for one in attacks if one and one.plan.room and one.plan.room.ricochets]
    return max(bouncing, key=lambda one: one.plan.bullets).command if bouncing else None
