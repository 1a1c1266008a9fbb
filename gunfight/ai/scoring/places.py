"""What each spot is worth to end a turn on, whatever is done there."""

from collections.abc import Container, Iterator

import numpy as np

from gunfight.ai.scoring.bunching import bunching
from gunfight.ai.scoring.ground import Ground
from gunfight.ai.scoring.gunnery import Scores, gunnery, next_turn
from gunfight.ai.scoring.intent import Intent, inches_to, place_to_hold, their_goals
from gunfight.ai.scoring.reply import Reply
from gunfight.ai.scoring.rooms import hard_rooms_among, hard_rooms_at
from gunfight.ai.terms import Term
from gunfight.data.record import replace
from gunfight.engine.queries.attacks.suppression import cone_cells
from gunfight.engine.queries.goals import around, goal_of, holds
from gunfight.engine.state.commands import Act
from gunfight.engine.state.components import Aim, Cone, Overwatch
from gunfight.grid.board import Board, per_ground
from gunfight.grid.cover import covering_neighbors
from gunfight.grid.field_of_view import field_of_view
from gunfight.grid.sightlines import UNSEEN
from gunfight.grid.terrain import Cover

Measures = Iterator[tuple[Term, Scores]]
"""Each array is indexed [down, spot], or can be broadcast to that."""

_CROWD_FEET = 10
"""Friends this close together could be caught by one grenade or cone."""
_ONE_CONE = 4
"""How much worse crowding is where one cone can take the turns of all who stand together."""
_FAIR_LEAD = 0.5
"""How far ahead of the squad, in moves, a fighter may get at no cost, since someone has to go first."""
_UNDER_COVERING_FIRE = 1.5
"""A friend's ammunition is being spent so that it can move, so it makes as much haste as if it were this bold."""
_CLOSING_IN = 2.5
"""How much more ground is worth to someone who has no gun."""
_WAY_OUT_MOVES = 2
"""Leaving by an exit counts as this much more ground gained."""
_KEEPING_DOWN, _KEEPING_AIM = 4, 12
"""How much more it takes to move someone who is down, or who has aimed, so that they do not seem to dither."""
_OFF_GUARD = 2
_FIRE_AT_A_WARD = {
    Term.RETURN_FIRE: 1, Term.HELD_AIM: 1, Term.RICOCHETS: 1, Term.LURKERS: 1, Term.FLANKED: 0.5, Term.UNDER_WATCH: 0.4
}  # fmt: skip
"""About how much harm each of these stands for."""
_WHEN_DOWN = np.array([[0.0], [1.0]])


def measure_places(
    ground: Ground, reply: Reply, intent: Intent, wanted: Container[Term], route: int
) -> dict[Term, Scores]:
    """`route` is how far it leans to one side of the straight way, until an enemy is met."""
    caution: Scores | float = intent.caution
    if intent.errand is Term.TO_THE_EXIT:
        # Whoever reaches an exit is gone before the enemy can answer.
        caution = np.where(inches_to(ground.world.board, intent.toward).take(ground.reach.indexes), caution, 0)
    if reply.kept_down and intent.errand:
        intent = replace(intent, boldness=max(intent.boldness, _UNDER_COVERING_FIRE))
    gained = *_progress(ground, intent, route), *_the_objective(ground, intent, wanted)
    if (arrival := reply.arrival) is not None:
        gained = tuple((term, arrival * measure) for term, measure in gained)
    measures = (
        *((term, caution * harm) for term, harm in (*reply.terms(wanted), *bunching(reply, wanted))),
        *gained,
        *_fire_on_the_way(ground, intent),
        *(() if intent.must_close else _company(ground)),
        *_prospects(ground, wanted),
        *_posture(ground, intent, wanted),
    )
    if intent.is_the_ward:
        fire = (_FIRE_AT_A_WARD[term] * measure for term, measure in measures if term in _FIRE_AT_A_WARD)
        measures += ((Term.WARD_AT_RISK, sum(fire, np.zeros(ground.spots.stop))),)
    return {term: measure for term, measure in measures if term in wanted}


def _progress(ground: Ground, intent: Intent, route: int) -> Measures:
    if not intent.errand:
        return
    board, spots = ground.world.board, ground.spots
    moves = np.maximum(inches_to(board, intent.toward).take(ground.columns) - intent.near_enough, 0) / ground.speed
    gained = moves[0] - moves[spots]
    if intent.errand is Term.TO_THE_EXIT:
        gained += _WAY_OUT_MOVES * (moves[spots] == 0)
    yield intent.errand, intent.haste * (_CLOSING_IN if intent.must_close else 1) * gained
    if intent.holds:
        yield Term.HOLDING, intent.haste * (moves[spots] == 0) * _if_standing(ground)
    # Under a friend's covering fire, nobody is too far ahead.
    if ground.squad and not any(cone.owner in ground.friends for _, cone in ground.world.all(Cone)):
        theirs = moves[spots.stop :].sum() / len(ground.squad)
        yield Term.AHEAD_OF_THE_SQUAD, np.maximum(theirs - _FAIR_LEAD - moves[spots], 0)
    if route:
        (x, y), (to_x, to_y) = ground.reach.cells[0], intent.toward[0]
        ys, xs = np.divmod(ground.reach.indexes, board.width)
        length = max(abs(to_x - x), abs(to_y - y), 1)
        aside = ((xs - x) * (to_y - y) - (ys - y) * (to_x - x)) * (board.cell_inches / length / ground.speed)
        # It comes in by that side, so the lean fades as it gets there.
        yield Term.ROUTE, aside * (route * min(1, moves.item(0) / 2))


def _the_objective(ground: Ground, intent: Intent, wanted: Container[Term]) -> Measures:
    view, board = ground.beliefs.view, ground.world.board
    if Term.SCORING not in wanted or not (place := place_to_hold(view)):
        return
    moves = inches_to(board, around(board, place)).take(ground.reach.indexes) / ground.speed
    if not intent.holds:
        beyond_a_move = np.maximum(moves, 1)
        yield Term.SUPPORT, beyond_a_move[0] - beyond_a_move  # With haste too, it would hold back those who search.
    ours, theirs = goal_of(ground.world, view.side), max(their_goals(view), key=lambda goal: (goal.held, goal.hold))
    zone = replace(ours, place=place)
    if any(holds(ground.rules, friend, zone) for friend in ground.squad):
        return
    there = (moves == 0) * _if_standing(ground)
    contested = max((foe.sure for foe in ground.foes if holds(ground.rules, foe.position, zone)), default=0)
    if ours.hold:
        yield Term.SCORING, there * ((1 - contested) / (ours.hold - ours.held))
    if theirs.hold:
        yield Term.CONTESTING, there * (max(contested, 0.5 * bool(theirs.held)) / (theirs.hold - theirs.held))


def _if_standing(ground: Ground) -> Scores | float:
    return 1 - _WHEN_DOWN if ground.rules.shared.objective.must_stand else 1


def _fire_on_the_way(ground: Ground, intent: Intent) -> Measures:
    """How many overwatches and lingering cones a move, or getting up, would come under."""
    world, reach = ground.world, ground.reach
    cones = [cone_cells(world.board, cone) for _, cone in world.all(Cone) if ground.actor not in cone.checked]
    if cones:
        # No haste is a reason to walk into one.
        yield Term.INTO_A_CONE, intent.haste * reach.passes_through(cones)
    if watchers := [foe.position for foe in ground.targets if world.find(foe.id, Overwatch)]:
        watched = [field_of_view(world.board, at.cell).seen(down_here=at.down) for at in watchers]
        yield Term.UNDER_WATCH, reach.passes_through(watched) * (intent.caution if intent.must_close else 1)


def _company(ground: Ground) -> Measures:
    if not ground.squad:
        return
    rules, feet = ground.rules, ground.feet_to_friends
    worse = _ONE_CONE if rules.shared.suppression.takes_action else 1
    yield Term.CROWDING, worse * (feet <= _CROWD_FEET).sum(axis=0, dtype=np.float64)
    if not any(hard_rooms_at(rules, ground.world.board, ground.columns[ground.spots.stop :])):
        return
    pierces, sharing = rules.bullet(ground.reach.combatant.arms.held).pierces, np.zeros(ground.spots.stop)
    for room, inside in hard_rooms_among(rules, ground.world.board, ground.columns):
        if room.is_hard(pierces):
            sharing += inside[ground.spots] * np.count_nonzero(inside[ground.spots.stop :])
    yield Term.SHARED_ROOM, sharing


def _prospects(ground: Ground, wanted: Container[Term]) -> Measures:
    rules, rested = ground.rules, next_turn(ground.rules, ground.reach.combatant)
    if ground.targets and Term.NEXT_SHOT in wanted:
        best = np.zeros(ground.spots.stop)
        for foe in ground.targets:
            best = np.maximum(
                best, foe.prize * gunnery(rules, rested, foe.risen).best(foe.feet, foe.cover_by_stance[0])
            )
        yield Term.NEXT_SHOT, best
    if ground.targets and Term.BETTER_RANGE in wanted:
        edge, in_the_open = np.zeros(ground.spots.stop), np.array(Cover.NONE)
        fresh = replace(ground.victim, wounds=0, down=False)
        for foe in ground.targets[:3]:
            ours = gunnery(rules, rested, foe.unhurt).best(foe.feet, in_the_open)
            edge += foe.sure * (
                ours - gunnery(rules, next_turn(rules, foe.combatant), fresh).best(foe.feet, in_the_open)
            )
        yield Term.BETTER_RANGE, edge / len(ground.targets[:3])
    if Term.SCOUTING in wanted:
        unseen = ground.chances.copy()
        for foe in ground.foes:
            unseen[foe.guesses] *= foe.id not in ground.beliefs.in_sight
        found = (ground.their_cover[1, :, ground.spots] < UNSEEN) * unseen[:, None]
        yield Term.SCOUTING, np.minimum(found.sum(axis=0), 1)


def _posture(ground: Ground, intent: Intent, wanted: Container[Term]) -> Measures:
    staying, running = np.zeros((2, ground.spots.stop))
    holds_aim = (aim := ground.world.find(ground.actor, Aim)) and any(
        foe.id == aim.target and foe.cover[0] < UNSEEN for foe in ground.targets
    )
    staying[ground.reach.unmoved] = _KEEPING_AIM if holds_aim else _KEEPING_DOWN if ground.victim.down else 1
    yield Term.STAYING, staying
    for gait in ground.reach.gaits:
        if gait.first and isinstance(gait.first[0], Act):
            # A run that leaves a condition, such as a lowered guard, costs more than the action.
            running[gait.spots] = 1 + _OFF_GUARD * (gait.combatant.conditions != ground.victim.conditions)
            yield Term.RUNNING, running
    yield Term.DOWN, _WHEN_DOWN
    if Term.COVER in wanted:
        yield Term.COVER, _sides_covered(ground.world.board).take(ground.reach.indexes)
    if intent.boldness:
        yield Term.LYING_LOW, intent.haste * _WHEN_DOWN


@per_ground
def _sides_covered(board: Board) -> Scores:
    """Each neighbor that gives half cover counts, up to two of them."""
    covered: Scores = np.minimum(np.bitwise_count(covering_neighbors(board)[Cover.HALF - 1]), 2) / 2
    return covered
