"""What Enter would do with the cursor where it is."""

from collections.abc import Mapping
from typing import TypeAlias

from gunfight.data.record import Record
from gunfight.engine.queries.fighters import combatant_of, next_turn, victim_of, within_reach
from gunfight.engine.queries.forecast import Forecast, forecast_blind
from gunfight.engine.queries.legality import refusal, turn_after_watch
from gunfight.engine.queries.routes import reachable, route
from gunfight.engine.queries.smoke import cloud_from
from gunfight.engine.queries.view import View
from gunfight.engine.ruleset.offers import Mode
from gunfight.engine.state.commands import (
    Act,
    ActionKind,
    Attack,
    Command,
    EndTurn,
    Illegal,
    Move,
    PatchUp,
    Place,
    ThrowSmoke,
    Watch,
    WorkDoor,
)
from gunfight.engine.state.components import Aim, Cloud, Out, Position
from gunfight.engine.state.world import Id
from gunfight.engine.systems.movement import after_walking
from gunfight.grid.paths import walking_inches, way
from gunfight.grid.terrain import Cell


class Walk(Record):
    command: Move
    path: tuple[Cell, ...]
    inches: int
    beyond: tuple[Cell, ...]
    """The rest of the way, when the cursor is farther than this turn's move."""


class Try(Record):
    """An attack in one mode: its forecast, or why it cannot be made."""

    mode: Mode
    command: Attack
    forecast: Forecast | None
    refusal: str = ""


class Choose(Record):
    fighter: Id


class Smoke(Record):
    """A throw of smoke: its cloud, or why it cannot be made."""

    command: ThrowSmoke
    cloud: Cloud | None
    refusal: str = ""


class Aid(Record):
    """Going to a friend who is bleeding."""

    command: PatchUp
    walk: Walk | None
    refusal: str
    """Why they cannot be patched up in this turn, even after the walk."""

    @property
    def commands(self) -> tuple[Command, ...]:
        walks = (self.walk.command,) if self.walk else ()
        return walks if self.refusal else (*walks, self.command)


class Finish(Record):
    """Ending, with one key, the turns of those who have nothing more to decide."""

    verb: str
    commands: tuple[Command, ...]


Preview: TypeAlias = Walk | Try | Smoke | Aid | Finish | Place | WorkDoor | Choose | None


def try_attack(view: View, actor: Id, mode: Mode, at: Cell, shots: int | None = None) -> Try:
    command = Attack(actor, mode.name, at, shots)
    try:
        return Try(mode, command, forecast_blind(view, command))
    except Illegal as why:
        return Try(mode, command, None, str(why))


def try_after_aiming(view: View, actor: Id, mode: Mode, target: Id) -> Forecast | None:
    """An attack in the fighter's next turn, if they aimed now and the target stayed as they are."""
    rules, later = view.rules, view.copy()
    offered = rules.actions(combatant_of(rules, view.world, actor, target))
    aim = next((action for action in offered if action.kind is ActionKind.AIM), None)
    if not aim or refusal(view, Act(actor, aim.name, target)):
        return None
    later.world.put(actor, Aim(target, aim.after.aim), next_turn(rules, victim_of(rules, view.world, actor)))
    return try_attack(later, actor, mode, view.world.get(target, Position).cell).forecast


def try_smoke(view: View, actor: Id, at: Cell) -> Smoke:
    command = ThrowSmoke(actor, at)
    why = refusal(view, command)
    return Smoke(command, None if why else cloud_from(view.rules, view.world, command), why)


def go_to_aid(view: View, actor: Id, friend: Id) -> Aid:
    """By the shortest walk that ends beside them, or else as far toward them as this turn goes."""
    world, command = view.world, PatchUp(actor, friend)
    body, within = world.get(friend, Out).cell, reachable(world, actor)
    beside = [cell for cell in within if cell != body and within_reach(view.rules, world, cell, body)]
    if not beside:
        return Aid(command, walk_toward(view, actor, body), "Too far to reach in this turn.")
    walk = walk_toward(view, actor, min(beside, key=within.__getitem__))
    return Aid(command, walk, refusal(after_walking(view, actor, walk.command.to) if walk else view, command))


def finish_the_march(view: View, modes: Mapping[Id, str]) -> Finish:
    """Everyone who can go on overwatch does, in the mode that was last chosen for them."""
    orders = [command for fighter in view.ready for command in _watch_or_end(view, fighter, modes.get(fighter))]
    return Finish("all watch" if any(isinstance(order, Watch) for order in orders) else "end turn", tuple(orders))


def _watch_or_end(view: View, fighter: Id, chosen: str | None) -> tuple[Command, ...]:
    modes = view.rules.modes(combatant_of(view.rules, view.world, fighter))
    watches = (Watch(fighter, mode.name) for mode in sorted(modes, key=lambda mode: mode.name != chosen))
    watch = next((watch for watch in watches if not refusal(view, watch)), None)
    if watch is None:
        return (EndTurn(fighter),)
    ends_the_turn = turn_after_watch(view, watch).settled or view.world.get(fighter, Position).down
    return (watch,) if ends_the_turn else (watch, EndTurn(fighter))


def walk_toward(view: View, actor: Id, goal: Cell) -> Walk | None:
    world, board = view.world, view.world.board
    here, within = world.get(actor, Position).cell, reachable(world, actor)
    if not board[goal].standable:
        return None
    path = (goal,) if goal in within else way(board, here, goal)
    if stops := [cell for cell in path if cell in within and cell != here]:
        stop, beyond = stops[-1], path[path.index(stops[-1]) + 1 :]
    else:
        # The best way starts with a climb that is too long for this turn, or with a friend in it.
        to_go = walking_inches(board, (goal,))
        stop = min(within, key=lambda cell: (to_go[cell[::-1]], within[cell]))
        beyond = way(board, stop, goal)
    return None if stop == here else Walk(Move(actor, stop), route(world, actor, stop), within[stop], beyond)
