"""The map-free values that pass between the engine and a ruleset. All but `Profile` are hashable."""

from collections.abc import Mapping
from typing import Any, Generic, Literal, TypeAlias, TypeVar

from msgspec import field

from gunfight.data.record import Record, replace
from gunfight.data.schema import saved_as
from gunfight.engine.attack.tree import SHOOTER, TARGET, Step
from gunfight.engine.state.commands import ActionKind, Shape
from gunfight.engine.state.components import NO_COUNTERS, Arms, Counters, Counts, Turn, Weapon
from gunfight.engine.state.world import Id
from gunfight.grid.terrain import Cover

Sheet = TypeVar("Sheet")

ANY_RANGE = 1_000_000
"""The reach of a mode that only sight limits."""
UNARMED = "fists"
"""A weapon that every ruleset has, and everyone carries."""
LATE = "last to act"
"""A condition that the turn order knows: whoever has it goes after everyone else."""
PINNED = "pinned"
"""The condition that a pin leaves, under rules where it takes away the next turn's action."""


@saved_as("stat block", "attacks speed morale")
class StatBlock(Record):
    """The figures of a monster that mean the same under every ruleset. Zero leaves one to the rules."""

    attacks: int = 0
    """Blows in melee each turn."""
    speed: int = 0
    """Feet in a move."""
    morale: int = 0
    """They hold on this or less, on 2d6."""


NO_STAT_BLOCK = StatBlock()


class Profile(Record):
    """A fighter as a scenario gives one, before any ruleset reads it."""

    level: int = 1
    strength: int = 10
    dexterity: int = 10
    constitution: int = 10
    armor: str = "none"
    stats: Mapping[str, Any] = field(default_factory=dict)
    """Figures of this ruleset's own, each final before weapon and situation."""
    role: str = ""
    stat_block: StatBlock = NO_STAT_BLOCK


Stat: TypeAlias = int | str | tuple[str, ...]


@saved_as("attributes", "level str dex con armor given role stat_block")
class Attributes(Record):
    """What is kept of a fighter's profile. A sheet holds it only for written rules to read, or for a stat block."""

    level: int = 1
    strength: int = 10
    dexterity: int = 10
    constitution: int = 10
    armor: str = "none"
    given: tuple[tuple[str, Stat], ...] = ()
    """The stats that the scenario gave."""
    role: str = ""
    stat_block: StatBlock = NO_STAT_BLOCK


def stat_block(sheet: Any) -> StatBlock:
    return sheet.attributes.stat_block if sheet.attributes else NO_STAT_BLOCK


class Loadout(Record):
    """A weapon as a scenario gives one."""

    name: str
    reloads: int | None = None
    ammo: str = ""
    fittings: tuple[str, ...] = ()
    other_ammo: tuple[tuple[str, int], ...] = ()
    """Reloads of other kinds."""
    counts: Counts = ()


class Victim(Record, Generic[Sheet]):
    """All that matters about someone who is attacked."""

    sheet: Sheet
    wounds: int = 0
    down: bool = False
    conditions: tuple[str, ...] = ()
    unready: bool = False
    """Has not had a turn yet."""
    unaware: bool = False
    waiting: bool = False
    """On a shot clock, has ticks left in this round."""
    counters: Counters = NO_COUNTERS


class Loot(Record):
    body: Id
    slot: int
    weapon: Weapon


class Combatant(Record, Generic[Sheet]):
    """All that matters about someone who acts."""

    sheet: Sheet
    arms: Arms
    turn: Turn
    wounds: int = 0
    down: bool = False
    conditions: tuple[str, ...] = ()
    aim: int = 0
    """Steps of aim on the target in question."""
    first_round: bool = False
    surprised: bool = False
    tracking: bool = False
    """Last turn's attack was in a mode that `tracks`."""
    loot: tuple[Loot, ...] = ()
    """The guns of the fallen that are within reach."""
    counters: Counters = NO_COUNTERS
    round: int = 1
    """It is filled in only for written rules that read it, since it would keep odds from being reused."""
    patients: tuple[Id, ...] = ()
    """The fallen friends within reach who, by the ruleset's own rules, need aid."""

    @property
    def as_victim(self) -> Victim[Sheet]:
        return Victim(self.sheet, self.wounds, self.down, self.conditions, counters=self.counters)

    def holding(self, gun: Weapon) -> "Combatant[Sheet]":
        """With this in place of the weapon in hand, and so with no aim."""
        return replace(self, arms=self.arms.replacing(self.arms.in_hand, gun), aim=0)


class Bystander(Record, Generic[Sheet]):
    """Someone other than the target, whom an attack's tree may name in an `On`."""

    fighter: Id
    victim: Victim[Sheet]
    feet: int = 0
    cover: Cover = Cover.NONE
    ally: bool = False
    enemy: bool = False
    by_target: bool = False


class Band(Record):
    name: str
    feet: int


class Spread(Record):
    """Whom a shot takes in besides its target: those on its line, round the cell aimed at, or in sight."""

    over: Literal["line", "square", "circle", "sight"]
    feet: int


class Mode(Record):
    """A way to attack."""

    name: str
    shape: Shape
    weapon: int
    bands: tuple[Band, ...]
    """Nearest first. Odds are the same throughout a band, and the last one ends at the mode's reach."""
    most: int = 1
    """How many shots it may be given."""
    usual: int = 1
    splits: bool = False
    """Shots that are not fired now can still be fired this turn."""
    counts: tuple[int, ...] = ()
    """Numbers of shots that are worth comparing, where the usual one may not be the best."""
    degrees: int = 0
    width: int = 0
    """A cone grows no wider than this many feet, unless it is zero."""
    overshoot: int = 0
    """A cone reaches this far past the cell aimed at, or with zero, to the mode's reach."""
    spread: Spread | None = None
    company: bool = False
    """The ruleset needs to know of everyone who is present."""
    tracks: bool = False
    """It leaves the gun trained on the cell. A cone that does so goes where the gun was trained."""
    pace: float = 1
    """The share of an ordinary turn that it takes."""
    refusal: str = ""
    """Why it cannot be used just now."""
    rounds: int | None = None
    """For a mode that a house-rules file has added, the rounds that each shot fires."""
    run_up: int = 0
    """For a blow that comes after a straight run at the target, the fewest feet that must be run."""
    flanks: bool = False
    """The ruleset needs to know whether an armed friend is on the far side of the target."""
    provokes: bool = False
    """It is a blow that draws attacks of opportunity, as every other kind of attack does."""
    only_at: str = ""
    """A condition that its target must have."""
    label: str = ""
    """Where the same attack is offered with several weapons, what the screen calls this one."""

    @property
    def reach(self) -> int:
        return self.bands[-1].feet

    def is_for(self, victim: Victim[Any] | None) -> bool:
        return not self.only_at or (victim is not None and self.only_at in victim.conditions)

    @property
    def worth_trying(self) -> tuple[int, ...]:
        return self.counts or (self.usual,)


class Action(Record):
    """Something other than an attack. `after` is the fighter once it is done, so the AI can weigh any action."""

    name: str
    kind: ActionKind
    deed: str
    """For the log, after the fighter's name: "reloads the rifle"."""
    after: Combatant[Any]
    refusal: str = ""
    step: Step | None = None
    """Rolled afterwards, with the fighter as its subject."""
    takes: Loot | None = None
    pace: float = 1
    patient: Id | None = None
    """The fallen friend whom it is done for."""
    straight: bool = False
    """The move that it buys may neither turn back nor go round anything."""
    shots: int = 0
    """For a split, how many shots it declares. They are then fired in the mode that `after.turn` names."""


class Situation(Record, Generic[Sheet]):
    shooter: Combatant[Sheet]
    mode: Mode
    shots: int
    feet: int
    target: Victim[Sheet] | None
    cover: Cover = Cover.NONE
    engaged: bool = False
    """The shooter has an enemy at arm's length."""
    melee: tuple[Bystander[Sheet], ...] = ()
    """Those at arm's length from the target and fighting it, the shooter aside."""
    on_miss: Step | None = None
    crowd: tuple[Bystander[Sheet], ...] = ()
    """Those in the mode's spread, nearest first."""
    company: tuple[Bystander[Sheet], ...] = ()
    ground: str = "floor"
    """The terrain aimed at."""
    flanked: bool = False
    blind: bool = False
    """The target is behind smoke, or behind something that the bullet has to pierce."""

    @property
    def weapon(self) -> Weapon:
        return self.shooter.arms.weapons[self.mode.weapon]


class Scene(Record):
    """An attack, and everyone whom its tree may name, for the written rules to read."""

    situation: Situation[Any]
    shooter: Id = SHOOTER
    target: Id = TARGET
    others: tuple[Bystander[Any], ...] = ()
    beside: tuple[tuple[Id, tuple[Id, ...]], ...] = ()
    """For each fighter, those who are next to them, leaving out the shooter."""


class BlastVictim(Record, Generic[Sheet]):
    """Someone who is caught in a blast."""

    weapon: str
    victim: Victim[Sheet]
    feet: int
    near_miss: bool = False
    carrying: Arms | None = None
    near: tuple[Bystander[Sheet], ...] = ()
    """Those in the victim's sight, each with their distance from the victim."""
    cover: Cover = Cover.NONE
    """What they have against the middle of the blast."""


class Bullet(Record):
    pierces: int
    """Inches of wood."""
    arc: int
    bounces: bool = True
    quiet_up_to: int = 0
    """An attack of no more bullets than this is not heard."""
    traced: bool = False
    """Those who hear it can tell just where it came from."""
    smoke_feet: int = 0
    smoke_rounds: int = 0
    """How long the cloud that it leaves at the muzzle lasts. With zero, it leaves none."""


Unaimed = Literal["collateral", "stray", "ricochet", "bank shot", "suppression"]
BOUNCED = "ricochet", "bank shot"
