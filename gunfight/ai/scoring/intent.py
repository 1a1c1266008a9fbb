"""The squad's plan: who goes to the objective, who to a friend and who at the enemy, and how much time there is."""

import numpy as np

from gunfight.ai.beliefs.enemies import Beliefs
from gunfight.ai.terms import Term
from gunfight.data.record import Record
from gunfight.engine.queries.fighters import combatant_of, fighting_sides, opponents, standing, victim_of
from gunfight.engine.queries.first_aid import bleeding, rounds_to_live
from gunfight.engine.queries.forecast import SOMEONE
from gunfight.engine.queries.goals import around, goal_of, quiet_rounds_left
from gunfight.engine.queries.view import View
from gunfight.engine.state.commands import ActionKind
from gunfight.engine.state.components import Arms, Goal, Out, Position
from gunfight.engine.state.world import Id
from gunfight.grid.board import Board, Field, per_ground
from gunfight.grid.paths import UNREACHABLE, walking_inches
from gunfight.grid.terrain import OBJECTIVE, Cell

_RACE_ROUNDS = 3
_BOLDER_A_ROUND = 0.25
_AGAINST_THE_CLOCK = 0.4
_LEAST_CAUTION = 0.1
_UNARMED_ROUNDS = 4
"""With no gun to fire, it closes in as if it had waited this long."""
_POINT_BLANK_INCHES = 120
"""Any nearer, and it would spoil its own shots and those of its friends."""
_OUT_OF_A_CHARGE_INCHES, _GUARDING_INCHES, _BY_A_WARD_INCHES = 600, 360, 180
_FOR_A_WARD = 1
"""How bold it is in getting to a ward who is bleeding, since the fight is lost if it is late."""
_TIRED_OF_WAITING = 1.5
"""At this boldness, all but one of those who guard a place go looking for an enemy who has not come."""


class Intent(Record):
    errand: Term | None
    """What ground gained counts as. It is None for a fighter who has nowhere to go."""
    toward: tuple[Cell, ...]
    boldness: float
    """It grows from zero the longer nobody is hurt, or as the enemy nears a win."""
    is_the_ward: bool = False
    holds: bool = False
    """Whether it has been sent to stand where it is heading."""
    must_close: bool = False
    """It has no gun, so it can do nothing without first coming under fire."""
    near_enough: int = 0
    """Inches from where it is heading, inside which getting nearer gains nothing."""

    @property
    def caution(self) -> float:
        return max(_LEAST_CAUTION, 1 - self.boldness)

    @property
    def is_pressing(self) -> bool:
        """Whether getting there may matter more than a shot."""
        return self.errand is not Term.ADVANCE or self.boldness > 0

    @property
    def haste(self) -> float:
        return 1 + 2 * self.boldness


def intent_of(beliefs: Beliefs, actor: Id) -> Intent:
    view = beliefs.view
    world, goal, theirs = view.world, goal_of(view.world, view.side), their_goals(view)
    quiet = max(0, world.clock.round - (world.clock.last_violence or 1) - 1)
    own_wait = quiet if _has_a_gun(view, actor) else quiet + _UNARMED_ROUNDS
    boldness = _BOLDER_A_ROUND * max(
        own_wait, *(_UNARMED_ROUNDS * nearness(other, world.clock.round) for other in theirs)
    )
    if any(other.survive for other in theirs):
        boldness += _AGAINST_THE_CLOCK

    if goal.escape:
        return Intent(Term.TO_THE_EXIT, goal.place, boldness)
    if actor == goal.ward:
        return _as_the_ward(view, actor)
    if (friend := _to_rescue(view, actor)) is not None:
        return Intent(Term.TO_A_FRIEND, (world.get(friend, Out).cell,), boldness + _FOR_A_WARD * (friend == goal.ward))
    if goal.survive and not goal.hold:
        return _on_guard(view, actor, theirs)
    if place := place_to_hold(view):
        nearly_lost = any(0 < other.hold - other.held < _RACE_ROUNDS for other in theirs)
        if nearly_lost or actor == _nearest_to(view, place):
            return Intent(Term.TO_THE_PLACE, around(world.board, place), boldness, holds=True)
        if not beliefs.in_contact and (goal.hold or boldness < _TIRED_OF_WAITING):
            return Intent(Term.ADVANCE, place, boldness)
    if _must_race(view, actor, quiet):
        return Intent(Term.TO_THE_PLACE, world.board.marked(OBJECTIVE), boldness)
    if not beliefs.in_contact and (exits := next((other.place for other in theirs if other.escape), None)):
        is_the_sentry = actor == _nearest_to(view, exits) and len(standing(world, view.side)) > 1
        if is_the_sentry or boldness < _TIRED_OF_WAITING:
            return Intent(Term.ADVANCE, exits, boldness)
    if beliefs.searching:
        return Intent(Term.ADVANCE, (beliefs.searching,), boldness)
    quarry = _quarry(beliefs, actor, theirs)
    there, is_armed = (world.get(quarry, Position).cell,), _has_a_gun(view, quarry)
    # An enemy with no gun must close in, so there is no need to go to them until they are upon a friend.
    if not boldness and beliefs.in_contact and not is_armed and not opponents(view.rules, world, quarry):
        return Intent(None, (), boldness)
    if _must_close(view, actor):
        return Intent(Term.ADVANCE, there, boldness, must_close=True)
    near_enough = _POINT_BLANK_INCHES if is_armed else _OUT_OF_A_CHARGE_INCHES
    return Intent(Term.ADVANCE, there, boldness, near_enough=near_enough * (quarry in beliefs.in_sight))


def their_goals(view: View) -> list[Goal]:
    return [goal_of(view.world, side) for side in fighting_sides(view.world) if side != view.side]


def place_to_hold(view: View) -> tuple[Cell, ...]:
    """The side's own, or else one that an enemy has to be kept from."""
    return next((goal.place for goal in (goal_of(view.world, view.side), *their_goals(view)) if goal.hold), ())


def nearness(goal: Goal, now: int) -> float:
    """How near a side is to winning by the clock, from 0 to 1."""
    return max(now / goal.survive if goal.survive else 0, goal.held / goal.hold if goal.hold else 0)


@per_ground
def inches_to(board: Board, cells: tuple[Cell, ...]) -> Field:
    """Where they cannot be walked to, getting nearer as the crow flies is the next best thing."""
    inches = walking_inches(board, cells)
    dx, dy = board.offsets(cells[0])
    return np.where(inches < UNREACHABLE, inches, board.cell_inches * np.maximum(abs(dx), abs(dy)))


def _as_the_ward(view: View, actor: Id) -> Intent:
    """Left only to hide, it would run off by itself."""
    guards = tuple(view.world.get(one, Position).cell for one in standing(view.world, view.side) if one != actor)
    return Intent(Term.TO_A_FRIEND if guards else None, guards, 0, is_the_ward=True, near_enough=_BY_A_WARD_INCHES)


def _on_guard(view: View, actor: Id, theirs: list[Goal]) -> Intent:
    """A side that has only to last stays by its ward, or by any place that the enemy needs."""
    rival, ward = max(theirs, key=lambda goal: (goal.held, bool(goal.place))), goal_of(view.world, view.side).ward
    if ward is not None and (there := view.world.find(ward, Position)):
        return Intent(Term.TO_A_FRIEND, (there.cell,), 0, near_enough=_BY_A_WARD_INCHES)
    if rival.hold and (rival.hold - rival.held == 1 or actor == _nearest_to(view, rival.place)):
        return Intent(Term.TO_THE_PLACE, around(view.world.board, rival.place), 0, holds=True)
    return Intent(Term.TO_THE_PLACE if rival.place else None, rival.place, 0, near_enough=_GUARDING_INCHES)


def _quarry(beliefs: Beliefs, actor: Id, theirs: list[Goal]) -> Id:
    """The nearest enemy that it knows of, unless there is one whose fall would lose their side the fight."""
    enemies = beliefs.nearest_first(actor)
    wards = [enemy for enemy in enemies if any(goal.ward == enemy for goal in theirs)]
    return (wards or [enemy for enemy in enemies if enemy < SOMEONE] or enemies)[0]


def _has_a_gun(view: View, fighter: Id) -> bool:
    """One that is empty or jammed counts, so long as it can be put right."""
    rules = view.rules
    guns = [gun for gun in view.world.get(fighter, Arms).weapons if gun.rounds and rules.capacity(gun)]
    if not all(gun.fault for gun in guns):
        return True
    actions = rules.actions(combatant_of(rules, view.world, fighter)) if guns else ()
    return any(action.kind is ActionKind.CLEAR for action in actions)


def _must_close(view: View, fighter: Id) -> bool:
    """Someone who has dropped their blade has to take it up first."""
    if _has_a_gun(view, fighter):
        return False
    actions = view.rules.actions(combatant_of(view.rules, view.world, fighter))
    return not any(action.kind is ActionKind.CLEAR for action in actions)


def _nearest_to(view: View, cells: tuple[Cell, ...]) -> Id:
    """Which of the side has the shortest walk to any of the cells."""
    world, inches = view.world, walking_inches(view.world.board, cells)
    return min(standing(world, view.side), key=lambda fighter: inches.item(world.get(fighter, Position).cell[::-1]))


def _to_rescue(view: View, actor: Id) -> Id | None:
    """A bleeding friend whom this fighter is the nearest to, and can get to in time. It goes far only for a ward."""
    world, ward = view.world, goal_of(view.world, view.side).ward
    for friend in sorted(bleeding(world, view.side), key=lambda friend: friend != ward):
        cell, (x, y) = world.get(friend, Out).cell, world.get(actor, Position).cell
        rounds = rounds_to_live(world, friend) if friend == ward else min(2, rounds_to_live(world, friend))
        reach = rounds * view.rules.speed(victim_of(view.rules, world, actor))
        if actor == _nearest_to(view, (cell,)) and walking_inches(world.board, (cell,))[y, x] <= reach:
            return friend
    return None


def _must_race(view: View, actor: Id, quiet: int) -> bool:
    """Say whether to run for the objective: it will soon decide the fight, or there is only just time to get there."""
    world, left = view.world, quiet_rounds_left(view.rules, view.world)
    if left is None:
        return False
    x, y = world.get(actor, Position).cell
    inches = walking_inches(world.board, world.board.marked(OBJECTIVE))[y, x]
    is_far = inches >= left * view.rules.speed(victim_of(view.rules, world, actor))
    return left <= _RACE_ROUNDS or bool(quiet and is_far)
