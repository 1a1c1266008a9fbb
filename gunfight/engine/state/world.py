"""The world: entities, which are ids, and their components, which are small frozen records."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum, auto
from typing import Any, TypeVar

from gunfight.data.record import Record
from gunfight.data.schema import saved_as
from gunfight.grid.board import Board

Id = int
C = TypeVar("C")
Kind = TypeVar("Kind", bound=type)


class Seen(IntEnum):
    """When a side's view holds a component."""

    NEVER = auto()
    BY_ITSELF = auto()
    """It is a side's component, and only that side knows it."""
    IN_SIGHT = auto()
    ONCE_MET = auto()
    ALWAYS = auto()


class Until(IntEnum):
    """What can happen to a fighter that ends a component of theirs."""

    FALLEN = auto()
    """They are out of the fight."""
    DISARMED = auto()
    """They can no longer use the gun that they had: they are helpless, or a referee has given them another."""
    KNOCKED_DOWN = auto()
    MOVED = auto()
    """They spend any of their move, even on a door or on getting up."""
    WALKED = auto()
    ACTED = auto()
    PLACED = auto()
    """A referee puts them somewhere else."""
    NEXT_TURN = auto()


VISIBILITY: dict[type, Seen] = {}
_ENDED_BY: dict[Until, list[type]] = defaultdict(list)


def component(name: str, keys: str = "", *, seen: Seen, until: Iterable[Until] = ()) -> Callable[[Kind], Kind]:
    """Declare a component: how it is saved (see `saved_as`), who can see it, and what ends it.

    Saves, views and the systems take it from there, so no list of components has to be kept anywhere.
    """

    def declare(kind: Kind) -> Kind:
        VISIBILITY[kind] = seen
        for cause in until:
            _ENDED_BY[cause].append(kind)
        return saved_as(name, keys)(kind)

    return declare


class Owned(Record):
    """The component of an entity that a fighter keeps up, such as a cone of fire. It ends by what befalls them."""

    owner: Id


class Opening(StrEnum):
    """A round zero, before the ordinary ones."""

    PLACING = "placing"
    """It comes before either of the others, and is no round of the fight."""
    SURPRISE = "surprise"
    DUEL = "duel"


@saved_as("setup", "round_limit objective opening fog placing")
class Setup(Record):
    """What a scenario says about how its fight opens and ends."""

    round_limit: int = 50
    objective: bool = False
    opening: Opening | None = None
    fog: bool = True
    placing: bool = False
    """A human's side first chooses where its fighters start."""


@saved_as("ending", "winner cause")
class Ending(Record):
    winner: Id | None
    cause: str


@saved_as("clock", "round side stirred ending")
class Clock(Record):
    round: int = 0
    """Zero during an opening."""
    side: Id = 0
    """The side that is to act."""
    last_violence: int | None = None
    """The round of the latest damage, or of the first shot until there is some."""
    ending: Ending | None = None


@dataclass(slots=True)
class World:
    board: Board
    setup: Setup
    clock: Clock = field(default_factory=Clock)
    tables: dict[type, dict[Id, Any]] = field(default_factory=dict)
    """One for each kind of component. Each is kept in id order, so play never depends on what was added first."""

    def spawn(self, *components: object) -> Id:
        """Make an entity, with the id after the highest in use."""
        entity = 1 + max((next(reversed(table)) for table in self.tables.values()), default=-1)
        self.put(entity, *components)
        return entity

    def despawn(self, entity: Id) -> None:
        self.remove(entity, *self.tables)

    def get(self, entity: Id, kind: type[C]) -> C:
        found: C = self.tables[kind][entity]
        return found

    def find(self, entity: Id, kind: type[C]) -> C | None:
        table = self.tables.get(kind)
        return table.get(entity) if table else None

    def all(self, kind: type[C]) -> list[tuple[Id, C]]:
        table = self.tables.get(kind)
        return list(table.items()) if table else []

    def put(self, entity: Id, *components: object) -> None:
        for one in components:
            table = self.tables.setdefault(type(one), {})
            if entity in table or not table or entity > next(reversed(table)):
                table[entity] = one
            else:
                self.tables[type(one)] = dict(sorted([*table.items(), (entity, one)]))

    def remove(self, entity: Id, *kinds: type) -> None:
        for kind in kinds:
            table = self.tables.get(kind)
            if table and entity in table:
                del table[entity]
                if not table:
                    del self.tables[kind]  # So that equal worlds compare equal.

    def expire(self, fighter: Id, cause: Until) -> None:
        """End whatever this fighter has, or keeps up, that lasts only until `cause`."""
        for kind in _ENDED_BY[cause]:
            if kind not in self.tables:
                continue
            if issubclass(kind, Owned):
                for entity in self.owned_by(fighter, kind):
                    self.despawn(entity)
            else:
                self.remove(fighter, kind)

    def owned_by(self, fighter: Id, kind: type[Owned]) -> list[Id]:
        return [entity for entity, owned in self.all(kind) if owned.owner == fighter]

    def copy(self) -> "World":
        return World(self.board, self.setup, self.clock, {kind: table.copy() for kind, table in self.tables.items()})
