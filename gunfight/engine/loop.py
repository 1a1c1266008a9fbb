"""The engine's entry point: commands in, events out. This is the one place that says in what order systems run."""

from collections.abc import Callable
from typing import assert_never

from gunfight.data.record import replace
from gunfight.dice.source import DiceSource
from gunfight.engine.fight import Fight
from gunfight.engine.lineup import Lineup, populate
from gunfight.engine.queries.attacks.planner import plan_attack, usable_mode
from gunfight.engine.queries.fighters import combatant_of
from gunfight.engine.queries.legality import check, refusal
from gunfight.engine.queries.routes import route, strides
from gunfight.engine.queries.view import View
from gunfight.engine.state.commands import (
    Act,
    Attack,
    Command,
    Draw,
    EndTurn,
    Move,
    PatchUp,
    Place,
    SetStance,
    ThrowSmoke,
    Watch,
    WorkDoor,
)
from gunfight.engine.state.components import Placing, Position, Turn, Waiting
from gunfight.engine.state.events import LogEntry
from gunfight.engine.state.world import Id
from gunfight.engine.systems import (
    actions,
    civilians,
    conditions,
    cones,
    duel,
    ending,
    first_aid,
    initiative,
    lulls,
    morale,
    movement,
    opportunity,
    overwatch,
    perception,
    placing,
    smoke,
    turn_rules,
    turns,
)
from gunfight.engine.systems.attacks import carry_out
from gunfight.grid.paths import path_inches
from gunfight.grid.terrain import Cell

ROUND_BEGINS: list[Callable[[Fight], None]] = [
    perception.forget_old_noises,
    turns.announce_round,
    duel.face_off,
    initiative.roll_if_due,
    turns.queue_fighters,
    conditions.check_the_fallen,
]
TURN_BEGINS: list[Callable[[Fight, Id], None]] = [
    turn_rules.forget_speed,
    conditions.let_lapse,
    turns.begin,
    turn_rules.apply_them,
]
SOMEONE_ACTS: list[Callable[[Fight, Command], bool]] = [overwatch.fire_before, opportunity.strike_before]
"""Before a command is obeyed. Each returns whether it attacked the actor, who goes on only if they still can."""
SOMEONE_MOVES: list[Callable[[Fight, Id], bool]] = [overwatch.fire_held_aim, overwatch.fire_on, cones.fire_on]
"""After each stride, and after getting up. Each returns whether it fired on the mover, which stops their move."""
COMMAND_ENDS: list[Callable[[Fight], None]] = [morale.check_if_due]
TURN_ENDS: list[Callable[[Fight, Id], None]] = [
    lulls.drop_guard,
    turns.end,
    actions.let_aim_lapse,
    conditions.count_down,
    perception.forget_pin,
]
ROUND_ENDS: list[Callable[[Fight], None]] = [first_aid.bleed, smoke.clear, civilians.run_for_cover]


def open_fight(lineup: Lineup, dice: DiceSource) -> Fight:
    """A new fight, run up to the first choice that someone has to make."""
    fight = Fight(lineup.rules, populate(lineup), dice)
    placing.mark_out_zones(fight.world, lineup.also_placing)
    perception.look(fight)
    _begin_when_placed(fight)
    advance(fight)
    return fight


def play(fight: Fight, command: Command, view: View | None = None) -> list[LogEntry]:
    """Carry out one command of the side that is to act. An `Illegal` one changes nothing.

    A caller who has just taken that side's `view` may pass it, to save making it again.
    """
    already, view = len(fight.log), view or fight.view(fight.world.clock.side)
    check(view, command)
    if fight.world.all(Placing):
        _obey_while_placing(fight, command)
    elif not _is_interrupted(fight, command) or not refusal(view := fight.view(view.side), command):
        _obey(fight, view, command)
    for system in COMMAND_ENDS:
        system(fight)
    advance(fight)
    return fight.log[already:]


def advance(fight: Fight) -> None:
    """Go on until someone has a choice to make, or the fight is over."""
    world = fight.world
    while not ending.end_if_decided(fight):
        if spent := turns.with_nothing_left(world):
            _end_turn(fight, spent[0])
        elif world.all(Turn):
            return
        elif world.all(Waiting):
            _begin_turns(fight)
        elif duel.is_due(world):
            duel.shoot_it_out(fight)
        elif ending.end_if_stalled(fight):
            return
        else:
            for system in ROUND_ENDS:
                system(fight)
            _begin_round(fight, world.clock.round + 1)


def _begin_when_placed(fight: Fight) -> None:
    if fight.world.all(Placing):
        placing.call_the_next_side(fight.world)
    else:
        perception.look(fight)
        _begin_round(fight, 0 if fight.world.setup.opening else 1)


def _obey_while_placing(fight: Fight, command: Command) -> None:
    match command:
        case Place():
            placing.place(fight.world, command)
        case SetStance():
            placing.set_stance(fight.world, command)
        case EndTurn():
            placing.finish(fight.world)
            _begin_when_placed(fight)


def _obey(fight: Fight, view: View, command: Command) -> None:
    match command:
        case Move():
            _move(fight, view, command)
        case SetStance():
            movement.change_stance(fight, command)
            if not command.down:
                _draws_fire(fight, command.actor)
        case WorkDoor():
            movement.work_door(fight, command)
            cones.sweep(fight)
        case Attack():
            _attack(fight, view, command)
        case Act():
            actions.act(fight, view, command)
        case Watch():
            overwatch.go_on_watch(fight, view, command)
        case ThrowSmoke():
            smoke.throw(fight, command)
        case PatchUp():
            first_aid.patch_up(fight, command)
            cones.sweep(fight)
        case Place():
            raise AssertionError("It is legal only while placing.")
        case Draw():
            duel.take_pick(fight, command)
            _end_turn(fight, command.actor)
        case EndTurn():
            _end_turn(fight, command.actor)
        case _:
            assert_never(command)


def _move(fight: Fight, view: View, command: Move) -> None:
    """A move stops short at someone in the way, at a new sighting of an enemy, or on coming under fire."""
    actor = command.actor
    if overwatch.fire_held_aim(fight, actor):
        return
    path = route(view.world, actor, command.to)
    is_careful = opportunity.is_a_careful_step(fight, actor, path)
    for stride in strides(view.world, actor, path):
        if perception.bumps_into_someone(fight, actor, stride):
            return
        if not is_careful and opportunity.stops_the_walk(fight, actor):
            return
        sighted = movement.take_stride(fight, actor, stride)
        if is_careful:
            opportunity.end_the_move(fight, actor)
        fired_on = _draws_fire(fight, actor)
        gone = ending.leave_if_at_an_exit(fight, actor)
        if sighted or fired_on or gone:
            return


def _attack(fight: Fight, view: View, command: Attack) -> None:
    modes = view.rules.modes(combatant_of(view.rules, view.world, command.actor))
    if usable_mode(modes, command.mode).run_up:
        has_arrived = _run_up(fight, command, plan_attack(view.rules, view.world, command).run_up)
        if not has_arrived or refusal(fight.view(view.side), command):
            if turn := fight.world.find(command.actor, Turn):
                fight.world.put(command.actor, replace(turn, inches=0, actions=0))
            return
    carry_out(fight, plan_attack(fight.rules, fight.world, command))


def _run_up(fight: Fight, command: Attack, cells: tuple[Cell, ...]) -> bool:
    """Unlike a move, it goes on under fire for as long as the fighter can. Returns whether they got there."""
    world, actor = fight.world, command.actor
    inches = path_inches(world.board, world.get(actor, Position).cell, cells)
    world.put(actor, replace(world.get(actor, Turn), inches=inches, mode=command.mode))
    for cell in cells:
        if perception.bumps_into_someone(fight, actor, (cell,)) or opportunity.stops_the_walk(fight, actor):
            return False
        movement.take_stride(fight, actor, (cell,))
        _draws_fire(fight, actor)
        if world.find(actor, Position) != Position(cell) or not world.get(actor, Turn).actions:
            return False
    return True


def _is_interrupted(fight: Fight, command: Command) -> bool:
    attacked = [system(fight, command) for system in SOMEONE_ACTS if fight.world.find(command.actor, Position)]
    return any(attacked)


def _draws_fire(fight: Fight, mover: Id) -> bool:
    fired = [system(fight, mover) for system in SOMEONE_MOVES]
    return any(fired)


def _begin_round(fight: Fight, number: int) -> None:
    fight.world.clock = replace(fight.world.clock, round=number)
    for system in ROUND_BEGINS:
        system(fight)


def _begin_turns(fight: Fight) -> None:
    for fighter in turns.next_up(fight.world):
        for system in TURN_BEGINS:
            if fight.world.find(fighter, Position):  # An earlier system may have taken them out of the fight.
                system(fight, fighter)


def _end_turn(fight: Fight, fighter: Id) -> None:
    for system in TURN_ENDS:
        system(fight, fighter)
