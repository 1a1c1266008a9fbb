"""Initiative: who goes first. The turn orders differ only in who shares a roll, and in when it is made."""

from itertools import groupby

from gunfight.data.record import Record
from gunfight.dice.expression import AnyDice, for_the_log
from gunfight.dice.modifiers import Modifiers, total
from gunfight.engine.fight import Fight
from gunfight.engine.queries.fighters import combatant_of, fighting_sides, opening_now, side_of, standing
from gunfight.engine.ruleset.shared_figures import TurnOrder
from gunfight.engine.state.components import Initiative, Waiting
from gunfight.engine.state.events import Rolled, RollKind
from gunfight.engine.state.world import Id, Opening, Seen, Until, World, component

Team = list[Id]

_MOST_REROLLS = 20


@component("head start", "ticks", seen=Seen.NEVER, until=[Until.FALLEN, Until.NEXT_TURN])
class HeadStart(Record):
    """It is passed on to the fighter's first turn of the round."""

    ticks: int


def roll_if_due(fight: Fight) -> None:
    """Initiative is rolled for the first round that is no duel, and again each round if the rules say so."""
    world, turns = fight.world, fight.rules.shared.turns
    due = turns.reroll or turns.order is TurnOrder.SHOT_CLOCK or not world.all(Initiative)
    if due and opening_now(world) is not Opening.DUEL:
        _roll(fight, [standing(world, side) for side in fighting_sides(world)])


def fall_in(world: World, fighter: Id) -> None:
    """Someone who missed the roll acts with the first of their side, or else with whoever is last."""
    places = world.all(Initiative)
    if places and not world.find(fighter, Initiative) and opening_now(world) is not Opening.DUEL:
        friends = (place for other, place in places if side_of(world, other) == side_of(world, fighter))
        last = min((place for _, place in places), key=lambda place: place.totals)
        world.put(fighter, next(friends, last))


def spend_ticks(world: World, fighter: Id, ticks: int) -> None:
    """Move down the shot clock. Whoever is still above zero has another turn to come."""
    count, *tiebreaks = world.get(fighter, Initiative).totals
    world.put(fighter, Initiative((count - ticks, *tiebreaks)))
    if count > ticks:
        world.put(fighter, Waiting())
    else:
        world.remove(fighter, Waiting)


def _roll(fight: Fight, sides: list[Team]) -> None:
    order = fight.rules.shared.turns.order
    if order is TurnOrder.SIDE:
        teams = [side for side in sides if side]
    else:
        teams = [[fighter] for side in sides for fighter in side]
    if order is TurnOrder.SHOT_CLOCK:
        # Counts fall by different amounts and meet again, so every fighter needs a tiebreak of their own.
        for (fighter,) in teams:
            fight.world.put(fighter, Initiative((_team_roll(fight, [fighter]), fight.dice.face(1000), -fighter)))
            if ticks := fight.rules.head_start(fight.world.get(fighter, fight.rules.sheet_type)):
                fight.world.put(fighter, HeadStart(ticks))
    else:
        _rank(fight, teams, ())


def initiative_total(fight: Fight, fighter: Id, dice: AnyDice, modifiers: Modifiers, rule: str) -> int:
    faces, result = dice.roll(fight.dice)
    result += total(modifiers)
    fight.emit(Rolled(fighter, fighter, rule, RollKind.TABLE, for_the_log(dice), faces, modifiers, result, 0, "", True))
    return result


def _rank(fight: Fight, teams: list[Team], earlier: tuple[int, ...]) -> None:
    """Ties are rolled again among themselves. Dice that can never break one leave it to the order listed."""
    hopeless = len(earlier) >= _MOST_REROLLS
    rolled = [(-place if hopeless else _team_roll(fight, team), team) for place, team in enumerate(teams)]
    for result, group in groupby(sorted(rolled), key=lambda pair: pair[0]):
        tied = [team for _, team in group]
        if len(tied) > 1:
            _rank(fight, tied, (*earlier, result))
        else:
            for fighter in tied[0]:
                fight.world.put(fighter, Initiative((*earlier, result)))


def _team_roll(fight: Fight, team: Team) -> int:
    """A team rolls as its quickest member."""
    every = {fighter: fight.rules.initiative(combatant_of(fight.rules, fight.world, fighter)) for fighter in team}
    quickest = max(team, key=lambda fighter: total(every[fighter][1]))
    return initiative_total(fight, quickest, *every[quickest], "initiative")
