"""A framed page over another screen: a title, some widgets, and a footer of its keys."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from textual.app import App, ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen

from gunfight.tui.parts.bound_screen import BoundScreen
from gunfight.tui.parts.widgets import Footer

Answer = TypeVar("Answer")


class Dialog(BoundScreen[Answer], ModalScreen[Answer], Generic[Answer]):
    """It is as tall as its widgets. With the class `tall` or `wide`, it takes most of the terminal that way."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self._frame = Vertical(id="dialog")
        self.entitle(title)

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with self._frame:
            yield from self.body()
            yield Footer()

    def entitle(self, title: str) -> None:
        self._frame.border_title = Content(title)

    def ask(self, app: App[Any], then: Callable[[Answer], object]) -> None:
        """Leaving the page without giving an answer does nothing."""

        def unless_left(answer: Answer | None) -> None:
            if answer is not None:
                then(answer)

        app.push_screen(self, unless_left)
