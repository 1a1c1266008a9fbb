"""Making a ruleset's book from its own data, so that it follows house rules."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from msgspec import convert
from pydantic import BaseModel

from gunfight.data.names import slug
from gunfight.data.tables import Table, overlay, packaged_table
from gunfight.engine.ruleset.book import ORIGINS, Book, BookEntry, BookTable, Wording
from gunfight.rules.figures import Figures, Row
from gunfight.rules.kit import KIT_WEAPONS
from gunfight.rules.wording import holds, worded

_SWITCHED_OFF = "This rule is switched off."


def make_book(package: str, figures: Figures, base: Figures, columns: Mapping[str, tuple[str, ...]]) -> Book:
    """Whatever reads differently from `base` is marked as a house rule."""
    credit, templates, wordings = _read(package)
    entries = []
    for name, entry in templates.items():
        text, usual = _text(entry, figures), _text(entry, base)
        if text or usual:
            origin = entry["origin"] if text == usual else "house"
            entries.append(BookEntry(name.replace("_", " "), text or _SWITCHED_OFF, origin))
    tables = (_table(name, getattr(figures, name), getattr(base, name), shown) for name, shown in columns.items())
    return Book(credit, tuple(entries), tuple(tables), wordings)


def kit_sentences(package: str, title: str, figures: Figures) -> dict[str, str]:
    """Those of the book's table `kit.TITLE` that say anything under these figures, by name."""
    shared, own = (packaged_table(source, "book.toml").get("kit", {}) for source in ("gunfight.rules", package))
    sentences = {slug(name): worded(text, figures) for name, text in overlay(shared, own).get(title, {}).items()}
    return {name: sentence for name, sentence in sentences.items() if sentence}


@cache
def _read(package: str) -> tuple[str, Table, dict[str, Wording]]:
    """The credit, the entries and the log's words. A ruleset's own come first, and may replace shared ones."""
    own = packaged_table(package, "book.toml")
    credit = own.pop("credit")
    shared = packaged_table("gunfight.rules", "book.toml")
    wordings = {name.replace("_", " "): row for name, row in (shared.pop("log") | own.pop("log", {})).items()}
    entries = own | {name: entry for name, entry in shared.items() if name not in own}
    del entries["kit"]
    return credit, entries, convert(wordings, dict[str, Wording])


def _text(entry: Table, figures: Figures) -> str:
    """Nothing, for an entry whose `when` does not hold."""
    return worded(entry["text"], figures) if "when" not in entry or holds(entry["when"], figures) else ""


def _table(title: str, rows: Mapping[str, Row], usual: Mapping[str, Row], columns: tuple[str, ...]) -> BookTable:
    lines = []
    for name, row in rows.items():
        cells = _cells(name, row, columns)
        unchanged = name in usual and (row == usual[name] or cells == _cells(name, usual[name], columns))
        lines.append((str(name), *cells, ORIGINS[usual[name].origin if unchanged else "house"]))
    headings = (column.replace("_", " ") for column in columns)
    return BookTable(title.replace("_", " "), ("name", *headings, "notes", "from"), tuple(lines))


def _cells(name: str, row: Row, columns: tuple[str, ...]) -> tuple[str, ...]:
    """Anything that a row sets outside its columns goes under "notes". What can have no effect is left out."""
    hidden = {*row.unused(), "origin"}
    if name in KIT_WEAPONS:
        hidden.add("stand_in")
    given = [field for field in vars(row) if field in row.model_fields_set and field not in hidden]
    # A weapon's defaults are those of a gun, so other kinds show only what they give.
    shown = set(columns) - hidden if getattr(row, "kind", "gun") == "gun" else given
    figures = [_written(getattr(row, column)) if column in shown else "" for column in columns]
    return *figures, ", ".join(_note(field, getattr(row, field)) for field in given if field not in columns)


def _note(field: str, value: Any) -> str:
    name = field.replace("_", " ")
    if field in ("kind", "text"):
        return str(value)
    return name if value is True else f"no {name}" if value is False else f"{name} {_written(value)}"


def _written(value: Any) -> str:
    if isinstance(value, BaseModel):
        return "(" + ", ".join(_note(field, held) for field, held in value if field in value.model_fields_set) + ")"
    if isinstance(value, tuple) and value:
        return ("/" if all(isinstance(part, int) for part in value) else " ").join(map(_written, value))
    if isinstance(value, bool):
        return "yes" if value else "-"
    return "-" if value in (None, ()) else str(value).replace("{}", "N")
