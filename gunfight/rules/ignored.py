"""The keys that a house-rules file has set, and that can have no effect.

Such a file still opens, because it may be an old one or part of a save. The user is told instead.
"""

from pydantic import BaseModel

from gunfight.engine.ruleset.protocol import Rules
from gunfight.rules.base import FromFigures
from gunfight.rules.figures import Figures
from gunfight.rules.kit import KIT_WEAPONS

_ALWAYS_A_HOUSE_RULE = "the book marks every row that a file adds or changes as a house rule"
_NEEDS_NO_STAND_IN = "every ruleset has this weapon, so nothing ever stands in for it"


def ignored_keys(rules: Rules) -> list[tuple[str, str]]:
    """Each dotted key, with the reason in plain words. What is inherited from the base ruleset is never listed."""
    rules = getattr(rules, "base", rules)  # Under written rules.
    assert isinstance(rules, FromFigures)
    return [*_in_plain_tables(rules.figures, rules.base_figures), *_in_rows(rules.figures, rules.base_figures)]


def _in_plain_tables(figures: Figures, base: Figures) -> list[tuple[str, str]]:
    ignored = []
    for key, reason in figures.unused().items():
        table, field = key.split(".")
        if _was_set(field, getattr(figures, table), getattr(base, table)):
            ignored.append((key, reason))
    return ignored


def _in_rows(figures: Figures, base: Figures) -> list[tuple[str, str]]:
    ignored = []
    for table, rows in figures.row_tables().items():
        for name, row in rows.items():
            unused = row.unused()
            if row.origin != "house":
                unused["origin"] = _ALWAYS_A_HOUSE_RULE
            if table == "weapons" and name in KIT_WEAPONS:
                unused["stand_in"] = _NEEDS_NO_STAND_IN
            usual = getattr(base, table).get(name)
            ignored += [(f"{table}.{name}.{key}", why) for key, why in unused.items() if _was_set(key, row, usual)]
    return ignored


def _was_set(field: str, table: BaseModel, usual: BaseModel | None) -> bool:
    if field not in table.model_fields_set:
        return False
    return usual is None or field not in usual.model_fields_set or getattr(usual, field) != getattr(table, field)
