"""What a fall would do to the morale of those who are left."""

from gunfight.ai.beliefs.enemies import Beliefs
from gunfight.engine.attack.odds import odds
from gunfight.engine.attack.tree import Drop
from gunfight.engine.queries.fighters import side_of
from gunfight.engine.queries.forecast import SOMEONE
from gunfight.engine.queries.morale import checks_due, has_nerves, morale_check
from gunfight.engine.state.components import FLED, Identity, Out
from gunfight.engine.state.world import Id

_MOST_WHO_BREAK = 3


def would_break(beliefs: Beliefs, fighter: Id) -> float:
    """How many of their friends would break if this fighter fell. Each is taken to be as steady as they are."""
    rules, world, side = beliefs.view.rules, beliefs.view.world, side_of(beliefs.view.world, fighter)
    if fighter >= SOMEONE or not has_nerves(rules, world, fighter):
        return 0
    unmet = 0 if side == beliefs.view.side else beliefs.unmet
    if checks_due(world, side, unmet=unmet, more_lost=1) == checks_due(world, side, unmet=unmet):
        return 0
    up = sum(identity.side == side and not world.find(one, Out) for one, identity in world.all(Identity))
    chance = odds(morale_check(rules, world, fighter, Drop(FLED)), 1).drop
    return min(_MOST_WHO_BREAK, chance * (up + unmet - 1))
