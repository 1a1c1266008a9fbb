"""Walking. Costs are in inches, so that a diagonal step on any size of cell is a whole number."""

from collections.abc import Collection, Iterable, Iterator
from heapq import heappop, heappush

import numpy as np

from gunfight.data.record import Record
from gunfight.grid.board import Board, Field, Mask, per_board
from gunfight.grid.terrain import NEIGHBORS, Cell

UNREACHABLE = 1_000_000_000


class Routes(Record, eq=False):
    """The cheapest way to every cell within reach."""

    inches: dict[Cell, int]
    came_from: dict[Cell, Cell]

    def to(self, goal: Cell) -> tuple[Cell, ...]:
        """The cells entered, in order."""
        path = []
        while goal in self.came_from:
            path.append(goal)
            goal = self.came_from[goal]
        return tuple(reversed(path))


@per_board
def routes(board: Board, start: Cell, most_inches: int, barred: tuple[Cell, ...]) -> Routes:
    return _spread(board, [start], most_inches, barred)


@per_board
def walking_inches(board: Board, goals: tuple[Cell, ...]) -> Field:
    """The cost between every cell and the nearest goal, indexed [y, x]."""
    field = np.full((board.height, board.width), UNREACHABLE)
    for (x, y), inches in _spread(board, goals, UNREACHABLE, ()).inches.items():
        field[y, x] = inches
    return field


def regions(board: Board) -> Iterator[Mask]:
    """Each holds cells to stand on that can all be walked between."""
    left: Mask = board.layer("standable").copy()
    while left.any():
        region = np.zeros_like(left)
        for reached_x, reached_y in _spread(board, [board.cell_at(int(left.argmax()))], UNREACHABLE, ()).inches:
            region[reached_y, reached_x] = left[reached_y, reached_x]
        left &= ~region
        yield region


def largest_region(board: Board) -> Mask:
    return max(regions(board), key=np.count_nonzero, default=board.layer("standable"))


def step_inches(board: Board, start: Cell, end: Cell) -> int:
    diagonal = start[0] != end[0] and start[1] != end[1]
    inches = (3 * board.cell_inches + 1) // 2 if diagonal else board.cell_inches
    return inches if board[end].walk == "yes" else 2 * inches


def _spread(board: Board, starts: Iterable[Cell], most_inches: int, barred: Collection[Cell]) -> Routes:
    inches = dict.fromkeys(starts, 0)
    came_from: dict[Cell, Cell] = {}
    frontier = sorted((0, cell) for cell in inches)
    known_steps = _known_steps(board)
    while frontier:
        spent, cell = heappop(frontier)
        if spent > inches[cell]:
            continue
        if cell not in known_steps:
            known_steps[cell] = _steps(board, cell)
        for step, cost in known_steps[cell]:
            total = spent + cost
            if total < inches.get(step, most_inches + 1) and step not in barred:
                inches[step], came_from[step] = total, cell
                heappush(frontier, (total, step))
    return Routes(inches, came_from)


@per_board
def _known_steps(board: Board) -> dict[Cell, list[tuple[Cell, int]]]:
    """Filled as cells are met, since most of a large map is never walked."""
    return {}


def _steps(board: Board, cell: Cell) -> list[tuple[Cell, int]]:
    x, y = cell
    steps = []
    for dx, dy in NEIGHBORS:
        step = x + dx, y + dy
        if step not in board or board[step].walk == "no":
            continue
        corners = (board[x + dx, y], board[x, y + dy]) if dx and dy else ()
        if not any(corner.walk == "no" or corner.opaque for corner in corners):
            steps.append((step, step_inches(board, cell, step)))
    return steps
