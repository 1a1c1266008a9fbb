"""Widening passages that are too narrow or too crooked for the lines between squares' centers to find.

A room is whatever the drawing joins with its doors and windows shut. Every square belongs to one, and floor is laid
only between squares of the same room. A passage that runs through a square of another room takes that square first.
"""

from collections import deque
from itertools import groupby, pairwise

import numpy as np

from gunfight.data.record import Record
from gunfight.files.uvtt.reading import Drawing
from gunfight.files.uvtt.rooms import (
    DOTS,
    WALLS,
    WALLS_AND_PORTALS,
    joined_in_drawing,
    joined_squares,
    leaks,
    picture_of,
)
from gunfight.files.uvtt.tracing import DOOR, FLOOR, WALL, WINDOW, Glyphs
from gunfight.grid.board import cells_of
from gunfight.grid.terrain import NEIGHBORS, Cell

_MOST_PASSES = 4
_FEWEST_SQUARES = 2
"""A nook with fewer is not worth a square of another room."""


class Widened(Record):
    glyphs: Glyphs
    passages: int
    leaks: bool


def widen(traced: Glyphs, drawing: Drawing) -> Widened:
    picture = picture_of(drawing)
    digger = _Digger(traced, picture)
    # Taking a square may cut a neighboring room in two, so it looks again.
    for _ in range(_MOST_PASSES):
        if not digger.join_parts(_FEWEST_SQUARES, may_take=True):
            break
    digger.join_parts(1, may_take=False)
    is_leaky = digger.passages > 0 and leaks(digger.glyphs, traced, picture, digger.taken)
    return Widened(digger.glyphs, digger.passages, is_leaky)


class _Digger:
    def __init__(self, traced: Glyphs, picture: Glyphs) -> None:
        self.glyphs = traced.copy()
        self.passages = 0
        self._picture = picture
        self._square_rooms, self._dot_rooms = joined_in_drawing(traced, picture, WALLS_AND_PORTALS)
        self.taken = np.zeros(self._square_rooms.shape, bool)

    def join_parts(self, fewest_squares: int, *, may_take: bool) -> bool:
        """Dig between parts of the map that only the drawing joins. Returns whether any passage was dug."""
        parts = joined_squares(self.glyphs, WALLS)
        before = self.passages
        sizes = np.bincount(parts.ravel())
        seeds = {(x, y): int(parts[y, x]) for x, y in cells_of((sizes[parts] >= fewest_squares) & ~self.taken)}
        for way in sorted(_ways_between(self._picture, seeds), key=len):
            (x, y), (other_x, other_y) = _square(way[0]), _square(way[-1])
            if parts[y, x] != parts[other_y, other_x] and self._dig(way, may_take=may_take):
                parts[parts == parts[other_y, other_x]] = parts[y, x]
                self.passages += 1
        return self.passages > before

    def _dig(self, way: list[Cell], *, may_take: bool) -> bool:
        """Open the links along a way, taking squares from other rooms if `may_take`. Returns whether it could."""
        strangers = self._strangers_on(way)
        if strangers and not (may_take and all(map(self._can_be_taken, strangers))):
            return False
        for (x, y), room in strangers.items():
            self._square_rooms[y, x] = room
            self.taken[y, x] = True
            for link in _links_of((x, y)):
                self.glyphs[link] = WALL
        portal = next((self._picture[y, x] for x, y in way if self._picture[y, x] != FLOOR), None)
        squares = [square for square, _ in groupby(map(_square, way))]
        dug = []
        for (x, y), (next_x, next_y) in pairwise(squares):
            link = y + next_y + 1, x + next_x + 1
            if self.glyphs[link] == WALL:
                is_one_room = self._square_rooms[y, x] == self._square_rooms[next_y, next_x]
                self.glyphs[link] = FLOOR if is_one_room else portal
                dug.append(link)
        # A door may stand between two ends of one room.
        if portal and dug and all(self.glyphs[link] == FLOOR for link in dug):
            self.glyphs[dug[len(dug) // 2]] = portal
        return True

    def _strangers_on(self, way: list[Cell]) -> dict[Cell, int]:
        """Find the squares on a way that belong to another room, and give for each the room that the way is in."""
        rooms: dict[Cell, list[int]] = {}
        room = 0
        for x, y in way:
            room = int(self._dot_rooms[y, x]) or room  # A doorway counts with the room before it.
            rooms.setdefault(_square((x, y)), []).append(room)
        return {(x, y): passing[0] for (x, y), passing in rooms.items() if self._square_rooms[y, x] not in passing}

    def _can_be_taken(self, square: Cell) -> bool:
        """A square cannot be taken from another passage, nor if a door or a window would be lost."""
        x, y = square
        return not self.taken[y, x] and all(self.glyphs[link] not in (DOOR, WINDOW) for link in _links_of(square))


def _ways_between(picture: Glyphs, parts: dict[Cell, int]) -> list[list[Cell]]:
    """Find the ways between parts on the picture, by flooding from every center at once until two parts meet."""
    centers = {(DOTS * x + DOTS // 2, DOTS * y + DOTS // 2): part for (x, y), part in parts.items()}
    owner = {(x, y): part for (x, y), part in centers.items() if picture[y, x] == FLOOR}
    if len(set(owner.values())) < 2:
        return []
    free = {(x, y) for y, x in np.argwhere(picture != WALL).tolist()}
    came_from: dict[Cell, Cell] = {}
    ways: dict[frozenset[int], list[Cell]] = {}

    def back(dot: Cell) -> list[Cell]:
        way = [dot]
        while way[-1] in came_from:
            way.append(came_from[way[-1]])
        return way

    frontier = deque(owner)
    while frontier:
        x, y = dot = frontier.popleft()
        for step in filter(free.__contains__, ((x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1))):
            if step not in owner:
                owner[step] = owner[dot]
                came_from[step] = dot
                frontier.append(step)
            elif owner[step] != owner[dot] and (pair := frozenset((owner[step], owner[dot]))) not in ways:
                ways[pair] = back(dot)[::-1] + back(step)
    return list(ways.values())


def _links_of(square: Cell) -> list[tuple[int, int]]:
    """Return the four links round a square, each as (y, x), ready to index the glyphs."""
    return [(2 * square[1] + 1 + dy, 2 * square[0] + 1 + dx) for dx, dy in NEIGHBORS[:4]]


def _square(dot: Cell) -> Cell:
    return dot[0] // DOTS, dot[1] // DOTS
