"""Bringing a save in an earlier format up to date.

A migration works on plain JSON, and spells out every name and key that it needs. It must go on reading its
format the same way, whatever becomes of the code's own names.
"""

import re
from collections.abc import Callable
from typing import Any

from gunfight.data.tables import Table

_FORMAT_1_NESTING = {
    "arms": {"weapons": "weapon"},
    "battered": {"harm": "harmed"},
    "clock": {"ending": "ending"},
    "conditions": {"held": "condition"},
    "contact": {"position": "position", "wounds": "wounds", "arms": "arms", "watch": "overwatch"},
    "dcc sheet": {"deed": "dice", "crit": "dice"},
    "harmed": {"dice": "dice", "modifiers": "modifier"},
    "knowledge": {"contacts": "contact", "noises": "noise"},
    "rolled": {"dice": "dice", "modifiers": "modifier", "defenses": "modifier"},
    "zone": {"origin": "position"},
}
"""For each record that holds others, the kind that each such key holds."""


def _from_format_1(fight: Table) -> Table:
    """Format 1 named records after Python's classes, and did not name those inside others."""
    events = [
        {"event": _record(_in_words(name), event), "audience": audience} for name, audience, event in fight["events"]
    ]
    moments = [{"entries": end, "changes": _changes(changed), "why": why} for end, changed, why in fight["moments"]]
    return fight | {
        "own_rules": _rules(fight["own_rules"]),
        "rules": _rules(fight["rules"]),
        "terms": _record("terms", fight["terms"]),
        "world": _changes(fight["world"]),
        "ai": {side: _record("memory", memory) for side, memory in fight["ai"].items()},
        "events": events,
        "moments": moments,
        "series": _record("series", fight["series"]),
    }


def _in_words(class_name: str) -> str:
    return " ".join(re.findall("FengShui|[A-Z][^A-Z]*", class_name)).lower()


def _record(name: str, old: Any) -> Any:
    """`old` may also be a list of such records, or null."""
    if old is None:
        return None
    if isinstance(old, list):
        return [_record(name, one) for one in old]
    record = {"is": name} | old
    if name == "dice":
        record["is"] = record.pop("type").lower()
    for key, inner in _FORMAT_1_NESTING.get(name, {}).items():
        record[key] = _record(inner, old[key])
    return record


def _changes(old: Table) -> Table:
    components = {}
    for class_name, table in old["components"].items():
        name = _in_words(class_name)
        components[name] = {entity: _record(name, component) for entity, component in table.items()}
    return {"rows": []} | old | {"clock": _record("clock", old["clock"]), "components": components}


def _rules(old: Table) -> Table:
    return old | {"figures": _dice_as_they_were_read(old["figures"])}


def _dice_as_they_were_read(figure: Any, key: str = "") -> Any:
    """Spaces in dice were ignored, so a fight under `1d6 2` was played with 1d62, and goes on with it."""
    if isinstance(figure, dict):
        return {name: _dice_as_they_were_read(value, name) for name, value in figure.items()}
    if isinstance(figure, list):
        return [_dice_as_they_were_read(value, key) for value in figure]
    is_dice = isinstance(figure, str) and key not in ("text", "lasting", "name")
    return "".join(figure.split()) if is_dice and re.fullmatch(r"[-+\sdD\d]*\d\s+\d[-+\sdD\d]*", figure) else figure


_MIGRATIONS: dict[int, Callable[[Table], Table]] = {1: _from_format_1}
"""Each takes a fight from its format to the next."""

FORMAT = max(_MIGRATIONS) + 1


def migrated(fight: Table, saved_format: int) -> Table:
    for earlier in range(saved_format, FORMAT):
        fight = _MIGRATIONS[earlier](fight)
    return fight
