"""Rolling for who goes first. A turn order is a matter of who shares a roll."""

from itertools import groupby

from gunfight.dice.expression import Dice
from gunfight.engine.attack.tree import Modifiers, RollKind, total
from gunfight.engine.components import Initiative
from gunfight.engine.events import Rolled
from gunfight.engine.fight import Fight
from gunfight.engine.fighters import figure_of
from gunfight.engine.world import Id

Team = list[Id]

_MOST_REROLLS = 20


def roll_initiative(fight: Fight, sides: list[Team]) -> None:
    order = fight.rules.common.turns.order
    teams = [side for side in sides if side] if order == "side" else [[f] for side in sides for f in side]
    if order == "shot-clock":
        # Counts fall by different amounts and meet again, so every fighter needs a tiebreak of their own.
        for (fighter,) in teams:
            fight.world.put(fighter, Initiative((_team_roll(fight, [fighter]), fight.dice.face(1000), -fighter)))
    else:
        _rank(fight, teams, ())


def initiative_total(fight: Fight, fighter: Id, dice: Dice, modifiers: Modifiers, rule: str) -> int:
    faces, result = dice.roll(fight.dice)
    result += total(modifiers)
    fight.tell(Rolled(fighter, fighter, rule, RollKind.TABLE, dice, faces, modifiers, result, 0, "", True))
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
    every = {fighter: fight.rules.initiative(figure_of(fight.rules, fight.world, fighter)) for fighter in team}
    quickest = max(team, key=lambda fighter: total(every[fighter][1]))
    return initiative_total(fight, quickest, *every[quickest], "initiative")
