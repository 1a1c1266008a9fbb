"""The straight run that comes before some blows."""

from itertools import pairwise

from gunfight.data.record import replace
from gunfight.engine.queries.attacks.plan import DeclaredAttack
from gunfight.engine.queries.fighters import fighter_at, within_reach
from gunfight.engine.state.commands import Illegal
from gunfight.engine.state.components import Position
from gunfight.grid.board import Board
from gunfight.grid.lines import steps_apart
from gunfight.grid.paths import path_inches
from gunfight.grid.terrain import Cell


def is_yet_to_run(attack: DeclaredAttack) -> bool:
    """Once the run has been made, the attacker's turn bears the mode's name."""
    return bool(attack.mode.run_up) and attack.combatant.turn.mode != attack.mode.name


def run_up(attack: DeclaredAttack) -> tuple[Cell, ...]:
    """Return the cells up to the first that is in reach of the target. Raises `Illegal` if they cannot be run."""
    world, mode, board = attack.world, attack.mode, attack.world.board
    if fighter_at(world, attack.at) is None or not attack.field_of_view.sees(attack.at):
        raise Illegal("That needs someone in sight to run at.")
    if board.feet(attack.position.cell, attack.at) > mode.reach:
        raise Illegal(f"Out of range: {mode.name} reaches {mode.reach} ft.")
    cells: list[Cell] = []
    for here, ahead in pairwise(_straight_line(attack.position.cell, attack.at)):
        if within_reach(attack.rules, world, here, attack.at):
            break
        if fighter_at(world, ahead) is not None or not _is_clear(board, here, ahead):
            raise Illegal("That needs a straight run over clear ground.")
        cells.append(ahead)
    if path_inches(board, attack.position.cell, tuple(cells)) < 12 * mode.run_up:
        raise Illegal(f"Too near: that needs a run of {mode.run_up} ft.")
    return tuple(cells)


def at_the_end_of(attack: DeclaredAttack, cells: tuple[Cell, ...]) -> DeclaredAttack:
    """The same attack, in a copy of the world where the run has been made."""
    world, arrived = attack.world.copy(), Position(cells[-1])
    inches = path_inches(world.board, attack.position.cell, cells)
    turn = replace(attack.combatant.turn, inches=0, walked=inches, mode=attack.mode.name)
    world.put(attack.actor, arrived)
    return replace(attack, world=world, position=arrived, combatant=replace(attack.combatant, turn=turn))


def _straight_line(start: Cell, end: Cell) -> list[Cell]:
    """One cell for each step, with both ends. Each is the nearest to the true line."""
    (x, y), steps = start, steps_apart(start, end)
    across, down = end[0] - x, end[1] - y
    return [
        (x + (2 * across * step + steps) // (2 * steps), y + (2 * down * step + steps) // (2 * steps))
        for step in range(steps + 1)
    ]


def _is_clear(board: Board, here: Cell, ahead: Cell) -> bool:
    corners = board[here[0], ahead[1]], board[ahead[0], here[1]]
    return board[ahead].walk == "yes" and not any(cell.opaque or cell.walk == "no" for cell in (*corners, board[ahead]))
