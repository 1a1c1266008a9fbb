"""What Enter would do with the cursor where it is."""

from typing import TypeAlias

from gunfight.data.record import Record
from gunfight.engine.queries.forecast import Forecast, forecast_blind
from gunfight.engine.queries.routes import reachable, route
from gunfight.engine.queries.view import View
from gunfight.engine.ruleset.offers import Mode
from gunfight.engine.state.commands import Attack, Illegal, Move, WorkDoor
from gunfight.engine.state.components import Position
from gunfight.engine.state.world import Id
from gunfight.grid.paths import way
from gunfight.grid.terrain import Cell


class Walk(Record):
    command: Move
    path: tuple[Cell, ...]
    inches: int
    beyond: tuple[Cell, ...]
    """The rest of the way, when the cursor is farther than this turn's move."""


class Try(Record):
    """An attack in one mode: its forecast, or why it cannot be made."""

    mode: Mode
    command: Attack
    forecast: Forecast | None
    refusal: str = ""


class Choose(Record):
    fighter: Id


Preview: TypeAlias = Walk | Try | WorkDoor | Choose | None


def try_attack(view: View, actor: Id, mode: Mode, at: Cell, shots: int | None = None) -> Try:
    command = Attack(actor, mode.name, at, shots)
    try:
        return Try(mode, command, forecast_blind(view, command))
    except Illegal as why:
        return Try(mode, command, None, str(why))


def walk_toward(view: View, actor: Id, goal: Cell) -> Walk | None:
    world = view.world
    here, within = world.get(actor, Position).cell, reachable(world, actor)
    path = (goal,) if goal in within else way(world.board, here, goal)
    stops = [cell for cell in path if cell in within and cell != here]
    if not stops or not world.board[goal].standable:
        return None
    stop = stops[-1]
    return Walk(Move(actor, stop), route(world, actor, stop), within[stop], path[path.index(stop) + 1 :])
