"""Attacks of opportunity: a free blow at an enemy at arm's length who drops their guard."""

from contextlib import suppress

from gunfight.data.record import replace
from gunfight.engine.fight import Fight
from gunfight.engine.queries.attacks.planner import plan_attack
from gunfight.engine.queries.melee import free_blow, is_only_a_step, provokes, threatening
from gunfight.engine.state.commands import Attack, Command, Illegal
from gunfight.engine.state.components import OpportunityTaken, Position, Turn
from gunfight.engine.state.world import Id
from gunfight.engine.systems.attacks import carry_out
from gunfight.grid.terrain import Cell


def strike_before(fight: Fight, command: Command) -> bool:
    """Returns whether the command drew any blows."""
    is_on = fight.rules.shared.opportunity.enabled
    return is_on and provokes(fight.rules, fight.world, command) and _strike_at(fight, command.actor)


def stops_the_walk(fight: Fight, mover: Id) -> bool:
    """Strike at someone who is about to leave their cell. They go on unless the blows have floored or slowed them."""
    world = fight.world
    if not fight.rules.shared.opportunity.enabled:
        return False
    before = world.get(mover, Position), world.get(mover, Turn)
    return _strike_at(fight, mover) and (world.find(mover, Position), world.find(mover, Turn)) != before


def is_a_careful_step(fight: Fight, mover: Id, path: tuple[Cell, ...]) -> bool:
    """Whether this move is short enough to draw no blow from someone who could otherwise strike."""
    return bool(threatening(fight.rules, fight.world, mover)) and is_only_a_step(fight.rules, fight.world, mover, path)


def end_the_move(fight: Fight, mover: Id) -> None:
    if turn := fight.world.find(mover, Turn):
        fight.world.put(mover, replace(turn, inches=0))


def _strike_at(fight: Fight, victim: Id) -> bool:
    rules, world = fight.rules, fight.world
    enemies = threatening(rules, world, victim)
    for enemy in enemies:
        there = world.find(victim, Position)
        if there and world.find(enemy, Position) and (mode := free_blow(rules, world, enemy)):
            with suppress(Illegal):  # A written rule may refuse it.
                plan = plan_attack(rules, world, Attack(enemy, mode.name, there.cell, 1))
                world.put(enemy, OpportunityTaken())
                carry_out(fight, replace(plan, rules=("attack of opportunity", *plan.rules)))
    return bool(enemies)
