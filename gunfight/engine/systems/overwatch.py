"""Overwatch: a standing order to fire at the first enemy who moves in sight."""

from gunfight.data.record import replace
from gunfight.engine.fight import Fight
from gunfight.engine.queries.attacks.planner import plan_attack
from gunfight.engine.queries.fighters import hostile, sees, side_of
from gunfight.engine.queries.forecast import forecast
from gunfight.engine.queries.legality import turn_after_watch
from gunfight.engine.queries.view import View
from gunfight.engine.state.commands import Attack, Illegal, Watch
from gunfight.engine.state.components import Overwatch, Position
from gunfight.engine.state.events import Watching
from gunfight.engine.state.world import Id
from gunfight.engine.systems.attacks import carry_out


def go_on_watch(fight: Fight, view: View, command: Watch) -> None:
    fight.world.put(command.actor, turn_after_watch(view, command), Overwatch(command.mode, command.risk_limit))
    fight.emit(Watching(command.actor, command.mode))


def fire_on(fight: Fight, mover: Id) -> bool:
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


def _is_safe(fight: Fight, shot: Attack, order: Overwatch) -> bool:
    try:
        seen = forecast(fight.view(side_of(fight.world, shot.actor)), shot)
    except Illegal:
        return False
    return not seen.endangers(order.risk_limit)
