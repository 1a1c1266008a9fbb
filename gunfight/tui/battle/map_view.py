"""The map widget: a window on the board that follows a cell."""

from dataclasses import dataclass

from textual import events
from textual.message import Message

from gunfight.engine.components import Position
from gunfight.grid.terrain import Cell
from gunfight.tui.battle.marks import Marks
from gunfight.tui.battle.scenery import Scenery
from gunfight.tui.parts.panel import Panel
from gunfight.tui.parts.text import Span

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

    def draw(self, scenery: Scenery, marks: Marks, focus: Cell, banner: str = "") -> None:
        board, columns, lines = scenery.board, self.size.width // 2, self.size.height
        self._board_size = board.width, board.height
        left = _follow(self._corner[0], focus[0], columns, board.width)
        top = _follow(self._corner[1], focus[1], lines, board.height)
        self._corner = left, top
        first = max(left, 0)
        rows = [
            scenery.row(y)[first : left + columns] if 0 <= y < board.height else [] for y in range(top, top + lines)
        ]
        for (x, y), look in (self._out_of_frame(scenery, columns, lines) | marks).items():
            if 0 <= y - top < lines and 0 <= x - first < len(rows[y - top]):
                rows[y - top][x - first] = look
        rows = [[Span("  " * (first - left)), *row] for row in rows]
        if banner and rows:
            rows[max(0, focus[1] - top - 3) % len(rows)] = [Span(banner.center(self.size.width), "bold on-key on key")]
        self.show(rows)

    def on_click(self, event: events.Click) -> None:
        if (at := event.get_content_offset(self)) is not None:
            x, y = self._corner[0] + at.x // 2, self._corner[1] + at.y
            if 0 <= x < self._board_size[0] and 0 <= y < self._board_size[1]:
                self.post_message(self.Clicked((x, y)))

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self.post_message(self.Scrolled((-2, 0) if event.shift else (0, -2)))

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self.post_message(self.Scrolled((2, 0) if event.shift else (0, 2)))

    def _out_of_frame(self, scenery: Scenery, columns: int, lines: int) -> Marks:
        """An arrow at the edge for each enemy in sight who is outside the window."""
        (left, top), tokens, marks = self._corner, scenery.tokens, {}
        for fighter, position in scenery.view.world.all(Position):
            x, y = position.cell
            edge = min(max(x, left), left + columns - 1), min(max(y, top), top + lines - 1)
            if edge != (x, y) and tokens.role(fighter) == "enemy":
                arrow = "◄" if x < edge[0] else "►" if x > edge[0] else "▲" if y < edge[1] else "▼"
                marks[edge] = Span(tokens.label(fighter)[-1] + arrow, "bold enemy on bar")
        return marks


def _follow(start: int, focus: int, window: int, board: int) -> int:
    if board <= window:
        return -((window - board) // 2)
    margin = min(_MARGIN, (window - 1) // 2)
    start = min(max(start, focus + margin + 1 - window), focus - margin)
    return min(max(start, 0), board - window)
