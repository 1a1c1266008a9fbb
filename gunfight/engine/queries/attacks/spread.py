"""Shots that take in more than their target: buckshot, autofire on a square, shot skipped off the floor."""

from gunfight.engine.queries.attacks.penetration import is_exposed
from gunfight.engine.queries.attacks.plan import DeclaredAttack
from gunfight.engine.queries.fighters import nearest_first, sees
from gunfight.engine.state.components import Position
from gunfight.engine.state.world import Id
from gunfight.grid.board import cells_of
from gunfight.grid.field_of_view import field_of_view
from gunfight.grid.templates import blast
from gunfight.grid.terrain import Cell


def spread_cells(attack: DeclaredAttack, path: tuple[Cell, ...]) -> tuple[Cell, ...]:
    """Return the cells that the mode's spread covers. A square has the cell aimed at as its top left corner."""
    board, spread = attack.world.board, attack.mode.spread
    x, y = attack.at
    if spread is None or spread.over == "sight":
        return ()
    if spread.over == "line":
        return tuple(cell for cell in path if board.feet(attack.position.cell, cell) <= spread.feet)
    if spread.over == "circle":
        return cells_of(blast(board, attack.at, spread.feet))
    side = range(max(1, 12 * spread.feet // board.cell_inches))
    return tuple(cell for dy in side for dx in side if (cell := (x + dx, y + dy)) in board)


def crowd(attack: DeclaredAttack, area: tuple[Cell, ...], target: Id | None) -> list[Id]:
    """List the fighters besides the target whom the spread reaches, nearest to the shooter first."""
    spread, world = attack.mode.spread, attack.world
    if spread is None:
        return []

    def is_caught(position: Position) -> bool:
        if spread.over != "sight" and position.cell not in area:
            return False
        if spread.over == "line":
            return is_exposed(attack, position)
        if spread.over == "sight":
            return sees(world, attack.position, position)
        if spread.over == "circle":
            return field_of_view(world.board.in_clear_air, attack.at).sees(position.cell, down_there=position.down)
        return attack.can_hit(position)

    caught = (fighter for fighter, position in attack.others if fighter != target and is_caught(position))
    return nearest_first(world, attack.position.cell, caught)
