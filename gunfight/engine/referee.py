"""Commands in, events out."""

from typing import assert_never

from gunfight.engine import movement
from gunfight.engine.attack.tree import Drop
from gunfight.engine.choices import action_for, check, turn_after_watch
from gunfight.engine.commands import Act, Attack, Command, Draw, EndTurn, Move, SetStance, Watch, WorkDoor
from gunfight.engine.components import Aim, Arms, Condition, Conditions, DuelPick, Found, Overwatch, Position, Trained
from gunfight.engine.events import Acted, DoorWorked, Entry, Sighted, StanceChanged, Stepped, Watching
from gunfight.engine.fight import Fight
from gunfight.engine.fighters import conditions_of, hostile, side_of
from gunfight.engine.goals import is_an_exit
from gunfight.engine.offers import UNARMED, ActionKind, Loadout
from gunfight.engine.perception import look
from gunfight.engine.planning import plan_attack
from gunfight.engine.resolution import carry_out, resolve
from gunfight.engine.systems.morale import check_morale
from gunfight.engine.systems.reactions import overwatch, sweep_zones
from gunfight.engine.turns import advance, end_turn
from gunfight.engine.view import View
from gunfight.engine.world import Id
from gunfight.grid.terrain import Cell


def play(fight: Fight, command: Command) -> list[Entry]:
    """Carry out one command of the side that is to act. An `Illegal` one changes nothing."""
    world, actor, already = fight.world, command.actor, len(fight.log)
    view = fight.view(world.clock.side)
    check(view, command)
    match command:
        case Move():
            _move(fight, view, command)
        case SetStance():
            _set_stance(fight, command)
        case WorkDoor():
            movement.work_door(fight.rules, world, actor, command.door)
            fight.tell(DoorWorked(actor, command.door, opened=not world.board[command.door].opaque))
            look(fight)
            sweep_zones(fight)
        case Attack():
            carry_out(fight, plan_attack(fight.rules, world, command))
        case Act():
            _act(fight, view, command)
        case Watch():
            world.put(actor, turn_after_watch(view, command), Overwatch(command.mode, command.risk_limit))
            fight.tell(Watching(actor, command.mode))
        case Draw():
            world.put(actor, DuelPick(command.pick))
            end_turn(fight, actor)
        case EndTurn():
            end_turn(fight, actor)
        case _:
            assert_never(command)
    check_morale(fight)
    advance(fight)
    return fight.log[already:]


def _move(fight: Fight, view: View, command: Move) -> None:
    """It stops short at a new sighting of an enemy, or on coming under fire."""
    world, side, actor = fight.world, view.side, command.actor
    for stride in movement.strides(view.world, actor, movement.route(view.world, actor, command.to)):
        if _bumps(fight, actor, stride):
            return
        already = len(fight.log)
        doors = [cell for cell in stride if world.board[cell].opaque]
        movement.walk(world, actor, stride)
        for door in doors:
            fight.tell(DoorWorked(actor, door, opened=True))
        look(fight)
        fight.tell(Stepped(actor, stride[-1]))
        sighted = any(
            isinstance(entry.event, Sighted) and side in entry.audience and hostile(world, actor, entry.event.fighter)
            for entry in fight.log[already:]
        )
        stopped = _draws_fire(fight, actor) or sighted
        if world.find(actor, Position) and is_an_exit(world, actor):
            resolve(fight, Drop("escaped"), actor, actor)
            return
        if stopped:
            return


def _bumps(fight: Fight, actor: Id, stride: tuple[Cell, ...]) -> bool:
    """Someone unseen is in the way: behind the door, or down behind what was to be climbed."""
    world, side = fight.world, side_of(fight.world, actor)
    for fighter, position in world.all(Position):
        if position.cell in stride and side_of(world, fighter) != side:
            found = world.find(fighter, Found) or Found(())
            world.put(fighter, Found((*found.by, side)))
            look(fight)
            return True
    return False


def _set_stance(fight: Fight, command: SetStance) -> None:
    movement.set_stance(fight.rules, fight.world, command.actor, command.down)
    # It is seen by whoever had them in sight while they were up.
    if not command.down:
        look(fight)
    fight.tell(StanceChanged(command.actor, command.down))
    if command.down:
        look(fight)
    else:
        _draws_fire(fight, command.actor)


def _draws_fire(fight: Fight, mover: Id) -> bool:
    shot_at = overwatch(fight, mover)
    return mover in sweep_zones(fight) or shot_at


def _act(fight: Fight, view: View, command: Act) -> None:
    world, actor, action = fight.world, command.actor, action_for(view, command)
    after, target = action.after, command.target if action.kind is ActionKind.AIM else None
    held = conditions_of(world, actor)
    gained = [Condition(name, None, chosen=True) for name in after.conditions if all(name != c.name for c in held)]
    world.put(actor, after.turn, after.arms, Conditions((*(c for c in held if c.name in after.conditions), *gained)))
    if action.kind is not ActionKind.DEFEND:
        world.remove(actor, Aim, Trained)
    if target is not None:
        world.put(actor, Aim(target, after.aim))
    if loot := action.takes:
        left = world.get(loot.body, Arms).weapons
        bare = fight.rules.weapon(Loadout(UNARMED), after.sheet)
        world.put(loot.body, Arms((*left[: loot.slot], bare, *left[loot.slot + 1 :])))
    fight.tell(Acted(actor, target, action.kind, action.deed))
    if action.step:
        resolve(fight, action.step, actor, actor)
