"""Rounds and turns. Whoever is waiting with the highest initiative acts next, and equals act together."""

from collections.abc import Callable
from dataclasses import replace
from itertools import groupby

from gunfight.engine.attack.tree import RollKind
from gunfight.engine.components import Aim, Conditions, Initiative, Overwatch, Position, Turn, Waiting, Zone
from gunfight.engine.ending import end_if_decided, end_if_stalled
from gunfight.engine.events import Recovered, Rolled, RoundBegan, TurnBegan
from gunfight.engine.fight import Fight
from gunfight.engine.fighters import fighting_sides, side_of, standing, victim_of
from gunfight.engine.perception import forget_old_noises
from gunfight.engine.world import Id, World

Team = list[Id]

_MOST_REROLLS = 20

_TEAMS: dict[str, Callable[[list[Team]], list[Team]]] = {
    "individual": lambda sides: [[fighter] for side in sides for fighter in side],
    "side": lambda sides: [side for side in sides if side],
}


def advance(fight: Fight) -> None:
    """Go on until someone has a choice to make, or the fight is over."""
    world = fight.world
    end_if_decided(fight)
    while not world.clock.ending:
        for fighter, turn in world.all(Turn):
            if _is_spent(turn, world.get(fighter, Position)):
                end_turn(fight, fighter)
        if world.all(Turn):
            return
        if world.all(Waiting):
            _begin_turns(fight)
        elif not end_if_stalled(fight):
            open_round(fight, world.clock.round + 1)


def open_round(fight: Fight, number: int) -> None:
    world, order = fight.world, fight.rules.common.turns
    world.clock = replace(world.clock, round=number)
    forget_old_noises(world)
    fight.tell(RoundBegan(number))
    sides = [standing(world, side) for side in fighting_sides(world)]
    if order.reroll or not world.all(Initiative):
        _roll_initiative(fight, _TEAMS[order.order](sides), ())
    for side in sides if number else sides[:1]:
        for fighter in side:
            world.put(fighter, Waiting())


def end_turn(fight: Fight, fighter: Id) -> None:
    world = fight.world
    world.remove(fighter, Turn)
    if (aim := world.find(fighter, Aim)) and aim.round != world.clock.round:
        world.remove(fighter, Aim)
    if conditions := world.find(fighter, Conditions):
        older = [c if c.turns is None else replace(c, turns=c.turns - 1) for c in conditions.held]
        lasting = tuple(c for c in older if c.turns is None or c.turns > 0)
        world.put(fighter, Conditions(lasting))
        for name in dict.fromkeys(c.name for c in older if all(c.name != kept.name for kept in lasting)):
            fight.tell(Recovered(fighter, name))


def _is_spent(turn: Turn, position: Position) -> bool:
    return not turn.actions and not turn.inches and (turn.settled or position.down)


def _begin_turns(fight: Fight) -> None:
    world = fight.world
    waiting = {fighter: world.get(fighter, Initiative).totals for fighter, _ in world.all(Waiting)}
    highest = max(waiting.values())
    for fighter, totals in waiting.items():
        if totals == highest:
            world.remove(fighter, Waiting, Overwatch, Zone)
            world.put(fighter, fight.rules.fresh_turn(victim_of(fight.rules, world, fighter)))
            world.clock = replace(world.clock, side=side_of(world, fighter))
            fight.tell(TurnBegan(fighter))


def _roll_initiative(fight: Fight, teams: list[Team], earlier: tuple[int, ...]) -> None:
    """Ties are rolled again among themselves. Dice that can never break one leave it to the order listed."""
    hopeless = len(earlier) >= _MOST_REROLLS
    rolled = [(-place if hopeless else _team_roll(fight, team), team) for place, team in enumerate(teams)]
    for total, group in groupby(sorted(rolled), key=lambda pair: pair[0]):
        tied = [team for _, team in group]
        if len(tied) > 1:
            _roll_initiative(fight, tied, (*earlier, total))
        else:
            for fighter in tied[0]:
                fight.world.put(fighter, Initiative((*earlier, total)))


def _team_roll(fight: Fight, team: Team) -> int:
    """A team rolls with its quickest member's modifiers."""
    rules, world = fight.rules, fight.world
    every = {f: rules.initiative(world.get(f, rules.sheet_type), _is_surprised(world, f)) for f in team}
    quickest = max(team, key=lambda fighter: sum(modifier.value for modifier in every[fighter]))
    dice, modifiers = rules.common.turns.initiative, every[quickest]
    faces, result = dice.roll(fight.dice)
    total = result + sum(modifier.value for modifier in modifiers)
    fight.tell(
        Rolled(quickest, quickest, "initiative", RollKind.TABLE, dice, faces, modifiers, total, 0, "", True)
    )
    return total


def _is_surprised(world: World, fighter: Id) -> bool:
    return world.terms.surprise and side_of(world, fighter) != fighting_sides(world)[0]
