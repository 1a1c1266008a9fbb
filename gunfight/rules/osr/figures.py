"""The shape of osr.toml, and of any house rules laid over it. Each key needs a line in keys.toml."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from gunfight.data.model import AnyCase, Bonus, Count, Model, Name, Positive
from gunfight.dice.expression import WrittenDice, exploding
from gunfight.engine.ruleset.shared_figures import Few
from gunfight.rules.figures import (
    ARMS_LENGTH,
    ONE_ROUND,
    ONE_THROW,
    ONLY_GUNS,
    ByLevel,
    ConeFigures,
    CoverFigures,
    Figures,
    Rounds,
    Row,
    Speed,
    Throwing,
    Unaimed,
    Unused,
    WeaponRow,
    because,
)


class Fighter(Model):
    hp: ByLevel[Positive]
    attack: ByLevel[Bonus]
    save: ByLevel[Bonus]
    ac: Bonus
    feet: Speed
    morale: Bonus


class Range(Model):
    far: Bonus
    beyond: Bonus
    beyond_damage: Bonus


class Melee(Model):
    engaged: Bonus
    into: Bonus


class Fire(Model):
    bonus: Bonus
    explodes: Annotated[int, Field(ge=0, le=10)]


class Auto(Fire):
    rounds: Rounds


class Fan(Model):
    each: Bonus
    feet: Positive


class Akimbo(Model):
    hands: tuple[Bonus, Bonus]
    automatic: tuple[Bonus, Bonus]
    splits: bool


class Aim(Model):
    bonus: Bonus
    damage: Bonus
    attacks: Few
    turns: Few
    scoped_turns: Few
    after_moving: bool


class ConcealedDraw(Model):
    initiative: Bonus
    bonus: Bonus


class Reload(Model):
    loose_rounds: Positive
    belt_turns: Few
    powder_turns: Few


class Suppression(ConeFigures):
    after_moving: bool


class SystemShock(Model):
    enabled: bool
    turns: WrittenDice


class Armor(Row):
    ac: Bonus = 0
    dr: Count = 0


class OsrWeapon(WeaponRow):
    damage: WrittenDice
    range: tuple[Positive, Positive] = (30, 90)
    rate: Few = 1
    burst: Annotated[int, Field(ge=0, le=100)] = 0
    auto: bool = False
    feed: Annotated[Literal["magazine", "loose", "belt", "powder"], AnyCase] = "magazine"
    hammer: bool = False
    one_handed: bool = False

    @property
    def fires(self) -> list[str]:
        return [fire for fire, has in (("single", True), ("burst", self.burst), ("auto", self.auto)) if has]

    @property
    def is_a_handgun(self) -> bool:
        return self.kind == "gun" and self.one_handed

    @property
    def has_range(self) -> bool:
        """A grenade takes penalties for range only if its row gives one."""
        return self.kind == "gun" or self.gives("range")

    def unused(self) -> Unused:
        unused = super().unused()
        if self.kind != "gun":
            unused |= because(ONLY_GUNS, "burst", "auto", "feed", "hammer", "one_handed")
        if self.kind == "gun" and self.capacity == 1 and self.rate > 1:
            unused["rate"] = ONE_ROUND
        if self.kind == "grenade":
            unused["rate"] = ONE_THROW
        if self.kind == "melee":
            unused["range"] = ARMS_LENGTH
        return unused

    @model_validator(mode="after")
    def _ranges_ascend(self) -> Self:
        if self.range[0] > self.range[1]:
            raise ValueError("range should be [normal, far], with the nearer first")
        return self


class OsrFigures(Figures):
    fighter: Fighter
    cover: CoverFigures
    range: Range
    melee: Melee
    single: Fire
    burst: Fire
    auto: Auto
    fan: Fan
    akimbo: Akimbo
    aim: Aim
    concealed_draw: ConcealedDraw
    reload: Reload
    suppression: Suppression
    unaimed: Unaimed
    throwing: Throwing
    system_shock: SystemShock
    armors: dict[Name, Armor]
    weapons: dict[Name, OsrWeapon]

    def fire(self, name: str) -> Fire:
        return {"single": self.single, "burst": self.burst, "auto": self.auto}[name]

    @model_validator(mode="after")
    def _can_be_played(self) -> Self:
        for name, row in self.weapons.items():
            faces = max(self.fire(fire).explodes for fire in row.fires)
            try:
                exploding(row.damage, 0 if row.kind == "melee" else faces)
            except ValueError as endless:
                raise ValueError(
                    f"weapons.{name}.damage: {row.damage} would explode forever on its top {faces}"
                ) from endless
        return self


class Stats(Model):
    """What a scenario or `odds` may set for one fighter."""

    attack: Bonus | None = None
    ac: Bonus | None = None
    hp: Positive | None = None
    save: Bonus | None = None
    dr: Count | None = None
    concealed_draw: bool = False
