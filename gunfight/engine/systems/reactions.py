"""Standing orders that a move sets off: first overwatch, then lingering suppression."""

from gunfight.data.record import replace
from gunfight.engine.commands import Attack, Illegal
from gunfight.engine.components import Overwatch, Position, Zone
from gunfight.engine.events import Reacted
from gunfight.engine.fight import Fight
from gunfight.engine.fighters import hostile, sees, side_of
from gunfight.engine.forecast import forecast
from gunfight.engine.planning import plan_attack
from gunfight.engine.resolution import carry_out, resolve
from gunfight.engine.systems.suppression import caught_in, lingering_check
from gunfight.engine.world import Id


def overwatch(fight: Fight, mover: Id) -> bool:
    """Each enemy on overwatch who sees the mover takes one attack. Returns whether any did."""
    world, fired = fight.world, False
    for watcher, _ in world.all(Overwatch):
        order, there = world.find(watcher, Overwatch), world.find(mover, Position)
        if not order or not there or not hostile(world, watcher, mover):
            continue
        shot = Attack(watcher, order.mode, there.cell, shots=1)
        if sees(world, world.get(watcher, Position), there) and _is_safe(fight, shot, order):
            world.remove(watcher, Overwatch)
            plan = plan_attack(fight.rules, world, shot)
            carry_out(fight, replace(plan, rules=("overwatch", *plan.rules)))
            fired = True
    return fired


def sweep_zones(fight: Fight) -> list[Id]:
    """Check everyone who has come to be exposed in a lingering cone. Returns who was."""
    world, checked = fight.world, []
    for shooter, _ in world.all(Zone):
        while (zone := world.find(shooter, Zone)) and (caught := caught_in(world, shooter, zone)):
            fighter = caught[0]
            known_to = tuple(dict.fromkeys((*zone.known_to, side_of(world, fighter))))
            world.put(shooter, replace(zone, checked=(*zone.checked, fighter), known_to=known_to))
            fight.tell(Reacted(fighter, "suppression"))
            resolve(fight, lingering_check(fight.rules, world, shooter, zone, fighter), shooter, fighter)
            checked.append(fighter)
    return checked


def _is_safe(fight: Fight, shot: Attack, order: Overwatch) -> bool:
    try:
        seen = forecast(fight.view(side_of(fight.world, shot.actor)), shot)
    except Illegal:
        return False
    return not seen.endangers(order.risk_limit)
