"""Before the fight, each human's side, and some of the AI's, choose where their fighters start.

Nobody looks round until all are ready, and a side's zone depends on the map alone, so choosing gives nothing away.
"""

import numpy as np

from gunfight.data.record import replace
from gunfight.engine.queries.fighters import eyes_of, fighting_sides, side_of, standing
from gunfight.engine.state.commands import Place, SetStance
from gunfight.engine.state.components import Control, Goal, Placing, Position, Side, Turn
from gunfight.engine.state.world import Id, Opening, World
from gunfight.grid.board import Board, Mask, cells_of, mask_of
from gunfight.grid.paths import UNREACHABLE, walking_inches
from gunfight.grid.terrain import OBJECTIVE, Cell

_ZONE_INCHES = 240


def mark_out_zones(world: World, besides_humans: tuple[Id, ...]) -> None:
    for side in fighting_sides(world) if world.setup.placing else ():
        if _is_human(world, side) or side in besides_humans:
            world.put(side, Placing(_zone(world, side)))


def call_the_next_side(world: World) -> None:
    side, _ = world.all(Placing)[0]
    world.clock = replace(world.clock, side=side)
    for fighter in standing(world, side):
        world.put(fighter, Turn(0, opening=Opening.PLACING))


def place(world: World, command: Place) -> None:
    here = world.get(command.actor, Position)
    for friend in standing(world, side_of(world, command.actor)):
        if (there := world.get(friend, Position)).cell == command.to:
            world.put(friend, replace(there, cell=here.cell))
    world.put(command.actor, replace(here, cell=command.to))


def set_stance(world: World, command: SetStance) -> None:
    world.put(command.actor, replace(world.get(command.actor, Position), down=command.down))


def finish(world: World) -> None:
    """The side that is placing is ready."""
    world.remove(world.clock.side, Placing)
    for fighter in standing(world, world.clock.side):
        world.remove(fighter, Turn)
    if not world.all(Placing):
        _make_room(world)


def _make_room(world: World) -> None:
    """Whoever chose the cell of someone unseen starts on the nearest free one. Humans give way, the last first."""
    for side in sorted(fighting_sides(world), key=lambda side: (_is_human(world, side), side), reverse=True):
        for fighter in standing(world, side):
            here = world.get(fighter, Position)
            taken = [at.cell for other, at in world.all(Position) if other != fighter]
            if here.cell in taken:
                free = _open_ground(world.board) & ~mask_of(world.board, taken)
                inches = np.where(free, walking_inches(world.board, (here.cell,)), UNREACHABLE + 1)
                world.put(fighter, replace(here, cell=world.board.cell_at(int(inches.argmin()))))


def _zone(world: World, side: Id) -> tuple[Cell, ...]:
    """A short walk from where the scenario put them, but no nearer than that to any place that can win the fight."""
    board, starts = world.board, tuple(eye.cell for eye in eyes_of(world, side))
    zone = _open_ground(board) & (walking_inches(board, starts) <= _ZONE_INCHES)
    prizes = [board.marked(OBJECTIVE), *(goal.place for _, goal in world.all(Goal))]
    for prize in filter(None, prizes):
        to_go = walking_inches(board, prize)
        zone &= to_go >= min(to_go[y, x] for x, y in starts)
    return cells_of(zone)


def _open_ground(board: Board) -> Mask:
    ground: Mask = board.layer("standable") & ~board.layer("opaque")
    return ground


def _is_human(world: World, side: Id) -> bool:
    return world.get(side, Side).control is Control.HUMAN
