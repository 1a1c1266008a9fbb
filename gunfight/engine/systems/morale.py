"""Morale: checked at a side's first loss and at half its strength, and never for a human's side."""

from gunfight.data.record import Record
from gunfight.engine.attack.tree import Drop
from gunfight.engine.fight import Fight
from gunfight.engine.queries.fighters import hostile, sees, side_of, standing, victim_of
from gunfight.engine.queries.goals import escaped
from gunfight.engine.state.components import ESCAPED, FLED, SURRENDERED, Control, Out, Position, Side
from gunfight.engine.state.events import CheckBegan
from gunfight.engine.state.world import Id, Seen, component
from gunfight.engine.systems.effects import resolve


@component("shaken", "checks", seen=Seen.NEVER)
class MoraleChecks(Record):
    """How many of its two checks a side has been through."""

    checks: int


def check_if_due(fight: Fight) -> None:
    world = fight.world
    if not fight.rules.shared.morale.enabled or not world.all(Out):
        return
    for side in [side for side, about in world.all(Side) if about.control is Control.AI]:
        # Those who run can bring their side down to half, and so bring on the second check.
        while (due := _checks_due(fight, side)) > _checks_made(fight, side):
            world.put(side, MoraleChecks(due))
            for fighter in standing(world, side):
                fight.emit(CheckBegan(fighter, "morale"))
                check = fight.rules.morale(victim_of(fight.rules, world, fighter), _breaks(fight, fighter))
                resolve(fight, check, fighter, fighter)


def _checks_made(fight: Fight, side: Id) -> int:
    made = fight.world.find(side, MoraleChecks)
    return made.checks if made else 0


def _checks_due(fight: Fight, side: Id) -> int:
    world = fight.world
    lost = len([fighter for fighter, out in world.all(Out) if side_of(world, fighter) == side and out.how != ESCAPED])
    if not lost:
        return 0
    return 2 if lost >= len(standing(world, side)) + escaped(world, side) else 1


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
