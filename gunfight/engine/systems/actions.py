"""The actions that a ruleset offers, such as aiming and reloading, and aim that lapses when it is not used."""

from gunfight.data.record import replace
from gunfight.engine.fight import Fight
from gunfight.engine.queries.fighters import conditions_of
from gunfight.engine.queries.legality import action_for
from gunfight.engine.queries.view import View
from gunfight.engine.ruleset.offers import UNARMED, Loadout
from gunfight.engine.state.commands import Act, ActionKind
from gunfight.engine.state.components import Aim, Arms, Condition, Conditions, Heading, Position, Tracking
from gunfight.engine.state.events import Acted
from gunfight.engine.state.world import Id, Until
from gunfight.engine.systems.effects import resolve


def act(fight: Fight, view: View, command: Act) -> None:
    """The ruleset has already worked out the fighter as the action leaves them. This writes that into the world."""
    world, actor, action = fight.world, command.actor, action_for(view, command)
    after = action.after
    world.put(actor, after.turn, after.arms, _conditions_after(conditions_of(world, actor), after.conditions))
    if action.kind is not ActionKind.DEFEND:
        world.expire(actor, Until.ACTED)
    target = command.target if action.kind is ActionKind.AIM else None
    if target is not None:
        world.put(actor, Aim(target, after.aim))
    if loot := action.takes:
        # Fists take the gun's slot on the body, so that its other weapons keep theirs.
        fists = fight.rules.weapon(Loadout(UNARMED), after.sheet)
        world.put(loot.body, replace(world.get(loot.body, Arms).replacing(loot.slot, fists), in_hand=0))
    if action.straight:
        world.put(actor, Heading(world.get(actor, Position).cell))
    fight.emit(Acted(actor, action.patient if target is None else target, action.kind, action.deed))
    if action.step:
        resolve(fight, action.step, actor, actor)


def let_aim_lapse(fight: Fight, fighter: Id) -> None:
    """Aim and tracking last through the turn after the one in which they were taken."""
    world = fight.world
    held: tuple[Aim | Tracking | None, ...] = world.find(fighter, Aim), world.find(fighter, Tracking)
    for lapsing in filter(None, held):
        if lapsing.fresh:
            world.put(fighter, replace(lapsing, fresh=False))
        else:
            world.remove(fighter, type(lapsing))


def _conditions_after(held: tuple[Condition, ...], names: tuple[str, ...]) -> Conditions:
    kept = [condition for condition in held if condition.name in names]
    gained = [Condition(name, None, chosen=True) for name in names if all(name != old.name for old in held)]
    return Conditions((*kept, *gained))
