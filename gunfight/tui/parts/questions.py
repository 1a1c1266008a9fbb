"""Small pages that ask one thing, or say one thing."""

from collections.abc import Sequence

from textual import events

from gunfight.tui.parts.keys import typed
from gunfight.tui.parts.page import Page
from gunfight.tui.parts.text import Row, Span, wrapped

_DIGITS = 9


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
    """A numbered list, nine at a time. It answers with the index that was chosen, or with nothing."""

    MOST_WIDTH = 70

    def __init__(self, title: str, options: list[tuple[str, str]], note: str = "") -> None:
        """Each option is a name and a few words about it."""
        super().__init__(title, {})
        self._options, self._note = options, note
        self._start_at(0)

    def body(self, width: int, height: int) -> list[Row]:
        rows = [*wrapped(self._note, width, "quiet"), []] if self._note else []
        for number, (name, about) in enumerate(self._shown, 1):
            rows.append([Span(f"{number} ", "bold key", str(number)), Span(name, "bold bright", str(number))])
            rows += wrapped(about, width, indent="  ")
        return rows

    def press(self, key: str) -> None:
        if key == "0":
            self._start_at(self._first + _DIGITS if self._options[self._first + _DIGITS :] else 0)
            self.redraw()
        elif key != "1-9":
            self.dismiss(self._first + int(key) - 1 if key.isdigit() else None)

    def _start_at(self, first: int) -> None:
        self._first, self._shown = first, self._options[first : first + _DIGITS]
        self._keys = {str(number + 1): ("", "") for number in range(len(self._shown))}
        self._keys["1-9"] = f"1-{len(self._shown)}", "choose"
        if self._options[_DIGITS:]:
            self._keys["0"] = "0", "more"
        self._keys["escape"] = "Esc", "back"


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
