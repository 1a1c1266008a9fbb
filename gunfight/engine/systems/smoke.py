"""Smoke: it stops sight, and so overwatch, aim and cones, but it does not stop bullets."""

from gunfight.engine.fight import Fight
from gunfight.engine.queries.fighters import after_a_shared_action
from gunfight.engine.queries.smoke import cloud_from, smoked
from gunfight.engine.ruleset.protocol import Rules
from gunfight.engine.state.commands import ThrowSmoke
from gunfight.engine.state.components import Cloud, SmokeThrown, Turn
from gunfight.engine.state.events import SmokeCleared, Smoked
from gunfight.engine.state.world import Until, World
from gunfight.engine.systems import cones
from gunfight.engine.systems.perception import look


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


def clear(fight: Fight) -> None:
    world = fight.world
    if gone := [entity for entity, cloud in world.all(Cloud) if cloud.until <= world.clock.round]:
        for entity in gone:
            world.despawn(entity)
        world.board = smoked(world)
        fight.emit(SmokeCleared())
        look(fight)
        cones.sweep(fight)
