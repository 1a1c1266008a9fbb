"""Worlds and events as JSON. A world is written as what changed since another, which keeps a history small."""

from typing import Any, get_args

from msgspec import convert, to_builtins

from gunfight.data.record import Record
from gunfight.engine.components import COMPONENTS
from gunfight.engine.events import Entry, Event
from gunfight.engine.world import Clock, Id, World
from gunfight.grid.board import board_of

Plain = dict[str, Any]

_EVENTS = {kind.__name__: kind for kind in get_args(Event)}


class Changes(Record):
    clock: Clock
    components: dict[type, dict[Id, Any]]
    """None stands for one that was taken away."""
    rows: tuple[str, ...] = ()
    """The map, if it changed."""

    def apply_to(self, world: World) -> None:
        world.clock = self.clock
        if self.rows:
            world.board = board_of(self.rows, world.board.cell_inches)
        for kind, table in self.components.items():
            for entity, component in table.items():
                if component is None:
                    world.remove(entity, kind)
                else:
                    world.put(entity, component)


def changes(before: World | None, after: World) -> Changes:
    """With no world before, the whole of it."""
    old, tables = before.tables if before else {}, {}
    for kind in old | after.tables:
        was, now = old.get(kind, {}), after.tables.get(kind, {})
        if was != now:
            tables[kind] = {entity: now.get(entity) for entity in was | now if was.get(entity) != now.get(entity)}
    return Changes(after.clock, tables, () if before and before.board is after.board else after.board.rows)


def dump_changes(changed: Changes) -> Plain:
    plain = {"clock": changed.clock, "components": {kind.__name__: table for kind, table in changed.components.items()}}
    dumped: Plain = dump(plain | {"rows": changed.rows} if changed.rows else plain)
    return dumped


def load_changes(plain: Plain, sheet_type: type) -> Changes:
    kinds = {kind.__name__: kind for kind in (*COMPONENTS, sheet_type)}
    components = {
        kinds[name]: {int(entity): None if one is None else load(kinds[name], one) for entity, one in table.items()}
        for name, table in plain["components"].items()
    }
    return Changes(load(Clock, plain["clock"]), components, tuple(plain.get("rows", ())))


def dump_entry(entry: Entry) -> list[Any]:
    return [type(entry.event).__name__, entry.audience, dump(entry.event)]


def load_entry(plain: list[Any]) -> Entry:
    name, audience, event = plain
    return Entry(load(_EVENTS[name], event), tuple(audience))


def dump(record: object) -> Any:
    return to_builtins(record, str_keys=True)


def load(kind: type, plain: Any) -> Any:
    return convert(plain, kind, strict=False, str_keys=True)
