"""A screen of choices down the left, with a preview of what they come to on the right."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal

from gunfight.data.errors import Mistake
from gunfight.data.record import Record
from gunfight.tui.parts.drawn_screen import DrawnScreen
from gunfight.tui.parts.keys import key_of, typed
from gunfight.tui.parts.panel import Panel
from gunfight.tui.parts.text import Row, Span, fitted, key_bar, wrapped


class Item(Record, gc=True):
    """A choice among `options`, a line of text if `typed`, or with `run`, a button.

    `run` usually leads back to the form that holds the item, so the garbage collector has to look inside.
    """

    label: str
    options: Sequence[str] = ()
    run: Callable[[], object] | None = None
    typed: bool = False
    about: str = ""
    key: str = ""
    verb: str = ""

    @property
    def name(self) -> str:
        return self.key or self.label


class Form(DrawnScreen[None]):
    """Enter presses the button under the cursor, or else the first."""

    WIDTH: ClassVar[int] = 28
    LABEL_WIDTH: ClassVar[int] = 9
    NOTE_ROWS: ClassVar[int] = 4

    def __init__(self, title: str, **values: str) -> None:
        super().__init__()
        self.heading, self.values, self.at, self.trouble = title, dict(values), 0, ""
        self._items: list[Item] = []

    def items(self) -> list[Item]:
        raise NotImplementedError

    def preview(self, width: int, height: int) -> list[Row]:
        return []

    def note(self) -> str:
        return self.current.about

    def changed(self, name: str) -> None:
        """Called after the value of that item has been."""

    def leave(self) -> None:
        self.dismiss()

    @property
    def current(self) -> Item:
        return self._items[self.at]

    def choice(self, label: str, options: Sequence[str], about: str = "", key: str = "") -> Item:
        """A value that is no longer on offer gives way to the first that is."""
        if self.values.get(key or label) not in options:
            self.values[key or label] = options[0]
        return Item(label, options, about=about, key=key)

    def showing(self, label: str, value: object, options: Sequence[str], about: str = "", key: str = "") -> Item:
        """A choice whose value is kept elsewhere. One that is not among the options is added to them."""
        self.values[key or label] = shown = str(value)
        return self.choice(label, options if shown in options else [shown, *options], about, key)

    def compose(self) -> ComposeResult:
        yield Panel("header", "on bar")
        yield Horizontal(Panel("items"), Panel("preview"), id="form")
        yield from (Panel("note"), Panel("footer", "on bar"))

    def fit(self) -> None:
        self.query_one("#items").styles.width = self.WIDTH + (6 if self.size.width >= 100 else 0)
        self.query_one("#note").styles.height = self.NOTE_ROWS

    def on_screen_resume(self) -> None:
        self.redraw()

    def on_key(self, event: events.Key) -> None:
        event.stop()
        self._items = self._items or self.items()
        key, item = key_of(event), self.current
        if item.typed and (text := typed(self.values.get(item.name, ""), event)) is not None:
            self.values[item.name] = text
            self.attempt(lambda: self.changed(item.name))
        elif key in ("up", "k", "shift+tab", "down", "j", "tab"):
            self._move(-1 if key in ("up", "k", "shift+tab") else 1)
        elif key in ("left", "h", "right", "l", "space"):
            self._turn(-1 if key in ("left", "h") else 1)
        elif key == "enter":
            self.attempt(item.run or next((other.run for other in self._items if other.run), self.leave))
        elif key == "escape":
            self.leave()
        elif key == "q":
            self.app.exit()

    def on_panel_chosen(self, message: Panel.Chosen) -> None:
        what, _, index = message.choice.partition(":")
        if what == "back":
            self.leave()
            return
        self.at = min(int(index), len(self._items) - 1)
        if self.current.run:
            self.attempt(self.current.run)
        else:
            self._turn({"less": -1, "more": 1}.get(what, 0))

    def on_mouse_scroll_up(self) -> None:
        self._move(-1)

    def on_mouse_scroll_down(self) -> None:
        self._move(1)

    def attempt(self, deed: Callable[[], object]) -> None:
        self.trouble = ""
        try:
            deed()
        except Mistake as mistake:
            self.trouble = str(mistake)
        except OSError as error:
            self.trouble = f"{error.filename}: {error.strerror}"
        self.redraw()

    def draw(self) -> None:
        panels = {panel.id: panel for panel in self.query(Panel)}
        was, self._items = [item.name for item in self._items], self.items()
        now = [item.name for item in self._items]
        if now != was and was[self.at : self.at + 1] and was[self.at] in now:
            self.at = now.index(was[self.at])  # Items have come or gone above it.
        self.at = min(self.at, len(self._items) - 1)
        width, height = panels["items"].size
        top = max(0, min(self.at - height // 2, len(self._items) - height))
        panels["items"].show([self._row(index, width) for index in range(top, min(top + height, len(self._items)))])
        trouble, about = self.trouble, ""
        try:
            panels["preview"].show(self.preview(*(max(extent, 20) for extent in panels["preview"].size)))
            about = self.note()
        except Mistake as mistake:
            panels["preview"].show([])
            trouble = trouble or str(mistake)
        note = wrapped(trouble or about, self.size.width - 1, "bold bad" if trouble else "", indent=" ")
        panels["note"].show(note)
        panels["header"].show([[Span(f" {self.heading}", "bold bright")]])
        button = self.current if self.current.run else next((item for item in self._items if item.run), None)
        keys = [("↑↓", "choose", "")]
        keys += [("←→", "change", "")] if self.current.options else []
        keys += [("Enter", button.verb or button.label.lower(), "")] if button else []
        panels["footer"].show([key_bar([*keys, ("Esc", "back", "back")], self.size.width)])

    def _row(self, index: int, width: int) -> Row:
        item, ink = self._items[index], "bold bright on bar" if index == self.at else ""
        pointer = Span("▸" if index == self.at else " ", f"{ink} key", f"at:{index}")
        if not (item.options or item.typed):
            return [
                pointer,
                Span(fitted(item.label, width - 1), ink or ("friend" if item.run else "bold quiet"), f"at:{index}"),
            ]
        label = Span(fitted(item.label, self.LABEL_WIDTH), ink or "quiet", f"at:{index}")
        room = width - self.LABEL_WIDTH - 3
        if item.typed:
            text = self.values.get(item.name, "") + ("_" if index == self.at else "")
            return [pointer, label, Span(" " + fitted(text[-max(room, 1) :], room + 1), ink, f"at:{index}")]
        arrows = ("◄", "less"), ("►", "more")
        less, more = (
            Span(arrow if index == self.at else " ", f"{ink} key", f"{what}:{index}") for arrow, what in arrows
        )
        return [pointer, label, less, Span(fitted(self.values[item.name], room), ink, f"more:{index}"), more]

    def _move(self, step: int) -> None:
        self.at, self.trouble = (self.at + step) % max(1, len(self._items)), ""
        self.redraw()

    def _turn(self, step: int) -> None:
        item = self.current
        if item.options and step:
            at = item.options.index(self.values[item.name]) + step
            self.values[item.name] = item.options[at % len(item.options)]
            self.attempt(lambda: self.changed(item.name))
        else:
            self.redraw()
