"""The map of a battle. It points to fighters who are outside the window, and tells where the mouse is."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from rich.cells import cell_len
from textual import events
from textual.message import Message

from gunfight.grid.terrain import Cell
from gunfight.tui.battle.field.scenery import Scenery
from gunfight.tui.parts.map_view import MapView, Marks, zoom_to_fit
from gunfight.tui.parts.sprites import Zoom, lettered
from gunfight.tui.parts.text import Span

_BANNER_RISE = 3
"""Lines above the cell that it is about."""
_SQUAT, _UPRIGHT = Zoom(3, 1), Zoom(3, 2)


def zoom_for_a_fight(board_size: tuple[int, int], columns: int, lines: int) -> Zoom:
    """The largest that fits. Squat cells have no pictures, so up to a sixth of the rows may scroll to avoid them."""
    zoom = zoom_to_fit(board_size, columns, lines)
    return _UPRIGHT if zoom == _SQUAT and 6 * (lines // _UPRIGHT.lines) >= 5 * board_size[1] else zoom


class BattleMap(MapView):
    @dataclass
    class Hovered(Message):
        cell: Cell | None
        """None once the mouse has left the board."""

    def __init__(self) -> None:
        super().__init__(zoom_for_a_fight)
        self._hovered: Cell | None = None

    def draw(self, scenery: Scenery, layers: Sequence[Marks], focus: Cell, banner: str = "") -> None:
        # The map holds still under the mouse, or a second click would land on another cell.
        self.follow(scenery.board, None if focus == self._hovered else focus)
        arrows = _out_of_frame(scenery, self._corner, self._window).copy()
        arrows.pop(focus, None)
        rows = self.paint(scenery.row, [*layers, arrows])
        if banner and rows:
            line, margin = self.place_of(focus)[1], " " * ((self.room[0] - cell_len(banner)) // 2)
            line += -_BANNER_RISE if line >= _BANNER_RISE else self.zoom.lines + 1
            rows[min(line, len(rows) - 1)] = [Span(f"{margin}{banner}{margin} ", "bold on-key on key")]
        self.show(rows)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        self._hover(self.cell_under(event))

    def on_leave(self) -> None:
        self._hover(None)

    def start_afresh(self) -> None:
        """Where the last player was looking is a secret too."""
        self._corner, self._hovered = (0, 0), None

    def forget_the_mouse(self) -> None:
        """The map is about to change under it."""
        self._hovered = None

    def _hover(self, cell: Cell | None) -> None:
        if cell != self._hovered:
            self._hovered = cell
            self.post_message(self.Hovered(cell))


@lru_cache(maxsize=1)
def _out_of_frame(scenery: Scenery, corner: Cell, window: tuple[int, int]) -> Marks:
    """An arrow at the edge for each friend, and each enemy in sight, who is outside the window."""
    (left, top), (columns, lines), tokens, marks = corner, window, scenery.tokens, Marks()
    for fighter, ((x, y), _) in scenery.standing.items():
        edge = min(max(x, left), left + columns - 1), min(max(y, top), top + lines - 1)
        if edge in scenery.fighters or (role := tokens.role(fighter)) == "civilian":
            continue
        if role == "enemy" or edge not in marks:
            arrow = "◄" if x < edge[0] else "►" if x > edge[0] else "▲" if y < edge[1] else "▼"
            marks[edge] = lettered(tokens.label(fighter)[-1] + arrow, f"bold {role}", "bar")
    return marks
