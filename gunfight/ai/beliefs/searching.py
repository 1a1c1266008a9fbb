"""Where to look for an enemy when none is known."""

import numpy as np

from gunfight.ai.player import Memory
from gunfight.engine.queries.fighters import eyes_of, fighting_sides
from gunfight.engine.queries.goals import goal_of
from gunfight.engine.queries.view import View
from gunfight.engine.state.components import Position
from gunfight.engine.state.world import Id
from gunfight.grid.board import Board, Mask, per_ground
from gunfight.grid.paths import UNREACHABLE, regions, walking_inches
from gunfight.grid.terrain import DEPLOYMENT, Cell


def unsearched(view: View, memory: Memory, hidden: Mask) -> Mask:
    """The `hidden` cells that the side has not looked into. After the last of them, it starts again."""
    left = hidden
    if memory.searched:
        searched = np.unpackbits(np.frombuffer(bytes.fromhex(memory.searched), np.uint8), count=hidden.size)
        left = hidden & (searched.reshape(hidden.shape) == 0)
    if not np.count_nonzero(left & _walkable(view)):
        left = hidden
    memory.searched = np.packbits(~left).tobytes().hex()
    return left


def their_start(view: View) -> tuple[Cell, ...]:
    """Where an enemy most likely began: on the marks that the map has for their side, or else on the far side of it."""
    world, sides = view.world, fighting_sides(view.world)
    board = world.board
    marks = (glyph for glyph, side in zip(DEPLOYMENT, sides, strict=False) if side != view.side)
    return tuple(cell for glyph in marks for cell in board.marked(glyph)) or (_farthest(board, view),)


def waypoint(view: View, memory: Memory, actor: Id, left: Mask) -> Cell:
    """The cell that a fighter is searching toward: of those `left`, the nearest to it and to the last sign."""
    world, board = view.world, view.world.board
    here, goal = world.get(actor, Position).cell, memory.waypoints.get(actor)
    if goal is None or not left[goal[1], goal[0]]:
        inches = walking_inches(board, (here,)).astype(np.int64) + 2 * walking_inches(board, _last_sign(view))
        # One that cannot be walked to is a last resort, but still comes before any that has been searched.
        goal = board.cell_at(int(np.where(left, inches, 4 * UNREACHABLE).argmin()))
    memory.waypoints[actor] = goal
    return goal


def _last_sign(view: View) -> tuple[Cell, ...]:
    if contacts := [contact for contact in view.knowledge.contacts if view.is_enemy(contact.fighter)]:
        return (max(contacts, key=lambda contact: contact.round).position.cell,)
    goals = (goal_of(view.world, side) for side in fighting_sides(view.world) if side != view.side)
    return next((goal.place for goal in goals if goal.held), None) or their_start(view)


def _walkable(view: View) -> Mask:
    board, (x, y) = view.world.board, eyes_of(view.world, view.side)[0].cell
    return next(region for region in _regions(board) if region[y, x])


@per_ground
def _regions(board: Board) -> list[Mask]:
    return list(regions(board))


def _farthest(board: Board, view: View) -> Cell:
    """It is measured from the side's own marks if it has any, so that it stays the same as the squad advances."""
    own = board.marked(DEPLOYMENT[fighting_sides(view.world).index(view.side)])
    inches = walking_inches(board, own or (eyes_of(view.world, view.side)[0].cell,))
    return board.cell_at(int(np.where(board.layer("standable") & (inches < UNREACHABLE), inches, -1).argmax()))
