"""Where to look for an enemy when none is known."""

from collections.abc import Sequence

import numpy as np

from gunfight.ai.player import Mind
from gunfight.engine.components import Position
from gunfight.engine.fighters import victim_of
from gunfight.engine.view import View
from gunfight.engine.world import Id
from gunfight.grid.board import cells_of
from gunfight.grid.paths import UNREACHABLE, walking_inches
from gunfight.grid.terrain import Cell


def waypoint(view: View, mind: Mind, actor: Id, first: Sequence[Cell]) -> Cell:
    """The farthest of `first`; then, each time the last comes into sight, an unseen cell at random."""
    board, searched = view.world.board, view.lit(down_there=True)
    here = view.world.get(actor, Position).cell
    goal = mind.memory.waypoints.get(actor) or max(first, key=lambda cell: board.feet(here, cell), default=None)
    walkable = walking_inches(board, (here,)) < UNREACHABLE
    if goal is None or searched[goal[::-1]] or not walkable[goal[::-1]]:
        unseen = cells_of(walkable & ~searched & board.layer("standable")) or (here,)
        goal = unseen[mind.pick(len(unseen))]
    mind.memory.waypoints[actor] = goal
    return goal


def come_from(view: View, actor: Id, start: Cell) -> Cell:
    """Where an enemy who set out from `start` to meet this fighter would be by now, if not yet within a move."""
    board, here = view.world.board, view.world.get(actor, Position).cell
    speed = view.rules.speed(victim_of(view.rules, view.world, actor))
    from_start, from_here = walking_inches(board, (start,)), walking_inches(board, (here,))
    walked = min(speed * max(1, view.world.clock.round), from_here[start[::-1]] - 2 * speed)
    y, x = divmod(int(np.where(from_start <= max(0, walked), from_here, UNREACHABLE).argmin()), board.width)
    return x, y
