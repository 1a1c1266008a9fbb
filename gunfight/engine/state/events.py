"""What happened. Events hold facts; sentences are made from them elsewhere.

A fighter who may be `None` in an event is left out for the sides that did not see them.
"""

from enum import StrEnum
from typing import TypeAlias

from gunfight.data.record import Record
from gunfight.data.schema import saved_as
from gunfight.dice.expression import AnyDice
from gunfight.dice.modifiers import Modifiers
from gunfight.dice.swerve import Swerve
from gunfight.engine.state.commands import ActionKind, Shape
from gunfight.engine.state.world import Id
from gunfight.grid.terrain import Cell

REFEREE = -1
"""The audience that is told everything, as it truly was."""
SOAKED = "armor"
"""What is taken off the damage of a hit, unless the ruleset's book has another word for it."""
ONE_OF_THEM = "one of them"
"""The outcome of a die that only picks somebody."""
KEEPS_AIMING = "keeps aiming"
"""The deed of someone whose shots have left them their aim. It is told, but is nothing that they chose to do."""


class RollKind(StrEnum):
    ATTACK = "attack"
    SAVE = "save"
    CHANCE = "chance"
    TABLE = "table"
    DAMAGE = "damage"
    """Damage that written rules may still change. A `Harmed` follows with what is dealt."""


@saved_as("round began", "round")
class RoundBegan(Record):
    round: int


@saved_as("turn began", "fighter")
class TurnBegan(Record):
    fighter: Id


@saved_as("stepped", "fighter cell")
class Stepped(Record):
    fighter: Id
    cell: Cell


@saved_as("stance changed", "fighter down")
class StanceChanged(Record):
    fighter: Id
    down: bool


@saved_as("door worked", "by door opened")
class DoorWorked(Record):
    by: Id | None
    door: Cell
    opened: bool


@saved_as("sighted", "fighter cell")
class Sighted(Record):
    fighter: Id
    cell: Cell


@saved_as("lost sight", "fighter cell")
class LostSight(Record):
    fighter: Id
    cell: Cell


@saved_as("found fallen", "fighter how")
class FoundFallen(Record):
    fighter: Id
    how: str


@saved_as("heard", "near")
class Heard(Record):
    near: Cell


@saved_as("acted", "fighter target kind deed")
class Acted(Record):
    fighter: Id
    target: Id | None
    kind: ActionKind
    deed: str


@saved_as("watching", "fighter mode")
class Watching(Record):
    fighter: Id
    mode: str


@saved_as("attacked", "fighter target origin at weapon mode shots shape rules path")
class Attacked(Record):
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


@saved_as("spent", "fighter bullets")
class Spent(Record):
    fighter: Id
    bullets: int


@saved_as("rolled", "fighter by rule kind dice faces modifiers total against outcome success defenses chance under")
class Rolled(Record):
    fighter: Id
    """Whom the roll is about: the target of an attack, or the one who saves."""
    by: Id | None
    rule: str
    kind: RollKind
    dice: AnyDice | Swerve | None
    faces: tuple[int, ...]
    modifiers: Modifiers
    total: int
    against: int
    outcome: str
    success: bool
    defenses: Modifiers = ()
    chance: float | None = None
    """Of success, for an attack roll."""
    under: bool = False
    """The dice had to stay at or under `against` and the modifiers."""


@saved_as("harmed", "fighter by rule dice faces modifiers halved soak amount strikes")
class Harmed(Record):
    fighter: Id
    by: Id | None
    rule: str
    dice: tuple[AnyDice, ...]
    faces: tuple[int, ...]
    modifiers: Modifiers
    halved: int
    soak: int
    amount: int
    strikes: bool = True


@saved_as("battered", "fighter thing harm")
class Battered(Record):
    """A door or a crate was hit. The harm names the shooter, since only fighters have names."""

    fighter: Id
    thing: str
    harm: Harmed


@saved_as("broken", "thing cell")
class Broken(Record):
    thing: str
    cell: Cell


@saved_as("pinned", "fighter how")
class Pinned(Record):
    fighter: Id
    how: str


@saved_as("faulted", "fighter weapon fault")
class Faulted(Record):
    fighter: Id
    weapon: str
    fault: str
    """Empty when it has been mended."""


@saved_as("drew", "fighter pick beaten")
class Drew(Record):
    fighter: Id
    pick: str
    beaten: bool


@saved_as("afflicted", "fighter condition turns")
class Afflicted(Record):
    fighter: Id
    condition: str
    turns: int | None


@saved_as("recovered", "fighter condition")
class Recovered(Record):
    fighter: Id
    condition: str


@saved_as("applied", "fighter by rule says counted told")
class Applied(Record):
    """A rule that was written in a house-rules file came into play, or had one of its results."""

    fighter: Id
    by: Id | None
    rule: str
    says: str
    counted: bool
    """It is the rule itself, and not one of its results."""
    told: bool
    """It gets a line of the log. Otherwise it goes with the dice."""


@saved_as("assigned", "fighter figure value weapon")
class Assigned(Record):
    """A written rule changed one of its file's own figures: the fighter's, or that of the weapon that is named."""

    fighter: Id
    figure: str
    value: int
    weapon: str = ""


@saved_as("rallied", "fighter hp")
class Rallied(Record):
    fighter: Id
    hp: int


@saved_as("exploded", "center feet drum")
class Exploded(Record):
    center: Cell
    feet: int
    drum: bool


@saved_as("smoked", "by center")
class Smoked(Record):
    by: Id | None
    center: Cell


@saved_as("smoke cleared")
class SmokeCleared(Record):
    pass


@saved_as("patched up", "fighter by hp")
class PatchedUp(Record):
    fighter: Id
    by: Id | None
    hp: int


@saved_as("held", "side rounds needed")
class Held(Record):
    """A side has ended a round as the only one at the place that it must hold."""

    side: Id
    rounds: int
    needed: int


@saved_as("reacted", "fighter rule")
class CheckBegan(Record):
    """A check that no command asked for begins: a lingering cone, morale, or a ruleset's own."""

    fighter: Id
    rule: str


@saved_as("dropped", "fighter by how")
class Dropped(Record):
    fighter: Id
    by: Id | None
    how: str


@saved_as("ended", "winner cause")
class Ended(Record):
    winner: Id | None
    cause: str


@saved_as("ruled", "ruling")
class Ruled(Record):
    """Something done to the fight from outside its rules."""

    ruling: str


Event: TypeAlias = (
    RoundBegan | TurnBegan | Stepped | StanceChanged | DoorWorked | Sighted | LostSight | FoundFallen | Heard
    | Acted | Watching | Attacked | Spent | Rolled | Harmed | Pinned | Faulted | Battered | Broken | Drew
    | Afflicted | Recovered | Applied | Assigned | Rallied | Exploded | CheckBegan | Dropped | Ended | Ruled
    | Smoked | SmokeCleared | PatchedUp | Held
)  # fmt: skip


class LogEntry(Record):
    """An event, and the sides that perceived it in just this form."""

    event: Event
    audience: tuple[Id, ...]


def perceived_by(audience: Id, entries: list[LogEntry]) -> list[Event]:
    return [entry.event for entry in entries if audience in entry.audience]
