"""The shape of d20.toml, and of any house rules laid over it. Each key needs a line in keys.toml."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from gunfight.data.model import AnyCase, Bonus, Count, Model, Name, Percent, Positive, Prose, Several
from gunfight.data.names import unknown
from gunfight.dice.expression import WrittenDice
from gunfight.engine.ruleset import shared_figures
from gunfight.engine.ruleset.shared_figures import Degrees, Few
from gunfight.rules import figures
from gunfight.rules.figures import (
    ARMS_LENGTH,
    ONE_ROUND,
    ONE_THROW,
    ONLY_GUNS,
    Die,
    Figures,
    MoraleSave,
    Rounds,
    Row,
    Speed,
    Unused,
    WeaponRow,
    because,
)

Feat = Literal["pistol-use", "rifle-use", "automatic-weapon-use", "precise-shot"]


class Suppression(shared_figures.Suppression):
    degrees: Degrees
    overshoot: Positive


class Ricochet(shared_figures.Ricochet):
    bonus: Bonus


class Throwing(figures.Throwing):
    dc: Bonus


class Fighter(Model):
    feet: Speed
    step: Count
    dead_at: Annotated[int, Field(ge=-100, le=-1)]
    stabilize_percent: Percent
    massive_damage: Positive
    massive_dc: Bonus
    strain: Count


class Class(Row):
    hp: tuple[Positive, Count]
    attack: Annotated[int, Field(ge=0, le=8)]
    good_save: Literal["fort", "ref", "will"] | None = None
    sneak: bool = False
    evasion: Count = 0


class Attack(Model):
    recoil: Bonus
    every_20_hits: bool
    untrained: Bonus
    weak: Bonus
    into_melee: Bonus
    sneak_feet: Count
    rest: Bonus
    unsupported: Bonus
    splits: bool
    flanking: Bonus
    sneak_needs_sight: bool
    automatic_covers: bool


class Charge(Model):
    enabled: bool
    feet: Positive
    bonus: Bonus
    ac: Bonus


class Sprint(Model):
    enabled: bool
    moves: Annotated[int, Field(ge=1, le=6)]
    heavy_moves: Annotated[int, Field(ge=1, le=6)]


class Check(Model):
    enabled: bool
    dc: Bonus


class Powder(Model):
    enabled: bool
    feet: Annotated[int, Field(ge=0, le=60)]
    rounds: Few


class Range(Model):
    each: Bonus
    increments: Annotated[int, Field(ge=1, le=50)]
    scope: Few
    silenced_feet: Positive


class Cover(Model):
    half: Bonus
    slit: Bonus
    soft_percent: Percent
    prone: Bonus
    half_reflex: Bonus
    slit_reflex: Bonus
    slit_evades: bool
    is_struck: bool


class Shock(Model):
    enabled: bool
    dazed: WrittenDice
    stunned_bonus: Bonus


class Bleeding(Model):
    light: Percent
    medium: Percent
    heavy: Percent
    very_heavy: Percent


class Quality(Model):
    fine: Percent
    plain: Percent
    poor: Percent


class Jams(Model):
    neglected: Percent
    dumdums: Percent
    burst_damage: WrittenDice
    untrained_turns: Few
    untrained_dc: Bonus
    antique_hurts: Quality


class Era(Row):
    jams: Percent
    bursts: Percent = 0
    antique: bool = False

    def unused(self) -> Unused:
        return {"bursts": "an antique bursts as jams.antique_hurts says"} if self.antique else {}


class SpecialRounds(Model):
    ap: Count
    poison_dc: Bonus
    poison_damage: WrittenDice
    mercury_dc: Bonus
    sonic_die: Die


class ShotFigures(Model):
    close_feet: Positive
    cone_feet: Positive
    bird_feet: Positive
    slug_increment: Positive
    slug_pierces: Count
    floor_feet: Count
    floor_damage: WrittenDice
    floor_armor: Bonus
    recoil: bool


class Silencer(Model):
    burns_out: Positive


class CookOff(Model):
    rounds: Positive
    most_dice: Rounds
    carrier_die: Die
    bystander_die: Die
    feet: Annotated[int, Field(ge=0, le=60)]
    dc: Bonus


class Objects(Model):
    ac: Bonus
    hardness: Count
    halved: bool
    hp: dict[Annotated[Literal["closed-door", "wooden-wall", "table", "crate"], AnyCase], Positive]


class Armor(Row):
    ac: Bonus = 0
    max_dex: Bonus | None = None
    metal: bool = False
    feet: Speed | None = None
    heavy: bool = False


class Gauge(Model):
    cone: WrittenDice
    slug: WrittenDice
    slug_bonus: Bonus


class D20Weapon(WeaponRow):
    increment: Positive = 20
    rate: Rounds = 1
    bonus: Bonus = 0
    damage: WrittenDice | None = None
    dumdum: WrittenDice | None = None
    shot: Gauge | None = None
    feat: Annotated[Literal["pistol", "rifle", "automatic"], AnyCase] = "pistol"
    calibre: Annotated[Literal["light", "medium", "heavy", "very-heavy"], AnyCase] = "light"
    sonic: Few = 2
    strength: Count = 0
    kick: Count = 0
    reload: Few = 1
    era: Name = "modern"
    belt: bool = False
    mounted: bool = False
    powder: bool = False
    tumbles: bool = False
    threat: Annotated[int, Field(ge=2, le=20)] = 20
    multiplier: Annotated[int, Field(ge=1, le=6)] = 3
    text: Prose = ""

    def unused(self) -> Unused:
        unused = super().unused()
        if self.kind != "gun":
            unused |= because(ONLY_GUNS, "shot", "feat", "calibre", "sonic", "kick", "reload", "era", "belt", "mounted")
            unused["powder"] = ONLY_GUNS
            if self.damage:
                unused["dumdum"] = ONLY_GUNS
        elif not self.strength:
            unused["kick"] = "it hurts only those below the gun's strength, and this gun has none"
        if self.kind != "gun" or self.damage:
            unused["tumbles"] = "it counts only for a gun that has no ball round"
        if self.kind == "gun" and self.shot:
            unused["increment"] = "a shotgun's ranges are in the shot table"
            unused["sonic"] = "a shotgun fires no explosive rounds"
        if self.kind == "gun" and self.capacity == 1 and self.rate > 1:
            unused["rate"] = ONE_ROUND
        if self.kind == "grenade":
            unused |= {"rate": ONE_THROW} | because("a blast is never a critical hit", "threat", "multiplier")
        if self.kind == "melee":
            unused["increment"] = ARMS_LENGTH
        return unused

    @model_validator(mode="after")
    def _does_damage(self) -> Self:
        if not (self.damage or self.dumdum):
            raise ValueError("should have damage or dumdum dice")
        return self


class D20Figures(Figures):
    suppression: Suppression
    ricochet: Ricochet
    throwing: Throwing
    morale: MoraleSave
    fighter: Fighter
    classes: dict[Name, Class]
    attack: Attack
    charge: Charge
    sprint: Sprint
    coup_de_grace: Check
    heal: Check
    range: Range
    cover: Cover
    shock: Shock
    bleeding: Bleeding
    jams: Jams
    eras: dict[Name, Era]
    rounds: SpecialRounds
    shot: ShotFigures
    silencer: Silencer
    powder: Powder
    cook_off: CookOff
    objects: Objects
    armors: dict[Name, Armor]
    weapons: dict[Name, D20Weapon]

    def __hash__(self) -> int:
        """By identity, so that the rolls that are built from these figures can be cached."""
        return id(self)

    def unused(self) -> Unused:
        return super().unused() | {"turns.keeps_aim": "these rules have no action for aiming"}

    @model_validator(mode="after")
    def _eras_are_known(self) -> Self:
        for name, row in self.weapons.items():
            if row.era not in self.eras:
                raise ValueError(f"weapons.{name}.era: {unknown('era', row.era, self.eras)}")
        return self


def _reduction(written: str) -> str:
    if not re.fullmatch(r"\d{1,3}(/[a-z-]+)?", written):
        raise ValueError(f"should be a number, or a number and what gets past it, such as 15/silver, not {written!r}")
    return written


class Stats(Model):
    """What a scenario or `odds` may set for one fighter."""

    class_name: Name = Field("fighter", alias="class")
    feats: Annotated[tuple[Annotated[Feat, AnyCase], ...], Several] = (
        "pistol-use",
        "rifle-use",
        "automatic-weapon-use",
    )
    attack: Bonus | None = None
    ac: Bonus | None = None
    hp: Positive | None = None
    fort: Bonus | None = None
    ref: Bonus | None = None
    heal: Bonus = 0
    intelligence: Annotated[int, Field(ge=1, le=30)] = Field(10, alias="int")
    dr: Annotated[str, BeforeValidator(lambda dr: str(dr).lower().replace(" ", "")), AfterValidator(_reduction)] = "0"
    feet: Speed | None = None
    size: Annotated[Literal["medium", "large", "huge"], AnyCase] = "medium"
    anatomy: Annotated[Literal["ordinary", "alien", "none"], AnyCase] = "ordinary"
    hide: Annotated[Literal["ordinary", "thick", "massive"], AnyCase] = "ordinary"
