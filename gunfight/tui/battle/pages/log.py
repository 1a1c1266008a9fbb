"""The whole log, with the dice and the rules behind the chosen line."""

from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container

from gunfight.engine.ruleset.book import ORIGINS
from gunfight.engine.ruleset.protocol import Rules
from gunfight.match.log.lines import Line
from gunfight.tui.battle.field.log_tail import INKS
from gunfight.tui.parts.book_page import BookPage
from gunfight.tui.parts.bound_screen import BACK
from gunfight.tui.parts.dialog import Dialog
from gunfight.tui.parts.search_list import Entry, SearchList
from gunfight.tui.parts.text import Row, wrapped
from gunfight.tui.parts.widgets import Flow, Label, Scroller


class LogPage(Dialog[None]):
    DEFAULT_CLASSES = "wide tall"
    AUTO_FOCUS = "SearchList OptionList"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "book", "rule book", id="log.book"),
        Binding("space", "more", "more dice", id="log.more"),
        Binding("L", "back", "back", id="log.close", show=False),
        BACK,
    ]

    def __init__(self, lines: list[Line], rules: Rules, chosen: int | None = None) -> None:
        super().__init__("The log")
        self._lines, self._rules = lines, rules
        latest = next((index for index in reversed(range(len(lines))) if lines[index].dice), len(lines) - 1)
        entries = [Entry(line.text, ink=INKS[line.tone]) for line in lines]
        self._list = SearchList(entries, latest if chosen is None else chosen, browsed=True)
        self._dice = Label()
        self._scroller = Scroller(self._dice)

    def body(self) -> ComposeResult:
        yield Container(self._list, self._scroller)

    def on_mount(self) -> None:
        self.draw()

    def on_search_list_highlighted(self) -> None:
        self.redraw()

    def on_search_list_chosen(self) -> None:
        self.action_book()

    def draw(self) -> None:
        self._dice.update(Flow(partial(_opened, line)) if (line := self._line) else "No line says that.")
        self._scroller.scroll_home(immediate=True)

    def action_more(self) -> None:
        """A page at a time, and then from the top again."""
        scroller = self._scroller
        scroller.scroll_to(y=0 if scroller.is_vertical_scroll_end else scroller.scroll_y + scroller.size.height)

    def action_book(self) -> None:
        rules = self._line.rules if self._line else ()
        self.open(BookPage(self._rules.name, self._rules.book, next((rule.name for rule in rules), "")))

    @property
    def _line(self) -> Line | None:
        return None if self._list.index is None else self._lines[self._list.index]


def _opened(line: Line, width: int) -> list[Row]:
    rows = wrapped(line.text, width, "bold bright", hang="  ")
    rows += [spans for dice in line.dice for spans in wrapped(dice, width, "key", hang="  ")]
    for rule in line.rules:
        rows += wrapped(f"{rule.name.capitalize()} ({ORIGINS[rule.origin]}): {rule.text}", width, "quiet", hang="  ")
    return rows
