"""Lulls: someone who knows of no danger, and is standing about, can be taken unawares at any time."""

from gunfight.engine.fight import Fight
from gunfight.engine.queries.fighters import hostile, side_of
from gunfight.engine.state.components import Knowledge, Overwatch, Turn, Unready
from gunfight.engine.state.world import Id
from gunfight.engine.systems.perception import Alerted
from gunfight.grid.paths import open_ground_inches


def drop_guard(fight: Fight, fighter: Id) -> None:
    """It comes as their turn ends, and lasts until their next begins."""
    world = fight.world
    if not fight.rules.shared.awareness.lulls or world.find(fighter, Overwatch) is not None:
        return
    side = side_of(world, fighter)
    has_met = any(hostile(world, fighter, other) for other in world.get(side, Knowledge).met)
    has_noticed = any(side_of(world, other) == side for other, _ in world.all(Alerted))
    is_still = world.get(fighter, Turn).walked <= open_ground_inches(world.board, (0, 0), (1, 1))
    if is_still and not has_met and not has_noticed:
        world.put(fighter, Unready(unaware=True))
