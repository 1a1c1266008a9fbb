"""Smoke: it stops sight, and so overwatch, aim and cones, but it does not stop bullets."""

from gunfight.engine.fight import Fight
from gunfight.engine.queries.attacks.plan import Plan
from gunfight.engine.queries.fighters import after_a_shared_action
from gunfight.engine.queries.smoke import cloud_from, cloud_round, smoked
from gunfight.engine.ruleset.protocol import Rules
from gunfight.engine.state.commands import Shape, ThrowSmoke
from gunfight.engine.state.components import Cloud, SmokeThrown, Turn
from gunfight.engine.state.events import SmokeCleared, Smoked
from gunfight.engine.state.world import Until, World
from gunfight.engine.systems import cones
from gunfight.engine.systems.perception import look
from gunfight.grid.lines import ray


def throw(fight: Fight, command: ThrowSmoke) -> None:
    fight.emit(Smoked(command.actor, command.at))
    lay(fight.rules, fight.world, command)
    look(fight)


def lay(rules: Rules, world: World, command: ThrowSmoke) -> None:
    """It takes the turn's action, but leaves the move. This tells nobody, so it can be tried on a copy of a view."""
    actor = command.actor
    world.spawn(cloud_from(rules, world, command))
    world.board = smoked(world)
    thrown, turn = world.find(actor, SmokeThrown) or SmokeThrown(0), world.get(actor, Turn)
    world.put(actor, SmokeThrown(thrown.count + 1), after_a_shared_action(rules, turn))
    world.expire(actor, Until.ACTED)


def leave_at_the_muzzle(fight: Fight, plan: Plan) -> None:
    """Some guns leave a cloud of their own, round the first cell that the bullet crosses."""
    world, attack = fight.world, plan.declared
    if attack.mode.shape in (Shape.SHOT, Shape.CONE) and attack.bullet.smoke_rounds:
        ahead = next(ray(world.board, attack.position.cell, attack.at))
        center = attack.position.cell if world.board[ahead].opaque else ahead
        world.spawn(cloud_round(world, center, attack.bullet.smoke_feet, attack.bullet.smoke_rounds))
        world.board = smoked(world)
        fight.emit(Smoked(None, center))
        look(fight)


def clear(fight: Fight) -> None:
    world = fight.world
    if gone := [entity for entity, cloud in world.all(Cloud) if cloud.until <= world.clock.round]:
        for entity in gone:
            world.despawn(entity)
        world.board = smoked(world)
        fight.emit(SmokeCleared())
        look(fight)
        cones.sweep(fight)
