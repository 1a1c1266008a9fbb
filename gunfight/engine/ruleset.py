"""What the engine asks of a ruleset, and the map-free values that pass between them.

A ruleset never sees a world. It is handed figures and situations, and hands back offers and attack trees.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Generic, Literal, Protocol, TypeVar

from gunfight.engine.attack.tree import Modifier, Step, Volley
from gunfight.engine.components import Arms, Turn, Weapon
from gunfight.engine.settings import Common
from gunfight.engine.world import Id
from gunfight.grid.terrain import Cover

Sheet = TypeVar("Sheet")

ANY_RANGE = 1_000_000
"""The reach of a mode that only sight limits."""


@dataclass(frozen=True)
class Kit:
    """A fighter as a scenario gives one, before any ruleset reads it."""

    level: int = 1
    strength: int = 10
    dexterity: int = 10
    constitution: int = 10
    armor: str = "none"
    stats: Mapping[str, Any] = field(default_factory=dict)
    """Figures of this ruleset's own, each final before weapon and situation."""


@dataclass(frozen=True, slots=True)
class Victim(Generic[Sheet]):
    """All that matters about someone who is attacked."""

    sheet: Sheet
    wounds: int = 0
    down: bool = False
    conditions: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Figure(Generic[Sheet]):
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

    @property
    def as_victim(self) -> Victim[Sheet]:
        return Victim(self.sheet, self.wounds, self.down, self.conditions)


class Shape(StrEnum):
    SHOT = "shot"
    CONE = "cone"
    THROW = "throw"
    MELEE = "melee"


@dataclass(frozen=True, slots=True)
class Band:
    name: str
    feet: int


@dataclass(frozen=True, slots=True)
class Mode:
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
    degrees: int = 0
    refusal: str = ""
    """Why it cannot be used just now."""

    @property
    def reach(self) -> int:
        return self.bands[-1].feet


class ActionKind(StrEnum):
    AIM = "aim"
    RELOAD = "reload"
    SWITCH = "switch"


@dataclass(frozen=True, slots=True)
class Action:
    """Something other than an attack. It is described by what it leaves, so anyone can weigh it."""

    name: str
    kind: ActionKind
    deed: str
    """For the log, after the fighter's name: "reloads the rifle"."""
    after: Figure[Any]
    refusal: str = ""


@dataclass(frozen=True, slots=True)
class Situation(Generic[Sheet]):
    shooter: Figure[Sheet]
    mode: Mode
    shots: int
    feet: int
    target: Victim[Sheet] | None
    """With none, the bullets are spent and nothing is rolled."""
    cover: Cover = Cover.NONE
    engaged: bool = False
    """The shooter has an enemy at arm's length."""
    melee: tuple[tuple[Id, Victim[Sheet]], ...] = ()
    """Those at arm's length from the target and fighting it, the shooter aside."""
    on_miss: Step | None = None


@dataclass(frozen=True, slots=True)
class Bullet:
    pierces: int
    """Inches of wood."""
    arc: int
    bounces: bool = True
    loud: bool = True


Unaimed = Literal["collateral", "stray", "ricochet", "bank shot"]


class Stats(Protocol[Sheet]):
    sheet_type: type[Sheet]

    @property
    def stand_ins(self) -> Mapping[str, str]:
        """Each of its weapons, and the kit weapon that takes its place under other rulesets."""

    @property
    def armors(self) -> tuple[str, ...]: ...

    @property
    def stat_names(self) -> tuple[str, ...]:
        """What a scenario or `odds` may set."""

    def sheet(self, kit: Kit, source: str, place: str) -> Sheet:
        """Raises a `FileMistake` about `source` and `place` for stats that it cannot read."""

    def weapon(self, name: str, reloads: int | None, ammo: str, fittings: tuple[str, ...]) -> Weapon: ...

    def capacity(self, weapon: Weapon) -> int:
        """Zero for what takes no ammunition."""

    def endurance(self, sheet: Sheet) -> int:
        """The damage that takes a fresh fighter out of the fight."""

    def summary(self, victim: Victim[Sheet]) -> str:
        """A few characters on how hard they are to hurt: "AC 12"."""

    def initiative(self, sheet: Sheet, surprised: bool) -> tuple[Modifier, ...]: ...


class Offers(Protocol[Sheet]):
    def fresh_turn(self, victim: Victim[Sheet]) -> Turn: ...

    def speed(self, victim: Victim[Sheet]) -> int:
        """A full move, in inches."""

    def modes(self, figure: Figure[Sheet]) -> tuple[Mode, ...]: ...

    def actions(self, figure: Figure[Sheet]) -> tuple[Action, ...]: ...

    def after_attack(self, figure: Figure[Sheet], mode: Mode, shots: int) -> Turn: ...


class Attacks(Protocol[Sheet]):
    def attack(self, situation: Situation[Sheet]) -> tuple[Volley, ...]:
        """For a cone, the bullets that it spends. For a throw, see `throw`."""

    def suppression(self, situation: Situation[Sheet]) -> Step:
        """The check on one fighter in a cone."""

    def throw(self, situation: Situation[Sheet], hit: Step, miss: Step | None) -> Step:
        """An attack on an easy target: a cell to throw at, or a fuel drum."""

    def blast_feet(self, weapon: str) -> int: ...

    def blast(self, weapon: str, victim: Victim[Sheet]) -> Step: ...

    def bullet(self, weapon: Weapon) -> Bullet: ...

    def unaimed(self, rule: Unaimed, weapon: Weapon, victim: Victim[Sheet], cover: Cover) -> Step: ...

    def morale(self, victim: Victim[Sheet], breaks: Step) -> Step: ...


class Ruleset(Stats[Sheet], Offers[Sheet], Attacks[Sheet], Protocol[Sheet]):
    name: str

    def __hash__(self) -> int:
        """Odds are cached by ruleset."""

    @property
    def common(self) -> Common: ...

    def explain(self, rule: str) -> str:
        """The rule book's entry, with the figures in play. Empty for a name that it does not have."""


Rules = Ruleset[Any]


def can_fire(rules: Rules, figure: Figure[Any]) -> bool:
    return any(mode.shape is Shape.SHOT and not mode.refusal for mode in rules.modes(figure))
