"""Rounds and turns. Whoever is waiting with the highest initiative acts next, and equals act together."""

from gunfight.data.record import replace
from gunfight.engine.components import (
    Aim,
    Initiative,
    Out,
    Overwatch,
    Position,
    Trained,
    Turn,
    Unready,
    Waiting,
    Zone,
)
from gunfight.engine.conditions import count_down
from gunfight.engine.effects import spend_shots
from gunfight.engine.ending import end_if_decided, end_if_stalled
from gunfight.engine.events import Reacted, RoundBegan, TurnBegan
from gunfight.engine.fight import Fight
from gunfight.engine.fighters import conditions_of, fighting_sides, side_of, standing, victim_of
from gunfight.engine.initiative import roll_initiative
from gunfight.engine.offers import LATE
from gunfight.engine.perception import forget_old_noises
from gunfight.engine.resolution import resolve
from gunfight.engine.systems import duel
from gunfight.engine.systems.civilians import run_for_cover
from gunfight.engine.world import Id, World


def advance(fight: Fight) -> None:
    """Go on until someone has a choice to make, or the fight is over."""
    world = fight.world
    while not end_if_decided(fight):
        if spent := [f for f, turn in world.all(Turn) if _is_spent(turn, world.get(f, Position))]:
            end_turn(fight, spent[0])
        elif world.all(Turn):
            return
        elif world.all(Waiting):
            _begin_turns(fight)
        elif duel.is_due(world):
            duel.shoot_it_out(fight)
        elif end_if_stalled(fight):
            return
        else:
            run_for_cover(fight)
            open_round(fight, world.clock.round + 1)


def open_round(fight: Fight, number: int) -> None:
    world = fight.world
    world.clock = replace(world.clock, round=number)
    forget_old_noises(world)
    fight.tell(RoundBegan(number))
    sides = [standing(world, side) for side in fighting_sides(world)]
    if not number and world.terms.opening == "duel":
        for place, duelist in enumerate(duel.duelists(world)):
            world.put(duelist, Initiative((-place,)), Waiting())
        return
    order = fight.rules.common.turns
    if order.reroll or order.order == "shot-clock" or not world.all(Initiative):
        roll_initiative(fight, sides)
    for side in sides if number else sides[:1]:
        for fighter in side:
            world.put(fighter, Waiting())
    for fighter, out in world.all(Out):
        if step := fight.rules.upkeep(victim_of(fight.rules, world, fighter), out.how):
            fight.tell(Reacted(fighter, "bleeding"))
            resolve(fight, step, fighter, fighter)


def end_turn(fight: Fight, fighter: Id) -> None:
    world, turn = fight.world, fight.world.get(fighter, Turn)
    world.remove(fighter, Turn)
    if fight.rules.common.turns.order == "shot-clock" and not turn.opening:
        spend_shots(world, fighter, fight.rules.turn_cost(turn))
    held: tuple[Aim | Trained | None, ...] = world.find(fighter, Aim), world.find(fighter, Trained)
    for lapsing in filter(None, held):
        if lapsing.fresh:
            world.put(fighter, replace(lapsing, fresh=False))
        else:
            world.remove(fighter, type(lapsing))
    count_down(fight, fighter)


def _is_spent(turn: Turn, position: Position) -> bool:
    return not turn.actions and not turn.inches and (turn.settled or position.down)


def _begin_turns(fight: Fight) -> None:
    world, rules = fight.world, fight.rules
    waiting = {fighter: _place(world, fighter) for fighter, _ in world.all(Waiting)}
    highest = max(waiting.values())
    opening = "" if world.clock.round else world.terms.opening
    for fighter, place in waiting.items():
        if place == highest:
            world.remove(fighter, Waiting, Overwatch, Zone, Unready)
            turn = Turn(0, settled=True) if opening == "duel" else rules.fresh_turn(victim_of(rules, world, fighter))
            world.put(fighter, replace(turn, opening=opening))
            world.clock = replace(world.clock, side=side_of(world, fighter))
            fight.tell(TurnBegan(fighter))


def _place(world: World, fighter: Id) -> tuple[int, ...]:
    late = any(condition.name == LATE for condition in conditions_of(world, fighter))
    return not late, *world.get(fighter, Initiative).totals, -side_of(world, fighter)
