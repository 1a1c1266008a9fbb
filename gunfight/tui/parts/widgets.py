"""Textual's widgets as every screen takes them: compact, and never reading a string as markup.

A fighter may be called `[b]`. So screens import these and not the originals, which `ruff check` enforces.
Enter is left to the screen, so that its footer can say what Enter does.
"""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, ClassVar, Literal

from textual import events, widgets
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.css.styles import RulesMap
from textual.screen import Screen
from textual.strip import Strip
from textual.style import Style
from textual.visual import RenderOptions, Visual
from textual.widgets.option_list import Option

from gunfight.tui.parts.text import Row, one_line, width_of

_MOST_TYPED = 200


def inked(text: str, ink: str = "") -> Content:
    """`ink` reads as a span's does, such as "bold friend on bar"."""
    words = (word if word in ("bold", "on", "reverse") or word[0] == "#" else f"${word}" for word in ink.split())
    return Content.styled(text, " ".join(words)) if ink else Content(text)


class Flow(Visual):
    """Rows that are laid out for whatever width they get. A `Label` or an option of a list can show one."""

    def __init__(self, rows_for: Callable[[int], list[Row]]) -> None:
        self._rows_for = cache(lambda width: rows_for(max(width, 1)))

    def render_strips(self, width: int, height: int | None, style: Style, options: RenderOptions) -> list[Strip]:
        # An option that is under the cursor is bold, on a color against which quiet words would be hard to read.
        louder = {"quiet": "text-plain"} if style.bold else {}
        rows = self._rows_for(width)
        lines = (Content("").join(inked(span.text, louder.get(span.ink, span.ink)) for span in spans) for spans in rows)
        return Content("\n").join(line.truncate(width) for line in lines).render_strips(width, height, style, options)

    def get_optimal_width(self, rules: RulesMap, container_width: int) -> int:
        return max(map(width_of, self._rows_for(container_width)), default=0)

    def get_height(self, rules: RulesMap, width: int) -> int:
        return max(1, len(self._rows_for(width)))


class Label(widgets.Static):
    def __init__(self, content: Visual | str = "", *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(content, markup=False, id=id, classes=classes)


class Button(widgets.Button):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter,space", "press", "press")]

    def __init__(self, label: str | Content, action: str = "", *, classes: str | None = None) -> None:
        """`action` is the name of one of the screen's."""
        words = Content(label) if isinstance(label, str) else label
        super().__init__(words, action=f"screen.{action}" if action else None, compact=True, classes=classes)
        self.active_effect_duration = 0


class Input(widgets.Input):
    def __init__(self, text: str = "", placeholder: str = "", *, id: str | None = None) -> None:
        super().__init__(text, placeholder, max_length=_MOST_TYPED, select_on_focus=False, compact=True, id=id)
        self.cursor_blink, self.cursor_position = False, len(text)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not action.startswith(("submit", "scroll_", "page_"))

    def on_paste(self, event: events.Paste) -> None:
        # Textual would take the first line alone, and nothing at all of a text that is too long.
        event.text = one_line(event.text)[: max(0, _MOST_TYPED - len(self.value) + len(self.selected_text))]


class OptionList(widgets.OptionList):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("k", "cursor_up", "up", show=False),
        Binding("j", "cursor_down", "down", show=False),
    ]

    def __init__(self, options: Iterable[Option | Visual | str | None] = (), *, id: str | None = None) -> None:
        super().__init__(*options, markup=False, compact=True, id=id)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not action.startswith(("select", "scroll_"))

    def _move_page(self, direction: Literal[-1, 1]) -> None:
        """Textual's raises in a terminal that has no room for the list."""
        if self._lines:
            super()._move_page(direction)


class Footer(widgets.Footer):
    """Textual's is empty in the first frame, and built again at every change of focus. This one is neither."""

    def __init__(self) -> None:
        super().__init__(compact=True)
        self._bindings_ready = True
        self._shown: object = None

    def compose(self) -> ComposeResult:
        self._shown = self._keys()
        yield from super().compose()

    def bindings_changed(self, screen: Screen[Any]) -> None:
        if self.is_attached and self._shown != self._keys():
            self._shown = self._keys()
            super().bindings_changed(screen)

    def _keys(self) -> list[tuple[Binding, bool]]:
        return [(one.binding, one.enabled) for one in self.screen.active_bindings.values() if one.binding.show]


class Scroller(VerticalScroll):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("k", "scroll_up", "up", show=False),
        Binding("j", "scroll_down", "down", show=False),
        Binding("space", "page_down", "page down", show=False),
    ]
