"""A page over the battle: a title, rows that scroll, and a line of keys."""

from typing import ClassVar, Generic, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import ModalScreen

from gunfight.engine.components import Side
from gunfight.engine.view import View
from gunfight.tui.panel import Panel
from gunfight.tui.text import Row, Span, clipped, spread, wrapped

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


def key_of(event: events.Key) -> str:
    """A printable key as typed, and any other by Textual's name for it."""
    return event.character if event.character and event.is_printable and event.key != "space" else event.key


class Page(ModalScreen[Answer], Generic[Answer]):
    MOST_WIDTH: ClassVar[int] = 80

    def __init__(self, title: str, keys: dict[str, tuple[str, str]]) -> None:
        """`keys` maps each key that the page takes to how it is shown, and what it does."""
        super().__init__()
        self._heading, self._keys = title, keys
        self.top = 0

    def body(self, width: int, height: int) -> list[Row]:
        raise NotImplementedError

    def press(self, key: str) -> None:
        self.dismiss()

    def scroll_by(self, rows: int) -> None:
        self.top += rows

    def compose(self) -> ComposeResult:
        with Vertical(id="page"):
            yield Panel("sheet")

    def on_resize(self) -> None:
        self.redraw()

    def on_key(self, event: events.Key) -> None:
        event.stop()
        key = key_of(event)
        if key in self._keys:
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

    def redraw(self) -> None:
        width = max(1, min(self.MOST_WIDTH, self.size.width) - 4)
        room = max(1, self.size.height - _FRAME_ROWS)
        rows = self.body(width, room)
        self.top = max(0, min(self.top, len(rows) - room))
        shown = rows[self.top : self.top + room]
        keys = [
            span
            for key, (name, does) in self._keys.items()
            for span in (Span(name, "bold key", key), Span(f" {does}   ", "", key))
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


class Confirm(Page[bool]):
    """Enter does not say yes, so that pressing it twice cannot shoot a friend."""

    MOST_WIDTH = 56

    def __init__(self, title: str, lines: list[str], yes: str, no: str) -> None:
        super().__init__(title, {"y": ("y", yes), "n": ("n", no), "escape": ("", "")})
        self._lines = lines

    def body(self, width: int, height: int) -> list[Row]:
        return [row for line in self._lines for row in wrapped(line, width, "warn")]

    def press(self, key: str) -> None:
        self.dismiss(key == "y")


class Pick(Page[int]):
    """A numbered list. It answers with the index that was chosen, or with nothing."""

    MOST_WIDTH = 70

    def __init__(self, title: str, options: list[tuple[str, str]], note: str = "", *, must: bool = False) -> None:
        """Each option is a name and a few words about it."""
        self._options, self._note = options[:9], note
        keys = {str(number): ("", "") for number in range(1, len(self._options) + 1)}
        super().__init__(
            title, keys | {"1-9": (f"1-{len(keys)}", "choose")} | ({} if must else {"escape": ("Esc", "back")})
        )

    def body(self, width: int, height: int) -> list[Row]:
        rows = [*wrapped(self._note, width, "quiet"), []] if self._note else []
        for number, (name, about) in enumerate(self._options, 1):
            rows.append([Span(f"{number} ", "bold key", str(number)), Span(name, "bold bright", str(number))])
            rows += wrapped(about, width, indent="  ")
        return rows

    def press(self, key: str) -> None:
        if key != "1-9":
            self.dismiss(int(key) - 1 if key.isdigit() else None)


class Curtain(Page[None]):
    """Hides the field while the keyboard is passed from one player to another."""

    def __init__(self, view: View) -> None:
        super().__init__(f"{view.world.get(view.side, Side).name} to move", {"y": ("y", "I have the keyboard")})

    def body(self, width: int, height: int) -> list[Row]:
        return wrapped("Pass the keyboard, and look away.", width)
