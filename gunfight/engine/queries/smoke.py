"""Who has smoke to throw, and where it would hang."""

from gunfight.engine.queries.attacks.blasts import refuse_a_bad_throw
from gunfight.engine.queries.fighters import after_a_shared_action
from gunfight.engine.ruleset.protocol import Rules
from gunfight.engine.state.commands import Illegal, ThrowSmoke
from gunfight.engine.state.components import Cloud, Position, SmokeThrown, Turn
from gunfight.engine.state.world import Id, World
from gunfight.grid.board import Board, board_of, cells_of
from gunfight.grid.templates import blast
from gunfight.grid.terrain import Cell


def smoke_left(rules: Rules, world: World, fighter: Id) -> int:
    thrown = world.find(fighter, SmokeThrown) or SmokeThrown(0)
    return max(0, rules.shared.smoke.each - thrown.count) if rules.shared.smoke.enabled else 0


def cloud_from(rules: Rules, world: World, command: ThrowSmoke) -> Cloud:
    """Raises `Illegal` if it cannot be thrown there. It always lands where it is meant to."""
    board, settings, turn = world.board, rules.shared.smoke, world.get(command.actor, Turn)
    here = world.get(command.actor, Position).cell
    if not settings.enabled:
        raise Illegal("These rules have no smoke.")
    if not smoke_left(rules, world, command.actor):
        raise Illegal("This fighter has no smoke left.")
    after_a_shared_action(rules, turn)
    if command.at not in board:
        raise Illegal("That is off the map.")
    if board.feet(here, command.at) > rules.shared.throwing.feet:
        raise Illegal(f"Out of range: smoke can be thrown {rules.shared.throwing.feet} ft.")
    refuse_a_bad_throw(board, here, command.at)
    return cloud_round(world, command.at, settings.feet, settings.rounds)


def cloud_round(world: World, center: Cell, feet: int, rounds: int) -> Cloud:
    cells = cells_of(blast(world.board, center, feet) & ~world.board.layer("opaque"))
    return Cloud(cells, world.clock.round + rounds - 1)


def smoked(world: World) -> Board:
    """The world's board, with the smoke of its clouds and no other."""
    cells: set[Cell] = {cell for _, cloud in world.all(Cloud) for cell in cloud.cells}
    return board_of(world.board.rows, world.board.cell_inches, tuple(sorted(cells)))
