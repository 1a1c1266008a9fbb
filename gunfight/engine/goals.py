"""Ways to win or lose besides being the last side standing."""

from gunfight.data.record import replace
from gunfight.engine.components import Blame, Goal, Out, Position
from gunfight.engine.fighters import eyes_of, fighting_sides, is_civilian, side_of, standing
from gunfight.engine.world import Id, World
from gunfight.grid.lines import steps_apart

HELD, ESCAPED, SURVIVED, WARD_LOST, DISGRACED = "held", "escaped", "survived", "ward lost", "civilians hurt"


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


def blame(world: World, attacker: Id, victim: Id) -> None:
    side = side_of(world, attacker)
    hurt = civilians_hurt(world, side)
    if is_civilian(world, victim) and not is_civilian(world, attacker) and victim not in hurt:
        world.put(side, Blame((*hurt, victim)))


def failure(world: World, side: Id) -> str:
    """Why this side has lost, though it may have fighters left."""
    goal = goal_of(world, side)
    if goal.ward is not None and (out := world.find(goal.ward, Out)) and out.how != ESCAPED:
        return WARD_LOST
    return DISGRACED if len(civilians_hurt(world, side)) > goal.spare else ""


def got_out(world: World) -> Id | None:
    return next((side for side, goal in world.all(Goal) if 0 < goal.escape <= escaped(world, side)), None)


def close_round(world: World) -> tuple[Id, str] | None:
    """Count the round toward holding and lasting. Returns the side that it wins for, and how."""
    for side in fighting_sides(world):
        goal = goal_of(world, side)
        if goal.hold and _holders(world, goal) == [side]:
            world.put(side, goal := replace(goal, held=goal.held + 1))
            if goal.held >= goal.hold:
                return side, HELD
        if 0 < goal.survive <= world.clock.round and standing(world, side):
            return side, SURVIVED
    return None


def _holders(world: World, goal: Goal) -> list[Id]:
    """The sides with someone on the place, or next to it."""
    return [
        side
        for side in fighting_sides(world)
        if any(steps_apart(eye.cell, cell) <= 1 for eye in eyes_of(world, side) for cell in goal.place)
    ]
