"""How a fight ends: one side left, a goal, too many quiet rounds, or the round limit."""

from gunfight.data.record import replace
from gunfight.engine.attack.tree import Drop
from gunfight.engine.fight import Fight
from gunfight.engine.queries.fighters import eyes_of, fighting_sides, standing
from gunfight.engine.queries.goals import (
    HELD,
    LAST_STANDING,
    QUIET_ROUNDS,
    RETREATED,
    ROUND_LIMIT,
    SURVIVED,
    failure,
    goal_of,
    got_out,
    holders,
    is_an_exit,
    quiet_rounds_left,
)
from gunfight.engine.state.components import ESCAPED, FLED, Bleeding, Identity, Position, Turn
from gunfight.engine.state.events import Ended, Held
from gunfight.engine.state.world import Ending, Id, World
from gunfight.engine.systems.effects import resolve
from gunfight.grid.paths import walking_inches
from gunfight.grid.terrain import OBJECTIVE


def end_if_decided(fight: Fight) -> bool:
    """End the fight if a side has escaped, or if at most one is left in it. Returns whether it is over."""
    world = fight.world
    cause = LAST_STANDING
    if (away := got_out(world)) is not None:
        _end(fight, away, ESCAPED)
        return True
    left = _sides_left(world)
    for side in left.copy():
        if failed := failure(world, side):
            left.remove(side)
            cause = failed
            if len(left) > 1:  # The fight goes on without them.
                for fighter in standing(world, side):
                    resolve(fight, Drop(FLED), fighter, fighter)
    if len(left) <= 1:
        _end(fight, left[0] if left else None, cause)
    return len(left) <= 1


def end_if_stalled(fight: Fight) -> bool:
    """As a round closes, end the fight on a timed goal, quiet rounds or the round limit. Returns whether it is over."""
    world = fight.world
    if won := _count_the_round(fight):
        _end(fight, *won)
    elif quiet_rounds_left(fight.rules, world) == 1:
        _end(fight, _nearest_the_objective(world), QUIET_ROUNDS)
    elif world.clock.round >= world.setup.round_limit:
        _end(fight, None, ROUND_LIMIT)
    return world.clock.ending is not None


def retreat(fight: Fight, side: Id) -> None:
    """End a fight between two sides, with everyone where they are, in favor of the other."""
    _end(fight, next(other for other in fighting_sides(fight.world) if other != side), RETREATED)


def leave_if_at_an_exit(fight: Fight, fighter: Id) -> bool:
    leaves = fight.world.find(fighter, Position) is not None and is_an_exit(fight.world, fighter)
    if leaves:
        resolve(fight, Drop(ESCAPED), fighter, fighter)
    return leaves


def _count_the_round(fight: Fight) -> tuple[Id, str] | None:
    """Count the round toward goals of holding a place or surviving. Returns the winner and the cause, if any."""
    world = fight.world
    for side in fighting_sides(world):
        goal = goal_of(world, side)
        if goal.hold and holders(fight.rules, world, goal) == [side]:
            goal = replace(goal, held=goal.held + 1)
            world.put(side, goal)
            fight.emit(Held(side, goal.held, goal.hold))
            if goal.held >= goal.hold:
                return side, HELD
        # A ward who lies bleeding has to be patched up first.
        is_ward_safe = goal.ward is None or not world.find(goal.ward, Bleeding)
        if 0 < goal.survive <= world.clock.round and standing(world, side) and is_ward_safe:
            return side, SURVIVED
    return None


def _sides_left(world: World) -> list[Id]:
    identities = world.tables[Identity]
    present = {identities[fighter].side for fighter in world.tables.get(Position, ())}
    return [side for side in fighting_sides(world) if side in present]


def _nearest_the_objective(world: World) -> Id | None:
    inches = walking_inches(world.board, world.board.marked(OBJECTIVE))
    nearest = {}
    for side in _sides_left(world):
        cells = [eye.cell for eye in eyes_of(world, side)]
        nearest[side] = min(inches[y, x] for x, y in cells)
    leaders = [side for side, distance in nearest.items() if distance == min(nearest.values())]
    return leaders[0] if len(leaders) == 1 else None


def _end(fight: Fight, winner: Id | None, cause: str) -> None:
    world = fight.world
    world.clock = replace(world.clock, ending=Ending(winner, cause))
    for fighter, _ in world.all(Turn):
        world.remove(fighter, Turn)
    fight.emit(Ended(winner, cause))
