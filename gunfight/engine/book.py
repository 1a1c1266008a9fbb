"""A rule book: what each rule says with the figures in play, and the ruleset's tables."""

from collections.abc import Iterable
from functools import cached_property

from gunfight.data.names import slug
from gunfight.data.record import Record

ORIGINS = {
    "article": "the article's",
    "d20 article": "the d20 article's",
    "base game": "the base game's",
    "ours": "ours",
    "house": "a house rule",
}


class Entry(Record):
    name: str
    text: str
    origin: str
    """One of `ORIGINS`."""


class BookTable(Record):
    title: str
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    """The last column of each is its origin."""


class Book(Record, dict=True, gc=True):
    credit: str
    entries: tuple[Entry, ...]
    tables: tuple[BookTable, ...]

    def about(self, names: Iterable[str]) -> tuple[Entry, ...]:
        """The entries for these rules or modifiers. "half cover" finds "cover"."""
        found = (
            self._by_name.get(slug(name)) or self._by_name.get(name.rpartition(" ")[2]) for name in dict.fromkeys(names)
        )
        return tuple(dict.fromkeys(filter(None, found)))

    @cached_property
    def _by_name(self) -> dict[str, Entry]:
        return {slug(entry.name): entry for entry in self.entries}
