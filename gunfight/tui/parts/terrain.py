"""How each kind of terrain is drawn. Whatever stops sight fills its cell, and cover stands on ground that shows."""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

from gunfight.grid.board import Board
from gunfight.grid.terrain import Cell, Terrain
from gunfight.tui.parts.sprites import SMALLEST, Drawing, Sprite, Tile, Zoom, filled, sheet
from gunfight.tui.parts.text import Span
from gunfight.tui.parts.theme import dimmed


class Joins(NamedTuple):
    """The sides on which a wall goes on."""

    north: bool = False
    east: bool = False
    south: bool = False
    west: bool = False


_ALONE = Joins()


class _Material(NamedTuple):
    color: str
    top: str
    face: str


_STEEL = _Material("steel", "▓", "╍")
"""Each gauge of steel has a name of its own, and they all look alike."""
_WALLS = {
    "stone wall": _Material("stone", "█", "╧╤"),
    "concrete wall": _Material("steel", "█", "╧╧╤"),
    "brick wall": _Material("brick", "▓", "┷┯"),
    "wooden wall": _Material("wood", "▒", "╽"),
}

_FLOOR = sheet("""
    ·. .·. .·. .·.. ......
           ... .... ..·...
                    ......""")
_OBJECTIVE = sheet("""
    ◆. .◆. .◆. .╱╲. ..╱╲..
           ═══ .╲╱. ..╲╱..
                    .════.""")
_CLOSED_DOOR = sheet("""
    ▐▌ ▐∙▌ ╔═╗ ╔══╗ ╔════╗
           ║∙║ ║░∙║ ║░░░∙║
                    ║░░░░║""")
_OPEN_DOOR = sheet("""
    ╱. .╱. ╔═╗ ╔══╗ ╔════╗
           ║╱║ ║╱.║ ║╱...║
                    ║▏...║""")
_DOORWAY = sheet("""
    _. ._. ╔═╗ ╔══╗ ╔════╗
           ║_║ ║__║ ║....║
                    ║____║""")
_WINDOW_ACROSS = sheet("""
    ┄┄ ┄┄┄ ┄┄┄ ┄┄┄┄ ......
           ┄┄┄ ┄┄┄┄ ┄┄┄┄┄┄
                    ┄┄┄┄┄┄""")
_WINDOW_ALONG = sheet("""
    ┄┄ .┆. .┆. .┆┆. ..┆┆..
           .┆. .┆┆. ..┆┆..
                    ..┆┆..""")
_SLIT = sheet("""
    ╪╪ ╪╪╪ ... .... ......
           ╪╪╪ ╪╪╪╪ .╪╪╪╪.
                    ......""")
_CRATE = sheet("""
    ▤▤ ▤▤▤ ┌┰┐ ┌┰┰┐ ┌┰──┰┐
           └┸┘ └┸┸┘ │┃▤▤┃│
                    └┸──┸┘""")
_TABLE = sheet("""
    ╥╥ ╥─╥ ▁▁▁ ▁▁▁▁ ......
           ╥─╥ ╥──╥ ╥════╥
                    ║....║""")
_DRUM = sheet("""
    () (!) ╭!╮ ╭!!╮ .╭──╮.
           ╰─╯ ╰──╯ .│!!│.
                    .╰──╯.""")
_BRUSH = sheet("""
    ψψ ψψψ ψ.ψ ψ.ψ. .ψ..ψ.
           .ψ. .ψ.ψ ψ.ψψ.ψ
                    .ψ..ψ.""")
_ROUGH = sheet("""
    ≈≈ ≈≈≈ ≈≈. ≈≈.. ≈≈..≈.
           .≈≈ ..≈≈ ..≈≈..
                    ≈...≈≈""")

_THINGS = {
    "floor": (_FLOOR, "floor"),
    "closed door": (_CLOSED_DOOR, "wood"),
    "open door": (_OPEN_DOOR, "wood"),
    "doorway": (_DOORWAY, "wood"),
    "crate": (_CRATE, "wood"),
    "table": (_TABLE, "wood"),
    "fuel drum": (_DRUM, "drum"),
    "brush": (_BRUSH, "leaf"),
    "rough ground": (_ROUGH, "water"),
}
_SOLID = "closed door", "crate", "fuel drum"
"""Close up, these are filled in with a shade of their own color."""


def terrain_tile(board: Board, cell: Cell, *, lit: bool = True) -> Tile:
    """A wall is joined to the walls beside it, and a car to the rest of itself."""
    terrain, (x, y) = board[cell], cell
    if not terrain.wall and terrain.name not in ("low wall", "car"):
        return tile_named(terrain.name, lit=lit)
    beside = (x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y)
    joins = Joins(*(near in board and _joins(terrain, board[near]) for near in beside))
    return tile_named(terrain.name, joins, lit=lit)


@cache
def tile_named(name: str, joins: Joins = _ALONE, *, lit: bool = True) -> Tile:
    sprites = _sprites(name, joins)
    if not lit:
        sprites = tuple(replace(sprite, ink=dimmed(sprite.ink)) for sprite in sprites)
    return (Sprite(paper="lit" if lit else "unlit"), *sprites)


@cache
def terrain_look(name: str) -> Span:
    """At the smallest zoom, and with no ground under it."""
    sprite = next(sprite for sprite in reversed(_sprites(name, _ALONE)) if sprite.drawing(SMALLEST))
    return Span(sprite.drawing(SMALLEST)[0], sprite.ink)


def _joins(terrain: Terrain, neighbor: Terrain) -> bool:
    if not terrain.wall:
        return neighbor.name == terrain.name or (neighbor.wall and terrain.name == "low wall")
    if terrain.low:
        return neighbor.wall
    return neighbor.wall and neighbor.walk == "no"


def _sprites(name: str, joins: Joins) -> Tile:
    if name in _THINGS:
        drawing, color = _THINGS[name]
        if name in _SOLID:
            return Sprite(_far_off(drawing), color), Sprite(_close_up(drawing), f"{color} on {color}+unlit+unlit")
        return (Sprite(drawing, color),)
    match name:
        case "objective":
            return (Sprite(_OBJECTIVE, "bold key", "key+lit+lit+lit+lit"),)
        case "low wall":
            return _low_wall(joins)
        case "car":
            return (Sprite(_car(joins), "steel"),)
        case "window":
            drawing = _WINDOW_ALONG if joins.north and joins.south else _WINDOW_ACROSS
            return Sprite(_far_off(drawing), "glass"), Sprite(_close_up(drawing), "glass on glass+unlit+unlit+unlit")
        case "firing slit":
            slit = Sprite(_far_off(_SLIT), "stone"), Sprite(_close_up(_SLIT), "stone on unlit")
            return *_wall(_WALLS["stone wall"], joins._replace(south=True))[1:], *slit
    return _wall(_WALLS.get(name, _STEEL), joins)


def _wall(material: _Material, joins: Joins) -> Tile:
    """Close up it is seen from the south and above: a top with a lit rim, and a face where the wall ends."""
    color, top = material.color, filled(material.top)

    def rim(zoom: Zoom) -> list[str]:
        sides = (" " if joins.west else "▏") + " " * (zoom.columns - 2) + (" " if joins.east else "▕")
        return [sides if joins.north else "▔" * zoom.columns, *[sides] * (zoom.lines - 1)]

    def face(zoom: Zoom) -> list[str]:
        return [] if joins.south else [*[""] * (zoom.lines - 1), filled(material.face)(zoom)[0]]

    shade = f"{color}+{color}+unlit"
    return (
        Sprite(_far_off(top), color),
        Sprite(_close_up(top), f"{shade} on {color}+unlit"),
        Sprite(_close_up(rim), f"{color}+bright"),
        Sprite(_close_up(face), f"{shade} on {color}+unlit+unlit"),
    )


def _low_wall(joins: Joins) -> Tile:
    """Courses of sandbags, which reach the edge of the cell only where the wall goes on."""

    def courses(zoom: Zoom) -> list[str]:
        middle = "▄" * (zoom.columns - 2)
        across = ("▄" if joins.west else " ") + middle + ("▄" if joins.east else " ")
        if zoom.columns < 4 and not joins.north and not joins.south:
            across = "▄" * zoom.columns
        return [" " + middle if joins.north else ""] * (zoom.lines - 2) + [across] * 2

    def shaded(zoom: Zoom) -> list[str]:
        """The gaps between the courses. Above the top one, there is ground to be seen."""
        upright = " " + "▄" * (zoom.columns - 2) if joins.north else ""
        return [upright] * (zoom.lines - 1) + courses(zoom)[-1:]

    return (
        Sprite(_far_off(filled("▄")), "sand"),
        Sprite(_close_up(courses), "sand"),
        Sprite(_close_up(shaded), "sand on sand+unlit"),
    )


def _car(joins: Joins) -> Drawing:
    """From the side. It has a sloping end and a wheel wherever it does not go on."""

    def side(zoom: Zoom) -> list[str]:
        if zoom == SMALLEST:
            return ["▟▙"]
        middle = zoom.columns - 2
        roof = ("▆" if joins.west else "▟") + "▆" * middle + ("▆" if joins.east else "▙")
        wheels = ("▀" if joins.west else "o") + "▀" * middle + ("▀" if joins.east else "o")
        return [roof] if zoom.lines == 1 else [*[""] * (zoom.lines - 2), roof, wheels]

    return side


def _close_up(drawing: Drawing) -> Drawing:
    return lambda zoom: drawing(zoom) if zoom.lines > 1 else ()


def _far_off(drawing: Drawing) -> Drawing:
    return lambda zoom: drawing(zoom) if zoom.lines == 1 else ()
