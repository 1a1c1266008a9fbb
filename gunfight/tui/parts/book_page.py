"""The rule book: its contents, which typing narrows, and the text from the chosen entry on."""

from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal

from gunfight.engine.ruleset.book import ORIGINS, Book
from gunfight.tui.parts.bound_screen import BACK
from gunfight.tui.parts.dialog import Dialog
from gunfight.tui.parts.search_list import Entry, SearchList
from gunfight.tui.parts.text import Row, row, spread, wrapped
from gunfight.tui.parts.widgets import Flow, Label, Scroller

_MOST_SHOWN = 20


class BookPage(Dialog[None]):
    DEFAULT_CLASSES = "wide tall"
    BINDINGS: ClassVar[list[BindingType]] = [BACK]

    def __init__(self, name: str, book: Book, search: str = "") -> None:
        super().__init__(f"The rules of {name}")
        self._credit = book.credit
        self._passages = [(entry.name, entry.text, ORIGINS[entry.origin]) for entry in book.entries]
        entries = [Entry(entry.name, more=entry.text) for entry in book.entries]
        for table in book.tables:
            for cells in table.rows:
                self._passages.append((f"{table.title}: {cells[0]}", table.in_words(cells), cells[-1]))
                entries.append(Entry(cells[0], more=f"{table.title} {table.in_words(cells)}", ink="quiet"))
        self._contents, self._text = SearchList(entries, search=search), Label()

    def body(self) -> ComposeResult:
        yield Horizontal(self._contents, Scroller(self._text))

    def on_mount(self) -> None:
        self.draw()

    def on_search_list_highlighted(self) -> None:
        self.redraw()

    def draw(self) -> None:
        onward = self._contents.from_the_cursor[:_MOST_SHOWN]
        self._text.update(Flow(partial(self._rows, onward)))
        self.query_one(Scroller).scroll_home(immediate=True)

    def _rows(self, indexes: list[int], width: int) -> list[Row]:
        rows = [*wrapped(self._credit, width, "quiet"), []] if indexes[:1] == [0] else []
        for index in indexes:
            name, text, origin = self._passages[index]
            heading = row(name, "bold key" if index == indexes[0] else "bold friend")
            rows += [spread(heading, row(f" {origin}", "quiet"), width), *wrapped(text, width), []]
        return rows or wrapped("Nothing in the book says that.", width, "warn")
