"""The written rules that come as a fighter's turn starts."""

from gunfight.data.record import replace
from gunfight.engine.fight import Fight
from gunfight.engine.queries.fighters import combatant_of, opening_now, opponents
from gunfight.engine.state.components import Counters
from gunfight.engine.state.events import CheckBegan
from gunfight.engine.state.world import Id, Opening
from gunfight.engine.systems.effects import resolve


def forget_speed(fight: Fight, fighter: Id) -> None:
    """A speed that a rule has set lasts until the fighter's next turn."""
    if counters := fight.world.find(fighter, Counters):
        fight.world.put(fighter, replace(counters, inches=None))


def apply_them(fight: Fight, fighter: Id) -> None:
    """A duelist's pick is no turn, so they do not come then."""
    rules, world = fight.rules, fight.world
    if rules.written is None or opening_now(world) is Opening.DUEL:
        return
    engaged = bool(opponents(rules, world, fighter))
    if step := rules.written.at_turn_start(combatant_of(rules, world, fighter), engaged=engaged):
        fight.emit(CheckBegan(fighter, "turn"))
        resolve(fight, step, fighter, fighter)
