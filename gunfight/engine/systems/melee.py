"""A blow at someone within arm's length."""

from gunfight.data.record import replace
from gunfight.engine.attack.tree import each
from gunfight.engine.commands import Illegal
from gunfight.engine.fighters import fighter_at, within_reach
from gunfight.engine.plan import Declared, Plan
from gunfight.grid.terrain import Cover


def plan_melee(attack: Declared) -> Plan:
    rules, world = attack.rules, attack.world
    target = fighter_at(world, attack.at)
    if target is None or not within_reach(rules, world, attack.position.cell, attack.at):
        raise Illegal("Nobody is within arm's length there.")
    volleys = rules.attack(replace(attack.situation(target), cover=Cover.NONE))
    return Plan(attack, each(*volleys), rules.after_attack(attack.figure, attack.mode, attack.shots), target)
