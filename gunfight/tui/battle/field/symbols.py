"""The marks that go on the ground. Each has its own place in a cell, so that several show at once, color or no color.

At the smallest zoom, the left column says what the ground is, and the right what threatens it.
"""

from functools import cache

from gunfight.grid.terrain import Cell, Cover
from gunfight.tui.parts.sprites import Sprite, Tile, Zoom, centered, filled, lettered, sheet

COVER_GLYPHS = {Cover.NONE: "○", Cover.SOFT: "◔", Cover.HALF: "◑", Cover.SLIT: "◕"}

_BESIDE = sheet("""
    .# ..# ... .... ......
           ..# ..#. ....#.
                    ......""")
_HATCHED = sheet("""
    .# ..# ..# ...# .#...#
           #.. .#.. ......
                    .#...#""")


def _beside(glyph: str, ink: str, paper: str = "") -> Tile:
    return (Sprite(lambda zoom: [line.replace("#", glyph) for line in _BESIDE(zoom)], ink, paper),)


def _hatched(glyph: str, ink: str, paper: str) -> Tile:
    return (Sprite(lambda zoom: [line.replace("#", glyph) for line in _HATCHED(zoom)], ink, paper),)


def spot(glyphs: str, ink: str, paper: str = "") -> Tile:
    """In the middle of the cell, where the floor has its dot."""
    return (Sprite(centered(glyphs), ink, paper),)


REACH = spot("∙", "friend", "reach")
UNLIT_REACH = spot("∙", "dim friend", "reach")
REACH_BESIDE = _beside("∙", "dim friend", "reach")
"""For ground that an overlay has marked in the middle."""
HARD_FLOOR, HARD_FLOOR_BESIDE = spot("°", "dim civilian"), _beside("°", "dim civilian")
HOLDING_GROUND, HOLDING_GROUND_BESIDE = spot("◇", "dim key"), _beside("◇", "dim key")
ZONE = _hatched("∷", "bad", "zone-paper")
ZONE_IN_REACH = _hatched("∷", "bad", "reach+reach+enemy-paper")
SMOKE: Tile = (Sprite(lambda zoom: filled("§" if zoom.lines == 1 else "░░§░░")(zoom), "quiet", "bar", hides=True),)
NOISE = lettered("!?", "bold warn", "unlit")

STEP = spot("•", "bold bright", "friend-done+friend-paper")
LATER_STEP = spot("•", "quiet")
DRAWS_FIRE = lettered("!!", "bold bad", "zone-paper")
AREA = (Sprite(lambda zoom: filled("░" if zoom.lines == 1 else " ░")(zoom), "dim warn", "fire-paper"),)
ARC = _hatched("∷", "dim warn", "fire-paper")
ROOM = spot("✶", "civilian", "room-paper")
NEW_SMOKE = (Sprite(SMOKE[0].drawing, "text-plain", "friend-done", hides=True),)
STOPPED = spot("×", "bad")
BLOCKED = (Sprite(filled("╳"), "bold token", "enemy-paper", hides=True),)
BLAST: Tile = (Sprite(filled("▒"), "key", "drum", hides=True),)
SPARK = lettered("✶", "bold key", "fire-paper")


@cache
def footprint(arrow: str, ink: str) -> Tile:
    return _beside(arrow, f"bold {ink}")


@cache
def shield(cover: Cover, toward: Cell, ink: str) -> Tile:
    """A strip along the edge of an obstacle that faces whomever it covers. `toward` is the step from it to them."""
    dx, dy = toward

    def strip(zoom: Zoom) -> list[str]:
        glyph = COVER_GLYPHS[cover]
        middle = " " + glyph * (zoom.columns - 2) if zoom.columns > 2 else glyph
        line = glyph.rjust(zoom.columns) if dx > 0 else glyph if dx < 0 else middle
        return [""] * (zoom.lines - 1) + [line] if dy > 0 else [line] if dy < 0 else [line] * zoom.lines

    return (Sprite(strip, ink),)
