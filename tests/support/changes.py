"""Every figure of a ruleset, with other values to try it at."""

from contextlib import suppress
from functools import cache
from typing import NamedTuple

from pydantic import BaseModel

from gunfight.data.errors import Mistake
from gunfight.data.names import slug
from gunfight.data.record import replace
from gunfight.data.tables import overlay
from gunfight.dice.expression import Dice
from gunfight.rules.registry import BLANK, base_spec

_SATCHEL = {"kind": "grenade", "damage": 30, "blast": 25}
"""What fuel drums burst as, so that the grenade's own row is free to become anything."""

_OTHER_VALUES = {
    "order": ["side", "shot-clock", "individual"],
    "drums_burst_as": ["grenade"],
    "origin": ["article", "ours"],
    "kind": ["melee", "gun"],
    "stand_in": ["rifle", "knife"],
    "text": ["something else"],
    "damage": ["3d7"],
    "feed": ["powder", "magazine"],
    "wound": ["cut", "stab"],
    "range": [[7, 14, 21]],
    "dumdum": ["3d7"],
    "shot": [{"cone": "3d7", "slug": "3d7", "slug_bonus": 1}],
    "feat": ["rifle", "pistol"],
    "calibre": ["medium", "heavy"],
    "era": ["1500s", "modern"],
    "good_save": ["will", "ref"],
    "max_dex": [0],
    "feet": [5],
    "backstab": ["3d7"],
    "cells": [[7, 14]],
    "settings": [[{"name": "scorch", "damage": "3d7"}]],
    "name": ["scorch"],
    "stun": [7],
    "kill": [7],
    "turns": ["3d7"],
    "disarms": ["shooter", "target"],
    "conditions": [["burnt"]],
    "lasting": ["down {} teeth"],
    "fails": ["burnt"],
    "hurts": ["everyone", "shooter"],
    "fault": ["ruined", "dropped"],
    "condition": ["lamed"],
    "avoid": ["luck", "reflex"],
    "agility_dc": [7],
    "under": [7],
    "auto_rounds": [7],
    "thrown": ["guns", "martial-arts"],
}
"""For fields whose present value suggests no other: words, and what has been left out."""


class Key(NamedTuple):
    path: tuple
    value: object
    row: tuple = ()
    """The table and the name of the row that it is in, if any."""

    def __str__(self):
        return ".".join(map(str, self.path))


@cache
def everything_on(name):
    """The ruleset with every system switched on, so that all of their figures count."""
    spec = base_spec(name)
    on = {table: {"enabled": True} for table, keys in spec.table.items() if "enabled" in keys}
    on["collateral"] |= {"misses_fly_on": True}
    on["suppression"] |= {"lingers": True, "pins": True, "holds": True}
    on["ricochet"] |= {"within_feet": 20}
    on["duel"] = {"picks": True}
    on["objective"] = {"hold": 2}
    on |= {"weapons": {"satchel": _SATCHEL}, "throwing": {"drums_burst_as": "satchel"}}
    if name == BLANK:
        on |= {"modes": {"auto": {"rounds": 10}}}  # It has no automatic fire of its own.
    return replace(spec, table=overlay(spec.table, on))


def keys_of(name):
    """Every key of every plain table, and every field of one row of each kind.

    Rows are of one kind when they are alike in `kind`, in holding several rounds, and in the fields that go unused.
    """
    figures, tried = everything_on(name).build().shared, set()
    for table, content in figures:
        if table not in figures.row_tables():
            yield from (Key(path, value) for path, value in _leaves(content, (table,)))
            continue
        for row_name, row in content.items():
            for path, value in _leaves(row, ()):
                kind = table, getattr(row, "kind", ""), getattr(row, "capacity", 0) > 1, tuple(row.unused()), path
                if kind not in tried:
                    tried.add(kind)
                    yield Key((table, row_name, *path), value, (table, row_name))


def changed(name, key, values=None):
    """Yields each other value that the key accepts, with the ruleset's spec and the ruleset under it."""
    spec = everything_on(name)
    for value in _other_values(key) if values is None else values:
        if value != key.value:
            other = replace(spec, table=_with(spec.table, key.path, value))
            with suppress(Mistake):
                yield value, other, other.build()


def _leaves(value, path):
    if isinstance(value, BaseModel | dict):
        for field, held in dict(value).items():
            yield from _leaves(held, (*path, field))
    elif isinstance(value, tuple) and value and isinstance(value[0], BaseModel):
        yield from _leaves(value[0], (*path, 0))
    else:
        yield path, value


def _other_values(key):
    match key.value:
        case bool():
            return [not key.value]
        case int():
            return [key.value * 2 + 13, key.value // 3, key.value + 1, key.value - 1, 1]
        case Dice():
            return ["3d7", 7]
        case (int(), *_):
            return [[number + 6 for number in key.value], [number // 2 for number in key.value]]
        case (Dice(), *_):
            return [["3d7"]]
    return _OTHER_VALUES[key.path[-1]]


def _with(table, path, value):
    if not path:
        return value
    if isinstance(table, list):
        return [_with(table[0], path[1:], value), *table[1:]]
    step = slug(str(path[0]), "_")
    if step == "under":
        table = {key: held for key, held in table.items() if key != "against"}
    return table | {step: _with(table.get(step), path[1:], value)}
