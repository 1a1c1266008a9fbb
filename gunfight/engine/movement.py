"""Where a fighter can go and what it costs. These change a world, true or imagined, and nothing reacts."""

from collections.abc import Iterator

from gunfight.data.record import replace
from gunfight.engine.commands import Illegal
from gunfight.engine.components import Aim, Found, Identity, Out, Position, Trained, Turn, Zone
from gunfight.engine.fighters import fighter_at, side_of, victim_of
from gunfight.engine.ruleset import Rules
from gunfight.engine.systems.suppression import zone_cells
from gunfight.engine.world import Id, World
from gunfight.grid.lines import steps_apart
from gunfight.grid.paths import Routes, routes, step_inches
from gunfight.grid.terrain import Cell

_CRAWL_COST = 2


def routes_of(world: World, actor: Id) -> Routes:
    side, identities = side_of(world, actor), world.tables[Identity]
    barred = [position.cell for other, position in world.all(Position) if identities[other].side != side]
    inches = world.get(actor, Turn).inches // _pace(world, actor)
    start = world.get(actor, Position).cell
    # Leaving out those too far off to matter lets the search be remembered.
    near = tuple(cell for cell in barred if steps_apart(cell, start) * world.board.cell_inches <= inches)
    return routes(world.board, start, inches, near)


def reachable(world: World, actor: Id) -> dict[Cell, int]:
    """Every cell that a move could end on, the fighter's own included, with its cost in inches."""
    taken = {position.cell for fighter, position in world.all(Position) if fighter != actor}
    pace = _pace(world, actor)
    return {cell: inches * pace for cell, inches in routes_of(world, actor).stops.items() if cell not in taken}


def route(world: World, actor: Id, to: Cell) -> tuple[Cell, ...]:
    if to not in world.board:
        raise Illegal("That is off the map.")
    if not (terrain := world.board[to]).standable:
        raise Illegal(f"Nobody can stop on the {terrain.name}.")
    if fighter_at(world, to) is not None:
        raise Illegal("Someone is already there.")
    if not (path := routes_of(world, actor).to(to)):
        raise Illegal("Too far to walk this turn." if world.get(actor, Turn).inches else "No movement is left.")
    return path


def strides(world: World, actor: Id, path: tuple[Cell, ...]) -> Iterator[tuple[Cell, ...]]:
    """A path cut at each cell where one could stop. A climb, or passing a friend, is part of a stride."""
    start = 0
    for end, cell in enumerate(path, 1):
        if world.board[cell].standable and fighter_at(world, cell) in (None, actor):
            yield path[start:end]
            start = end


def walk(world: World, actor: Id, path: tuple[Cell, ...]) -> None:
    position, inches = world.get(actor, Position), 0
    for start, end in zip((position.cell, *path), path, strict=False):
        inches += step_inches(world.board, start, end)
        if world.board[end].opaque:
            world.board = world.board.changed(end, world.board[end].worked)
    _spend(world, actor, inches * _pace(world, actor))
    world.put(actor, Position(path[-1], position.down))
    world.remove(actor, Found)


def set_stance(rules: Rules, world: World, actor: Id, down: bool) -> None:
    """Going down is free, and getting up costs half a move."""
    position, turn = world.get(actor, Position), world.get(actor, Turn)
    if position.down == down:
        raise Illegal("Already down." if down else "Already up.")
    if turn.settled:
        raise Illegal("Whoever has fired stays as they are until their next turn.")
    if not down:
        if _is_held_down(rules, world, actor):
            raise Illegal("Pinned until the fire stops.")
        inches = rules.speed(victim_of(rules, world, actor)) // 2
        if turn.inches < inches:
            raise Illegal(f"Getting up takes {inches // 12} ft of movement.")
        _spend(world, actor, inches)
    world.put(actor, Position(position.cell, down))


def work_door(rules: Rules, world: World, actor: Id, door: Cell) -> None:
    feet = rules.common.movement.door_feet
    if door not in world.board or not world.board[door].worked:
        raise Illegal("There is no door there.")
    if steps_apart(world.get(actor, Position).cell, door) != 1:
        raise Illegal("Stand next to the door to work it.")
    bodies = [out.cell for _, out in world.all(Out) if out.leaves_a_body]
    if fighter_at(world, door) is not None or door in bodies:
        raise Illegal("Someone is in the doorway.")
    if world.get(actor, Turn).inches < 12 * feet:
        raise Illegal(f"Working a door takes {feet} ft of movement.")
    _spend(world, actor, 12 * feet)
    world.board = world.board.changed(door, world.board[door].worked)


def _is_held_down(rules: Rules, world: World, actor: Id) -> bool:
    at = world.get(actor, Position).cell[::-1]
    zones = world.all(Zone) if rules.common.suppression.holds else []
    return any(actor in zone.checked and zone_cells(world.board, zone)[at] for _, zone in zones)


def _pace(world: World, actor: Id) -> int:
    return _CRAWL_COST if world.get(actor, Position).down else 1


def _spend(world: World, actor: Id, inches: int) -> None:
    turn = world.get(actor, Turn)
    world.put(actor, replace(turn, inches=turn.inches - inches, walked=turn.walked + inches))
    world.remove(actor, Aim, Trained)
