"""Making a ruleset's book from its own data, so that it follows house rules."""

from collections.abc import Mapping
from functools import reduce
from typing import Any

from pydantic import BaseModel

from gunfight.data.tables import packaged_table
from gunfight.engine.book import ORIGINS, Book, BookTable, Entry
from gunfight.rules.figures import Figures, Row


def make_book(package: str, figures: Figures, base: Figures, columns: Mapping[str, tuple[str, ...]]) -> Book:
    """Whatever reads differently from `base` is marked as a house rule.

    An entry with `when` names a switch, and is left out while that is off.
    """
    own = packaged_table(package, "book.toml")
    credit = own.pop("credit")
    shared = {name: entry for name, entry in packaged_table("gunfight.rules", "book.toml").items() if name not in own}
    entries = []
    for name, entry in (own | shared).items():
        if "when" not in entry or reduce(getattr, entry["when"].split("."), figures):
            text, usual = (entry["text"].format_map(dict(some)) for some in (figures, base))
            entries.append(Entry(name.replace("_", " "), text, entry["origin"] if text == usual else "house"))
    tables = (_table(name, getattr(figures, name), getattr(base, name), shown) for name, shown in columns.items())
    return Book(credit, tuple(entries), tuple(tables))


def _table(title: str, rows: Mapping[str, Row], usual: Mapping[str, Row], columns: tuple[str, ...]) -> BookTable:
    """Anything that a row sets outside its columns goes under "notes"."""
    cells = []
    for name, row in rows.items():
        given = [field for field in type(row).model_fields if field in row.model_fields_set]
        figures = [
            _written(getattr(row, column)) if column in given or _applies(row, column) else "" for column in columns
        ]
        notes = ", ".join(_note(field, getattr(row, field)) for field in given if field not in (*columns, "origin"))
        cells.append((str(name), *figures, notes, ORIGINS[row.origin if row == usual.get(name) else "house"]))
    return BookTable(
        title.replace("_", " "), ("name", *(c.replace("_", " ") for c in columns), "notes", "from"), tuple(cells)
    )


def _applies(row: Row, column: str) -> bool:
    """A sword has a default capacity and range, which mean nothing. Nor do those that cells or settings replace."""
    replaced = getattr(row, {"capacity": "cells", "damage": "settings"}.get(column, ""), None)
    return getattr(row, "kind", "gun") == "gun" and not replaced


def _note(field: str, value: Any) -> str:
    name = field.replace("_", " ")
    if field in ("kind", "text"):
        return str(value)
    return name if value is True else f"no {name}" if value is False else f"{name} {_written(value)}"


def _written(value: Any) -> str:
    if isinstance(value, BaseModel):
        return "(" + ", ".join(_note(field, held) for field, held in value if field in value.model_fields_set) + ")"
    if isinstance(value, tuple):
        return ("/" if all(isinstance(part, int) for part in value) else " ").join(map(_written, value))
    return "-" if value is None or value is False else "yes" if value is True else str(value).replace("{}", "N")
