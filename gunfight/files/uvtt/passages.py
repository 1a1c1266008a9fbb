"""Reopening passages that are too narrow or too crooked for the lines between squares' centers to find."""

from collections import deque
from itertools import groupby, pairwise

import numpy as np

from gunfight.files.uvtt.reading import Drawing
from gunfight.files.uvtt.tracing import DOOR, FLOOR, WALL, WINDOW, Glyphs, lengthened
from gunfight.grid.terrain import NEIGHBORS, Cell

_DOTS = 5
"""To a square, on a fine picture of the drawing: one a foot."""
_MOST_PASSES = 4


def reopen(glyphs: Glyphs, drawing: Drawing) -> int:
    """Returns how many. Cutting one may take a square from a neighboring room, so it looks again."""
    picture, opened = _picture(drawing), 0
    taken: set[Cell] = set()  # Their centers no longer tell which room they are in.
    for _ in range(_MOST_PASSES):
        parts, before = {square: part for square, part in _parts(glyphs).items() if square not in taken}, opened
        for way in sorted(_ways_between(picture, parts), key=len):
            ends = [parts[_square(dot)] for dot in (way[0], way[-1])]
            if ends[0] != ends[1] and taken.isdisjoint(map(_square, way)):
                foreign = {square for square in map(_square, way) if parts[square] not in ends}
                _cut(glyphs, picture, way, foreign)
                taken |= foreign
                parts = {square: ends[0] if part == ends[1] else part for square, part in parts.items()}
                opened += 1
        if opened == before:
            break
    return opened


def _picture(drawing: Drawing) -> Glyphs:
    picture = np.full((_DOTS * drawing.height, _DOTS * drawing.width), FLOOR)
    for glyph, segments in (WALL, drawing.walls), (WINDOW, drawing.windows), (DOOR, drawing.doors):
        for start, end in map(lengthened, segments) if glyph == WALL else segments:
            points = _DOTS * np.linspace(start, end, 2 + int(3 * _DOTS * abs(end - start)))
            xs, ys = np.floor(points.real).astype(int), np.floor(points.imag).astype(int)
            on = (xs >= 0) & (xs < picture.shape[1]) & (ys >= 0) & (ys < picture.shape[0])
            picture[ys[on], xs[on]] = glyph
    return picture


def _parts(glyphs: Glyphs) -> dict[Cell, Cell]:
    """For each square, the first of those that it can be walked to."""
    squares = [(x, y) for y in range(glyphs.shape[0] // 2) for x in range(glyphs.shape[1] // 2)]
    parts: dict[Cell, Cell] = {}
    unmet = set(squares)
    for first in squares:
        found = [first] if first in unmet else []
        unmet.discard(first)
        for x, y in found:
            parts[x, y] = first
            for dx, dy in NEIGHBORS[:4]:
                if (x + dx, y + dy) in unmet and glyphs[2 * y + 1 + dy, 2 * x + 1 + dx] != WALL:
                    unmet.remove((x + dx, y + dy))
                    found.append((x + dx, y + dy))
    return parts


def _ways_between(picture: Glyphs, parts: dict[Cell, Cell]) -> list[list[Cell]]:
    """It spreads from every center at once. Where two parts meet, the drawing has a way between them."""
    free = {(x, y) for y, x in np.argwhere(picture != WALL).tolist()}
    centers = {(_DOTS * x + _DOTS // 2, _DOTS * y + _DOTS // 2): part for (x, y), part in parts.items()}
    owner = {dot: part for dot, part in centers.items() if picture[dot[::-1]] == FLOOR}
    came_from: dict[Cell, Cell] = {}
    ways: dict[frozenset[Cell], list[Cell]] = {}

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
                owner[step], came_from[step] = owner[dot], dot
                frontier.append(step)
            elif owner[step] != owner[dot] and (pair := frozenset((owner[step], owner[dot]))) not in ways:
                ways[pair] = back(dot)[::-1] + back(step)
    return list(ways.values())


def _cut(glyphs: Glyphs, picture: Glyphs, way: list[Cell], foreign: set[Cell]) -> None:
    """A square of some other room, or of rock, is walled off before the passage goes through it."""
    squares = [square for square, _ in groupby(map(_square, way))]
    for x, y in foreign:
        for dx, dy in NEIGHBORS[:4]:
            glyphs[2 * y + 1 + dy, 2 * x + 1 + dx] = WALL
    links = [(a[1] + b[1] + 1, a[0] + b[0] + 1) for a, b in pairwise(squares)]
    shut = [link for link in links if glyphs[link] == WALL]
    for link in shut:
        glyphs[link] = FLOOR
    portal = next((picture[y, x] for x, y in way if picture[y, x] != FLOOR), None)
    if portal and shut:
        glyphs[shut[len(shut) // 2]] = portal


def _square(dot: Cell) -> Cell:
    return dot[0] // _DOTS, dot[1] // _DOTS
