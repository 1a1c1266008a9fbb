"""What is in the editor's hand: a tool and a terrain, a stroke that is under way, or a fighter."""

from gunfight.files.editing.draft import Draft, Place
from gunfight.grid import drawing
from gunfight.grid.terrain import Cell

_SHAPES = {"line": drawing.line, "rect": drawing.rectangle}


class Pen:
    def __init__(self, draft: Draft) -> None:
        self.draft, self.tool, self.glyph = draft, "brush", "#"
        self.cursor: Cell = draft.map.board.width // 2, draft.map.board.height // 2
        self.stroke: list[Cell] = []
        self.carried: Place | None = None

    @property
    def is_busy(self) -> bool:
        return bool(self.stroke or self.carried)

    @property
    def covered(self) -> list[Cell]:
        """What the stroke would paint if it ended here."""
        shape = _SHAPES.get(self.tool)
        return shape(self.stroke[0], self.cursor) if shape and self.stroke else self.stroke

    def point_at(self, cell: Cell) -> None:
        self.cursor = self.draft.map.board.nearest(cell)
        if self.stroke:
            self.stroke += drawing.line(self.stroke[-1], self.cursor)

    def nudge(self, step: Cell) -> None:
        self.point_at((self.cursor[0] + step[0], self.cursor[1] + step[1]))

    def take_up(self, tool: str) -> None:
        self.tool, self.stroke = tool, []

    def carry(self, fighter: Place) -> None:
        self.carried = fighter

    def lift(self) -> None:
        """Call off whatever was under way."""
        self.stroke, self.carried = [], None

    def press(self) -> None:
        """Put down a fighter, fill, end a stroke or begin one."""
        if self.carried:
            self.draft.change({"at": list(self.cursor)}, *self.carried)
            self.carried = None
        elif self.tool == "fill":
            self.draft.paint(drawing.flood(self.draft.map.board, self.cursor), self.glyph)
        elif self.stroke:
            cells, self.stroke = self.covered, []
            self.draft.paint(cells, self.glyph)
        else:
            self.stroke = [self.cursor]
