"""Attacks worth trying besides a direct shot: cones, grenades, drums, hard rooms, thin walls, bank shots."""

from collections.abc import Iterator

from gunfight.ai.beliefs import Beliefs
from gunfight.engine.commands import Attack
from gunfight.engine.components import Position, Weapon
from gunfight.engine.fighters import figure_of, sees
from gunfight.engine.offers import Mode, Shape
from gunfight.engine.view import View
from gunfight.engine.world import Id
from gunfight.grid.board import Board, cells_of, per_board
from gunfight.grid.bounces import bounce
from gunfight.grid.lines import fly, low_screen
from gunfight.grid.outlook import outlook
from gunfight.grid.rooms import rooms_at
from gunfight.grid.templates import blast
from gunfight.grid.terrain import Cell

_MOST_MARKS = 3
_SURE_ENOUGH = 0.6
_BANK_FEET = 60


def indirect_attacks(beliefs: Beliefs, actor: Id) -> list[Attack]:
    view = beliefs.view
    world, figure = view.world, figure_of(view.rules, view.world, actor)
    here = world.get(actor, Position)
    likely = [world.get(e, Position) for e in beliefs.nearest_first(actor) if beliefs.enemies[e] >= _SURE_ENOUGH]
    modes = [mode for mode in view.rules.modes(figure) if not mode.refusal and mode.shape is not Shape.MELEE]
    attacks = [
        Attack(actor, mode.name, cell)
        for mode in modes
        for there in likely[:_MOST_MARKS]
        for cell in _marks(view, mode, figure.arms.weapons[mode.weapon], here, there)
    ]
    return list(dict.fromkeys(attacks))


def _marks(view: View, mode: Mode, weapon: Weapon, here: Position, there: Position) -> Iterator[Cell]:
    board, common = view.world.board, view.rules.common
    around = outlook(board, here.cell)
    if mode.shape is Shape.CONE and around.sees(there.cell):
        yield there.cell
    elif mode.shape is Shape.THROW and board.feet(here.cell, there.cell) <= mode.reach + 10:
        near = blast(board, there.cell, view.rules.blast_feet(weapon.name)) & around.clear
        yield from _nearest(board, cells_of(near & (around.feet <= mode.reach) & board.layer("standable")), there)
    elif mode.shape is Shape.SHOT:
        if mode.spread and around.sees(there.cell):
            x, y = there.cell
            yield there.cell
            if mode.spread.over == "square" and len(view.enemies) > 1:
                yield from ((x - 1, y), (x, y - 1), (x - 1, y - 1))
        screen = low_screen(board, there.cell, here.cell) if there.down else None
        if screen and view.rules.toughness(board[screen].name):
            yield screen
        if _has_drums(board):
            feet = view.rules.blast_feet(common.throwing.drums_burst_as)
            drums = blast(board, there.cell, feet) & around.clear & (board.layer("bursts") != "")
            yield from _nearest(board, cells_of(drums), there)
        if not sees(view.world, here, there):
            yield from _round_cover(view, view.rules.bullet(weapon).pierces, here, there)


def _round_cover(view: View, pierces: int, here: Position, there: Position) -> Iterator[Cell]:
    board, common = view.world.board, view.rules.common
    around = outlook(board, here.cell)
    if common.ricochet.enabled:
        for room in rooms_at(board, there.cell):
            open_to_fire = (cell for cell in room.cells if around.sees(cell) and not board[cell].opaque)
            yield from _nearest(board, tuple(open_to_fire), there) if room.is_hard(pierces) else ()
    if common.penetration.enabled and (flight := fly(board, here.cell, there.cell, pierces)).reaches:
        screen = low_screen(board, there.cell, here.cell) if there.down else None
        if not screen or board[screen].stops <= flight.pierces_left:
            yield there.cell
    if common.bank_shot.enabled and (wall := _bank_walls(board, here.cell, pierces).get(there.cell)):
        yield wall


@per_board
def _has_drums(board: Board) -> bool:
    return bool((board.layer("bursts") != "").any())


def _nearest(board: Board, cells: tuple[Cell, ...], there: Position) -> list[Cell]:
    return sorted(cells, key=lambda cell: board.feet(cell, there.cell))[:1]


@per_board
def _bank_walls(board: Board, shooter: Cell, pierces: int) -> dict[Cell, Cell]:
    """For each cell that a bank shot can reach, a wall to fire at."""
    walls = cells_of(board.layer("hard") & (outlook(board, shooter).feet <= _BANK_FEET))
    bounces = ((wall, bounce(board, shooter, wall, pierces)) for wall in walls)
    return {cell: wall for wall, path in bounces if path for cell in path.after}
