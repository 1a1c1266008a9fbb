"""Telling the kinds of hand-written file apart."""

from pathlib import Path

from gunfight.data.errors import FileMistake
from gunfight.data.tables import Table

_TELLTALES = {
    "stop": "campaign",
    "jobs": "campaign",
    "side": "scenario",
    "map": "scenario",
    "grid": "map",
    "extends": "house-rules file",
    "fighter": "bestiary",
}


def kind_of(table: Table) -> str | None:
    return next((kind for key, kind in _TELLTALES.items() if key in table), None)


def expect_kind(wanted: str, table: Table, path: Path) -> Table:
    if kind_of(table) not in (wanted, None):
        raise FileMistake(str(path), [("", f"looks like a {kind_of(table)}, but a {wanted} was expected")])
    return table


def title_of(path: Path) -> str:
    """Make a title out of the file's name, for a file that gives itself none."""
    return "".join(filter(str.isprintable, path.stem)).strip()[:60] or "Untitled"
