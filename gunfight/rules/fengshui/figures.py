"""The shape of fengshui.toml, and of any house rules laid over it. Each key needs a line in keys.toml."""

from collections import Counter
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from gunfight.data.model import AnyCase, Bonus, Count, Model, Name, Percent, Positive, Several
from gunfight.engine.ruleset import shared_figures
from gunfight.engine.ruleset.shared_figures import Few, TurnOrder
from gunfight.rules import figures
from gunfight.rules.figures import (
    NO_LONG_RELOADS,
    ONLY_GUNS,
    ONLY_MELEE,
    ByLevel,
    ConeFigures,
    CoverFigures,
    Figures,
    Row,
    Speed,
    Unaimed,
    Unused,
    WeaponRow,
    because,
)

Schtick = Literal[
    "fast-draw", "lightning-reload", "gunsmith", "signature-weapon", "eagle-eye",
    "both-guns-blazing", "carnival-of-carnage",
]  # fmt: skip
Value = Annotated[int, Field(ge=0, le=100)]


class Throwing(figures.Throwing):
    point_blank: Bonus


class Morale(shared_figures.Morale):
    percent: Percent


class Fighter(Model):
    action_value: ByLevel[Value]
    speed: ByLevel[Value]
    toughness: ByLevel[Value]
    feet: Speed


class Shots(Model):
    action: Few
    wait: Few
    draw: Value
    slow_draw: Value
    hard_to_hide: Value
    one_round: Value
    clear: Few
    pick_up: Few
    snapshot: Few
    carnage: Few


class Attack(Model):
    range_feet: Positive
    most_stretches: Annotated[int, Field(ge=1, le=50)]
    snapshot: Bonus


class Auto(Model):
    bullets: Few
    bursts: Few


class Aim(Model):
    most: Few


class Defense(Model):
    bonus: Bonus
    shots: Value


class Wounds(Model):
    impaired: tuple[Positive, ...]
    death: Positive
    mook_outcome: Value


class Schticks(Model):
    signature: Bonus
    eagle_eye: Value
    both_guns: Bonus
    carnage: Annotated[int, Field(ge=-100, le=0)]
    stare_down: Bonus
    fast_draw_limit: bool


class Armor(Row):
    toughness: Bonus = 0


class FengShuiWeapon(WeaponRow):
    damage: Value
    concealment: Count = 3
    reload: Value = 3
    loose: bool = False
    automatic: bool = False
    one_handed: bool = False
    unreliable: bool = False
    thrown: Annotated[Literal["guns", "martial-arts"], AnyCase] | None = None

    @property
    def is_hurled(self) -> bool:
        return self.kind == "melee" and self.thrown is not None

    @property
    def is_a_handgun(self) -> bool:
        return self.kind == "gun" and self.one_handed

    def unused(self) -> Unused:
        unused = super().unused()
        if self.kind != "gun":
            unused |= because(ONLY_GUNS, "concealment", "reload", "loose", "automatic", "one_handed", "unreliable")
        if self.kind != "melee":
            unused["thrown"] = ONLY_MELEE
        return unused


class FengShuiFigures(Figures):
    suppression: ConeFigures
    unaimed: Unaimed
    throwing: Throwing
    morale: Morale
    fighter: Fighter
    shots: Shots
    attack: Attack
    auto: Auto
    aim: Aim
    cover: CoverFigures
    defense: Defense
    wounds: Wounds
    schticks: Schticks
    armors: dict[Name, Armor]
    weapons: dict[Name, FengShuiWeapon]

    def unused(self) -> Unused:
        unused = super().unused() | {"turns.unbroken_reloads": NO_LONG_RELOADS}
        if self.turns.order is not TurnOrder.SHOT_CLOCK:
            unused["schticks.fast_draw_limit"] = "it counts only on a shot clock"
        return unused


_AsPicks = BeforeValidator(lambda named: Counter(map(str, named)) if isinstance(named, list) else named)


class Stats(Model):
    """What a scenario or `odds` may set for one fighter. A schtick that is listed twice has two picks."""

    guns: Value | None = None
    martial_arts: Value | None = None
    fix_it: Value = 0
    dodge: Value | None = None
    toughness: Value | None = None
    speed: Annotated[int, Field(ge=0, le=30)] | None = None
    mook: bool | None = None
    schticks: Annotated[dict[Annotated[Schtick, AnyCase], Annotated[int, Field(ge=1, le=10)]], _AsPicks, Several] = (
        Field({})
    )
