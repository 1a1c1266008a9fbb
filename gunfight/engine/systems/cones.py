"""Suppressing fire that lingers: it checks whoever comes to be exposed in it, once."""

from gunfight.data.record import replace
from gunfight.engine.fight import Fight
from gunfight.engine.queries.attacks.suppression import caught_in, lingering_check
from gunfight.engine.queries.fighters import side_of
from gunfight.engine.state.components import Cone
from gunfight.engine.state.events import CheckBegan
from gunfight.engine.state.world import Id
from gunfight.engine.systems.effects import resolve


def sweep(fight: Fight) -> list[Id]:
    """Check everyone who is newly exposed in a cone, and return who was."""
    world, checked = fight.world, []
    for entity, _ in sorted(world.all(Cone), key=lambda pair: pair[1].owner):
        while (cone := world.find(entity, Cone)) and (caught := caught_in(world, cone)):
            fighter = caught[0]
            known_to = tuple(dict.fromkeys((*cone.known_to, side_of(world, fighter))))
            world.put(entity, replace(cone, checked=(*cone.checked, fighter), known_to=known_to))
            fight.emit(CheckBegan(fighter, "suppression"))
            resolve(fight, lingering_check(fight.rules, world, cone, fighter), cone.owner, fighter)
            checked.append(fighter)
    return checked


def fire_on(fight: Fight, mover: Id) -> bool:
    """Returns whether the mover was among those checked."""
    return mover in sweep(fight)
