"""Fire out of turn: overwatch, at the first enemy who moves in sight, and aim that is held on one of them."""

from gunfight.data.record import replace
from gunfight.engine.fight import Fight
from gunfight.engine.queries.aiming import holding_aim_on
from gunfight.engine.queries.attacks.plan import Plan
from gunfight.engine.queries.attacks.planner import plan_attack
from gunfight.engine.queries.fighters import combatant_of, hostile, sees, side_of
from gunfight.engine.queries.forecast import forecast
from gunfight.engine.queries.legality import turn_after_watch
from gunfight.engine.queries.view import View
from gunfight.engine.state.commands import (
    REAL_RISK,
    Act,
    Attack,
    Command,
    Illegal,
    PatchUp,
    Shape,
    ThrowSmoke,
    Watch,
    WorkDoor,
)
from gunfight.engine.state.components import Aim, Overwatch, Position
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
        order = world.find(watcher, Overwatch)
        if order and (plan := _reaction(fight, watcher, mover, order, shots=1)):
            world.remove(watcher, Overwatch)
            carry_out(fight, replace(plan, rules=("overwatch", *plan.rules)))
            fired = True
    return fired


def fire_before(fight: Fight, command: Command) -> bool:
    """Held aim answers a deed before it is done. Moving and getting up are answered as they happen."""
    is_a_deed = isinstance(command, Attack | Act | Watch | ThrowSmoke | PatchUp | WorkDoor)
    return is_a_deed and fire_held_aim(fight, command.actor)


def fire_held_aim(fight: Fight, mover: Id) -> bool:
    """One enemy who is aiming at the mover fires a whole turn's shots. Returns whether any did.

    Any others wait for the next time, so that the mover can think again before a second volley.
    """
    rules, world = fight.rules, fight.world
    for aimer in holding_aim_on(rules, world, mover):
        modes = rules.modes(combatant_of(rules, world, aimer, mover))
        mode = next((mode for mode in modes if mode.shape is Shape.SHOT and not mode.refusal), None)
        if mode and (plan := _reaction(fight, aimer, mover, Overwatch(mode.name, REAL_RISK), shots=None)):
            carry_out(fight, replace(plan, rules=("held aim", *plan.rules)))
            world.remove(aimer, Aim)
            return True
    return False


def _reaction(fight: Fight, shooter: Id, mover: Id, order: Overwatch, shots: int | None) -> Plan | None:
    world, there = fight.world, fight.world.find(mover, Position)
    if not there or not hostile(world, shooter, mover) or not sees(world, world.get(shooter, Position), there):
        return None
    shot = Attack(shooter, order.mode, there.cell, shots)
    return plan_attack(fight.rules, world, shot) if _is_safe(fight, shot, order) else None


def _is_safe(fight: Fight, shot: Attack, order: Overwatch) -> bool:
    try:
        seen = forecast(fight.view(side_of(fight.world, shot.actor)), shot)
    except Illegal:
        return False
    return not seen.endangers(order.risk_limit)
