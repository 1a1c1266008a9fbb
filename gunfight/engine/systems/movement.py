"""Movement: walking, going down and getting up, and working doors.

The functions that take a `World` tell nobody and draw no fire, so the AI and the previews use them on a copy of a view.
"""

from itertools import pairwise

from gunfight.data.record import replace
from gunfight.engine.fight import Fight
from gunfight.engine.queries.fighters import eyes_of, hostile, in_sight_of, side_of, slowness
from gunfight.engine.queries.routes import door_inches, route, stance_inches
from gunfight.engine.queries.view import View
from gunfight.engine.ruleset.protocol import Rules
from gunfight.engine.state.commands import SetStance, WorkDoor
from gunfight.engine.state.components import Aim, Position, Turn
from gunfight.engine.state.events import DoorWorked, Sighted, StanceChanged, Stepped, perceived_by
from gunfight.engine.state.world import Id, Until, World
from gunfight.engine.systems.perception import look, look_after_a_step
from gunfight.grid.paths import step_inches
from gunfight.grid.terrain import Cell


def take_stride(fight: Fight, actor: Id, stride: tuple[Cell, ...]) -> bool:
    """Walk to the next cell where one could stop. Returns whether that brought a new enemy into sight."""
    world, already = fight.world, len(fight.log)
    doors = [cell for cell in stride if world.board[cell].opaque]
    walk_path(world, actor, stride)
    for door in doors:
        fight.emit(DoorWorked(actor, door, opened=True))
    if doors:
        look(fight)
    else:
        look_after_a_step(fight, actor)
    news = perceived_by(side_of(world, actor), fight.log[already:]) if len(fight.log) > already else []
    fight.emit(Stepped(actor, stride[-1]))
    return any(isinstance(event, Sighted) and hostile(world, actor, event.fighter) for event in news)


def change_stance(fight: Fight, command: SetStance) -> None:
    set_stance(fight.rules, fight.world, command.actor, down=command.down)
    # It is seen by whoever has them in sight while they are up: before they go down, or after they get up.
    if not command.down:
        look(fight)
    fight.emit(StanceChanged(command.actor, command.down))
    if command.down:
        look(fight)


def work_door(fight: Fight, command: WorkDoor) -> None:
    world, door = fight.world, command.door
    _spend(world, command.actor, door_inches(fight.rules, world, command.actor, door))
    world.board = world.board.changed(door, world.board[door].worked)
    fight.emit(DoorWorked(command.actor, door, opened=not world.board[door].opaque))
    look(fight)


def walk_to(world: World, actor: Id, to: Cell) -> None:
    walk_path(world, actor, route(world, actor, to))


def walk_path(world: World, actor: Id, path: tuple[Cell, ...]) -> None:
    """Closed doors on the way are opened."""
    position, inches = world.get(actor, Position), 0
    for start, end in pairwise((position.cell, *path)):
        inches += step_inches(world.board, start, end)
        if world.board[end].opaque:
            world.board = world.board.changed(end, world.board[end].worked)
    _spend(world, actor, inches * slowness(world, actor))
    world.put(actor, Position(path[-1], position.down))
    world.expire(actor, Until.WALKED)


def set_stance(rules: Rules, world: World, actor: Id, *, down: bool) -> None:
    inches = stance_inches(rules, world, actor, down=down)
    if not down:
        _spend(world, actor, inches)
    elif rules.shared.movement.going_down_spoils_aim:
        world.remove(actor, Aim)
    world.put(actor, Position(world.get(actor, Position).cell, down))


def after_walking(view: View, actor: Id, to: Cell) -> View:
    """The view as it would be there, if nothing new came into sight and nobody reacted."""
    moved = view.copy()
    world = moved.world
    walk_to(world, actor, to)
    eyes = eyes_of(world, view.side)
    everyone = world.all(Position)
    for (fighter, _), seen in zip(everyone, in_sight_of(world, eyes, [at for _, at in everyone]), strict=True):
        if not seen:
            world.remove(fighter, Position)
    return moved


def _spend(world: World, actor: Id, inches: int) -> None:
    turn = world.get(actor, Turn).with_string_ended()
    world.put(actor, replace(turn, inches=turn.inches - inches, walked=turn.walked + inches))
    world.expire(actor, Until.MOVED)
