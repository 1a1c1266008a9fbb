"""Setting a fight up."""

from gunfight.data.record import Record
from gunfight.dice.source import DiceSource
from gunfight.engine.components import Arms, Frozen, Goal, Identity, Knowledge, Position, Side, Unready, Wounds
from gunfight.engine.fight import Fight
from gunfight.engine.fighters import is_civilian, is_surprised
from gunfight.engine.perception import look
from gunfight.engine.ruleset import Rules
from gunfight.engine.turns import advance, open_round
from gunfight.engine.world import Terms, World
from gunfight.grid.board import Board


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


class Muster(Record):
    """All that a fight starts from, but for its dice."""

    rules: Rules
    board: Board
    terms: Terms
    squads: tuple[Squad, ...]


def open_fight(muster: Muster, dice: DiceSource) -> Fight:
    """Sides are numbered from zero in the order given, and fighters after them."""
    world = World(muster.board, muster.terms)
    fighter = len(muster.squads)
    for side, squad in enumerate(muster.squads):
        world.put(side, squad.side)
        if squad.side.fights:
            world.put(side, Knowledge(), squad.goal)
        for recruit in squad.recruits:
            world.put(fighter, Identity(recruit.name, side), recruit.position, recruit.sheet, recruit.arms, Wounds())
            if recruit.frozen:
                world.put(fighter, Frozen())
            fighter += 1
    fight = Fight(muster.rules, world, dice)
    for fighter, _ in world.all(Position):
        if not is_civilian(world, fighter):
            world.put(fighter, Unready(unaware=is_surprised(world, fighter)))
    look(fight)
    open_round(fight, 0 if muster.terms.opening else 1)
    advance(fight)
    return fight
