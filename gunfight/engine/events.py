"""What happened. Events hold facts; sentences are made from them elsewhere.

A fighter who may be `None` in an event is left out for the sides that did not see them.
"""

from dataclasses import dataclass
from typing import TypeAlias

from gunfight.dice.expression import Dice
from gunfight.dice.swerve import Swerve
from gunfight.engine.attack.tree import Modifier, RollKind
from gunfight.engine.offers import ActionKind, Shape
from gunfight.engine.world import Id
from gunfight.grid.terrain import Cell

REFEREE = -1
"""The audience that is told everything, as it truly was."""


@dataclass(frozen=True, slots=True)
class RoundBegan:
    round: int


@dataclass(frozen=True, slots=True)
class TurnBegan:
    fighter: Id


@dataclass(frozen=True, slots=True)
class Stepped:
    fighter: Id
    cell: Cell


@dataclass(frozen=True, slots=True)
class StanceChanged:
    fighter: Id
    down: bool


@dataclass(frozen=True, slots=True)
class DoorWorked:
    by: Id | None
    door: Cell
    opened: bool


@dataclass(frozen=True, slots=True)
class Sighted:
    fighter: Id
    cell: Cell


@dataclass(frozen=True, slots=True)
class LostSight:
    fighter: Id
    cell: Cell


@dataclass(frozen=True, slots=True)
class FoundFallen:
    fighter: Id
    how: str


@dataclass(frozen=True, slots=True)
class Heard:
    near: Cell


@dataclass(frozen=True, slots=True)
class Acted:
    fighter: Id
    target: Id | None
    kind: ActionKind
    deed: str


@dataclass(frozen=True, slots=True)
class Watching:
    fighter: Id
    mode: str


@dataclass(frozen=True, slots=True)
class Attacked:
    fighter: Id
    target: Id | None
    origin: Cell
    at: Cell
    weapon: str
    mode: str
    shots: int
    shape: Shape
    rules: tuple[str, ...]
    """What makes it more than a plain attack: overwatch, penetration, a bank shot."""
    path: tuple[Cell, ...]


@dataclass(frozen=True, slots=True)
class Spent:
    fighter: Id
    bullets: int


@dataclass(frozen=True, slots=True)
class Rolled:
    fighter: Id
    """Whom the roll is about: the target of an attack, or the one who saves."""
    by: Id | None
    rule: str
    kind: RollKind
    dice: Dice | Swerve | None
    faces: tuple[int, ...]
    modifiers: tuple[Modifier, ...]
    total: int
    against: int
    outcome: str
    success: bool
    defenses: tuple[Modifier, ...] = ()
    chance: float | None = None
    """Of success, for an attack roll."""


@dataclass(frozen=True, slots=True)
class Harmed:
    fighter: Id
    by: Id | None
    rule: str
    dice: tuple[Dice, ...]
    faces: tuple[int, ...]
    modifiers: tuple[Modifier, ...]
    halved: int
    soak: int
    amount: int
    strikes: bool = True


@dataclass(frozen=True, slots=True)
class Battered:
    """A door or a crate was hit. The harm names the shooter, since a thing has no id."""

    fighter: Id
    thing: str
    harm: Harmed


@dataclass(frozen=True, slots=True)
class Broken:
    thing: str
    cell: Cell


@dataclass(frozen=True, slots=True)
class Pinned:
    fighter: Id
    how: str


@dataclass(frozen=True, slots=True)
class Faulted:
    fighter: Id
    weapon: str
    fault: str
    """Empty when it has been mended."""


@dataclass(frozen=True, slots=True)
class Drew:
    fighter: Id
    pick: str
    beaten: bool


@dataclass(frozen=True, slots=True)
class Afflicted:
    fighter: Id
    condition: str
    turns: int | None


@dataclass(frozen=True, slots=True)
class Recovered:
    fighter: Id
    condition: str


@dataclass(frozen=True, slots=True)
class Exploded:
    center: Cell
    feet: int
    drum: bool


@dataclass(frozen=True, slots=True)
class Reacted:
    """A check that no command asked for begins: a lingering cone, morale, or bleeding."""

    fighter: Id
    rule: str


@dataclass(frozen=True, slots=True)
class Dropped:
    fighter: Id
    by: Id | None
    how: str


@dataclass(frozen=True, slots=True)
class Ended:
    winner: Id | None
    cause: str


@dataclass(frozen=True, slots=True)
class Ruled:
    """Something done to the fight from outside its rules."""

    ruling: str


Event: TypeAlias = (
    RoundBegan | TurnBegan | Stepped | StanceChanged | DoorWorked | Sighted | LostSight | FoundFallen | Heard
    | Acted | Watching | Attacked | Spent | Rolled | Harmed | Pinned | Faulted | Battered | Broken | Drew
    | Afflicted | Recovered | Exploded | Reacted | Dropped | Ended | Ruled
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class Entry:
    """An event, and the sides that perceived it in just this form."""

    event: Event
    audience: tuple[Id, ...]


def told_to(audience: Id, entries: list[Entry]) -> list[Event]:
    return [entry.event for entry in entries if audience in entry.audience]
