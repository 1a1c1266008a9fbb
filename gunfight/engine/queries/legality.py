"""Whether a command is legal. It is judged on the side's view, so a refusal gives nothing away."""

from typing import assert_never

from gunfight.data.names import unknown
from gunfight.data.record import replace
from gunfight.engine.queries.attacks.planner import plan_attack, usable_mode
from gunfight.engine.queries.fighters import combatant_of, fighter_at, is_pinned, sees
from gunfight.engine.queries.first_aid import check_patching
from gunfight.engine.queries.routes import ONLY_CRAWL, door_inches, route, stance_inches
from gunfight.engine.queries.smoke import cloud_from
from gunfight.engine.queries.view import View
from gunfight.engine.ruleset.offers import Action
from gunfight.engine.ruleset.protocol import Rules
from gunfight.engine.state.commands import (
    BEATS,
    PLAIN,
    Act,
    ActionKind,
    Attack,
    Command,
    Draw,
    EndTurn,
    Illegal,
    Move,
    PatchUp,
    Place,
    SetStance,
    Shape,
    ThrowSmoke,
    Watch,
    WorkDoor,
)
from gunfight.engine.state.components import Placing, Position, Turn
from gunfight.engine.state.world import Opening


def check(view: View, command: Command) -> None:
    """Raise `Illegal`, with the reason, if the command cannot be carried out."""
    rules, world = view.rules, view.world
    if world.clock.ending:
        raise Illegal("The fight is over.")
    if command.actor not in view.ready:
        raise Illegal("It is not that fighter's turn.")
    if world.get(command.actor, Turn).opening is Opening.DUEL and not isinstance(command, Draw):
        raise Illegal("In a duel, there is only the draw.")
    if world.get(command.actor, Turn).opening is Opening.PLACING:
        _check_placing(view, command)
        return
    if is_pinned(world, command.actor) and isinstance(command, Attack | Act | Watch | ThrowSmoke | PatchUp):
        raise Illegal(ONLY_CRAWL)
    match command:
        case Place():
            raise Illegal("The fight has begun.")
        case ThrowSmoke():
            cloud_from(rules, world, command)
        case PatchUp():
            check_patching(rules, world, command)
        case Draw():
            if world.get(command.actor, Turn).opening is not Opening.DUEL:
                raise Illegal("This is no duel.")
            if command.pick not in duel_picks(rules):
                raise Illegal(unknown("pick", command.pick, duel_picks(rules)))
        case Move():
            route(world, command.actor, command.to)
        case SetStance():
            stance_inches(rules, world, command.actor, down=command.down)
        case WorkDoor():
            door_inches(rules, world, command.actor, command.door)
        case Attack():
            plan_attack(rules, world, command)
        case Act():
            action_for(view, command)
        case Watch():
            turn_after_watch(view, command)
        case EndTurn():
            pass
        case _:
            assert_never(command)


def _check_placing(view: View, command: Command) -> None:
    if not isinstance(command, Place | SetStance | EndTurn):
        raise Illegal("The fight has not begun. Choose where to start first.")
    if not isinstance(command, Place):
        return
    if command.to not in view.world.get(view.side, Placing).zone:
        raise Illegal("That is outside the ground that this side starts on.")
    if (someone := fighter_at(view.world, command.to)) is not None and not view.is_own(someone):
        raise Illegal("Someone is there already.")


def duel_picks(rules: Rules) -> tuple[str, ...]:
    return tuple(BEATS) if rules.shared.duel.picks else (PLAIN,)


def refusal(view: View, command: Command) -> str:
    """Return the reason why a command is illegal, or "" if it is legal."""
    try:
        check(view, command)
    except Illegal as why:
        return str(why)
    return ""


def action_for(view: View, command: Act) -> Action:
    world = view.world
    offered = view.rules.actions(combatant_of(view.rules, world, command.actor, command.target))
    action = next((action for action in offered if action.name == command.action), None)
    if action is None:
        raise Illegal(unknown("action", command.action, (action.name for action in offered)))
    if action.refusal:
        raise Illegal(action.refusal)
    if action.kind is ActionKind.AIM:
        there = world.get(command.target, Position) if command.target in view.enemies else None
        if not there or not sees(world, world.get(command.actor, Position), there):
            raise Illegal("Aiming needs an enemy in this fighter's own sight.")
    return action


def turn_after_watch(view: View, command: Watch) -> Turn:
    if not view.rules.shared.overwatch.enabled:
        raise Illegal("These rules have no overwatch.")
    combatant = combatant_of(view.rules, view.world, command.actor)
    mode = usable_mode(view.rules.modes(combatant), command.mode)
    if mode.shape is not Shape.SHOT or mode.only_at:
        raise Illegal("Overwatch needs a gun and a direct fire mode.")
    if combatant.turn.attacks or combatant.turn.mode:
        raise Illegal("Overwatch takes all of the turn's attacks.")
    return replace(view.rules.after_attack(combatant, mode, 1), inches=0, actions=0)
