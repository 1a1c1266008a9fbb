"""The part of a house-rules table that holds written rules: telling it from the figures, and laying one over another.

It imports little, since every ruleset is loaded through it and most have nothing written.
"""

from collections.abc import Collection, Mapping
from typing import Any

from gunfight.data.errors import Mistake
from gunfight.data.tables import Table, as_written

WRITTEN_TABLES = "rule", "modes", "roles", "stats", "weapon_stats", "armor_stats"
ROWS_WITH_OWN_FIGURES = {"weapons": "weapon_stats", "armors": "armor_stats"}

_ALTERNATIVES = {"against": "under", "under": "against"}


def split_off_written(table: Table, row_keys: Mapping[str, Collection[str]]) -> tuple[Table, Table]:
    """The ruleset's own figures, and what is written. `row_keys` are the ruleset's own keys for each table of rows."""
    figures = {title: held for title, held in table.items() if title not in WRITTEN_TABLES}
    written = {title: table[title] for title in WRITTEN_TABLES if table.get(title, {}) != {}}
    for title, declaring in ROWS_WITH_OWN_FIGURES.items():
        declared, rows = table.get(declaring, {}), table.get(title)
        if not isinstance(declared, dict):
            raise Mistake(f"{declaring}: should be a table, headed [{declaring}], not {as_written(declared):.40}")
        own = {"tags", *declared} - {*row_keys[title]}
        for name, row in rows.items() if isinstance(rows, dict) else ():
            if isinstance(row, dict) and own & row.keys():
                written.setdefault(title, {})[name] = {key: row[key] for key in row if key in own}
                figures[title] = figures[title] | {name: {key: row[key] for key in row if key not in own}}
    return figures, written


def without_what_is_replaced(old: Table, changes: Table, *, whole_tables: bool) -> Table:
    """`old`, ready for `changes` to be merged in.

    A rule's new `table` replaces the old one whole, and `against` and `under` each take the place of the other.
    """

    def cleared(block: Any, changed: Any) -> Any:
        if not isinstance(block, dict) or not isinstance(changed, dict):
            return block
        gone = {_ALTERNATIVES[key] for key in changed if key in _ALTERNATIVES}
        if whole_tables and "table" in changed:
            gone.add("table")
        return {key: cleared(value, changed.get(key)) for key, value in block.items() if key not in gone}

    return old | {title: cleared(old[title], changes.get(title)) for title in ("rule", "attack") if title in old}
