"""Light cover: doors, tables, crates and wooden walls, which so many bullets shoot away."""

from collections.abc import Iterable

from gunfight.engine.queries.attacks.penetration import flight_to
from gunfight.engine.queries.attacks.plan import DeclaredAttack
from gunfight.engine.queries.fighters import obstacle_at
from gunfight.engine.ruleset.protocol import Rules
from gunfight.engine.state.components import Obstacle
from gunfight.engine.state.world import World
from gunfight.grid.lines import low_screen
from gunfight.grid.terrain import Cell, Terrain

_THIN_INCHES = 2


def is_light(rules: Rules, terrain: Terrain) -> bool:
    return rules.shared.light_cover.enabled and bool(terrain.breaks)


def bullets_left(rules: Rules, world: World, cell: Cell) -> int:
    """How many more it takes to shoot away the light cover in a cell."""
    settings, obstacle = rules.shared.light_cover, obstacle_at(world, cell)
    whole = settings.thin_bullets if world.board[cell].stops <= _THIN_INCHES else settings.thick_bullets
    return whole - (0 if obstacle is None else world.get(obstacle, Obstacle).bullets)


def light_cover_hit(attack: DeclaredAttack, marks: Iterable[Cell]) -> tuple[Cell, ...]:
    """For each cell that is fired at, the light cover in it, or else that which it is right behind."""
    rules, board = attack.rules, attack.world.board
    if not rules.shared.light_cover.enabled:
        return ()
    in_the_way = (mark if board[mark].breaks else low_screen(board, mark, attack.position.cell) for mark in marks)
    reached = (cell for cell in in_the_way if cell and flight_to(attack, cell).reaches)
    return tuple(dict.fromkeys(cell for cell in reached if is_light(rules, board[cell])))
