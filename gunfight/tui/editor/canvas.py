"""The editor's map: terrain with nothing hidden, and a mouse that draws."""

from dataclasses import dataclass
from typing import Literal

from textual import events
from textual.message import Message

from gunfight.grid.board import Board, cells_of
from gunfight.grid.field_of_view import field_of_view
from gunfight.grid.rooms import rooms_at
from gunfight.grid.terrain import DEPLOYMENT, TERRAIN, Cell
from gunfight.tui.parts.map_view import MapView, Marks
from gunfight.tui.parts.sprites import Tile, lettered, tint
from gunfight.tui.parts.terrain import terrain_look, terrain_tile, tile_named
from gunfight.tui.parts.text import Span

_COVERS = [
    lettered("·", "bright", "reach"),
    lettered("s", "good", "reach"),
    lettered("h", "warn", "reach"),
    lettered("S", "bad", "reach"),
]


def look_of(glyph: str) -> Span:
    look = Span(f"{glyph} ", "quiet") if glyph in DEPLOYMENT else terrain_look(TERRAIN[glyph].name)
    return Span(look.text, f"{look.ink} on lit")


def ground_row(board: Board, y: int) -> list[Tile]:
    return [
        lettered(glyph, "quiet", "lit") if glyph in DEPLOYMENT else terrain_tile(board, (x, y))
        for x, glyph in enumerate(board.rows[y])
    ]


def wet_paint(glyph: str) -> Tile:
    """What a stroke that is not yet finished would leave."""
    if glyph in DEPLOYMENT:
        return lettered(glyph, "quiet", "reach")
    return lettered("", "") + tile_named(TERRAIN[glyph].name) + tint("reach")


def sight_marks(board: Board, eye: Cell) -> Marks:
    """The cover of each cell in sight."""
    around = field_of_view(board, eye)
    seen = around.clear & board.layer("standable") & ~board.layer("opaque")
    return {cell: _COVERS[around.cover(cell)] for cell in cells_of(seen)}


def room_words(board: Board, cell: Cell, pierces: int, most_square_feet: int) -> str:
    for room in rooms_at(board, cell)[:1]:
        hard = room.is_hard(pierces) and room.square_feet <= most_square_feet
        walls = f"{room.hard_walls(pierces)} of {len(room.walls)} wall cells bounce a rifle bullet"
        return f"{'A hard' if hard else 'Not a hard'} room: {room.square_feet} sq ft, and {walls}."
    return "Not in a room."


class Canvas(MapView):
    @dataclass
    class Stroked(Message):
        cell: Cell
        phase: Literal["down", "drag", "up"]

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self.capture_mouse()
        self._stroke(event, "down")

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self.app.mouse_captured is self:
            self._stroke(event, "drag")

    def on_mouse_up(self, event: events.MouseUp) -> None:
        if self.app.mouse_captured is self:
            self.release_mouse()
            self._stroke(event, "up")

    def _stroke(self, event: events.MouseEvent, phase: Literal["down", "drag", "up"]) -> None:
        self.post_message(self.Stroked(self.cell_at(event.x, event.y), phase))
