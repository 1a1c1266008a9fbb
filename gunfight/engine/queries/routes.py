"""Where a fighter can go, and what walking, getting up and working a door cost."""

from collections.abc import Iterator

from gunfight.engine.queries.attacks.suppression import cone_cells
from gunfight.engine.queries.fighters import fighter_at, is_pinned, side_of, slowness, victim_of
from gunfight.engine.ruleset.protocol import Rules
from gunfight.engine.state.commands import Illegal
from gunfight.engine.state.components import Cone, Heading, Identity, Out, Position, Turn
from gunfight.engine.state.world import Id, World
from gunfight.grid.lines import steps_apart
from gunfight.grid.paths import Routes, open_ground_inches, routes
from gunfight.grid.terrain import Cell

ONLY_CRAWL = "Pinned: this turn they can only crawl."


def routes_of(world: World, actor: Id) -> Routes:
    side = side_of(world, actor)
    identities = world.tables[Identity]
    barred = [position.cell for other, position in world.all(Position) if identities[other].side != side]
    inches = world.get(actor, Turn).inches // slowness(world, actor)
    start = world.get(actor, Position).cell
    # Fighters who are out of reach are left out, so that a cached search still serves after they move.
    near = tuple(cell for cell in barred if steps_apart(cell, start) * world.board.cell_inches <= inches)
    return routes(world.board.in_clear_air, start, inches, near)


def reachable(world: World, actor: Id) -> dict[Cell, int]:
    """Every cell that a move could end on, the fighter's own included, with its cost in inches."""
    taken = {position.cell for fighter, position in world.all(Position) if fighter != actor}
    pace = slowness(world, actor)
    stops = {cell: inches * pace for cell, inches in routes_of(world, actor).stops.items() if cell not in taken}
    if world.find(actor, Heading):
        return {cell: inches for cell, inches in stops.items() if not inches or _is_ahead(world, actor, cell, inches)}
    return stops


def route(world: World, actor: Id, to: Cell) -> tuple[Cell, ...]:
    if to not in world.board:
        raise Illegal("That is off the map.")
    if not (terrain := world.board[to]).standable:
        raise Illegal(f"Nobody can stop on the {terrain.name}.")
    if fighter_at(world, to) is not None:
        raise Illegal("Someone is already there.")
    if not (path := routes_of(world, actor).to(to)):
        raise Illegal("Too far to walk this turn." if world.get(actor, Turn).inches else "No movement is left.")
    if world.find(actor, Heading) and to not in reachable(world, actor):
        raise Illegal("This move must go straight on, over clear ground.")
    return path


def strides(world: World, actor: Id, path: tuple[Cell, ...]) -> Iterator[tuple[Cell, ...]]:
    """Cut a path into pieces that each end where the fighter could stop, so never on an obstacle or a friend."""
    start = 0
    for end, cell in enumerate(path, 1):
        if world.board[cell].standable and fighter_at(world, cell) in (None, actor):
            yield path[start:end]
            start = end


def stance_inches(rules: Rules, world: World, actor: Id, *, down: bool) -> int:
    """Return the movement that it costs to go down (none) or get up (half a move), or raise `Illegal`."""
    turn = world.get(actor, Turn)
    if world.get(actor, Position).down == down:
        raise Illegal("Already down." if down else "Already up.")
    if turn.settled:
        raise Illegal("Whoever has fired stays as they are until their next turn.")
    if down:
        return 0
    if is_pinned(world, actor):
        raise Illegal(ONLY_CRAWL)
    if _is_held_down(rules, world, actor):
        raise Illegal("Pinned until the fire stops.")
    inches = rules.speed(victim_of(rules, world, actor)) // 2
    if turn.inches < inches:
        raise Illegal(f"Getting up takes {inches // 12} ft of movement.")
    return inches


def door_inches(rules: Rules, world: World, actor: Id, door: Cell) -> int:
    """What opening or shutting a door costs. Raises `Illegal` if it cannot be done."""
    feet = rules.shared.movement.door_feet
    if door not in world.board or not world.board[door].worked:
        raise Illegal("There is no door there.")
    if steps_apart(world.get(actor, Position).cell, door) != 1:
        raise Illegal("Stand next to the door to work it.")
    bodies = [out.cell for _, out in world.all(Out) if out.leaves_a_body]
    if fighter_at(world, door) is not None or door in bodies:
        raise Illegal("Someone is in the doorway.")
    if world.get(actor, Turn).inches < 12 * feet:
        raise Illegal(f"Working a door takes {feet} ft of movement.")
    return 12 * feet


def _is_ahead(world: World, actor: Id, cell: Cell, inches: int) -> bool:
    """Whether the whole move would be no longer than the shortest that there could be, from where it began."""
    shortest = open_ground_inches(world.board, world.get(actor, Heading).origin, cell)
    return world.get(actor, Turn).walked + inches <= shortest


def _is_held_down(rules: Rules, world: World, actor: Id) -> bool:
    x, y = world.get(actor, Position).cell
    cones = world.all(Cone) if rules.shared.suppression.holds else []
    return any(actor in cone.checked and cone_cells(world.board, cone)[y, x] for _, cone in cones)
