"""Light cover being shot away, or blown away."""

from gunfight.data.record import replace
from gunfight.engine.fight import Fight
from gunfight.engine.queries.attacks.light_cover import bullets_left, is_light
from gunfight.engine.queries.fighters import obstacle_at
from gunfight.engine.state.components import Obstacle
from gunfight.engine.state.events import Broken
from gunfight.grid.board import cells_of
from gunfight.grid.templates import blast
from gunfight.grid.terrain import Cell


def wear(fight: Fight, cell: Cell, bullets: int) -> None:
    world = fight.world
    if not bullets or not is_light(fight.rules, world.board[cell]):
        return
    if bullets >= bullets_left(fight.rules, world, cell):
        break_apart(fight, cell)
    elif (obstacle := obstacle_at(world, cell)) is None:
        world.spawn(Obstacle(cell, bullets=bullets))
    else:
        worn = world.get(obstacle, Obstacle)
        world.put(obstacle, replace(worn, bullets=worn.bullets + bullets))


def blow_away(fight: Fight, center: Cell, feet: int) -> None:
    board = fight.world.board
    for cell in cells_of(blast(board, center, feet)):
        if is_light(fight.rules, board[cell]):
            break_apart(fight, cell)


def break_apart(fight: Fight, cell: Cell) -> None:
    world, terrain = fight.world, fight.world.board[cell]
    if (obstacle := obstacle_at(world, cell)) is not None:
        world.despawn(obstacle)
    world.board = world.board.changed(cell, terrain.breaks)
    fight.emit(Broken(terrain.name, cell))
