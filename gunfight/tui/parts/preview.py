"""A picture that is drawn to the room that it has."""

from collections.abc import Callable

from gunfight.tui.parts.panel import Panel
from gunfight.tui.parts.text import Row


class Preview(Panel):
    def __init__(self) -> None:
        super().__init__("preview")
        self._rows_for: Callable[[int, int], list[Row]] | None = None

    def depict(self, rows_for: Callable[[int, int], list[Row]] | None) -> None:
        self._rows_for = rows_for
        self.on_resize()

    def on_resize(self) -> None:
        width, height = self.room
        self.show(self._rows_for(max(width, 20), max(height, 10)) if self._rows_for and width and height else [])
