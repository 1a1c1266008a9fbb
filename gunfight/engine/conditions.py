"""Conditions wearing off, as the one who suffers them ends a turn."""

from gunfight.data.record import replace
from gunfight.engine.components import Conditions
from gunfight.engine.events import Reacted, Recovered
from gunfight.engine.fight import Fight
from gunfight.engine.resolution import resolve
from gunfight.engine.world import Id


def count_down(fight: Fight, fighter: Id) -> None:
    if not (conditions := fight.world.find(fighter, Conditions)):
        return
    older = [replace(c, turns=c.turns if c.fresh or not c.turns else c.turns - 1, fresh=False) for c in conditions.held]
    lasting = tuple(c for c in older if c.turns is None or c.turns > 0)
    fight.world.put(fighter, Conditions(lasting))
    for name in dict.fromkeys(c.name for c in older if c.turns == 0):
        if step := fight.rules.expires(name):
            fight.tell(Reacted(fighter, name))
            resolve(fight, step, fighter, fighter)
        elif all(name != kept.name for kept in lasting):
            fight.tell(Recovered(fighter, name))
