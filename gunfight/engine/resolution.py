"""Carrying out a planned attack in the true world."""

from gunfight.data.record import replace
from gunfight.engine.attack.tree import Step
from gunfight.engine.components import Aim, Knowledge, Trained, Turn
from gunfight.engine.effects import Effects
from gunfight.engine.events import Attacked
from gunfight.engine.fight import Fight
from gunfight.engine.fighters import eyes_of
from gunfight.engine.perception import hear, look
from gunfight.engine.plan import Plan
from gunfight.engine.world import Id
from gunfight.grid.terrain import Cell


def carry_out(fight: Fight, plan: Plan) -> None:
    world, attack = fight.world, plan.declared
    actor, mode = attack.actor, attack.mode
    fight.tell(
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
    if not attack.figure.aim:
        world.remove(actor, Aim)
    elif aim := world.find(actor, Aim):
        world.put(actor, replace(aim, fresh=False))
    if mode.trains:
        world.put(actor, Trained(attack.at))
    if plan.zone:
        world.put(actor, replace(plan.zone, known_to=_witnesses(fight, plan)))
    if world.clock.stirred is None:
        world.clock = replace(world.clock, stirred=world.clock.round)
    resolve(fight, plan.step, actor, plan.target, attack.at)


def resolve(fight: Fight, step: Step, attacker: Id, target: Id | None, at: Cell | None = None) -> None:
    """Nobody's sight changes until the whole of the step has been rolled."""
    effects = Effects(fight, attacker, at)
    effects.roll(step, target)
    effects.finish()
    look(fight)


def _witnesses(fight: Fight, plan: Plan) -> tuple[Id, ...]:
    """Sides that see the shooter, or that have someone under the bullets."""
    world = fight.world
    return tuple(
        side
        for side, _ in world.all(Knowledge)
        if fight.in_sight(side, plan.declared.actor)
        or (plan.area is not None and any(plan.area[eye.cell[::-1]] for eye in eyes_of(world, side)))
    )
