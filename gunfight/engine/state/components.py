"""The components that several parts of the game read. One that only a system reads is declared in that system.

Each ruleset adds one more to every fighter: a sheet of its own stats.
"""

from enum import StrEnum
from functools import cached_property

from gunfight.data.record import Record, replace
from gunfight.data.schema import saved_as
from gunfight.engine.state.world import Id, Opening, Owned, Seen, Until, component
from gunfight.grid.terrain import Cell

_WHILE_STEADY = Until.FALLEN, Until.DISARMED, Until.KNOCKED_DOWN, Until.MOVED, Until.ACTED, Until.PLACED


# Sides


class Control(StrEnum):
    HUMAN = "human"
    AI = "ai"
    CIVILIAN = "civilian"


@component("side", "name control", seen=Seen.ALWAYS)
class Side(Record):
    name: str
    control: Control

    @property
    def fights(self) -> bool:
        return self.control is not Control.CIVILIAN


@component("goal", "place hold held escape survive ward spare", seen=Seen.ALWAYS)
class Goal(Record):
    """What wins or loses a fight for a side, besides being the last one standing."""

    place: tuple[Cell, ...] = ()
    hold: int = 0
    """How many rounds the side must end as the only one at the place."""
    held: int = 0
    escape: int = 0
    """How many of its fighters must leave by the place."""
    survive: int = 0
    """The round that it must last until."""
    ward: Id | None = None
    """The fighter whom it must protect."""
    spare: int = 2
    """Hurting more civilians than this loses the fight."""


@component("placing", "zone", seen=Seen.BY_ITSELF)
class Placing(Record):
    """The side has yet to say that it is ready, and until then may put its fighters on any of these cells."""

    zone: tuple[Cell, ...]


@component("blame", "civilians", seen=Seen.BY_ITSELF)
class Blame(Record):
    """The civilians whom a side has hurt."""

    civilians: tuple[Id, ...] = ()


# Fighters


@component("identity", "name side", seen=Seen.ONCE_MET)
class Identity(Record):
    name: str
    side: Id


@component("position", "cell down", seen=Seen.IN_SIGHT, until=[Until.FALLEN])
class Position(Record):
    """Only fighters who are still in the fight have one."""

    cell: Cell
    down: bool = False


OUT, DEAD, FLED, SURRENDERED, ESCAPED = "out", "dead", "fled", "surrendered", "escaped"
"""The ways out of a fight that the engine knows. A ruleset may name others."""
BLEEDING = "bleeding out"
"""The one way out that a friend can bring them back from."""


@component("out", "how cell", seen=Seen.NEVER)
class Out(Record):
    """How and where a fighter left the fight. A view holds it once the side has seen them fall, or found them."""

    how: str
    cell: Cell

    @property
    def leaves_a_body(self) -> bool:
        return self.how not in (FLED, ESCAPED)

    @property
    def is_a_casualty(self) -> bool:
        return self.leaves_a_body and self.how != SURRENDERED


@component("bleeding out", "until", seen=Seen.IN_SIGHT)
class Bleeding(Record):
    """A fallen fighter whom a friend can still patch up. Only their own side knows how long they have."""

    until: int
    """The round at whose end they die."""


@component("smoke thrown", "count", seen=Seen.IN_SIGHT)
class SmokeThrown(Record):
    count: int


@component("wounds", "taken", seen=Seen.IN_SIGHT)
class Wounds(Record):
    taken: int = 0


Counts = tuple[tuple[str, int], ...]
"""Figures that a house-rules file has declared, by name. Those that are left out have the file's own values."""


def with_count(counts: Counts, name: str, value: int) -> Counts:
    return tuple(sorted((dict(counts) | {name: value}).items()))


@component("counters", "counts inches", seen=Seen.IN_SIGHT)
class Counters(Record):
    """What written rules have changed about a fighter."""

    counts: Counts = ()
    """An armor's figure has "armor." before its name."""
    inches: int | None = None
    """Their move until their next turn begins, if a rule has set it."""


NO_COUNTERS = Counters()


@saved_as("weapon", "name loaded spare ammo fittings fault loading other_ammo muffled counts clearing")
class Weapon(Record):
    name: str
    loaded: int = 0
    spare: int = 0
    ammo: str = ""
    fittings: tuple[str, ...] = ()
    fault: str = ""
    """What keeps it from firing: "jammed", "ruined" and the like."""
    loading: int = 0
    """Turns spent so far on a reload, or on clearing a fault, that takes several."""
    other_ammo: tuple[tuple[str, int], ...] = ()
    """Spare rounds of kinds that are not loaded."""
    muffled: int = 0
    """How many rounds it has fired quietly, for rules under which that wears it out."""
    counts: Counts = ()
    clearing: int = 0
    """The turns that it takes to clear its fault, where a written rule has said so."""

    @property
    def rounds(self) -> int:
        return self.loaded + self.spare + sum(rounds for _, rounds in self.other_ammo)


@component("arms", "weapons in_hand", seen=Seen.IN_SIGHT)
class Arms(Record):
    weapons: tuple[Weapon, ...]
    in_hand: int = 0

    @property
    def held(self) -> Weapon:
        return self.weapons[self.in_hand]

    def replacing(self, slot: int, weapon: Weapon) -> "Arms":
        return Arms((*self.weapons[:slot], weapon, *self.weapons[slot + 1 :]), self.in_hand)


@saved_as("condition", "name turns fresh chosen")
class Condition(Record):
    name: str
    turns: int | None
    fresh: bool = False
    """It was gained in the fighter's own turn, which does not count toward its length."""
    chosen: bool = False
    """The fighter took it on by an action, so it is no wound."""


@component("conditions", "held", seen=Seen.IN_SIGHT)
class Conditions(Record):
    held: tuple[Condition, ...]


@component(
    "turn",
    "inches actions walked attacks mode settled opening cost into_rooms string head_start",
    seen=Seen.IN_SIGHT,
    until=[Until.FALLEN],
)
class Turn(Record):
    """What is left of a turn. Whoever has one may act now."""

    inches: int
    """The movement that is left."""
    actions: int = 1
    walked: int = 0
    """The inches of movement that have been spent."""
    attacks: int = 0
    """How many have been made."""
    mode: str = ""
    """The fire mode that those attacks were made in."""
    settled: bool = False
    """The fighter can no longer go down or get up."""
    opening: Opening | None = None
    """Set during a surprise round or a duel."""
    ticks: int = 0
    """What comes off the fighter's count on a shot clock when the turn ends."""
    into_rooms: tuple[tuple[Cell, int], ...] = ()
    """Bullets fired into each hard room, which is named by its first cell."""
    string: int = 0
    """How far an unfinished string of shots has got. Its action is still counted in `actions`."""
    head_start: int = 0
    """On a shot clock, the ticks by which the round's first turn came early, until the rules let it be used."""

    def with_string_ended(self) -> "Turn":
        """Any shots that are left in a string are given up, which spends its action."""
        return replace(self, actions=max(0, self.actions - 1), mode="", string=0) if self.string else self


@component("initiative", "totals", seen=Seen.ONCE_MET)
class Initiative(Record):
    """The highest acts first, and equals act together. Later numbers are rerolls that broke ties."""

    totals: tuple[int, ...]


@component("waiting", seen=Seen.IN_SIGHT, until=[Until.FALLEN, Until.NEXT_TURN])
class Waiting(Record):
    """The fighter has a turn still to come in this round."""


@component("unready", "unaware", seen=Seen.IN_SIGHT, until=[Until.NEXT_TURN])
class Unready(Record):
    """The fighter has not had a turn yet."""

    unaware: bool
    """They are surprised, and have heard no shot."""


@component("aim", "target steps fresh", seen=Seen.IN_SIGHT, until=_WHILE_STEADY)
class Aim(Record):
    target: Id
    steps: int
    fresh: bool = True
    """It was taken, or kept by firing, in this turn. Otherwise it lapses as the turn ends."""


@component("trained", "at fresh", seen=Seen.IN_SIGHT, until=_WHILE_STEADY)
class Tracking(Record):
    """A gun that has been kept firing at one place. Like aim, it lapses after a turn spent otherwise."""

    at: Cell
    fresh: bool = True


@component(
    "overwatch",
    "mode risk_limit",
    seen=Seen.IN_SIGHT,
    until=[Until.FALLEN, Until.DISARMED, Until.KNOCKED_DOWN, Until.NEXT_TURN],
)
class Overwatch(Record):
    mode: str
    risk_limit: int


@component("opportunity taken", seen=Seen.IN_SIGHT, until=[Until.FALLEN, Until.NEXT_TURN])
class OpportunityTaken(Record):
    """The fighter has had their one free blow since their last turn."""


@component("heading", "origin", seen=Seen.IN_SIGHT, until=[Until.FALLEN, Until.PLACED, Until.NEXT_TURN])
class Heading(Record):
    """This turn's move must lead straight away from the cell where it began."""

    origin: Cell


# Things on the field


@component(
    "cone",
    "owner mode weapon shots origin toward degrees feet checked known_to width",
    seen=Seen.NEVER,
    until=[Until.FALLEN, Until.DISARMED, Until.PLACED, Until.NEXT_TURN],
)
class Cone(Owned):
    """Suppressing fire that lingers. A view holds it if the side is one of those that it is `known_to`."""

    mode: str
    weapon: int
    shots: int
    origin: Position
    toward: Cell
    degrees: int
    feet: int
    checked: tuple[Id, ...] = ()
    """Those whom it has already been rolled against."""
    known_to: tuple[Id, ...] = ()
    width: int = 0
    """It grows no wider than this many feet, unless it is zero."""


@component("obstacle", "cell damage bullets", seen=Seen.ALWAYS)
class Obstacle(Record):
    """A door, a crate or a thin wall that has been hit. It is spawned by the first hit, and goes when it breaks."""

    cell: Cell
    damage: int = 0
    """Under a ruleset's own rule for breaking things."""
    bullets: int = 0
    """Under the shared rule for light cover."""


@component("cloud", "cells until", seen=Seen.ALWAYS)
class Cloud(Record):
    """Smoke. The world's board has the cells of every cloud marked on it."""

    cells: tuple[Cell, ...]
    until: int
    """The round at whose end it clears."""


# What a side knows


@saved_as("contact", "fighter position wounds arms round cold watch counters pinned")
class Contact(Record):
    """Someone out of sight, as they were when last seen."""

    fighter: Id
    position: Position
    wounds: Wounds
    arms: Arms
    round: int
    cold: bool = False
    """The place has been searched, and they have gone."""
    watch: Overwatch | None = None
    counters: Counters | None = None
    pinned: bool = False


@saved_as("noise", "near round")
class Noise(Record):
    near: Cell
    round: int


@component("knowledge", "met in_sight contacts fallen noises", seen=Seen.NEVER)
class Knowledge(Record, dict=True, gc=True):
    """All that a side knows of the others. A view has its own side's beside its world."""

    met: tuple[Id, ...] = ()
    """Everyone ever seen, in the order of first sighting."""
    in_sight: tuple[tuple[Id, Cell], ...] = ()
    contacts: tuple[Contact, ...] = ()
    fallen: tuple[Id, ...] = ()
    noises: tuple[Noise, ...] = ()

    @cached_property
    def cells_in_sight(self) -> dict[Id, Cell]:
        return dict(self.in_sight)
