"""Once the shooting has started, civilians run for cover at the end of each round."""

import numpy as np

from gunfight.data.record import Record, replace
from gunfight.engine.fight import Fight
from gunfight.engine.queries.fighters import is_civilian, sees, victim_of
from gunfight.engine.queries.routes import reachable
from gunfight.engine.state.components import Position
from gunfight.engine.state.events import StanceChanged, Stepped
from gunfight.engine.state.world import Id, Seen, component
from gunfight.engine.systems import cones
from gunfight.engine.systems.movement import walk_to
from gunfight.engine.systems.perception import look
from gunfight.grid.field_of_view import field_of_view


@component("frozen", seen=Seen.NEVER)
class Frozen(Record):
    """A civilian who is held, or too frightened to run."""


def run_for_cover(fight: Fight) -> None:
    world = fight.world
    if world.clock.last_violence is None:
        return
    for civilian in [fighter for fighter, _ in world.all(Position) if is_civilian(world, fighter)]:
        if world.find(civilian, Position) and not world.find(civilian, Frozen):
            _hide(fight, civilian)


def _hide(fight: Fight, civilian: Id) -> None:
    """Move the civilian to where the fewest of the gunmen in their sight could see them, and have them lie down."""
    world, here = fight.world, fight.world.get(civilian, Position)
    gunmen = [at for other, at in world.all(Position) if not is_civilian(world, other) and sees(world, here, at)]
    if not gunmen:
        return
    imagined = world.copy()
    imagined.put(civilian, fight.rules.fresh_turn(victim_of(fight.rules, world, civilian)))
    exposure = np.sum([field_of_view(world.board, at.cell).seen(down_there=True) for at in gunmen], axis=0)
    cells = reachable(imagined, civilian)
    refuge = min(cells, key=lambda cell: (exposure[cell[1], cell[0]], cells[cell]))
    if refuge != here.cell:
        walk_to(imagined, civilian, refuge)
        world.board = imagined.board
        world.put(civilian, replace(here, cell=refuge))
        look(fight)
        fight.emit(Stepped(civilian, refuge))
    if not here.down:
        world.put(civilian, Position(refuge, down=True))
        fight.emit(StanceChanged(civilian, down=True))
        look(fight)
    cones.sweep(fight)
