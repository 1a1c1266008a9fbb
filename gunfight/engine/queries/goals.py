"""How near each side is to winning or losing by its goal, or by the objective."""

from gunfight.engine.queries.fighters import eyes_of, fighting_sides, side_of
from gunfight.engine.ruleset.protocol import Rules
from gunfight.engine.state.components import BLEEDING, ESCAPED, Blame, Goal, Out, Position
from gunfight.engine.state.world import Id, World
from gunfight.grid.board import Board, per_ground
from gunfight.grid.lines import steps_apart
from gunfight.grid.terrain import NEIGHBORS, Cell

LAST_STANDING, QUIET_ROUNDS, ROUND_LIMIT = "last standing", "quiet rounds", "round limit"
HELD, SURVIVED, WARD_LOST, DISGRACED = "held", "survived", "ward lost", "civilians hurt"
RETREATED = "retreated"
"""With `ESCAPED`, these are the causes of an `Ending`."""

_NO_GOAL = Goal()


def goal_of(world: World, side: Id) -> Goal:
    return world.find(side, Goal) or _NO_GOAL


def civilians_hurt(world: World, side: Id) -> tuple[Id, ...]:
    blamed = world.find(side, Blame)
    return blamed.civilians if blamed else ()


def escaped(world: World, side: Id) -> int:
    return sum(out.how == ESCAPED and side_of(world, fighter) == side for fighter, out in world.all(Out))


def is_an_exit(world: World, fighter: Id) -> bool:
    goal = goal_of(world, side_of(world, fighter))
    return bool(goal.escape) and world.get(fighter, Position).cell in goal.place


def failure(world: World, side: Id) -> str:
    """Return the cause if this side has failed its goal, even with fighters left, or "" if it has not."""
    goal = goal_of(world, side)
    if goal.ward is not None and (out := world.find(goal.ward, Out)) and out.how not in (ESCAPED, BLEEDING):
        return WARD_LOST
    return DISGRACED if len(civilians_hurt(world, side)) > goal.spare else ""


def got_out(world: World) -> Id | None:
    """Return the side that has got enough fighters to its exit to win, if there is one."""
    return next((side for side, goal in world.all(Goal) if 0 < goal.escape <= escaped(world, side)), None)


def holders(rules: Rules, world: World, goal: Goal) -> list[Id]:
    """Return the sides that have someone on the goal's place, or next to it."""
    return [
        side for side in fighting_sides(world) if any(holds(rules, position, goal) for position in eyes_of(world, side))
    ]


def holds(rules: Rules, position: Position, goal: Goal) -> bool:
    if position.down and rules.shared.objective.must_stand:
        return False
    return any(steps_apart(position.cell, cell) <= 1 for cell in goal.place)


@per_ground
def around(board: Board, place: tuple[Cell, ...]) -> tuple[Cell, ...]:
    """The cells from which a place is held."""
    near = ((x + dx, y + dy) for x, y in place for dx, dy in ((0, 0), *NEIGHBORS))
    return tuple(cell for cell in dict.fromkeys(near) if cell in board and board[cell].standable)


def quiet_rounds_left(rules: Rules, world: World) -> int | None:
    """How many rounds, this one included, can pass without damage before the objective decides it."""
    if not world.setup.objective or world.clock.last_violence is None:
        return None
    return world.clock.last_violence + rules.shared.turns.quiet_rounds + 1 - world.clock.round
