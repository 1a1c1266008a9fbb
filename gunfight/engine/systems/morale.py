"""Morale: when a check is due, each fighter of the side holds, flees or surrenders."""

from gunfight.data.record import Record
from gunfight.engine.attack.tree import Drop
from gunfight.engine.fight import Fight
from gunfight.engine.queries.fighters import hostile, sees, standing
from gunfight.engine.queries.morale import checks_due, has_nerves, morale_check
from gunfight.engine.state.components import FLED, SURRENDERED, Out, Position, Side
from gunfight.engine.state.events import CheckBegan
from gunfight.engine.state.world import Id, Seen, component
from gunfight.engine.systems.effects import resolve


@component("shaken", "checks", seen=Seen.NEVER)
class MoraleChecks(Record):
    """How many of its two checks a side has been through."""

    checks: int


def check_if_due(fight: Fight) -> None:
    world = fight.world
    if not world.all(Out):
        return
    for side, _ in world.all(Side):
        # Those who run can bring their side down to half, and so bring on the second check.
        while (due := checks_due(world, side)) > _checks_made(fight, side) and _those_who_check(fight, side):
            world.put(side, MoraleChecks(due))
            for fighter in _those_who_check(fight, side):
                fight.emit(CheckBegan(fighter, "morale"))
                resolve(fight, morale_check(fight.rules, world, fighter, _breaks(fight, fighter)), fighter, fighter)


def _those_who_check(fight: Fight, side: Id) -> list[Id]:
    return [fighter for fighter in standing(fight.world, side) if has_nerves(fight.rules, fight.world, fighter)]


def _checks_made(fight: Fight, side: Id) -> int:
    made = fight.world.find(side, MoraleChecks)
    return made.checks if made else 0


def _breaks(fight: Fight, fighter: Id) -> Drop:
    """A fighter who breaks surrenders if an enemy is near and in sight, and otherwise flees."""
    world = fight.world
    feet = fight.rules.shared.morale.surrender_feet
    here = world.get(fighter, Position)
    cornered = any(
        hostile(world, fighter, other) and world.board.feet(here.cell, at.cell) <= feet and sees(world, here, at)
        for other, at in world.all(Position)
    )
    return Drop(SURRENDERED if cornered else FLED)
