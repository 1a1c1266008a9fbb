"""The map of a battle, which also points to the enemies who are outside the window."""

from gunfight.engine.state.components import Position
from gunfight.grid.terrain import Cell
from gunfight.tui.battle.field.scenery import Scenery
from gunfight.tui.parts.map_view import MapView, Marks
from gunfight.tui.parts.text import Span


class BattleMap(MapView):
    def draw(self, scenery: Scenery, marks: Marks, focus: Cell, banner: str = "") -> None:
        self._look_at(scenery.board, focus)
        self.paint(scenery.board, scenery.row, self._out_of_frame(scenery) | marks, focus, banner)

    def _out_of_frame(self, scenery: Scenery) -> Marks:
        """An arrow at the edge for each enemy in sight who is outside the window."""
        (left, top), tokens, marks = self._corner, scenery.tokens, {}
        columns, lines = self._window
        for fighter, position in scenery.view.world.all(Position):
            x, y = position.cell
            edge = min(max(x, left), left + columns - 1), min(max(y, top), top + lines - 1)
            if edge != (x, y) and tokens.role(fighter) == "enemy":
                arrow = "◄" if x < edge[0] else "►" if x > edge[0] else "▲" if y < edge[1] else "▼"
                marks[edge] = Span(tokens.label(fighter)[-1] + arrow, "bold enemy on bar")
        return marks
