"""What a cell of the map is drawn with: sprites, laid one over another, at any zoom."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from textwrap import dedent
from typing import NamedTuple

from gunfight.tui.parts.text import Span


class Zoom(NamedTuple):
    """The size of one cell on the screen."""

    columns: int
    lines: int


ZOOMS = Zoom(2, 1), Zoom(3, 1), Zoom(3, 2), Zoom(4, 2), Zoom(6, 3)
SMALLEST = ZOOMS[0]

Drawing = Callable[[Zoom], Sequence[str]]
"""Gives lines of one-column glyphs. Whatever is underneath shows through a space, and past the end of a line."""
SOLID = "\0"
"""In a drawing, a space that nothing shows through."""


def _nothing(zoom: Zoom) -> Sequence[str]:
    return ()


@dataclass(frozen=True, eq=False)
class Sprite:
    """Sprites are told apart by identity, so make each one once: a cell is redrawn only if its sprites are others."""

    drawing: Drawing = _nothing
    ink: str = ""
    """As for a `Span`. If it has an "on", that color is behind these glyphs alone."""
    paper: str = ""
    """A new color for the ground of the whole cell."""
    hides: bool = False
    """Nothing that is underneath shows."""


Tile = tuple[Sprite, ...]
"""All that is in one cell, from the ground up."""


def sheet(text: str) -> Drawing:
    """A drawing that is written out for every zoom, side by side, with a dot for each place that it leaves clear."""
    lines, left, by_zoom = dedent(text).strip("\n").splitlines(), 0, {}
    for zoom in ZOOMS:
        by_zoom[zoom] = [line[left : left + zoom.columns].replace(".", " ") for line in lines[: zoom.lines]]
        left += zoom.columns + 1
    return by_zoom.__getitem__


def filled(pattern: str) -> Drawing:
    """The pattern over and over, shifted by one on each line."""
    return lambda zoom: [(pattern * 8)[line : line + zoom.columns] for line in range(zoom.lines)]


def centered(text: str) -> Drawing:
    return lambda zoom: [""] * ((zoom.lines - 1) // 2) + [" " * ((zoom.columns - len(text)) // 2) + text]


POINTED_AT = "bold reverse key on page"
"""The ink of the cursor, and of a fighter who is under it."""
_BRACKETS = sheet("""
    [] [.] [.] [..] [....]
           [.] [..] [....]
                    [....]""")
CURSOR: Tile = (Sprite(_BRACKETS, POINTED_AT),)


@lru_cache(maxsize=512)
def lettered(text: str, ink: str, paper: str = "") -> Tile:
    """One or two glyphs in the middle of a cell, in place of whatever was there."""
    return (Sprite(centered(text), ink, paper, hides=True),)


@lru_cache(maxsize=64)
def tint(paper: str) -> Tile:
    return (Sprite(paper=paper),)


@lru_cache(maxsize=4096)
def drawn(tile: Tile, zoom: Zoom) -> tuple[tuple[Span, ...], ...]:
    """The spans of each of the cell's lines."""
    places: dict[tuple[int, int], tuple[str, str, str]] = {}
    paper = "unlit"
    for sprite in tile:
        paper = sprite.paper or paper
        if sprite.hides:
            places.clear()
        ink, _, backing = sprite.ink.partition(" on ")
        for y, line in enumerate(sprite.drawing(zoom)):
            for x, glyph in enumerate(line):
                if glyph != " ":
                    places[x, y] = glyph.replace(SOLID, " "), ink, backing or places.get((x, y), _CLEAR)[2]
    lines = ([places.get((x, y), _CLEAR) for x in range(zoom.columns)] for y in range(zoom.lines))
    return tuple(_spans(line, paper) for line in lines)


def in_small(tile: Tile) -> list[Span]:
    """Two columns wide, for a legend or a list."""
    return list(drawn(tile, SMALLEST)[0])


_CLEAR = " ", "", ""


def _spans(line: list[tuple[str, str, str]], paper: str) -> tuple[Span, ...]:
    # A blank takes the ink of a glyph beside it, since the terminal is sent a code for every change of ink.
    spare = next((ink for _, ink, backing in line if ink and not backing and "underline" not in ink), "floor")
    inked = [(glyph, f"{ink or spare} on {backing or paper}") for glyph, ink, backing in line]
    return tuple(Span("".join(glyph for glyph, _ in run), ink) for ink, run in groupby(inked, itemgetter(1)))
