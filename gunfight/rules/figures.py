"""What every ruleset's figures have in common, beyond the shared systems: tables of weapons and armor."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import Field, model_validator

from gunfight.data.model import AnyCase, Bonus, Count, Model, Name, Positive
from gunfight.data.names import unknown
from gunfight.engine.ruleset import shared_figures
from gunfight.engine.ruleset.offers import BOUNCED
from gunfight.engine.ruleset.shared_figures import Degrees, TurnOrder
from gunfight.engine.state.components import Weapon
from gunfight.rules.kit import KitWeapon

Rounds = Annotated[int, Field(ge=1, le=100)]
Die = Annotated[int, Field(ge=2, le=100)]
T = TypeVar("T")
ByLevel = Annotated[tuple[T, ...], Field(min_length=1)]
Speed = Annotated[int, Field(ge=5, le=200)]

Unused = dict[str, str]
"""Keys that can have no effect, each with the reason."""

ONLY_GUNS = "it counts only for a gun"
ONLY_MELEE = "it counts only for a melee weapon"
ONE_THROW = "grenades are thrown one at a time"
ARMS_LENGTH = "every melee weapon reaches as far as movement.reach_feet"
ONE_ROUND = "a gun that holds one round fires once"
NO_LONG_RELOADS = "no reload takes more than one turn under these rules"


def because(reason: str, *keys: str) -> Unused:
    return dict.fromkeys(keys, reason)


class Row(Model):
    """A row of a table in the rule book."""

    origin: Literal["article", "base game", "ours", "house"] = "house"

    def unused(self) -> Unused:
        """The fields that mean nothing in a row like this one. The book leaves them out."""
        return {}

    def gives(self, field: str) -> bool:
        """Whether a file has given the field, rather than leaving it to its default."""
        return field in self.model_fields_set


class WeaponRow(Row):
    kind: Annotated[Literal["gun", "grenade", "melee"], AnyCase] = "gun"
    capacity: Positive = 1
    pierces: Count = 4
    arc: Degrees = 90
    blast: Count = 15
    stand_in: Annotated[KitWeapon, AnyCase] | None = None

    @property
    def is_hurled(self) -> bool:
        """Whether it is a melee weapon that can be thrown. Its `loaded` is then how many are carried."""
        return False

    def can_strike(self, weapon: Weapon) -> bool:
        """Whether it is a melee weapon that has been neither dropped nor thrown away."""
        return self.kind == "melee" and not weapon.fault and (weapon.loaded > 0 or not self.is_hurled)

    def unused(self) -> Unused:
        unused = {} if self.kind == "gun" else because(ONLY_GUNS, "capacity", "pierces", "arc")
        if self.kind != "grenade":
            unused["blast"] = "only a grenade has a blast"
        return unused


class CoverFigures(Model):
    soft: Bonus
    half: Bonus
    slit: Bonus


class Unaimed(Model):
    bonus: Bonus
    ricochet: Bonus

    def named(self, rule: str) -> tuple[str, int]:
        return ("ricochet", self.ricochet) if rule in BOUNCED else ("unaimed", self.bonus)


class MoraleSave(shared_figures.Morale):
    dc: Bonus


class ConeFigures(shared_figures.Suppression):
    rounds: Rounds
    degrees: Degrees


class Throwing(shared_figures.Throwing):
    ac: Bonus


class Figures(shared_figures.SharedFigures):
    armors: Mapping[Name, Row]
    weapons: Mapping[Name, WeaponRow]

    def row_tables(self) -> dict[str, Mapping[Any, Row]]:
        """The tables that are made of rows, such as the weapons."""
        return {name: table for name, table in self if isinstance(table, Mapping)}

    def unused(self) -> Unused:
        """The dotted keys, outside the rows, that mean nothing under these rules."""
        unused: Unused = {}
        if self.turns.order is TurnOrder.SHOT_CLOCK:
            unused["turns.reroll"] = "on a shot clock, initiative is always rolled again"
        if not self.duel.picks:
            unused |= because("it counts only with duel.picks = true", "duel.beaten_percent", "duel.decisive")
        return unused

    @model_validator(mode="after")
    def _drums_can_burst(self) -> Self:
        grenades = [name for name, row in self.weapons.items() if row.kind == "grenade"]
        if self.throwing.drums_burst_as not in grenades:
            raise ValueError("throwing.drums_burst_as: " + unknown("grenade", self.throwing.drums_burst_as, grenades))
        return self
