"""Worlds and events as JSON. A world is written as what changed since another, which keeps a history small."""

from typing import Any, get_args

from msgspec import convert, to_builtins

from gunfight.engine.components import COMPONENTS
from gunfight.engine.events import Entry, Event
from gunfight.engine.world import Clock, World
from gunfight.grid.board import board_of

Plain = dict[str, Any]

_EVENTS = {kind.__name__: kind for kind in get_args(Event)}


def changes(before: World | None, after: World) -> Plain:
    """With no world before, the whole of it."""
    old, tables = before.tables if before else {}, {}
    for kind in old | after.tables:
        was, now = old.get(kind, {}), after.tables.get(kind, {})
        changed = {str(entity): dump(now[entity]) for entity in now if was.get(entity) != now[entity]}
        if changed := changed | {str(entity): None for entity in was if entity not in now}:
            tables[kind.__name__] = changed
    rows = {} if before and before.board == after.board else {"rows": after.board.rows}
    return {"clock": dump(after.clock), "components": tables} | rows


def apply_changes(world: World, changed: Plain, sheet_type: type) -> None:
    kinds = {kind.__name__: kind for kind in (*COMPONENTS, sheet_type)}
    world.clock = load(Clock, changed["clock"])
    if "rows" in changed:
        world.board = board_of(tuple(changed["rows"]), world.board.cell_inches)
    for name, table in changed["components"].items():
        for entity, component in table.items():
            if component is None:
                world.remove(int(entity), kinds[name])
            else:
                world.put(int(entity), load(kinds[name], component))


def dump_entry(entry: Entry) -> list[Any]:
    return [type(entry.event).__name__, entry.audience, dump(entry.event)]


def load_entry(plain: list[Any]) -> Entry:
    name, audience, event = plain
    return Entry(load(_EVENTS[name], event), tuple(audience))


def dump(record: object) -> Any:
    return to_builtins(record, str_keys=True)


def load(kind: type, plain: Any) -> Any:
    return convert(plain, kind, strict=False, str_keys=True)
