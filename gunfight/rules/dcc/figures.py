"""The shape of dcc.toml, and of any house rules laid over it. Each key needs a line in keys.toml."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from gunfight.data.model import AnyCase, Bonus, Count, Model, Name, Percent, Positive, Prose
from gunfight.data.names import unknown
from gunfight.dice.expression import WrittenDice, fixed
from gunfight.engine.ruleset import shared_figures
from gunfight.engine.ruleset.shared_figures import Few
from gunfight.rules import figures
from gunfight.rules.figures import (
    ARMS_LENGTH,
    ONE_ROUND,
    ONE_THROW,
    ONLY_GUNS,
    ONLY_MELEE,
    ByLevel,
    ConeFigures,
    CoverFigures,
    Die,
    Figures,
    MoraleSave,
    Rounds,
    Row,
    Speed,
    Unaimed,
    Unused,
    WeaponRow,
    because,
)

Steps = Annotated[int, Field(ge=0, le=12)]
RowNumber = Annotated[int, Field(ge=1, le=100)]
OUT = "dead", "unconscious", "paralysed"


class Throwing(figures.Throwing):
    dc: Bonus


class Duel(shared_figures.Duel):
    untrained_speed: bool


class Fighter(Model):
    feet: Speed
    novice_steps: Steps
    splits: bool


class OptionalRules(Model):
    duel: bool
    fast: bool
    aim: bool
    surprise: bool
    cover: bool


class Aim(Model):
    attack_steps: Steps
    damage_steps: Steps


class Surprise(Model):
    threat: Steps


class Range(Model):
    medium: Bonus
    long_steps: Steps


class Cover(CoverFigures):
    prone: Bonus


class Melee(Model):
    into: Bonus
    stray_percent: Percent
    disarmed: bool


class Auto(Model):
    rounds: Rounds
    feet: Annotated[int, Field(ge=1, le=60)]
    dice: Few
    critical_dice: Few
    dc: Bonus


class Reload(Model):
    powder_turns: Few


class Ramrod(Model):
    percent: Percent
    damage: WrittenDice


class Class(Row):
    hp: tuple[Positive, Count]
    attack: ByLevel[Bonus]
    deed: ByLevel[WrittenDice] = (fixed(0),)
    crit: ByLevel[WrittenDice]
    threat: ByLevel[Few] = (1,)
    second_die: ByLevel[Annotated[int, Field(ge=0, le=30)]] = (0,)
    ref: ByLevel[Bonus]
    fort: ByLevel[Bonus]
    will: ByLevel[Bonus]
    backstab: bool = False
    quick: bool = False


class Condition(Row):
    attack: Bonus = 0
    ac: Bonus = 0
    feet: Bonus = 0
    actions: Annotated[int, Field(ge=-5, le=0)] = 0
    half_speed: bool = False
    helpless: bool = False
    turns: WrittenDice | None = None
    once: bool = False
    fatal: bool = False

    def unused(self) -> Unused:
        unused: Unused = {}
        if not (self.attack or self.ac):
            unused["once"] = "it counts only for a condition that changes attack or ac"
        if self.turns is None:
            unused["fatal"] = "it kills when its turns run out, and this condition has none"
        return unused


class Critical(Row):
    text: Prose = ""
    damage: WrittenDice | None = None
    halved: bool = False
    least: Count = 1
    disarms: Literal["shooter", "target"] | None = None
    prone: bool = False
    conditions: tuple[Name, ...] = ()
    lasting: Prose = ""
    lasting_die: Die = 6
    dc: Bonus = 10
    plus_level: bool = False
    fails: Name | None = None

    def unused(self) -> Unused:
        unused = {} if self.fails else because("there is no save unless the row has fails", "dc", "plus_level")
        if not self.halved:
            unused["least"] = "it counts only with halved = true"
        if "{}" not in self.lasting:
            unused["lasting_die"] = "its roll goes where lasting has {}, and this row has no such place"
        return unused


class Fumble(Row):
    text: Prose = ""
    hurts: Literal["shooter", "ally", "everyone"] = "shooter"
    damage: WrittenDice | None = None
    weapon_damage: bool = False
    fault: Literal["dropped", "flung away", "stuck on a dud", "out of order", "ruined"] | None = None
    condition: Name | None = None
    avoid: Literal["reflex", "luck", "under luck"] | None = None
    dc: Bonus = 10
    plus_level: bool = False
    agility_dc: Bonus | None = None
    ramrod: bool = False

    def unused(self) -> Unused:
        unused: Unused = {}
        if self.avoid != "reflex":
            unused |= because('it counts only with avoid = "reflex"', "dc", "plus_level")
        if self.weapon_damage:
            unused["damage"] = "weapon_damage takes its place"
        if self.hurts == "ally":
            unused |= because("a fumble that hurts an ally spares the shooter", "fault", "condition", "agility_dc")
        return unused


class Armor(Row):
    ac: Bonus = 0
    fumble: Die = 4
    feet: Bonus = 0


class Setting(Model):
    name: Name
    drain: Count = 1
    damage: WrittenDice = fixed(0)
    stun: Bonus | None = None
    kill: Bonus | None = None


class DccWeapon(WeaponRow):
    damage: WrittenDice = fixed(0)
    backstab: WrittenDice | None = None
    range: Annotated[tuple[Positive, ...], Field(max_length=3)] = (60,)
    rate: Few = 1
    automatic: bool = False
    auto_rounds: Rounds | None = None
    speed: Bonus = 0
    feed: Annotated[Literal["magazine", "loose", "powder", "quiver"], AnyCase] = "magazine"
    two_handed: bool = False
    duels: bool = True
    emplaced: bool = False
    thrown: bool = False
    subdual: bool = False
    cells: tuple[Positive, Positive] | None = None
    solid: bool = False
    settings: Annotated[tuple[Setting, ...], Field(max_length=6)] = ()

    @property
    def is_firearm(self) -> bool:
        return self.kind == "gun" and self.feed != "quiver"

    @property
    def is_hurled(self) -> bool:
        return self.kind == "melee" and self.thrown

    @property
    def is_powered(self) -> bool:
        return self.is_firearm and self.cells is not None

    @property
    def gun_settings(self) -> tuple[Setting, ...]:
        return self.settings if self.kind == "gun" else ()

    @property
    def ranges(self) -> tuple[int, ...]:
        return tuple(self.range[0] * times for times in (1, 2, 3)) if len(self.range) == 1 else self.range

    def unused(self) -> Unused:
        unused = super().unused()
        if self.kind == "gun":
            return unused | self._unused_by_a_gun()
        unused |= because(ONLY_GUNS, "automatic", "auto_rounds", "feed", "cells", "solid", "settings")
        if self.is_hurled:
            del unused["pierces"], unused["arc"]
        elif self.kind == "melee":
            unused |= {"range": ARMS_LENGTH, "duels": "only what is fired or hurled is used in a duel"}
        else:
            unused |= {"backstab": "a blast is never a backstab", "duels": "nobody duels with a grenade"}
        if self.kind == "grenade":
            unused |= {"rate": ONE_THROW, "thrown": ONLY_MELEE}
        return unused

    def _unused_by_a_gun(self) -> Unused:
        unused = {"thrown": ONLY_MELEE}
        if self.is_firearm:
            unused["backstab"] = "nobody backstabs with a firearm"
        if not self.is_powered:
            unused |= because("it counts only for a firearm with cells", "solid")
        if not self.is_firearm:
            unused["cells"] = "a quiver holds no cells"
        if self.is_powered:
            unused["capacity"] = "cells takes its place"
        elif self.capacity == 1 and self.rate > 1:
            unused["rate"] = ONE_ROUND
        if not self.automatic:
            unused["auto_rounds"] = "it counts only for an automatic gun"
        if self.settings and not self.automatic:
            unused["damage"] = "each of its settings has its own damage"
        return unused

    @model_validator(mode="after")
    def _ranges_ascend(self) -> Self:
        if len(self.range) == 2 or list(self.range) != sorted(self.range):
            raise ValueError("range should be [short], or [short, medium, long] in that order")
        return self


class DccFigures(Figures):
    morale: MoraleSave
    suppression: ConeFigures
    unaimed: Unaimed
    throwing: Throwing
    duel: Duel
    fighter: Fighter
    optional: OptionalRules
    aim: Aim
    surprise: Surprise
    range: Range
    cover: Cover
    melee: Melee
    auto: Auto
    reload: Reload
    ramrod: Ramrod
    classes: dict[Name, Class]
    conditions: dict[Name, Condition]
    criticals: dict[RowNumber, Critical]
    fumbles: dict[RowNumber, Fumble]
    armors: dict[Name, Armor]
    weapons: dict[Name, DccWeapon]

    def auto_rounds(self, weapon: str) -> int:
        return self.weapons[weapon].auto_rounds or self.auto.rounds

    def unused(self) -> Unused:
        speed = {} if self.optional.duel else {"duel.untrained_speed": "it counts only with optional.duel = true"}
        return super().unused() | speed

    @model_validator(mode="after")
    def _conditions_are_known(self) -> Self:
        named = [(f"criticals.{n}", name) for n, row in self.criticals.items() for name in (*row.conditions, row.fails)]
        named += [(f"fumbles.{number}", row.condition) for number, row in self.fumbles.items()]
        for place, name in named:
            if name and name not in (*self.conditions, *OUT):
                raise ValueError(f"{place}: {unknown('condition', name, self.conditions)}")
        return self


class Stats(Model):
    """What a scenario or `odds` may set for one fighter."""

    class_name: Name = Field("thief", alias="class")
    novice: bool = False
    duelist: bool | None = None
    attack: Bonus | None = None
    ac: Bonus | None = None
    hp: Positive | None = None
    luck: Annotated[int, Field(ge=1, le=30)] = 10
    fort: Bonus | None = None
    ref: Bonus | None = None
