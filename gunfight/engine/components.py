"""What sides and fighters are made of. Each ruleset adds a sheet of its own stats."""

from enum import StrEnum

from gunfight.data.record import Record
from gunfight.data.schema import saved_as
from gunfight.engine.world import Id
from gunfight.grid.terrain import Cell


class Control(StrEnum):
    HUMAN = "human"
    AI = "ai"
    CIVILIAN = "civilian"


@saved_as("side", "name control")
class Side(Record):
    name: str
    control: Control

    @property
    def fights(self) -> bool:
        return self.control is not Control.CIVILIAN


@saved_as("shaken", "checks")
class Shaken(Record):
    """How many of its two morale checks a side has been through."""

    checks: int


@saved_as("goal", "place hold held escape survive ward spare")
class Goal(Record):
    """What wins or loses a fight for a side, besides who is left. Everyone knows everyone's."""

    place: tuple[Cell, ...] = ()
    hold: int = 0
    """Rounds to end alone at the place."""
    held: int = 0
    escape: int = 0
    """Fighters to get to the place, and out."""
    survive: int = 0
    ward: Id | None = None
    spare: int = 2
    """Hurting more civilians than this loses the fight."""


@saved_as("blame", "civilians")
class Blame(Record):
    civilians: tuple[Id, ...] = ()


@saved_as("frozen")
class Frozen(Record):
    """A civilian who is held, or too frightened to run."""


@saved_as("identity", "name side")
class Identity(Record):
    name: str
    side: Id


@saved_as("position", "cell down")
class Position(Record):
    """Only fighters who are still in the fight have one."""

    cell: Cell
    down: bool = False


@saved_as("out", "how cell")
class Out(Record):
    how: str
    cell: Cell

    @property
    def leaves_a_body(self) -> bool:
        return self.how not in ("fled", "escaped")

    @property
    def is_a_casualty(self) -> bool:
        return self.leaves_a_body and self.how != "surrendered"


@saved_as("wounds", "taken")
class Wounds(Record):
    taken: int = 0


@saved_as("weapon", "name loaded spare ammo fittings fault loading other_ammo muffled")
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
    """Rounds fired through its silencer."""

    @property
    def rounds(self) -> int:
        return self.loaded + self.spare + sum(rounds for _, rounds in self.other_ammo)


@saved_as("arms", "weapons in_hand")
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
    """Gained in the fighter's own turn, which does not count toward its length."""
    chosen: bool = False
    """A standing order, and no wound."""


@saved_as("conditions", "held")
class Conditions(Record):
    held: tuple[Condition, ...]


@saved_as("turn", "inches actions walked attacks mode settled opening cost into_rooms")
class Turn(Record):
    """What is left of a turn. Whoever has one may act now."""

    inches: int
    actions: int = 1
    walked: int = 0
    attacks: int = 0
    mode: str = ""
    """The fire mode that those attacks were made in."""
    settled: bool = False
    """No more going down or getting up."""
    opening: str = ""
    """How the fight opened, during a surprise round or a duel."""
    cost: int = 0
    """Shots taken off the shot clock when it ends."""
    into_rooms: tuple[tuple[Cell, int], ...] = ()
    """Bullets fired into each hard room, which is named by its first cell."""


@saved_as("initiative", "totals")
class Initiative(Record):
    """The highest acts first, and equals act together. Later numbers are rerolls that broke ties."""

    totals: tuple[int, ...]


@saved_as("waiting")
class Waiting(Record):
    """Has a turn still to come in this round."""


@saved_as("aim", "target steps fresh")
class Aim(Record):
    target: Id
    steps: int
    fresh: bool = True
    """Taken in this turn. Otherwise it lapses as the turn ends."""


@saved_as("trained", "at fresh")
class Trained(Record):
    """A gun that has been kept firing at one place. Like aim, it lapses after a turn spent otherwise."""

    at: Cell
    fresh: bool = True


@saved_as("unready", "unaware")
class Unready(Record):
    """Has not had a turn yet."""

    unaware: bool
    """Surprised, and has heard no shot."""


@saved_as("duel pick", "pick")
class DuelPick(Record):
    pick: str


@saved_as("scars", "damage")
class Scars(Record):
    """Damage to doors and crates that are still standing. It belongs to the entity `THING`."""

    damage: tuple[tuple[Cell, int], ...] = ()


@saved_as("overwatch", "mode risk_limit")
class Overwatch(Record):
    mode: str
    risk_limit: int


@saved_as("zone", "mode weapon shots origin toward degrees feet checked known_to")
class Zone(Record):
    """Suppressing fire that lingers. It is a component of the shooter, and goes when the shooter drops."""

    mode: str
    weapon: int
    shots: int
    origin: Position
    toward: Cell
    degrees: int
    feet: int
    checked: tuple[Id, ...] = ()
    known_to: tuple[Id, ...] = ()


@saved_as("found", "by")
class Found(Record):
    """Sides that walked into this fighter, and so know where they hide until they move."""

    by: tuple[Id, ...]


@saved_as("contact", "fighter position wounds arms round cold watch")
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


@saved_as("noise", "near round")
class Noise(Record):
    near: Cell
    round: int


@saved_as("knowledge", "met in_sight contacts fallen noises")
class Knowledge(Record):
    """All that a side knows of the others."""

    met: tuple[Id, ...] = ()
    """Everyone ever seen, in the order of first sighting."""
    in_sight: tuple[tuple[Id, Cell], ...] = ()
    contacts: tuple[Contact, ...] = ()
    fallen: tuple[Id, ...] = ()
    noises: tuple[Noise, ...] = ()
