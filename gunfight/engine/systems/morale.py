"""Morale: checked at a side's first loss and at half its strength, and never for a human's side."""

from gunfight.data.record import Record
from gunfight.engine.attack.tree import Drop, Step
from gunfight.engine.fight import Fight
from gunfight.engine.queries.fighters import hostile, sees, side_of, standing, victim_of
from gunfight.engine.queries.goals import escaped
from gunfight.engine.ruleset.offers import stat_block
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
    if not world.all(Out):
        return
    for side in [side for side, about in world.all(Side) if about.control is Control.AI]:
        if not _those_who_check(fight, side):
            continue
        # Those who run can bring their side down to half, and so bring on the second check.
        while (due := _checks_due(fight, side)) > _checks_made(fight, side):
            world.put(side, MoraleChecks(due))
            for fighter in _those_who_check(fight, side):
                fight.emit(CheckBegan(fighter, "morale"))
                resolve(fight, _check(fight, fighter), fighter, fighter)


def _those_who_check(fight: Fight, side: Id) -> list[Id]:
    """Under rules that have no morale, only those whose stat block gives them a score."""
    everyone = fight.rules.shared.morale.enabled
    return [fighter for fighter in standing(fight.world, side) if everyone or _score(fight, fighter)]


def _score(fight: Fight, fighter: Id) -> int:
    return stat_block(fight.world.get(fighter, fight.rules.sheet_type)).morale


def _check(fight: Fight, fighter: Id) -> Step:
    rules, breaks = fight.rules, _breaks(fight, fighter)
    if score := _score(fight, fighter):
        return rules.morale_by_score(score, breaks)
    return rules.morale(victim_of(rules, fight.world, fighter), breaks)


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
