"""Bleeding: one who falls has a few rounds in which a friend can get them back into the fight, once."""

from gunfight.data.record import Record, replace
from gunfight.engine.fight import Fight
from gunfight.engine.queries.fighters import after_a_shared_action, combatant_of, endurance_left, is_civilian
from gunfight.engine.ruleset.protocol import Rules
from gunfight.engine.state.commands import PatchUp
from gunfight.engine.state.components import BLEEDING, DEAD, Bleeding, Conditions, Out, Position, Turn, Wounds
from gunfight.engine.state.events import CheckBegan, Dropped, PatchedUp
from gunfight.engine.state.world import Id, Seen, Until, World, component
from gunfight.engine.systems import initiative
from gunfight.engine.systems.perception import bumps_into_someone, hear_of_recovery, look


@component("patched", seen=Seen.IN_SIGHT)
class Patched(Record):
    """The fighter has been patched up once, and will not survive another fall."""


def applies_to(rules: Rules, world: World, fighter: Id) -> bool:
    """Where it does, it takes the place of the ruleset's own ways of falling. Civilians have no friends to come."""
    return rules.shared.first_aid.enabled and not is_civilian(world, fighter)


def fall(rules: Rules, world: World, fighter: Id) -> str:
    """Start the bleeding of someone who falls. Returns how they leave the fight."""
    settings = rules.shared.first_aid
    if world.find(fighter, Patched) or -endurance_left(rules, world, fighter) >= settings.fatal:
        return DEAD
    world.put(fighter, Bleeding(world.clock.round + settings.rounds))
    return BLEEDING


def patch_up(fight: Fight, command: PatchUp) -> None:
    """It takes the helper's action and move. The friend is down where they lay, and acts from the next round."""
    rules, world, actor, friend = fight.rules, fight.world, command.actor, command.friend
    cell, whole = world.get(friend, Out).cell, rules.health(world.get(friend, rules.sheet_type))
    if bumps_into_someone(fight, actor, (cell,)):
        return
    _, rolled = rules.first_aid(combatant_of(rules, world, actor)).roll(fight.dice)
    left = min(max(1, rolled), whole)
    world.put(friend, Position(cell, down=True), Wounds(whole - left), Patched())
    world.remove(friend, Out, Bleeding, Conditions)
    initiative.fall_in(world, friend)
    world.put(actor, replace(after_a_shared_action(rules, world.get(actor, Turn)), inches=0, actions=0))
    world.expire(actor, Until.ACTED)
    hear_of_recovery(fight, friend)
    look(fight)
    fight.emit(PatchedUp(friend, actor, left))


def bleed(fight: Fight) -> None:
    world = fight.world
    for fighter, wound in world.all(Bleeding):
        if wound.until <= world.clock.round:
            world.remove(fighter, Bleeding)
            world.put(fighter, replace(world.get(fighter, Out), how=DEAD))
            fight.emit(CheckBegan(fighter, BLEEDING))
            fight.emit(Dropped(fighter, fighter, DEAD))
