"""Rounds and turns. Whoever is waiting with the highest initiative acts next, and equals act together."""

from gunfight.data.record import replace
from gunfight.engine.fight import Fight
from gunfight.engine.queries.fighters import (
    conditions_of,
    fighting_sides,
    next_turn,
    opening_now,
    side_of,
    standing,
    victim_of,
)
from gunfight.engine.ruleset.offers import LATE
from gunfight.engine.ruleset.shared_figures import TurnOrder
from gunfight.engine.state.components import Initiative, Position, Turn, Waiting
from gunfight.engine.state.events import RoundBegan, TurnBegan
from gunfight.engine.state.world import Id, Opening, Until, World
from gunfight.engine.systems.initiative import HeadStart, spend_ticks


def announce_round(fight: Fight) -> None:
    fight.emit(RoundBegan(fight.world.clock.round))


def queue_fighters(fight: Fight) -> None:
    """Everyone waits for a turn. In a surprise round only the first side does, and a duel sees to its own."""
    world, opening = fight.world, opening_now(fight.world)
    if opening is Opening.DUEL:
        return
    sides = fighting_sides(world)
    for side in sides[:1] if opening is Opening.SURPRISE else sides:
        for fighter in standing(world, side):
            world.put(fighter, Waiting())


def next_up(world: World) -> list[Id]:
    """Those whose turn comes next. There must be someone waiting."""
    places = {fighter: _place(world, fighter) for fighter, _ in world.all(Waiting)}
    highest = max(places.values())
    return [fighter for fighter, place in places.items() if place == highest]


def begin(fight: Fight, fighter: Id) -> None:
    world, rules, opening = fight.world, fight.rules, opening_now(fight.world)
    early = None if opening else world.find(fighter, HeadStart)
    world.expire(fighter, Until.NEXT_TURN)
    turn = Turn(0, settled=True) if opening is Opening.DUEL else next_turn(rules, victim_of(rules, world, fighter))
    world.put(fighter, replace(turn, opening=opening, head_start=early.ticks if early else 0))
    world.clock = replace(world.clock, side=side_of(world, fighter))
    fight.emit(TurnBegan(fighter))


def end(fight: Fight, fighter: Id) -> None:
    world, turn = fight.world, fight.world.get(fighter, Turn)
    world.remove(fighter, Turn)
    if fight.rules.shared.turns.order is TurnOrder.SHOT_CLOCK and not turn.opening:
        spend_ticks(world, fighter, fight.rules.ticks_for(turn))


def with_nothing_left(world: World) -> list[Id]:
    """Those who have a turn, but can do no more with it: not even go down."""
    return [
        fighter
        for fighter, turn in world.all(Turn)
        if not turn.actions and not turn.inches and (turn.settled or world.get(fighter, Position).down)
    ]


def _place(world: World, fighter: Id) -> tuple[int, ...]:
    """Sorts highest for whoever acts first. The side comes last, so that two sides never act together."""
    on_time = all(condition.name != LATE for condition in conditions_of(world, fighter))
    return on_time, *world.get(fighter, Initiative).totals, -side_of(world, fighter)
