"""Who takes part in a fight, and the world that they start in."""

from gunfight.data.record import Record, replace
from gunfight.engine.queries.fighters import is_surprised, standing
from gunfight.engine.ruleset.protocol import Rules
from gunfight.engine.state.components import Arms, Goal, Identity, Knowledge, Position, Side, Unready, Wounds
from gunfight.engine.state.world import Id, Setup, World
from gunfight.engine.systems.civilians import Frozen
from gunfight.grid.board import Board
from gunfight.grid.terrain import OBJECTIVE


class Recruit(Record):
    name: str
    position: Position
    sheet: object
    arms: Arms
    frozen: bool = False


class Squad(Record):
    side: Side
    recruits: tuple[Recruit, ...]
    goal: Goal
    ward: Recruit | None = None
    """Whom the side must protect. It goes into the goal once they have an id."""


class Lineup(Record):
    """All that a fight starts from, but for its dice."""

    rules: Rules
    board: Board
    setup: Setup
    squads: tuple[Squad, ...]
    also_placing: tuple[Id, ...] = ()
    """The AI's sides that choose where to start, when the humans' do."""


def populate(lineup: Lineup) -> World:
    """Spawn the sides and their fighters. A lineup always gives the same ids."""
    world = World(lineup.board, lineup.setup)
    squads = {world.spawn(squad.side): squad for squad in lineup.squads}
    fighters = {recruit: enlist(world, side, recruit) for side, squad in squads.items() for recruit in squad.recruits}
    for side, squad in squads.items():
        if squad.side.fights:
            goal = replace(squad.goal, ward=fighters[squad.ward] if squad.ward else None)
            world.put(side, Knowledge(), _with_the_objective(lineup, goal))
            for fighter in standing(world, side):
                world.put(fighter, Unready(unaware=is_surprised(world, fighter)))
    return world


def _with_the_objective(lineup: Lineup, goal: Goal) -> Goal:
    """Under rules where the objective is held for rounds, that is the goal of each side that has no other."""
    rounds = lineup.rules.shared.objective.hold
    if not rounds or not lineup.setup.objective or goal.hold or goal.escape or goal.survive:
        return goal
    return replace(goal, place=lineup.board.marked(OBJECTIVE), hold=rounds)


def enlist(world: World, side: Id, recruit: Recruit) -> Id:
    fighter = world.spawn(Identity(recruit.name, side), recruit.position, recruit.sheet, recruit.arms, Wounds())
    if recruit.frozen:
        world.put(fighter, Frozen())
    return fighter
