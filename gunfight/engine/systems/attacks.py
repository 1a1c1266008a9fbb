"""Attacks: carrying out a plan in the true world."""

from gunfight.data.record import replace
from gunfight.engine.fight import Fight
from gunfight.engine.queries.attacks.plan import Plan
from gunfight.engine.queries.fighters import eyes_of
from gunfight.engine.state.commands import ActionKind, Shape
from gunfight.engine.state.components import Aim, Cone, Knowledge, Position, Tracking, Turn
from gunfight.engine.state.events import KEEPS_AIMING, Acted, Attacked
from gunfight.engine.state.world import Id, Opening
from gunfight.engine.systems import smoke
from gunfight.engine.systems.effects import resolve
from gunfight.engine.systems.perception import hear


def carry_out(fight: Fight, plan: Plan) -> None:
    world, attack = fight.world, plan.declared
    actor, mode = attack.actor, attack.mode
    fight.emit(
        Attacked(
            actor,
            plan.target,
            attack.position.cell,
            attack.at,
            attack.weapon.name,
            mode.name,
            attack.shots,
            mode.shape,
            plan.rules,
            plan.path + plan.bounce,
        )
    )
    hear(fight, plan)
    if world.find(actor, Turn):
        world.put(actor, plan.turn)
    if not attack.combatant.aim:
        world.remove(actor, Aim)
    elif aim := world.find(actor, Aim):
        world.put(actor, replace(aim, fresh=False))
    if mode.tracks:
        world.put(actor, Tracking(attack.at))
    if plan.cone:
        for earlier in world.owned_by(actor, Cone):
            world.despawn(earlier)
        world.spawn(replace(plan.cone, known_to=_witnesses(fight, plan)))
    if world.clock.last_violence is None:
        world.clock = replace(world.clock, last_violence=world.clock.round)
    resolve(fight, plan.step, actor, plan.target, attack.at, plan.wears)
    smoke.leave_at_the_muzzle(fight, plan)
    if fight.rules.shared.turns.keeps_aim and mode.shape is Shape.SHOT:
        _keep_aim(fight, actor)


def _keep_aim(fight: Fight, actor: Id) -> None:
    """Only shots in the fighter's own turn keep it, and a duel's exchange is no turn."""
    world = fight.world
    aim, turn = world.find(actor, Aim), world.find(actor, Turn)
    if aim and turn and turn.opening is not Opening.DUEL and world.find(aim.target, Position):
        world.put(actor, replace(aim, fresh=True))
        if not turn.actions:  # It is told once, after the last shot.
            fight.emit(Acted(actor, aim.target, ActionKind.AIM, KEEPS_AIMING))


def _witnesses(fight: Fight, plan: Plan) -> tuple[Id, ...]:
    """Sides that see the shooter, or that have someone under the bullets."""
    world = fight.world
    return tuple(
        side
        for side, _ in world.all(Knowledge)
        if fight.in_sight(side, plan.declared.actor)
        or (plan.area is not None and any(plan.area[eye.cell[::-1]] for eye in eyes_of(world, side)))
    )
