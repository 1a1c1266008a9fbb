"""Bringing a save in an earlier format up to date.

A migration works on plain JSON, and spells out every name and key that it needs. It must go on reading its
format the same way, whatever becomes of the code's own names.
"""

import re
from collections.abc import Callable
from typing import Any

from gunfight.data.tables import Table, overlay

_FORMAT_1_NESTING = {
    "arms": {"weapons": "weapon"},
    "battered": {"harm": "harmed"},
    "clock": {"ending": "ending"},
    "conditions": {"held": "condition"},
    "contact": {"position": "position", "wounds": "wounds", "arms": "arms", "watch": "overwatch"},
    "dcc sheet": {"deed": "dice", "crit": "dice"},
    "harmed": {"dice": "dice", "modifiers": "modifier"},
    "knowledge": {"contacts": "contact", "noises": "noise"},
    "cone": {"origin": "position"},
    "rolled": {"dice": "dice", "modifiers": "modifier", "defenses": "modifier"},
}
"""For each record that holds others, the kind that each such key holds."""

_ADDED_IN_FORMAT_2: dict[str, Table] = {
    "cone": {"width": 0},
    "contact": {"counters": None, "pinned": False},
    "fengshui sheet": {"fix_it": 0},
    "d20 sheet": {"heal": 0, "evades": False, "heavy": False},
    "rolled": {"under": False},
    "setup": {"placing": False},
    "sheet": {"attributes": None},
    "turn": {"string": 0, "head_start": 0},
    "weapon": {"counts": [], "clearing": 0},
}

_FIGURES_ADDED_IN_FORMAT_2: dict[str, Table] = {
    "suppression": {"takes_action": False, "spares_cover": False, "spares_aim": False},
    "movement": {"going_down_spoils_aim": False},
    "ricochet": {"within_feet": 0, "down_halves": False},
    "overwatch": {"follows_aim": False},
    "smoke": {"enabled": False, "each": 1, "feet": 12, "rounds": 2},
    "light_cover": {"enabled": False, "thin_bullets": 10, "thick_bullets": 20},
    "first_aid": {"enabled": False, "rounds": 3, "fatal": 10, "hp": 4},
    "objective": {"hold": 0, "must_stand": False},
    "opportunity": {"enabled": False, "step_feet": 5},
    "awareness": {"lulls": False},
    "duel": {"picks": True, "decisive": False},
}
"""Each is set so that a fight goes on under the rules that it began with."""

_OWN_FIGURES_ADDED_IN_FORMAT_2: dict[str, dict[str, Table]] = {
    "osr": {"aim": {"after_moving": False}, "akimbo": {"splits": False}},
    "classic": {"suppression": {"spread_feet": 0}},
    "dcc": {"duel": {"untrained_speed": False}, "fighter": {"splits": False}, "melee": {"disarmed": False}},
    "fengshui": {"schticks": {"fast_draw_limit": False}},
}
"""The same for the figures that only one ruleset has."""

_D20_FIGURES_ADDED_IN_FORMAT_2: dict[str, Table] = {
    "fighter": {"strain": 0},
    "attack": {"splits": False, "flanking": 0, "sneak_needs_sight": False, "automatic_covers": False},
    "cover": {"half_reflex": 0, "slit_reflex": 0, "slit_evades": False, "is_struck": False},
    "shot": {"recoil": False},
    "charge": {"enabled": False, "feet": 10, "bonus": 2, "ac": -2},
    "sprint": {"enabled": False, "moves": 4, "heavy_moves": 3},
    "coup_de_grace": {"enabled": False, "dc": 10},
    "heal": {"enabled": False, "dc": 15},
    "powder": {"enabled": False, "feet": 5, "rounds": 2},
}

_FIGURES_ADDED_IN_FORMAT_3: Table = {"ricochet": {"pins_at": 0}, "turns": {"keeps_aim": False}}


def _from_format_1(fight: Table) -> Table:
    """Format 1 named records after Python's classes, and did not name those inside others."""
    events = [{"event": _record(_in_words(name), event), "audience": told} for name, told, event in fight["events"]]
    unused_id = 1 + max(map(int, fight["world"]["components"]["Identity"]))
    moments = [{"entries": end, "changes": _changes(old, unused_id), "why": why} for end, old, why in fight["moments"]]
    return {key: value for key, value in fight.items() if key != "terms"} | {
        "own_rules": _rules(fight["own_rules"]),
        "rules": _rules(fight["rules"]),
        "setup": _record("setup", fight["terms"]),
        "world": _changes(fight["world"], unused_id),
        "ai": {side: _memory(memory) for side, memory in fight["ai"].items()},
        "events": events,
        "moments": moments,
        "series": _record("series", fight["series"]),
    }


def _memory(old: Table) -> Any:
    """What the AI had noted about the turn in hand is left behind. It looks at that turn afresh."""
    kept = {key: old[key] for key in ("level", "personality", "drawn", "waypoints", "risen")}
    return _record("memory", kept | {"plan": None, "route": None, "searched": "", "guessed": {}})


def _in_words(class_name: str) -> str:
    return " ".join(re.findall("FengShui|[A-Z][^A-Z]*", class_name)).lower()


def _record(name: str, old: Any) -> Any:
    """`old` may also be a list of such records, or null."""
    if old is None:
        return None
    if isinstance(old, list):
        return [_record(name, one) for one in old]
    for_any_sheet = _ADDED_IN_FORMAT_2["sheet"] if name.endswith("sheet") else {}
    record = {"is": name} | for_any_sheet | _ADDED_IN_FORMAT_2.get(name, {}) | old
    if name == "dice":
        record["is"] = record.pop("type").lower()
    if name in ("setup", "turn"):
        record["opening"] = old["opening"] or None
    for key, inner in _FORMAT_1_NESTING.get(name, {}).items():
        record[key] = _record(inner, old[key])
    return record


def _changes(old: Table, unused_id: int) -> Table:
    """Cones and damaged obstacles were no entities. Each gets an id that is the same at every moment of the fight."""
    components: Table = {}
    for class_name, table in old["components"].items():
        if class_name == "Zone":
            components["cone"] = {
                str(unused_id + int(shooter)): cone and _record("cone", {"owner": int(shooter)} | cone)
                for shooter, cone in table.items()
            }
        elif class_name == "Scars":
            (scars,) = table.values()
            components["obstacle"] = {
                str(entity): {"is": "obstacle", "cell": cell, "damage": damage, "bullets": 0}
                for entity, (cell, damage) in enumerate(scars["damage"], 2 * unused_id)
            }
        else:
            name = _in_words(class_name)
            components[name] = {entity: _record(name, component) for entity, component in table.items()}
    return {"rows": []} | old | {"clock": _record("clock", old["clock"]), "components": components}


def _rules(old: Table) -> Table:
    figures = _dice_as_they_were_read(old["figures"])
    added = overlay(_FIGURES_ADDED_IN_FORMAT_2, _OWN_FIGURES_ADDED_IN_FORMAT_2.get(old["lineage"][0], {}))
    if old["lineage"][0] == "d20":
        added |= _D20_FIGURES_ADDED_IN_FORMAT_2
    return old | {"figures": figures | {title: keys | figures.get(title, {}) for title, keys in added.items()}}


def _dice_as_they_were_read(figure: Any, key: str = "") -> Any:
    """Spaces in dice were ignored, so a fight under `1d6 2` was played with 1d62, and goes on with it."""
    if isinstance(figure, dict):
        return {name: _dice_as_they_were_read(value, name) for name, value in figure.items()}
    if isinstance(figure, list):
        return [_dice_as_they_were_read(value, key) for value in figure]
    is_dice = isinstance(figure, str) and key not in ("text", "lasting", "name")
    return "".join(figure.split()) if is_dice and re.fullmatch(r"[-+\sdD\d]*\d\s+\d[-+\sdD\d]*", figure) else figure


def _from_format_2(fight: Table) -> Table:
    return fight | {
        "own_rules": migrated_rules(fight["own_rules"], 2),
        "rules": migrated_rules(fight["rules"], 2),
        "ai": {side: memory | {"their_count": [0, 0]} for side, memory in fight["ai"].items()},
    }


def migrated_rules(rules: Table, saved_format: int) -> Table:
    """For rules that were saved outside a fight, as a campaign's are. None were before format 2."""
    return overlay(rules, {"figures": _FIGURES_ADDED_IN_FORMAT_3}) if saved_format < 3 else rules


_MIGRATIONS: dict[int, Callable[[Table], Table]] = {1: _from_format_1, 2: _from_format_2}
"""Each takes a fight from its format to the next."""

FORMAT = max(_MIGRATIONS) + 1


def migrated(fight: Table, saved_format: int) -> Table:
    for earlier in range(saved_format, FORMAT):
        fight = _MIGRATIONS[earlier](fight)
    return fight
