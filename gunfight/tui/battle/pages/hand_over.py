"""Passing the keyboard in a hot-seat game: the curtain, and the recap that opens a turn."""

from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.await_complete import AwaitComplete
from textual.binding import Binding, BindingType
from textual.message import Message

from gunfight.match.log.lines import Line, Tone
from gunfight.tui.battle.field.log_tail import INKS
from gunfight.tui.parts.dialog import Dialog
from gunfight.tui.parts.text import Row, wrapped
from gunfight.tui.parts.widgets import Flow, Label, Scroller


class Curtain(Dialog[None]):
    """Hides the field. It takes `y`, not Enter, so that the last player's keys cannot lift it."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("y", "back", "I have the keyboard", id="curtain.lift")]

    def __init__(self) -> None:
        super().__init__("The fight goes on")
        self._words, self._is_lifted = Label("The other sides are moving."), False
        self._ready_since: float | None = None

    def body(self) -> ComposeResult:
        yield self._words

    def hand_to(self, name: str) -> None:
        self._ready_since = Message().time  # By the clock that stamps keys.
        self.entitle(f"{name} to move")
        self._words.update("Pass the keyboard, and look away.")
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "back" or self._ready_since is not None

    def heeds(self, key: events.Key) -> bool:
        return key.time >= (self._ready_since or 0)

    def dismiss(self, result: None = None) -> AwaitComplete:
        """If the fight ends while a question covers it, it goes once that is answered."""
        self._is_lifted = True
        return super().dismiss()

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        if self._is_lifted:
            self.dismiss()


class Recap(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "back", "go on"),
        Binding("escape", "back", "go on", id="menu.back", show=False),
    ]

    def __init__(self, title: str, lines: list[Line]) -> None:
        super().__init__(title)
        self.lines = lines

    def body(self) -> ComposeResult:
        yield Scroller(Label(Flow(self._rows)))

    def _rows(self, width: int) -> list[Row]:
        rows = [spans for line in self.lines for spans in wrapped(line.text, width, INKS[line.tone], hang="  ")]
        has_news = any(line.tone is not Tone.HEADING for line in self.lines)
        return rows if has_news else rows + wrapped("You have seen and heard nothing.", width, "quiet")
