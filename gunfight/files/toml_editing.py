"""Changing a TOML document in place, whichever way its author spelled the keys."""

from collections.abc import MutableMapping, Sequence
from typing import Any

from gunfight.data.names import slug
from gunfight.data.tables import Table

Written = MutableMapping[str, Any]


def spelled(table: Written, key: str) -> str:
    return next((written for written in table if slug(written) == slug(key)), key)


def merge(table: Written, changes: Table) -> None:
    for key, value in changes.items():
        written = spelled(table, key)
        if isinstance(value, dict) and isinstance(table.get(written), dict):
            merge(table[written], value)
        else:
            table[written] = value


def remove(table: Written, path: Sequence[str]) -> None:
    """A table that is left empty goes too."""
    written = spelled(table, path[0])
    if path[1:] and isinstance(table.get(written), dict):
        remove(table[written], path[1:])
    if written in table and not (path[1:] and table[written]):
        del table[written]
