"""Once the shooting has started, civilians run for cover at the end of each round."""

import numpy as np

from gunfight.data.record import replace
from gunfight.engine import movement
from gunfight.engine.components import Frozen, Position
from gunfight.engine.events import StanceChanged, Stepped
from gunfight.engine.fight import Fight
from gunfight.engine.fighters import is_civilian, sees, victim_of
from gunfight.engine.perception import look
from gunfight.engine.systems.reactions import sweep_zones
from gunfight.engine.world import Id
from gunfight.grid.outlook import outlook


def run_for_cover(fight: Fight) -> None:
    world = fight.world
    if world.clock.stirred is None:
        return
    for civilian in [fighter for fighter, _ in world.all(Position) if is_civilian(world, fighter)]:
        if world.find(civilian, Position) and not world.find(civilian, Frozen):
            _hide(fight, civilian)


def _hide(fight: Fight, civilian: Id) -> None:
    """They go where the fewest of the gunmen in their sight could see them lying down."""
    world, here = fight.world, fight.world.get(civilian, Position)
    gunmen = [at for other, at in world.all(Position) if not is_civilian(world, other) and sees(world, here, at)]
    if not gunmen:
        return
    imagined = world.copy()
    imagined.put(civilian, fight.rules.fresh_turn(victim_of(fight.rules, world, civilian)))
    exposure = np.sum([outlook(world.board, at.cell).seen(down_there=True) for at in gunmen], axis=0)
    cells = movement.reachable(imagined, civilian)
    refuge = min(cells, key=lambda cell: (exposure[cell[::-1]], cells[cell]))
    if refuge != here.cell:
        movement.walk(imagined, civilian, movement.route(imagined, civilian, refuge))
        world.board = imagined.board
        world.put(civilian, replace(here, cell=refuge))
        look(fight)
        fight.tell(Stepped(civilian, refuge))
    if not here.down:
        world.put(civilian, Position(refuge, down=True))
        fight.tell(StanceChanged(civilian, down=True))
        look(fight)
    sweep_zones(fight)
