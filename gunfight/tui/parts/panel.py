"""A widget that draws prepared rows, and repaints only those that changed."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import filterfalse, groupby, zip_longest

from rich.cells import cell_len
from rich.segment import Segment
from textual import events
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from gunfight.tui.parts.drawn_screen import DrawnScreen
from gunfight.tui.parts.text import Row, Span
from gunfight.tui.parts.theme import style_of

LEFT_BUTTON = 1
_RULE = Span("│ ", "faint")


class Panel(Widget):
    ALLOW_SELECT = False

    @dataclass
    class Chosen(Message):
        """A span with a `click` was clicked."""

        choice: str

    def __init__(self, name: str, paper: str = "", *, ruled: bool = False) -> None:
        """A ruled one has a line down its left."""
        super().__init__(id=name)
        self.rows: list[Row] = []
        self._paper, self._rule = paper, [_RULE] if ruled else []
        self._drawn_for = "", 0
        self._strips: dict[int, Strip] = {}
        self._by_content: dict[tuple[Span, ...], Strip] = {}
        """Most rows that change have only moved, as in a scroll, or are like the one beside them."""

    @property
    def room(self) -> tuple[int, int]:
        """The columns and lines that its rows have."""
        width, height = self.outer_size
        return width - (len(_RULE.text) if self._rule else 0), height

    def show(self, rows: list[Row]) -> None:
        if rows == self.rows:
            return
        changed = [y for y, (old, new) in enumerate(zip_longest(self.rows, rows)) if old != new]
        self.rows, width = rows, self.outer_size.width
        for y in changed:
            self._strips.pop(y, None)
        runs = ([y for _, y in run] for _, run in groupby(enumerate(changed), lambda pair: pair[1] - pair[0]))
        self._repaint([Region(0, run[0], width, len(run)) for run in runs])

    def _repaint(self, regions: list[Region]) -> None:
        """A screen that holds only panels is told directly, which spares each of them a round of messages."""
        if self.is_attached and isinstance(screen := self.screen, DrawnScreen):
            # On to the right edge. Textual would otherwise cut an empty strip from the next panel on each line.
            (left, top), right = self.region.offset, screen.outer_size.width
            screen.refresh(*(Region(left, top + y, right - left, lines) for _, y, _, lines in regions))
        else:
            self.refresh(*regions)

    def render_lines(self, crop: Region) -> list[Strip]:
        """Spans hold their own colors. Textual's styling of each line would take a fifth of a cursor move."""
        theme, width = self.app.theme, self.outer_size.width
        if self._drawn_for != (theme, width):
            self._drawn_for, self._strips, self._by_content = (theme, width), {}, {}
        for y in filterfalse(self._strips.__contains__, crop.line_range):
            self._strips[y] = self._strip_of(tuple(self._spans(y)))
        strips = list(map(self._strips.__getitem__, crop.line_range))
        if crop.width < width:
            strips = [strip.crop(crop.x, crop.right) for strip in strips]
        for line_filter in self.app.get_line_filters():
            strips = [strip.apply_filter(line_filter, self.background_colors[1]) for strip in strips]
        return strips

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        if at is None or event.button != LEFT_BUTTON:
            return
        column = 0
        for span in self._spans(at.y):
            column += cell_len(span.text)
            if at.x < column:
                if span.click:
                    self.post_message(self.Chosen(span.click))
                return

    def _strip_of(self, spans: tuple[Span, ...]) -> Strip:
        """Those of about the last two frames are kept."""
        theme, width = self._drawn_for
        strip = self._by_content.pop(spans, None) or _strip(spans, width, self._paper, theme)
        self._by_content[spans] = strip
        if len(self._by_content) > 2 * len(self.rows):
            del self._by_content[next(iter(self._by_content))]
        return strip

    def _spans(self, y: int) -> Row:
        return self._rule + self.rows[y] if y < len(self.rows) else self._rule


def _strip(spans: tuple[Span, ...], width: int, paper: str, theme: str) -> Strip:
    """Padded or cut to `width`."""
    measured = [_segment(span, paper, theme) for span in spans]
    filled = sum([columns for _, columns in measured])
    if filled < width:
        measured.append(_segment(Span(" " * (width - filled)), paper, theme))
    strip = Strip([segment for segment, _ in measured], max(filled, width))
    return strip.crop(0, width) if filled > width else strip


@lru_cache(maxsize=4096)
def _segment(span: Span, paper: str, theme: str) -> tuple[Segment, int]:
    """With its width."""
    return Segment(span.text, style_of(span.ink, theme, paper)), cell_len(span.text)
