"""The rule book, searched as one types."""

from textual import events

from gunfight.engine.ruleset.book import ORIGINS, Book, BookTable
from gunfight.tui.parts.keys import typed
from gunfight.tui.parts.page import Page
from gunfight.tui.parts.text import Row, Span, row, spread, wrapped


class BookPage(Page[None]):
    MOST_WIDTH = 110

    def __init__(self, name: str, book: Book, search: str = "") -> None:
        super().__init__(f"The rules of {name}", {"escape": ("Esc", "back"), "↑↓": ("↑↓", "scroll; type to search")})
        self._book, self._search = book, search

    def type_in(self, event: events.Key) -> bool:
        if (search := typed(self._search, event)) is not None:
            self._search, self.top = search, 0
        return search is not None

    def body(self, width: int, height: int) -> list[Row]:
        wanted = self._search.strip().casefold().replace("-", " ")
        rows = [[Span("Search: ", "quiet"), Span(self._search, "bold bright"), Span("_", "key")], row()]
        rows += [] if wanted else [*wrapped(self._book.credit, width, "quiet"), row()]
        found = [entry for entry in self._book.entries if wanted in f"{entry.name} {entry.text}".casefold()]
        for entry in sorted(found, key=lambda entry: wanted not in entry.name):
            rows.append(spread(row(entry.name, "bold friend"), row(ORIGINS[entry.origin], "quiet"), width))
            rows += [*wrapped(entry.text, width), row()]
        for table in self._book.tables:
            rows += _table(table, wanted, width)
        if len(rows) == 2:
            rows.append(row("Nothing in the book says that.", "warn"))
        return rows + [row()] * (height - len(rows))


def _table(table: BookTable, wanted: str, width: int) -> list[Row]:
    """A row to a paragraph, since the columns would not fit in 80."""
    rows = []
    for name, *figures, notes, origin in table.rows:
        facts = [
            f"{column} {figure}"
            for column, figure in zip(table.columns[1:], figures, strict=False)
            if figure not in "-"
        ]
        text = ", ".join(filter(None, [*facts, notes])).removeprefix("text ")
        if wanted in f"{table.title} {name} {text}".casefold().replace("-", " "):
            rows.append(spread(row(name, "key"), row(origin, "quiet"), width))
            rows += wrapped(text, width, indent="  ")
    return [row(table.title, "bold friend"), *rows, row()] if rows else []
