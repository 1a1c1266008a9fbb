"""Who is aiming at a fighter, and what would make them fire out of turn."""

from gunfight.engine.queries.fighters import hostile, sees
from gunfight.engine.ruleset.protocol import Rules
from gunfight.engine.state.components import Aim, Position
from gunfight.engine.state.world import Id, World


def aim_is_held(rules: Rules) -> bool:
    """Whether someone who has aimed fires as soon as their target moves or acts."""
    return rules.shared.overwatch.enabled and rules.shared.overwatch.follows_aim


def aiming_at(world: World, fighter: Id) -> list[Id]:
    return [aimer for aimer, aim in world.all(Aim) if aim.target == fighter]


def holding_aim_on(rules: Rules, world: World, fighter: Id) -> list[Id]:
    """The enemies who would fire first, if the fighter were to move or act from where they are."""
    if not aim_is_held(rules) or not (here := world.find(fighter, Position)):
        return []
    enemies = (aimer for aimer in aiming_at(world, fighter) if hostile(world, aimer, fighter))
    return [enemy for enemy in enemies if sees(world, world.get(enemy, Position), here)]
