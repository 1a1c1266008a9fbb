"""Walking. Costs are in inches, so that a diagonal step on any size of cell is a whole number."""

from collections.abc import Iterator
from functools import lru_cache
from heapq import heappop, heappush
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gunfight.data.record import Record
from gunfight.grid.board import Board, Field, Mask, per_ground
from gunfight.grid.terrain import NEIGHBORS, Cell

UNREACHABLE = 1_000_000_000

_SLOWED = 2
"""How many times the usual cost it takes to climb, or to cross slow ground."""


class Routes(Record, eq=False):
    """The cheapest way to every cell within reach."""

    stops: dict[Cell, int]
    """The cost in inches of each cell that a move can end on."""
    came_from: dict[Cell, Cell]
    """Each cell is listed after the one that it is entered from."""

    def to(self, goal: Cell) -> tuple[Cell, ...]:
        """Return the cells entered on the way to `goal`, in order, or none if it is out of reach."""
        path = []
        while goal in self.came_from:
            path.append(goal)
            goal = self.came_from[goal]
        return tuple(reversed(path))


@lru_cache(maxsize=1024)
def routes(board: Board, start: Cell, most_inches: int, barred: tuple[Cell, ...]) -> Routes:
    """Find the cheapest way to every cell within `most_inches` of `start`, never entering a `barred` cell."""
    inches, best_from = {start: 0}, {start: start}
    came_from: dict[Cell, Cell] = {}
    frontier, steps, too_far = [(0, start)], _steps_from(board), most_inches + 1
    while frontier:
        spent, cell = heappop(frontier)
        if spent > inches[cell]:
            continue
        came_from[cell] = best_from[cell]
        for step, cost in steps[cell] if spent + board.cell_inches < too_far else ():
            total = spent + cost
            if total < inches.get(step, too_far) and step not in barred:
                inches[step], best_from[step] = total, cell
                heappush(frontier, (total, step))
    del came_from[start]
    standable = board.layer("standable")
    return Routes({(x, y): cost for (x, y), cost in inches.items() if standable.item(y, x)}, came_from)


@per_ground
def walking_inches(board: Board, goals: tuple[Cell, ...]) -> Field:
    """The cost between every cell and the nearest goal, indexed [y, x]. A whole wave of cells steps at once."""
    costs = _step_costs(board).reshape(-1, len(NEIGHBORS))
    offsets = np.array([dy * board.width + dx for dx, dy in NEIGHBORS])
    inches = np.full(board.height * board.width, UNREACHABLE, np.int32)
    wave = np.array([y * board.width + x for x, y in goals], np.intp)
    inches[wave] = 0
    latest = np.empty(len(inches), np.intp)
    while len(wave):
        steps = wave[:, None] + offsets
        totals = inches[wave, None] + costs[wave]
        shorter = totals < inches.take(steps, mode="clip")
        reached = steps[shorter]
        np.minimum.at(inches, reached, totals[shorter])
        # Keep only the last mention of each cell. `np.unique` would do, but takes as long as the rest of the loop.
        latest[reached] = order = np.arange(len(reached))
        wave = reached[latest[reached] == order]
    return inches.reshape(board.height, board.width)


def way(board: Board, start: Cell, goal: Cell) -> tuple[Cell, ...]:
    """The cells entered on a cheapest walk of any length, with nobody in the way."""
    inches = walking_inches(board, (start,))
    if inches[goal[1], goal[0]] == UNREACHABLE:
        return ()
    backward = []
    cell = goal
    while cell != start:
        backward.append(cell)
        costs = {(x, y): inches[y, x] + step_inches(board, (x, y), cell) for (x, y), _ in _steps_from(board)[cell]}
        cell = min(costs, key=costs.__getitem__)
    return tuple(reversed(backward))


def regions(board: Board) -> Iterator[Mask]:
    """Yield a mask for each group of standable cells that can all be walked between."""
    left: Mask = board.layer("standable").copy()
    while left.any():
        region = left & (walking_inches(board, (board.cell_at(int(left.argmax())),)) < UNREACHABLE)
        left &= ~region
        yield region


def largest_region(board: Board) -> Mask:
    return max(regions(board), key=np.count_nonzero, default=board.layer("standable"))


def step_inches(board: Board, start: Cell, end: Cell) -> int:
    inches = _stride_inches(board, end[0] - start[0], end[1] - start[1])
    return inches if board[end].walk == "yes" else _SLOWED * inches


def path_inches(board: Board, start: Cell, path: tuple[Cell, ...]) -> int:
    return sum(step_inches(board, here, ahead) for here, ahead in pairwise((start, *path)))


def open_ground_inches(board: Board, start: Cell, end: Cell) -> int:
    """What the walk would cost if nothing were in the way."""
    diagonals, steps = sorted((abs(end[0] - start[0]), abs(end[1] - start[1])))
    return diagonals * _stride_inches(board, 1, 1) + (steps - diagonals) * _stride_inches(board, 1, 0)


class _Steps(dict[Cell, list[tuple[Cell, int]]]):
    """The neighbors that can be stepped to from each cell, with the cost. It is filled in as it is asked."""

    def __init__(self, costs: Field) -> None:
        self._costs = costs

    def __missing__(self, cell: Cell) -> list[tuple[Cell, int]]:
        x, y = cell
        costs = zip(NEIGHBORS, self._costs[y, x].tolist(), strict=True)
        self[cell] = steps = [((x + dx, y + dy), cost) for (dx, dy), cost in costs if cost < UNREACHABLE]
        return steps


@per_ground
def _steps_from(board: Board) -> _Steps:
    return _Steps(_step_costs(board))


@per_ground
def _step_costs(board: Board) -> Field:
    """Return the cost of every step, indexed [y, x, neighbor]. No diagonal step cuts the corner of something solid."""
    walk = np.pad(board.layer("walk"), 1, constant_values="no")
    solid = (walk == "no") | np.pad(board.layer("opaque"), 1)

    def beside(layer: NDArray[Any], dx: int, dy: int) -> NDArray[Any]:
        return layer[1 + dy : 1 + dy + board.height, 1 + dx : 1 + dx + board.width]

    costs = np.empty((board.height, board.width, len(NEIGHBORS)), np.int32)
    for index, (dx, dy) in enumerate(NEIGHBORS):
        barred = beside(walk, dx, dy) == "no"
        if dx and dy:
            barred |= beside(solid, dx, 0) | beside(solid, 0, dy)
        inches = _stride_inches(board, dx, dy) * np.where(beside(walk, dx, dy) == "yes", 1, _SLOWED)
        costs[:, :, index] = np.where(barred, UNREACHABLE, inches)
    return costs


def _stride_inches(board: Board, dx: int, dy: int) -> int:
    return (3 * board.cell_inches + 1) // 2 if dx and dy else board.cell_inches
