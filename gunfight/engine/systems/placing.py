"""Before the fight, each human's side chooses where its fighters start. It sees nothing new until all are ready."""

from gunfight.data.record import replace
from gunfight.engine.queries.fighters import eyes_of, fighter_at, side_of, standing
from gunfight.engine.state.commands import Place, SetStance
from gunfight.engine.state.components import Control, Goal, Placing, Position, Side, Turn
from gunfight.engine.state.world import Id, Opening, World
from gunfight.grid.board import cells_of, mask_of
from gunfight.grid.paths import walking_inches
from gunfight.grid.terrain import OBJECTIVE, Cell

_ZONE_INCHES = 240


def mark_out_zones(world: World) -> None:
    for side, about in world.all(Side) if world.setup.placing else ():
        if about.control is Control.HUMAN:
            world.put(side, Placing(_zone(world, side)))


def call_the_next_side(world: World) -> None:
    side, _ = world.all(Placing)[0]
    world.clock = replace(world.clock, side=side)
    for fighter in standing(world, side):
        world.put(fighter, Turn(0, opening=Opening.PLACING))


def place(world: World, command: Place) -> None:
    here = world.get(command.actor, Position)
    if (friend := fighter_at(world, command.to)) is not None:
        world.put(friend, replace(world.get(friend, Position), cell=here.cell))
    world.put(command.actor, replace(here, cell=command.to))


def set_stance(world: World, command: SetStance) -> None:
    world.put(command.actor, replace(world.get(command.actor, Position), down=command.down))


def finish(world: World) -> None:
    """The side that is placing is ready."""
    world.remove(world.clock.side, Placing)
    for fighter in standing(world, world.clock.side):
        world.remove(fighter, Turn)


def _zone(world: World, side: Id) -> tuple[Cell, ...]:
    """A short walk from where the scenario put them, but no nearer than that to any place that can win the fight."""
    board, starts = world.board, tuple(eye.cell for eye in eyes_of(world, side))
    zone = (walking_inches(board, starts) <= _ZONE_INCHES) & board.layer("standable") & ~board.layer("opaque")
    for prize in filter(None, [board.marked(OBJECTIVE), *(goal.place for _, goal in world.all(Goal))]):
        to_go = walking_inches(board, prize)
        zone &= to_go >= min(to_go[y, x] for x, y in starts)
    others = [at.cell for fighter, at in world.all(Position) if side_of(world, fighter) != side]
    claimed = [cell for _, earlier in world.all(Placing) for cell in earlier.zone]
    return cells_of(zone & ~mask_of(board, others + claimed) | mask_of(board, starts))
