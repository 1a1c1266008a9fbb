"""The map widget: a window on the board that follows a cell, at a zoom that suits the board and the room."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from textual import events
from textual.message import Message

from gunfight.grid.board import Board
from gunfight.grid.terrain import Cell
from gunfight.tui.parts.panel import LEFT_BUTTON, Panel
from gunfight.tui.parts.sprites import SMALLEST, ZOOMS, Tile, Zoom, drawn
from gunfight.tui.parts.text import Row, Span

Marks = dict[Cell, Tile]
"""Sprites to lay over some of the cells."""
_MARGIN = 3


@lru_cache(maxsize=16)
def zoom_to_fit(board_size: tuple[int, int], columns: int, lines: int) -> Zoom:
    width, height = board_size
    fitting = (zoom for zoom in ZOOMS if width * zoom.columns <= columns and height * zoom.lines <= lines)
    return max(fitting, default=SMALLEST)


class MapView(Panel):
    @dataclass
    class Clicked(Message):
        cell: Cell

    @dataclass
    class Scrolled(Message):
        step: Cell

    def __init__(self, usual_zoom: Callable[[tuple[int, int], int, int], Zoom] = zoom_to_fit) -> None:
        super().__init__("map")
        self.usual_zoom = usual_zoom
        self.chosen_zoom: Zoom | None = None
        """Without one, the usual one for the board and the room is used."""
        self._corner = 0, 0
        """The board's cell at the top left."""
        self._board_size = 0, 0
        self._painted: dict[int, tuple[list[Tile], list[Row]]] = {}
        """For each row of the board that is showing, its tiles and the lines that they came to."""
        self._painted_for: object = None

    @property
    def zoom(self) -> Zoom:
        return self.chosen_zoom or self.usual_zoom(self._board_size, *self.room)

    def follow(self, board: Board, focus: Cell | None) -> None:
        """Scroll so that `focus` is clear of the edges. Without one, stay put as far as the board allows."""
        self._board_size = board.width, board.height
        (left, top), (columns, lines), (x, y) = self._corner, self._window, focus or (None, None)
        self._corner = _scrolled(left, x, columns, board.width), _scrolled(top, y, lines, board.height)

    def paint(self, row_at: Callable[[int], list[Tile]], layers: Sequence[Marks]) -> list[Row]:
        """The lines of the window, with each layer of marks over the one before."""
        (left, top), (columns, lines), zoom = self._corner, self._window, self.zoom
        # One more row, which the foot of the window may cut through.
        tiles = {y: row_at(y)[left : left + columns] for y in range(top, min(top + lines + 1, self._board_size[1]))}
        for marks in layers:
            for (x, y), mark in marks.items():
                if y in tiles and 0 <= x - left < len(tiles[y]):
                    tiles[y][x - left] += mark
        indent, drop = self._inset
        before = self._painted if self._painted_for == (zoom, indent) else {}
        self._painted_for = zoom, indent
        self._painted = {
            y: before[y] if y in before and before[y][0] == row else (row, _lines(row, zoom, indent))
            for y, row in tiles.items()
        }
        return [*[[]] * drop, *(line for _, rows in self._painted.values() for line in rows)][: self.room[1]]

    @property
    def tiles(self) -> list[list[Tile]]:
        """The rows of cells that were last painted."""
        return [row for row, _ in self._painted.values()]

    def cell_at(self, column: int, line: int) -> Cell:
        (left, top), (indent, drop), zoom = self._corner, self._inset, self.zoom
        return left + (column - indent) // zoom.columns, top + (line - drop) // zoom.lines

    def place_of(self, cell: Cell) -> tuple[int, int]:
        """The column and line of the cell's top left corner."""
        (left, top), (indent, drop), zoom = self._corner, self._inset, self.zoom
        return indent + (cell[0] - left) * zoom.columns, drop + (cell[1] - top) * zoom.lines

    def cell_under(self, event: events.MouseEvent) -> Cell | None:
        x, y = self.cell_at(event.x, event.y)
        right = min(self._board_size[0], self._corner[0] + self._window[0])
        return (x, y) if 0 <= x < right and 0 <= y < self._board_size[1] else None

    def on_click(self, event: events.Click) -> None:
        if event.button == LEFT_BUTTON and (cell := self.cell_under(event)):
            self.post_message(self.Clicked(cell))

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self.post_message(self.Scrolled((-2, 0) if event.shift else (0, -2)))

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self.post_message(self.Scrolled((2, 0) if event.shift else (0, 2)))

    @property
    def _window(self) -> tuple[int, int]:
        """In whole cells."""
        (columns, lines), zoom = self.room, self.zoom
        return columns // zoom.columns, lines // zoom.lines

    @property
    def _inset(self) -> tuple[int, int]:
        """The columns and lines that center a board which is smaller than the window."""
        (columns, lines), (width, height), zoom = self.room, self._board_size, self.zoom
        return max(0, columns - width * zoom.columns) // 2, max(0, lines - height * zoom.lines) // 2


def _lines(tiles: list[Tile], zoom: Zoom, indent: int) -> list[Row]:
    runs = [_run(tile, len(list(alike)), zoom) for tile, alike in groupby(tiles)]
    margin = [Span(" " * indent)] if indent else []
    return [margin + [span for run in runs for span in run[line]] for line in range(zoom.lines)]


@lru_cache(maxsize=4096)
def _run(tile: Tile, count: int, zoom: Zoom) -> list[tuple[Span, ...]]:
    """The lines of several like cells in a row, in as few spans as they can be, since each span costs time."""
    return [line * count if line[1:] else (Span(line[0].text * count, line[0].ink),) for line in drawn(tile, zoom)]


def _scrolled(start: int, focus: int | None, window: int, board: int) -> int:
    if focus is not None:
        if not start - _MARGIN <= focus < start + window + _MARGIN:
            start = focus - window // 2  # After a long jump, there is as much to see on one side as on the other.
        margin = min(_MARGIN, (window - 1) // 2)
        start = min(max(start, focus + margin + 1 - window), focus - margin)
    return max(0, min(start, board - max(window, 1)))
