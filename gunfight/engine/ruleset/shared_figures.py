"""The figures of the shared systems. Every ruleset's data extends `SharedFigures`."""

from enum import StrEnum
from typing import Annotated

from pydantic import Field

from gunfight.data.model import AnyCase, Count, Model, Name, Percent, Positive
from gunfight.dice.expression import FormulaDice

Degrees = Annotated[int, Field(ge=1, le=180)]
Few = Annotated[int, Field(ge=1, le=20)]


class TurnOrder(StrEnum):
    INDIVIDUAL = "individual"
    SIDE = "side"
    SHOT_CLOCK = "shot-clock"


class Turns(Model):
    order: Annotated[TurnOrder, AnyCase]
    initiative: FormulaDice
    reroll: bool
    quiet_rounds: Positive
    unbroken_reloads: bool
    keeps_aim: bool


class Movement(Model):
    door_feet: Count
    reach_feet: Positive
    going_down_spoils_aim: bool


class Collateral(Model):
    enabled: bool
    percent_per_bullet: Percent
    most_attacks: Few
    automatic_over: Count
    near_feet: Count
    misses_fly_on: bool


class Suppression(Model):
    enabled: bool
    lingers: bool
    pins: bool
    holds: bool
    takes_action: bool
    spares_cover: bool
    spares_aim: bool


class Ricochet(Model):
    enabled: bool
    bullets_each: Positive
    room_square_feet: Annotated[int, Field(ge=0)]
    within_feet: Count
    down_halves: bool
    pins_at: Count


class Penetration(Model):
    enabled: bool
    miss_percent: Percent
    dumdum_percent: Percent
    glaser_inches: Count


class BankShot(Model):
    enabled: bool
    percent: Percent


class Overwatch(Model):
    enabled: bool
    follows_aim: bool


class Opportunity(Model):
    enabled: bool
    step_feet: Count


class Smoke(Model):
    enabled: bool
    each: Few
    feet: Annotated[int, Field(ge=1, le=60)]
    rounds: Few


class LightCover(Model):
    enabled: bool
    thin_bullets: Positive
    thick_bullets: Positive


class FirstAid(Model):
    enabled: bool
    rounds: Few
    fatal: Positive
    hp: FormulaDice


class Objective(Model):
    hold: Annotated[int, Field(ge=0, le=1000)]
    must_stand: bool


class Morale(Model):
    enabled: bool
    surrender_feet: Count


class Throwing(Model):
    feet: Positive
    scatter_feet: Annotated[tuple[Positive, ...], Field(min_length=1, max_length=10)]
    drums_burst_as: Name


class Duel(Model):
    picks: bool
    beaten_percent: Percent
    decisive: bool


class Awareness(Model):
    muffled_feet: Count
    lulls: bool


class SharedFigures(Model):
    turns: Turns
    movement: Movement
    collateral: Collateral
    suppression: Suppression
    ricochet: Ricochet
    penetration: Penetration
    bank_shot: BankShot
    overwatch: Overwatch
    opportunity: Opportunity
    smoke: Smoke
    light_cover: LightCover
    first_aid: FirstAid
    objective: Objective
    morale: Morale
    throwing: Throwing
    duel: Duel
    awareness: Awareness
