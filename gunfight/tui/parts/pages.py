"""A page over the battle: a title, rows that scroll, and a line of keys."""

from collections.abc import Sequence
from typing import ClassVar, Generic, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import ModalScreen

from gunfight.tui.parts.panel import Panel
from gunfight.tui.parts.text import Row, Span, clipped, spread, wrapped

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
_MOST_TYPED = 200
_FRAME_ROWS = 6
"""The border, the title and the keys, and a blank row inside each of the last two."""


def key_of(event: events.Key) -> str:
    """A printable key as typed, and any other by Textual's name for it."""
    return event.character if event.character and event.is_printable and event.key != "space" else event.key


def typed(text: str, event: events.Key) -> str | None:
    """`text` after this key, or nothing if it is not one that edits."""
    if event.key in ("backspace", "ctrl+u"):
        return text[:-1] if event.key == "backspace" else ""
    return (text + event.character)[:_MOST_TYPED] if event.character and event.is_printable else None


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

    def type_in(self, event: events.Key) -> bool:
        """Whether the page took this key as text."""
        return False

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

    def redraw(self) -> None:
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


class Notice(Page[None]):
    def __init__(self, title: str, lines: Sequence[str]) -> None:
        """A line that starts with a space belongs to the one above it."""
        super().__init__(title, {"escape": ("Esc", "back"), "enter": ("", "")})
        self._lines = lines

    def body(self, width: int, height: int) -> list[Row]:
        styled = ((line.strip(), "quiet", "  ") if line.startswith(" ") else (line, "", "") for line in self._lines)
        return [spans for text, ink, indent in styled for spans in wrapped(text, width, ink, indent, "  ") or [[]]]


class Ask(Page[str]):
    """A line of text. It answers with what was typed, or with nothing."""

    MOST_WIDTH = 70

    def __init__(self, title: str, text: str = "", about: str = "") -> None:
        super().__init__(title, {"enter": ("Enter", "done"), "escape": ("Esc", "back")})
        self._text, self._about = text, about

    def type_in(self, event: events.Key) -> bool:
        text = typed(self._text, event)
        self._text = self._text if text is None else text
        return text is not None

    def body(self, width: int, height: int) -> list[Row]:
        return [*wrapped(self._about, width, "quiet"), [Span(self._text[1 - width :], "bold bright"), Span("_", "key")]]

    def press(self, key: str) -> None:
        self.dismiss(self._text.strip() if key == "enter" else None)
