"""A line that mirrors once off the face of a hard wall."""

from itertools import takewhile

from gunfight.data.record import Record
from gunfight.grid.board import Board
from gunfight.grid.lines import in_sight_limit, ray
from gunfight.grid.terrain import Cell


class Bounce(Record):
    """The cells that a bullet crosses before it meets the wall, and those that it crosses afterwards."""

    before: tuple[Cell, ...]
    after: tuple[Cell, ...]


def bounce(board: Board, start: Cell, wall: Cell, pierces: int) -> Bounce | None:
    """Return the path of a bullet that is fired at the middle of a face of `wall`.

    Returns None if it meets the face at more than 45 degrees, or at a corner, or if the wall would not bounce it.
    """
    run, rise = wall[0] - start[0], wall[1] - start[1]
    faces = []
    if rise and abs(rise) <= abs(run):
        out = -1 if rise > 0 else 1
        faces.append(((0, out), (start[0], 2 * wall[1] + out - start[1]), (wall[0] + run, start[1])))
    if run and abs(run) <= abs(rise):
        out = -1 if run > 0 else 1
        faces.append(((out, 0), (2 * wall[0] + out - start[0], start[1]), (start[0], wall[1] + rise)))
    for outward, mirrored_start, level in faces:
        if _is_flat_face(board, wall, outward, pierces):
            return _path(board, start, wall, outward, mirrored_start, level)
    return None


def _is_flat_face(board: Board, wall: Cell, outward: Cell, pierces: int) -> bool:
    for along in (-1, 0, 1):
        piece = wall[0] + along * outward[1], wall[1] + along * outward[0]
        front = piece[0] + outward[0], piece[1] + outward[1]
        if piece not in board or not board[piece].opaque or not board[piece].bounces(pierces):
            return False
        if board[front].opaque:
            return False
    return True


def _path(board: Board, start: Cell, wall: Cell, outward: Cell, mirrored: Cell, level: Cell) -> Bounce | None:
    """Trace the bounce. Seen in the wall as in a mirror, it is a straight line from `mirrored` through `level`."""
    front = wall[0] + outward[0], wall[1] + outward[1]
    unfolded = (mirrored[0], level[1]) if outward[0] else (level[0], mirrored[1])
    before = tuple(takewhile(lambda cell: cell != wall, ray(board, start, unfolded)))
    if any(board[cell].opaque for cell in before) or not in_sight_limit(start, wall):
        return None
    onward = ray(board, mirrored, level, skip_to=front)
    after = takewhile(lambda cell: not board[cell].opaque and in_sight_limit(mirrored, cell), onward)
    return Bounce(before, tuple(after))
