"""Where to look for an enemy when none is known."""

from collections.abc import Sequence

import numpy as np

from gunfight.ai.player import Mind
from gunfight.engine.queries.fighters import victim_of
from gunfight.engine.queries.view import View
from gunfight.engine.state.components import Position
from gunfight.engine.state.world import Id
from gunfight.grid.board import Mask, cells_of
from gunfight.grid.paths import UNREACHABLE, walking_inches
from gunfight.grid.terrain import DEPLOYMENT, OBJECTIVE, Cell


def waypoint(view: View, mind: Mind, actor: Id, first: Sequence[Cell]) -> Cell:
    """Return the cell that a fighter is searching toward.

    It starts as the farthest of `first`. Whenever it comes into sight, an unseen cell is picked at random instead.
    """
    board = view.world.board
    searched = view.lit(down_there=True)
    here = view.world.get(actor, Position).cell
    goal = mind.memory.waypoints.get(actor) or max(first, key=lambda cell: board.feet(here, cell), default=None)
    walkable = walking_inches(board, (here,)) < UNREACHABLE
    if goal is None or searched[goal[1], goal[0]] or not walkable[goal[1], goal[0]]:
        unseen = cells_of(walkable & ~searched & board.layer("standable")) or (here,)
        goal = unseen[mind.pick(len(unseen))]
    mind.memory.waypoints[actor] = goal
    return goal


def hunches(view: View, mind: Mind, actor: Id, hidden: Mask, approaches: int) -> list[Cell]:
    """Return cells at which to suppose an enemy.

    Until the enemy's starting place has been seen, they are supposed to have come as far from it as they could.
    """
    board, here = view.world.board, view.world.get(actor, Position).cell
    goal = waypoint(view, mind, actor, [cell for glyph in DEPLOYMENT + OBJECTIVE for cell in board.marked(glyph)])
    if not approaches or board[goal].glyph not in DEPLOYMENT:
        return [goal]
    speed = view.rules.speed(victim_of(view.rules, view.world, actor))
    reached = walking_inches(board, board.marked(board[goal].glyph)) <= speed * max(1, view.world.clock.round)
    possible = reached & hidden & (walking_inches(board, (here,)) >= speed)
    if not possible.any():
        return [goal]
    aims = [(here,), board.marked(OBJECTIVE) or (here,)][:approaches]
    nearest = (np.where(possible, walking_inches(board, aim), UNREACHABLE).argmin() for aim in aims)
    return [board.cell_at(int(index)) for index in nearest]
