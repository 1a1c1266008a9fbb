"""How a fight ends: one side left, too many quiet rounds, or the round limit."""

from gunfight.data.record import replace
from gunfight.engine import goals
from gunfight.engine.attack.tree import Drop
from gunfight.engine.components import Identity, Position, Turn
from gunfight.engine.events import Ended
from gunfight.engine.fight import Fight
from gunfight.engine.fighters import eyes_of, fighting_sides, standing
from gunfight.engine.resolution import resolve
from gunfight.engine.ruleset import Rules
from gunfight.engine.world import Ending, Id, World
from gunfight.grid.paths import walking_inches
from gunfight.grid.terrain import OBJECTIVE

LAST_STANDING, QUIET_ROUNDS, ROUND_LIMIT = "last standing", "quiet rounds", "round limit"


def end_if_decided(fight: Fight) -> bool:
    world, cause = fight.world, LAST_STANDING
    if (away := goals.got_out(world)) is not None:
        _end(fight, away, goals.ESCAPED)
        return True
    left = _sides_left(world)
    for side in left.copy():
        if failed := goals.failure(world, side):
            left.remove(side)
            cause = failed
            for fighter in standing(world, side) if left[1:] else ():
                resolve(fight, Drop("fled"), fighter, fighter)
    if len(left) <= 1:
        _end(fight, left[0] if left else None, cause)
    return len(left) <= 1


def end_if_stalled(fight: Fight) -> bool:
    """Call as a round closes."""
    world = fight.world
    if won := goals.close_round(world):
        _end(fight, *won)
    elif quiet_rounds_left(fight.rules, world) == 1:
        _end(fight, _nearest_the_objective(world), QUIET_ROUNDS)
    elif world.clock.round >= world.terms.round_limit:
        _end(fight, None, ROUND_LIMIT)
    return world.clock.ending is not None


def quiet_rounds_left(rules: Rules, world: World) -> int | None:
    """How many rounds, this one included, can pass without damage before the objective decides it."""
    if not world.terms.objective or world.clock.stirred is None:
        return None
    return world.clock.stirred + rules.common.turns.quiet_rounds + 1 - world.clock.round


def _sides_left(world: World) -> list[Id]:
    identities = world.tables[Identity]
    present = {identities[fighter].side for fighter, _ in world.all(Position)}
    return [side for side in fighting_sides(world) if side in present]


def _nearest_the_objective(world: World) -> Id | None:
    inches = walking_inches(world.board, world.board.marked(OBJECTIVE))
    nearest = {side: min(inches[eye.cell[::-1]] for eye in eyes_of(world, side)) for side in _sides_left(world)}
    leaders = [side for side, distance in nearest.items() if distance == min(nearest.values())]
    return leaders[0] if len(leaders) == 1 else None


def _end(fight: Fight, winner: Id | None, cause: str) -> None:
    world = fight.world
    world.clock = replace(world.clock, ending=Ending(winner, cause))
    for fighter, _ in world.all(Turn):
        world.remove(fighter, Turn)
    fight.tell(Ended(winner, cause))
