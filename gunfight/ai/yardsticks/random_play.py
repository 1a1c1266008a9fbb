"""`random`: any legal command. A fixed yardstick, and a way to shake out the engine."""

from collections.abc import Sequence
from typing import TypeVar

from gunfight.ai.player import Mind
from gunfight.engine.queries.fighters import combatant_of
from gunfight.engine.queries.legality import refusal
from gunfight.engine.queries.routes import reachable
from gunfight.engine.queries.view import View
from gunfight.engine.state.commands import Act, Attack, Command, EndTurn, Move, SetStance, Watch, WorkDoor
from gunfight.engine.state.components import Position
from gunfight.grid.board import cells_of
from gunfight.grid.field_of_view import field_of_view
from gunfight.grid.terrain import NEIGHBORS

T = TypeVar("T")


def choose(view: View, mind: Mind) -> Command:
    def any_of(things: Sequence[T]) -> T:
        return things[mind.pick(len(things))]

    world, actor = view.world, any_of(view.ready)
    here, combatant = world.get(actor, Position), combatant_of(view.rules, world, actor)
    commands: list[Command] = [
        EndTurn(actor),
        SetStance(actor, not here.down),
        Move(actor, any_of(list(reachable(world, actor)))),
    ]
    beside = [(here.cell[0] + dx, here.cell[1] + dy) for dx, dy in NEIGHBORS]
    commands += [WorkDoor(actor, cell) for cell in beside if cell in world.board and world.board[cell].worked]
    target = any_of(view.enemies) if view.enemies else None
    commands += [Act(actor, action.name, target) for action in view.rules.actions(combatant)]
    for mode in view.rules.modes(combatant):
        marks = [any_of(cells_of(field_of_view(world.board, here.cell).clear))]
        if target is not None:
            marks.append(world.get(target, Position).cell)
        commands += [Attack(actor, mode.name, cell, 1 + mind.pick(mode.most)) for cell in marks]
        commands.append(Watch(actor, mode.name))
    while True:  # Ending the turn is always legal, so this stops.
        command = commands.pop(mind.pick(len(commands)))
        if not refusal(view, command):
            return command
