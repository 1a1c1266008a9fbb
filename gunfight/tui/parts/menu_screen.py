"""The frame of every full screen outside a fight: a title, a body, a note and a footer."""

from collections.abc import Callable
from typing import Any, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content

from gunfight.data.errors import Mistake
from gunfight.tui.parts.bound_screen import BoundScreen
from gunfight.tui.parts.widgets import Footer, Label


class MenuScreen(BoundScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("colon", "commands", "find a command", id="menu.commands", show=False)
    ]

    def __init__(self, title: str) -> None:
        super().__init__()
        self.heading, self._note = Label(title, id="heading"), Label(id="note")
        self.trouble = ""
        """What went wrong with the last thing that the player did."""
        self._fault = ""
        """What is wrong with what the screen was to show."""

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def fill(self) -> None:
        """Bring the body up to date. It may raise a `Mistake`, which is then the note."""

    def note(self) -> str | Content:
        return ""

    def compose(self) -> ComposeResult:
        yield self.heading
        with Horizontal(id="panes"):
            yield from self.body()
        yield from (self._note, Footer())

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        self.redraw()

    def draw(self) -> None:
        self._fault = _what_goes_wrong(self.fill)
        self.show_note()

    def show_note(self) -> None:
        if self.is_open:
            wrong = self.trouble or self._fault
            self._note.set_class(bool(wrong), "bad").update(wrong or self.note(), layout=False)

    def attempt(self, deed: Callable[[], object]) -> None:
        self.trouble = _what_goes_wrong(deed)
        if self.is_on_top:
            self.redraw()

    def attempt_to_open(self, screen: Callable[[], Any]) -> None:
        if self.is_on_top:
            self.attempt(lambda: self.open(screen()))

    def action_commands(self) -> None:
        from gunfight.tui.parts.palette import palette_of

        self.open(palette_of(self.commands()))


def _what_goes_wrong(deed: Callable[[], object]) -> str:
    try:
        deed()
    except Mistake as mistake:
        return str(mistake)
    except OSError as error:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return ""
