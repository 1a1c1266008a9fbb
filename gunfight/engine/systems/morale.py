"""Morale: checked at a side's first loss and at half its strength, and never for a human's side."""

from gunfight.engine.attack.tree import Drop
from gunfight.engine.components import Control, Out, Position, Shaken, Side
from gunfight.engine.events import Reacted
from gunfight.engine.fight import Fight
from gunfight.engine.fighters import hostile, sees, side_of, standing, victim_of
from gunfight.engine.goals import ESCAPED, escaped
from gunfight.engine.resolution import resolve
from gunfight.engine.world import Id


def check_morale(fight: Fight) -> None:
    world = fight.world
    if not fight.rules.common.morale.enabled or not world.all(Out):
        return
    for side in [side for side, about in world.all(Side) if about.control is Control.AI]:
        # Those who run can bring their side down to half, and so bring on the second check.
        while (due := _checks_due(fight, side)) > (world.find(side, Shaken) or Shaken(0)).checks:
            world.put(side, Shaken(due))
            for fighter in standing(world, side):
                fight.tell(Reacted(fighter, "morale"))
                check = fight.rules.morale(victim_of(fight.rules, world, fighter), _breaks(fight, fighter))
                resolve(fight, check, fighter, fighter)


def _checks_due(fight: Fight, side: Id) -> int:
    world = fight.world
    lost = len([fighter for fighter, out in world.all(Out) if side_of(world, fighter) == side and out.how != ESCAPED])
    if not lost:
        return 0
    return 2 if lost >= len(standing(world, side)) + escaped(world, side) else 1


def _breaks(fight: Fight, fighter: Id) -> Drop:
    world, feet = fight.world, fight.rules.common.morale.surrender_feet
    here = world.get(fighter, Position)
    cornered = any(
        hostile(world, fighter, other) and world.board.feet(here.cell, at.cell) <= feet and sees(world, here, at)
        for other, at in world.all(Position)
    )
    return Drop("surrendered" if cornered else "fled")
