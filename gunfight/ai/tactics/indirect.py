"""Attacks worth trying besides a direct shot: cones, grenades, drums, hard rooms, thin walls, bank shots."""

from collections.abc import Iterator

from gunfight.ai.beliefs.enemies import Beliefs
from gunfight.ai.skill import Tactic
from gunfight.engine.queries.attacks.light_cover import is_light
from gunfight.engine.queries.fighters import combatant_of, sees
from gunfight.engine.queries.view import View
from gunfight.engine.ruleset.offers import Mode
from gunfight.engine.state.commands import Attack, Shape
from gunfight.engine.state.components import Position, Weapon
from gunfight.engine.state.world import Id
from gunfight.grid.board import Board, cells_of, per_board, per_ground
from gunfight.grid.bounces import bounce
from gunfight.grid.field_of_view import field_of_view
from gunfight.grid.lines import fly, low_screen
from gunfight.grid.rooms import rooms_at
from gunfight.grid.templates import blast
from gunfight.grid.terrain import Cell

_MOST_TARGETS = 3
_SURE_ENOUGH = 0.6
_BANK_FEET = 60


def indirect_attacks(beliefs: Beliefs, actor: Id, forgoes: frozenset[Tactic]) -> list[Attack]:
    view = beliefs.view
    world, combatant = view.world, combatant_of(view.rules, view.world, actor)
    here = world.get(actor, Position)
    barred = (Shape.MELEE, Shape.CONE) if Tactic.SUPPRESS in forgoes else (Shape.MELEE,)
    modes = [mode for mode in view.rules.modes(combatant) if not mode.refusal and mode.shape not in barred]
    likely = [
        world.get(enemy, Position) for enemy in beliefs.nearest_first(actor) if beliefs.enemies[enemy] >= _SURE_ENOUGH
    ]
    bounces = Tactic.RICOCHET not in forgoes
    attacks = [
        Attack(actor, mode.name, cell)
        for mode in modes
        for there in likely[:_MOST_TARGETS]
        for cell in _aim_points(view, mode, combatant.arms.weapons[mode.weapon], here, there, bounces=bounces)
    ]
    return list(dict.fromkeys(attacks))


def _aim_points(
    view: View, mode: Mode, weapon: Weapon, here: Position, there: Position, *, bounces: bool
) -> Iterator[Cell]:
    board, shared = view.world.board, view.rules.shared
    around = field_of_view(board, here.cell)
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
        if screen and (view.rules.toughness(board[screen].name) or is_light(view.rules, board[screen])):
            yield screen
        if _has_drums(board):
            feet = view.rules.blast_feet(shared.throwing.drums_burst_as)
            drums = blast(board, there.cell, feet) & around.clear & (board.layer("bursts") != "")
            yield from _nearest(board, cells_of(drums), there)
        if not sees(view.world, here, there):
            yield from _aim_points_past_cover(view, view.rules.bullet(weapon).pierces, here, there, bounces=bounces)


def _aim_points_past_cover(
    view: View, pierces: int, here: Position, there: Position, *, bounces: bool
) -> Iterator[Cell]:
    board, shared = view.world.board, view.rules.shared
    around = field_of_view(board, here.cell)
    if bounces and shared.ricochet.enabled:
        for room in rooms_at(board, there.cell):
            if room.is_hard(pierces):
                open_to_fire = tuple(cell for cell in room.cells if around.sees(cell) and not board[cell].opaque)
                yield from _nearest(board, open_to_fire, there)
    if shared.penetration.enabled and (flight := fly(board, here.cell, there.cell, pierces)).reaches:
        screen = low_screen(board, there.cell, here.cell) if there.down else None
        if not screen or board[screen].stops <= flight.pierces_left:
            yield there.cell
    if bounces and shared.bank_shot.enabled and (wall := _bank_walls(board, here.cell, pierces).get(there.cell)):
        yield wall


@per_board
def _has_drums(board: Board) -> bool:
    return bool((board.layer("bursts") != "").any())


def _nearest(board: Board, cells: tuple[Cell, ...], there: Position) -> list[Cell]:
    """Return a list of just the cell nearest to `there`, or an empty one if there are no cells."""
    return sorted(cells, key=lambda cell: board.feet(cell, there.cell))[:1]


@per_ground
def _bank_walls(board: Board, shooter: Cell, pierces: int) -> dict[Cell, Cell]:
    """For each cell that a bank shot can reach, a wall to fire at."""
    walls = cells_of(board.layer("hard") & (field_of_view(board, shooter).feet <= _BANK_FEET))
    bounces = ((wall, bounce(board, shooter, wall, pierces)) for wall in walls)
    return {cell: wall for wall, path in bounces if path for cell in path.after}
