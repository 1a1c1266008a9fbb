"""Penetration: how far a bullet gets, and what a shot through an obstacle is worth."""

from gunfight.data.record import replace
from gunfight.engine.attack.tree import Step, Volley, chance
from gunfight.engine.queries.attacks.plan import DeclaredAttack
from gunfight.engine.state.commands import Illegal
from gunfight.engine.state.components import Position
from gunfight.grid.lines import Flight, fly, in_sight_limit, low_screen
from gunfight.grid.terrain import Cell


def flight_to(attack: DeclaredAttack, cell: Cell) -> Flight:
    pierces = attack.bullet.pierces if attack.rules.shared.penetration.enabled else 0
    return fly(attack.world.board, attack.position.cell, cell, pierces)


def refuse_if_hidden(attack: DeclaredAttack) -> None:
    if attack.position.down and attack.field_of_view.hides_here(attack.at):
        raise Illegal("Down behind cover: get up to fire across it.")


def refuse_if_blocked(attack: DeclaredAttack, flight: Flight) -> None:
    if not in_sight_limit(attack.position.cell, attack.at):
        raise Illegal("That is beyond the limit of sight.")
    if not flight.reaches:
        raise Illegal(f"Blocked by the {attack.world.board[flight.cells[-1]].name}.")


def screen_of(attack: DeclaredAttack, hider: Position) -> Cell | None:
    """The low obstacle that someone who is down is hidden behind."""
    return low_screen(attack.world.board, hider.cell, attack.position.cell) if hider.down else None


def is_exposed(attack: DeclaredAttack, position: Position) -> bool:
    """Whether a stray bullet could get to them: through a thin wall, perhaps, but not through low cover."""
    if screen_of(attack, position) or (attack.position.down and attack.field_of_view.hides_here(position.cell)):
        return False
    return flight_to(attack, position.cell).reaches


def fired_blind(attack: DeclaredAttack, volley: Volley, on_miss: Step | None) -> Volley:
    """The shooter cannot see the target, so each shot may go wide before it is rolled."""
    percent = 100 - attack.rules.shared.penetration.miss_percent
    shots = (replace(shot, step=chance("penetration", percent, shot.step, on_miss)) for shot in volley.shots)
    return replace(volley, shots=tuple(shots))
