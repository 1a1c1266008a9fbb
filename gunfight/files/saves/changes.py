"""What one command changed in a world. A fight's history is kept so, since whole worlds would be far larger."""

from typing import Any

from gunfight.data.record import Record
from gunfight.engine.queries.smoke import smoked
from gunfight.engine.state.world import Clock, Id, World
from gunfight.grid.board import board_of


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
        world.board = smoked(world)


def changes(before: World | None, after: World) -> Changes:
    """With no world before, the whole of it."""
    old, tables = before.tables if before else {}, {}
    for kind in old | after.tables:
        was, now = old.get(kind, {}), after.tables.get(kind, {})
        if was != now:
            tables[kind] = {entity: now.get(entity) for entity in was | now if was.get(entity) != now.get(entity)}
    return Changes(after.clock, tables, () if before and before.board is after.board else after.board.rows)
