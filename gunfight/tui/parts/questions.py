"""Small pages that ask one thing, or say one thing."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup

from gunfight.tui.parts.bound_screen import BACK
from gunfight.tui.parts.dialog import Dialog
from gunfight.tui.parts.search_list import Entry, SearchList
from gunfight.tui.parts.text import Row, Span, wrapped
from gunfight.tui.parts.widgets import Button, Flow, Input, Label, OptionList, Scroller, inked

_DIGITS = 9


class Confirm(Dialog[bool]):
    """Neither button has the focus at first, so that pressing Enter twice cannot shoot a friend."""

    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "answer(True)", "yes", id="question.yes", show=False),
        Binding("n", "answer(False)", "no", id="question.no", show=False),
        Binding("escape", "answer(False)", "back", id="menu.back", show=False),
        Binding("left", "app.focus_previous", show=False),
        Binding("right", "app.focus_next", show=False),
    ]

    def __init__(self, title: str, lines: list[str], yes: str, no: str) -> None:
        super().__init__(title)
        self._lines, self._yes, self._no = lines, yes, no

    def body(self) -> ComposeResult:
        yield Label("\n".join(self._lines), classes="warn")
        with HorizontalGroup(classes="buttons"):
            yield Button(inked(self.key_for("question.yes"), "bold key") + f" {self._yes}", "answer(True)")
            yield Button(inked(self.key_for("question.no"), "bold key") + f" {self._no}", "answer(False)")

    def action_answer(self, yes: bool) -> None:
        self.dismiss(yes)


class Pick(Dialog[int]):
    """A list, numbered if it is short and searched if it is long. It answers with the index that was chosen."""

    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(str(index + 1), f"number({index})", show=False) for index in range(_DIGITS)),
        Binding("enter", "choose", "choose"),
        BACK,
    ]

    def __init__(self, title: str, options: Sequence[tuple[str, str]], note: str = "", at: int | None = None) -> None:
        """Each option is a name and a few words about it. `at` is where the cursor starts.

        Without it a short list has no cursor until an arrow is pressed, so that a spare Enter chooses nothing.
        """
        super().__init__(title)
        self._options, self._note = options, note
        self._list: SearchList | OptionList
        if len(options) > _DIGITS:
            self._list = SearchList([Entry(*option) for option in options], at or 0)
            self.add_class("tall")
        else:
            self._list = OptionList(Flow(partial(_numbered, n, *option)) for n, option in enumerate(options, 1))
            self._list.highlighted = at

    def body(self) -> ComposeResult:
        if self._note:
            yield Label(self._note, classes="lead")
        yield self._list
        if isinstance(self._list, SearchList) and any(about for _, about in self._options):
            yield Label(id="about")

    def on_search_list_highlighted(self) -> None:
        self.redraw()

    def draw(self) -> None:
        for label in self.query("#about").results(Label):
            label.update("" if self._index is None else self._options[self._index][1])

    def on_search_list_chosen(self) -> None:
        self.action_choose()

    def on_option_list_option_selected(self) -> None:
        self.action_choose()

    def action_choose(self) -> None:
        if self._index is not None:
            self.dismiss(self._index)

    def action_number(self, index: int) -> None:
        if index < len(self._options):
            self.dismiss(index)

    @property
    def _index(self) -> int | None:
        return self._list.index if isinstance(self._list, SearchList) else self._list.highlighted


def _numbered(number: int, name: str, about: str, width: int) -> list[Row]:
    first, *rest = wrapped(name, width - 2, "bright") or [[]]
    rows = [[Span(f"{number} ", "bold key"), *first], *([Span("  "), *spans] for spans in rest)]
    return rows + wrapped(about, width, "quiet", indent="  ")


class Notice(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "back", show=False), BACK]

    def __init__(self, title: str, lines: Sequence[str]) -> None:
        """A line that starts with a space belongs to the one above it."""
        super().__init__(title)
        self._lines = lines

    def body(self) -> ComposeResult:
        yield Scroller(Label(Flow(self._rows)))

    def _rows(self, width: int) -> list[Row]:
        styled = ((line.strip(), "quiet", "  ") if line.startswith(" ") else (line, "", "") for line in self._lines)
        return [spans for text, ink, indent in styled for spans in wrapped(text, width, ink, indent, "  ") or [[]]]


class Ask(Dialog[str]):
    """A line of text. It answers with what was typed, or with nothing."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "done", "done"), BACK]

    def __init__(self, title: str, text: str = "", about: str = "") -> None:
        super().__init__(title)
        self._box, self._about = Input(text), about

    def body(self) -> ComposeResult:
        if self._about:
            yield Label(self._about, classes="lead")
        yield self._box

    def action_done(self) -> None:
        self.dismiss(self._box.value.strip())
