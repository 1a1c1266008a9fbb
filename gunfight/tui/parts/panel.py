"""A widget that draws prepared rows, and repaints only those that changed."""

from dataclasses import dataclass
from itertools import groupby, zip_longest
from operator import attrgetter

from rich.cells import cell_len
from rich.segment import Segment
from textual import events
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from gunfight.tui.parts.text import Row
from gunfight.tui.parts.theme import style_of


class Panel(Widget):
    ALLOW_SELECT = False

    @dataclass
    class Chosen(Message):
        """A span with a `click` was clicked."""

        choice: str

    def __init__(self, name: str, paper: str = "") -> None:
        super().__init__(id=name)
        self.rows: list[Row] = []
        self._paper = paper

    def show(self, rows: list[Row]) -> None:
        changed = [y for y, (old, new) in enumerate(zip_longest(self.rows, rows)) if old != new]
        self.rows = rows
        if changed:
            self.refresh(*(Region(0, y, self.size.width, 1) for y in changed))

    def render_line(self, y: int) -> Strip:
        theme, spans = self.app.theme, self.rows[y] if y < len(self.rows) else []
        segments = [
            Segment("".join([span.text for span in run]), style_of(f"{self._paper} {ink}", theme))
            for ink, run in groupby(spans, attrgetter("ink"))
        ]
        return Strip(segments).adjust_cell_length(self.size.width, style_of(self._paper, theme))

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        if at is None or at.y >= len(self.rows):
            return
        column = 0
        for span in self.rows[at.y]:
            column += cell_len(span.text)
            if at.x < column:
                if span.click:
                    self.post_message(self.Chosen(span.click))
                return
