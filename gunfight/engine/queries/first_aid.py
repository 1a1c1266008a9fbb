"""Who is bleeding, and who can get to them."""

from gunfight.engine.queries.fighters import after_a_shared_action, fighter_at, side_of, within_reach
from gunfight.engine.ruleset.protocol import Rules
from gunfight.engine.state.commands import Illegal, PatchUp
from gunfight.engine.state.components import Bleeding, Out, Position, Turn
from gunfight.engine.state.world import Id, World


def bleeding(world: World, side: Id) -> list[Id]:
    return [fighter for fighter, _ in world.all(Bleeding) if side_of(world, fighter) == side]


def rounds_to_live(world: World, fighter: Id) -> int:
    """This round included."""
    return world.get(fighter, Bleeding).until - world.clock.round + 1


def check_patching(rules: Rules, world: World, command: PatchUp) -> None:
    if command.friend not in bleeding(world, side_of(world, command.actor)):
        raise Illegal("Only a friend who is bleeding can be patched up.")
    cell = world.get(command.friend, Out).cell
    after_a_shared_action(rules, world.get(command.actor, Turn))
    if fighter_at(world, cell) is not None:
        raise Illegal("Someone is standing over them, and there is no room.")
    if not within_reach(rules, world, world.get(command.actor, Position).cell, cell):
        raise Illegal("Get next to them to patch them up.")
