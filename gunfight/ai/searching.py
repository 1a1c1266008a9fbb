"""Where to look for an enemy when none is known."""

from collections.abc import Sequence

from gunfight.ai.player import Mind
from gunfight.engine.components import Position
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
