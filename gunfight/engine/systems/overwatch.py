"""Overwatch: a standing order to fire at the first enemy who moves in sight."""

from gunfight.data.record import replace
from gunfight.engine.fight import Fight
from gunfight.engine.queries.attacks.planner import plan_attack
from gunfight.engine.queries.fighters import combatant_of, hostile, sees, side_of
from gunfight.engine.queries.forecast import forecast
from gunfight.engine.queries.legality import turn_after_watch
from gunfight.engine.queries.view import View
from gunfight.engine.state.commands import REAL_RISK, Attack, Illegal, Shape, Watch
from gunfight.engine.state.components import Aim, Overwatch, Position
from gunfight.engine.state.events import Watching
from gunfight.engine.state.world import Id
from gunfight.engine.systems.attacks import carry_out


def go_on_watch(fight: Fight, view: View, command: Watch) -> None:
    fight.world.put(command.actor, turn_after_watch(view, command), Overwatch(command.mode, command.risk_limit))
    fight.emit(Watching(command.actor, command.mode))


def fire_on(fight: Fight, mover: Id) -> bool:
    """Each enemy who is watching for the mover, and sees them, takes one attack. Returns whether any did."""
    world, fired = fight.world, False
    for watcher, _ in world.all(Overwatch) + (world.all(Aim) if fight.rules.shared.overwatch.follows_aim else []):
        order, there = _order(fight, watcher, mover), world.find(mover, Position)
        if not order or not there or not hostile(world, watcher, mover):
            continue
        shot = Attack(watcher, order.mode, there.cell, shots=1)
        if sees(world, world.get(watcher, Position), there) and _is_safe(fight, shot, order):
            rule = "overwatch" if world.find(watcher, Overwatch) else "held aim"
            world.remove(watcher, Overwatch)
            plan = plan_attack(fight.rules, world, shot)
            carry_out(fight, replace(plan, rules=(rule, *plan.rules)))
            if rule == "held aim":
                world.remove(watcher, Aim)
            fired = True
    return fired


def _order(fight: Fight, watcher: Id, mover: Id) -> Overwatch | None:
    """Aim, where it counts as overwatch, is a single shot at the one fighter."""
    rules, world = fight.rules, fight.world
    aim = world.find(watcher, Aim)
    if world.find(watcher, Overwatch) or not aim or aim.target != mover:
        return world.find(watcher, Overwatch)
    modes = rules.modes(combatant_of(rules, world, watcher, mover))
    return next(
        (Overwatch(mode.name, REAL_RISK) for mode in modes if mode.shape is Shape.SHOT and not mode.refusal), None
    )


def _is_safe(fight: Fight, shot: Attack, order: Overwatch) -> bool:
    try:
        seen = forecast(fight.view(side_of(fight.world, shot.actor)), shot)
    except Illegal:
        return False
    return not seen.endangers(order.risk_limit)
