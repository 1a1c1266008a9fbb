"""When a side's nerve is tested, and how: at its first loss and at half its strength, and never for a human's side."""

from gunfight.engine.attack.tree import Drop, Step
from gunfight.engine.queries.fighters import side_of, victim_of
from gunfight.engine.ruleset.offers import stat_block
from gunfight.engine.ruleset.protocol import Rules
from gunfight.engine.state.components import ESCAPED, Control, Identity, Out, Side
from gunfight.engine.state.world import Id, World


def checks_due(world: World, side: Id, *, unmet: int = 0, more_lost: int = 0) -> int:
    """How many of its two checks a side's losses call for. A view lacks the `unmet`, who have never been seen."""
    fallen = [fighter for fighter, out in world.all(Out) if side_of(world, fighter) == side and out.how != ESCAPED]
    lost = len(fallen) + more_lost
    if not lost:
        return 0
    everyone = sum(identity.side == side for _, identity in world.all(Identity)) + unmet
    return 2 if 2 * lost >= everyone else 1


def has_nerves(rules: Rules, world: World, fighter: Id) -> bool:
    """Under rules that have no morale, only those whose stat block gives them a score do."""
    if world.get(side_of(world, fighter), Side).control is not Control.AI:
        return False
    return rules.shared.morale.enabled or bool(_score(rules, world, fighter))


def morale_check(rules: Rules, world: World, fighter: Id, breaks: Drop) -> Step:
    if score := _score(rules, world, fighter):
        return rules.morale_by_score(score, breaks)
    return rules.morale(victim_of(rules, world, fighter), breaks)


def _score(rules: Rules, world: World, fighter: Id) -> int:
    return stat_block(world.get(fighter, rules.sheet_type)).morale
