"""The map widget: a window on the board that follows a cell."""

from collections.abc import Callable
from dataclasses import dataclass

from textual import events
from textual.message import Message

from gunfight.grid.board import Board
from gunfight.grid.terrain import Cell
from gunfight.tui.parts.panel import Panel
from gunfight.tui.parts.text import Row, Span

Marks = dict[Cell, Span]
_MARGIN = 3


class MapView(Panel):
    @dataclass
    class Clicked(Message):
        cell: Cell

    @dataclass
    class Scrolled(Message):
        step: Cell

    def __init__(self) -> None:
        super().__init__("map", paper="on unlit")
        self._corner = 0, 0
        """The board's cell at the top left. It is negative when the board is smaller than the window."""
        self._board_size = 0, 0

    def paint(self, board: Board, row_at: Callable[[int], Row], marks: Marks, focus: Cell, banner: str = "") -> None:
        self._look_at(board, focus)
        (left, top), (columns, lines) = self._corner, self._window
        first = max(left, 0)
        rows = [row_at(y)[first : left + columns] if 0 <= y < board.height else [] for y in range(top, top + lines)]
        for (x, y), look in marks.items():
            if 0 <= y - top < lines and 0 <= x - first < len(rows[y - top]):
                rows[y - top][x - first] = look
        rows = [[Span("  " * (first - left)), *row] for row in rows]
        if banner and rows:
            rows[max(0, focus[1] - top - 3) % len(rows)] = [Span(banner.center(self.room[0]), "bold on-key on key")]
        self.show(rows)

    def cell_at(self, column: int, line: int) -> Cell:
        return self._corner[0] + column // 2, self._corner[1] + line

    def on_click(self, event: events.Click) -> None:
        if (at := event.get_content_offset(self)) is not None:
            x, y = self.cell_at(*at)
            if 0 <= x < self._board_size[0] and 0 <= y < self._board_size[1]:
                self.post_message(self.Clicked((x, y)))

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self.post_message(self.Scrolled((-2, 0) if event.shift else (0, -2)))

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self.post_message(self.Scrolled((2, 0) if event.shift else (0, 2)))

    @property
    def _window(self) -> tuple[int, int]:
        """In cells."""
        columns, lines = self.room
        return columns // 2, lines

    def _look_at(self, board: Board, focus: Cell) -> None:
        self._board_size = board.width, board.height
        left = _follow(self._corner[0], focus[0], self._window[0], board.width)
        self._corner = left, _follow(self._corner[1], focus[1], self._window[1], board.height)


def _follow(start: int, focus: int, window: int, board: int) -> int:
    if board <= window:
        return -((window - board) // 2)
    margin = min(_MARGIN, (window - 1) // 2)
    start = min(max(start, focus + margin + 1 - window), focus - margin)
    return min(max(start, 0), board - window)
