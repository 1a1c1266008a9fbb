"""Entities and their components. An entity is an id; a component is a small frozen record."""

from dataclasses import dataclass, field
from typing import Any, TypeVar

from gunfight.data.record import Record
from gunfight.data.schema import saved_as
from gunfight.grid.board import Board

Id = int
C = TypeVar("C")


@saved_as("terms", "round_limit objective opening fog")
class Terms(Record):
    """What a scenario says about how its fight opens and ends."""

    round_limit: int = 50
    objective: bool = False
    opening: str = ""
    """Round zero, if there is one: "surprise" for the first side, or "duel"."""
    fog: bool = True


@saved_as("ending", "winner cause")
class Ending(Record):
    winner: Id | None
    cause: str


@saved_as("clock", "round side stirred ending")
class Clock(Record):
    round: int = 0
    """Zero is a surprise round or a duel."""
    side: Id = 0
    """The side that is to act."""
    stirred: int | None = None
    """The round of the latest damage, or of the first shot until there is some."""
    ending: Ending | None = None


@dataclass(slots=True)
class World:
    board: Board
    terms: Terms
    clock: Clock = field(default_factory=Clock)
    tables: dict[type, dict[Id, Any]] = field(default_factory=dict)
    """Each is kept in id order, so that play never depends on the order in which things happened."""

    def get(self, entity: Id, kind: type[C]) -> C:
        component: C = self.tables[kind][entity]
        return component

    def find(self, entity: Id, kind: type[C]) -> C | None:
        table = self.tables.get(kind)
        return table.get(entity) if table else None

    def all(self, kind: type[C]) -> list[tuple[Id, C]]:
        table = self.tables.get(kind)
        return list(table.items()) if table else []

    def put(self, entity: Id, *components: object) -> None:
        for component in components:
            table = self.tables.setdefault(type(component), {})
            if entity in table or not table or entity > next(reversed(table)):
                table[entity] = component
            else:
                self.tables[type(component)] = dict(sorted([*table.items(), (entity, component)]))

    def remove(self, entity: Id, *kinds: type) -> None:
        for kind in kinds:
            table = self.tables.get(kind)
            # An empty table goes too, so that equal worlds compare equal.
            if table and table.pop(entity, None) is not None and not table:
                del self.tables[kind]

    def copy(self) -> "World":
        return World(self.board, self.terms, self.clock, {kind: t.copy() for kind, t in self.tables.items()})
