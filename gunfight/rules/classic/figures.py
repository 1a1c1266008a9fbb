"""The shape of classic.toml, and of any house rules laid over it. Each key needs a line in keys.toml."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from gunfight.data.model import AnyCase, Bonus, Count, Model, Name, Positive
from gunfight.dice.expression import WrittenDice
from gunfight.engine.ruleset import shared_figures
from gunfight.engine.ruleset.shared_figures import Few
from gunfight.rules import figures
from gunfight.rules.figures import (
    ARMS_LENGTH,
    NO_LONG_RELOADS,
    ONE_ROUND,
    ONE_THROW,
    ONLY_GUNS,
    ByLevel,
    CoverFigures,
    Figures,
    Row,
    Speed,
    Unused,
    WeaponRow,
    because,
)

UNARMORED = 9


class Suppression(shared_figures.Suppression):
    width_feet: Positive
    spread_feet: Count
    bullets_per_hit: Positive


class Throwing(shared_figures.Throwing):
    direct_ac: Bonus
    near_ac: Bonus
    near_save: Bonus


class Fighter(Model):
    hp: ByLevel[Positive]
    thac0: ByLevel[Positive]
    breath: ByLevel[Positive]
    morale: ByLevel[Positive]


class Piercing(Model):
    rifled: Bonus
    smokeless: Bonus
    ap: Bonus


class Range(Model):
    short: Bonus
    medium: Bonus
    long: Bonus
    least_feet: Count


class Cover(CoverFigures):
    prone: Bonus


class Aim(Model):
    bonus: Bonus
    scope: Bonus


class Burst(Model):
    rounds: Annotated[int, Field(ge=3, le=100)]


class CalledShot(Model):
    arm: Bonus


class Unaimed(figures.Unaimed):
    thac0: Bonus


class Armor(Row):
    bruise: Bonus = UNARMORED
    cut: Bonus = UNARMORED
    stab: Bonus = UNARMORED
    ballistic: Bonus = UNARMORED
    feet: Speed = 40
    arms: bool = True

    def unused(self) -> Unused:
        if {self.bruise, self.cut, self.stab, self.ballistic} == {UNARMORED}:
            return {"arms": "this armor is no better than a bare arm anywhere"}
        return {}


class ClassicWeapon(WeaponRow):
    damage: WrittenDice
    wound: Annotated[Literal["bruise", "cut", "stab", "ballistic"], AnyCase] = "ballistic"
    range: tuple[Positive, Positive, Positive] = (30, 60, 120)
    rapid: Few = 1
    burst: bool = False
    auto: Annotated[int, Field(ge=0, le=100)] = 0
    rifled: bool = True
    smokeless: bool = True

    def unused(self) -> Unused:
        unused = super().unused()
        if self.kind != "gun":
            unused |= because(ONLY_GUNS, "burst", "auto", "rifled", "smokeless")
        elif self.auto:
            unused["rapid"] = "a gun with full auto fires no single shots"
        if self.kind == "gun" and self.capacity == 1 and self.rapid > 1:
            unused["rapid"] = ONE_ROUND
        if self.kind == "grenade":
            unused |= {"rapid": ONE_THROW, "wound": "armor is no help against a blast"}
        if self.kind == "melee":
            unused["range"] = ARMS_LENGTH
        return unused

    @model_validator(mode="after")
    def _ranges_ascend(self) -> Self:
        if list(self.range) != sorted(self.range):
            raise ValueError("range should be [short, medium, long], in that order")
        return self


class ClassicFigures(Figures):
    suppression: Suppression
    throwing: Throwing
    fighter: Fighter
    piercing: Piercing
    range: Range
    cover: Cover
    aim: Aim
    burst: Burst
    called_shot: CalledShot
    unaimed: Unaimed
    armors: dict[Name, Armor]
    weapons: dict[Name, ClassicWeapon]

    def unused(self) -> Unused:
        return super().unused() | {
            "turns.unbroken_reloads": NO_LONG_RELOADS,
            "throwing.scatter_feet": "grenades do not scatter under these rules",
        }


class Stats(Model):
    """What a scenario or `odds` may set for one fighter."""

    thac0: Bonus | None = None
    hp: Positive | None = None
    breath: Bonus | None = None
    morale: Bonus | None = None
