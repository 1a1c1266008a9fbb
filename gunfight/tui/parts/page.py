"""A page over the battle: a title, rows that scroll, and a line of keys."""

from collections.abc import Callable
from typing import Any, ClassVar, Generic, TypeVar

from textual import events
from textual.app import App, ComposeResult
from textual.containers import Vertical
from textual.screen import ModalScreen

from gunfight.tui.parts.drawn_screen import DrawnScreen
from gunfight.tui.parts.keys import key_of
from gunfight.tui.parts.panel import Panel
from gunfight.tui.parts.text import Row, Span, clipped, spread

Answer = TypeVar("Answer")

_SCROLLS = {
    "up": -1,
    "k": -1,
    "down": 1,
    "j": 1,
    "pageup": -10,
    "pagedown": 10,
    "space": 10,
    "home": -(10**6),
    "end": 10**6,
}
_FRAME_ROWS = 6
"""The border, the title and the keys, and a blank row inside each of the last two."""


class Page(DrawnScreen[Answer], ModalScreen[Answer], Generic[Answer]):
    MOST_WIDTH: ClassVar[int] = 80

    def __init__(self, title: str, keys: dict[str, tuple[str, str]]) -> None:
        """`keys` maps each key that the page takes to how it is shown, and what it does."""
        super().__init__()
        self._heading, self._keys = title, keys
        self.top = 0

    def ask(self, app: App[Any], then: Callable[[Answer], object]) -> None:
        """Leaving the page without giving an answer does nothing."""

        def unless_left(answer: Answer | None) -> None:
            if answer is not None:
                then(answer)

        app.push_screen(self, unless_left)

    def body(self, width: int, height: int) -> list[Row]:
        raise NotImplementedError

    def press(self, key: str) -> None:
        self.dismiss()

    def type_in(self, event: events.Key) -> bool:
        """Whether the page took this key as text."""
        return False

    def scroll_by(self, rows: int) -> None:
        self.top += rows

    def compose(self) -> ComposeResult:
        with Vertical(id="page"):
            yield Panel("sheet")

    def fit(self) -> None:
        self.draw()  # A page is as tall as its rows.

    def on_key(self, event: events.Key) -> None:
        event.stop()
        key = key_of(event)
        if self.type_in(event):
            self.redraw()
        elif key in self._keys:
            self.press(key)
        elif key == "q":
            self.app.exit()
        elif key in _SCROLLS:
            self._scroll(_SCROLLS[key])

    def on_panel_chosen(self, message: Panel.Chosen) -> None:
        self.press(message.choice)

    def on_mouse_scroll_up(self) -> None:
        self._scroll(-2)

    def on_mouse_scroll_down(self) -> None:
        self._scroll(2)

    def draw(self) -> None:
        width = max(1, min(self.MOST_WIDTH, self.size.width) - 4)
        room = max(1, self.size.height - _FRAME_ROWS)
        rows = self.body(width, room)
        self.top = max(0, min(self.top, len(rows) - room))
        shown = rows[self.top : self.top + room]
        keys = [
            span
            for key, (name, does) in self._keys.items()
            for span in (Span(name, "bold key", key), Span(f" {does}  ", "", key))
            if name
        ]
        more = [Span("↓ more", "key")] if self.top + room < len(rows) else []
        page = self.query_one("#page")
        page.styles.width, page.styles.height = width + 4, len(shown) + _FRAME_ROWS
        title = [Span(clipped(self._heading, width), "bold bright")]
        self.query_one(Panel).show([title, [], *shown, [], spread(keys, more, width)])

    def _scroll(self, rows: int) -> None:
        self.scroll_by(rows)
        self.redraw()
