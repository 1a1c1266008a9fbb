"""Where one attack could catch more than one of the squad: a cone, a grenade, a fuel drum, or a line of fire."""

from collections.abc import Container, Iterator

import numpy as np

from gunfight.ai.scoring.crossfire import in_an_arc
from gunfight.ai.scoring.ground import Ground
from gunfight.ai.scoring.gunnery import A_DROP, Scores, blast_effects
from gunfight.ai.scoring.reply import Reply
from gunfight.ai.terms import Term
from gunfight.engine.queries.attacks.blasts import chain_of_blasts, drums_on
from gunfight.engine.ruleset.protocol import Rules
from gunfight.engine.state.commands import Shape
from gunfight.engine.state.components import Turn
from gunfight.grid.board import Board, Field, Mask, per_ground
from gunfight.grid.field_of_view import field_of_view
from gunfight.grid.sightlines import UNSEEN, indexes_of, sightlines
from gunfight.grid.terrain import Cell

_YET_TO_MOVE = 0.3
"""How much a friend counts for who may still move in this turn, and will allow for the fighter when they do."""
_AN_ORDINARY_SHOT = 0.75
"""What an enemy gives up to fire at a drum, as a share of one blast on one fighter."""
_MOST_BLASTS, _FEET_FROM_IT = 2, 5
_ON_THE_LINE = 0.5
"""The square of how far from a line of fire, in cells, someone may be and still be struck."""


def bunching(reply: Reply, wanted: Container[Term]) -> Iterator[tuple[Term, Scores]]:
    """Each is indexed [down, spot]."""
    ground = reply.ground
    if Term.BY_A_DRUM in wanted and drums_on(ground.world.board):
        yield Term.BY_A_DRUM, _by_a_drum(ground)
    if Term.SHARED_CONE in wanted and ground.squad and reply.cones:
        yield Term.SHARED_CONE, _in_one_cone(reply)
    if Term.SHARED_BLAST in wanted and ground.squad:
        yield Term.SHARED_BLAST, _in_one_blast(ground)
    if Term.IN_LINE in wanted and ground.squad and ground.rules.shared.collateral.misses_fly_on:
        yield Term.IN_LINE, reply.summed(reply.staying, ground.chances, times=_friends_in_line(ground))


def _in_one_cone(reply: Reply) -> Scores:
    """How many friends the worst cone could pin along with the fighter. Those who are down are not pinned."""
    ground, friends = reply.ground, np.s_[reply.ground.spots.stop :, None]
    ys, xs = np.divmod(ground.columns, ground.world.board.width)
    may_be_up = [
        [not position.down or ground.world.find(friend, Turn) is not None]
        for friend, position in zip(ground.friends, ground.squad, strict=True)
    ]
    worst = np.zeros((2, ground.spots.stop))
    for foe, mode in reply.cones:
        swept, (x, y) = reply.swept_by(foe, mode)[0], foe.position.cell
        dx, dy = xs - x, ys - y
        along, squared = dx[friends] * dx[ground.spots] + dy[friends] * dy[ground.spots], dx * dx + dy * dy
        # They can lay it between two who are a whole cone's width apart.
        near = in_an_arc(along, squared[friends] * squared[ground.spots], 2 * mode.degrees)
        pinned = _counted(ground, near & swept[friends] & may_be_up)
        worst[0] = np.maximum(worst[0], foe.sure * swept[ground.spots] * pinned)
    return worst


def _in_one_blast(ground: Ground) -> Scores:
    """What each enemy's grenade could do to the friends near a spot. It is indexed by spot."""
    rules, harm = ground.rules, np.zeros(ground.spots.stop)
    for foe in ground.foes:
        throws = (mode for mode in rules.modes(foe.combatant) if mode.shape is Shape.THROW and not mode.refusal)
        if mode := next(throws, None):
            weapon = foe.combatant.arms.weapons[mode.weapon].name
            in_range = (ground.feet[foe.guesses, :, ground.spots] <= mode.reach).any(axis=1)
            chance = (in_range * ground.chances[foe.guesses, None]).sum(axis=0)
            nearness = np.maximum(1 - ground.feet_to_friends / max(1, 2 * rules.blast_feet(weapon)), 0)
            harm += chance * _counted(ground, nearness) * _blast_harm(ground, weapon)
    return harm


def _by_a_drum(ground: Ground) -> Scores:
    """The harm of the worst drum that an enemy could get a line to."""
    rules, board, drums = ground.rules, ground.world.board, drums_on(ground.world.board)
    has_a_line = sightlines(board, ground.origins[:, :, None], indexes_of(board, drums)).cover[0] < UNSEEN
    chances = np.minimum((has_a_line.any(axis=1) * ground.chances[:, None]).sum(axis=0), 1)
    worst = np.zeros((2, ground.spots.stop))
    for drum, chance in zip(drums, chances.tolist(), strict=True):
        if chance:
            blasts = _blasts_from(board, rules, drum).take(ground.columns, axis=1)
            friends = _counted(ground, blasts[0, ground.spots.stop :, None] > 0)
            caught = np.minimum(blasts[:, ground.spots], _MOST_BLASTS) * (1 + friends)
            worst = np.maximum(worst, chance * (caught - _AN_ORDINARY_SHOT))
    return worst * _blast_harm(ground, rules.shared.throwing.drums_burst_as)


def _blast_harm(ground: Ground, weapon: str) -> float:
    damage, drop, _ = blast_effects(ground.rules, weapon, ground.victim, _FEET_FROM_IT)
    return float(damage + A_DROP * drop)


def _friends_in_line(ground: Ground) -> Scores:
    """How many friends are in front of each spot or behind it, as an enemy sees them. It is indexed [guess, spot]."""
    width, friends = ground.world.board.width, np.s_[ground.spots.stop :, :, None]
    (ys, xs), (from_y, from_x) = np.divmod(ground.columns[:, None], width), np.divmod(ground.origins[:, 0], width)
    dx, dy = xs - from_x, ys - from_y
    x, y, friend_x, friend_y = dx[ground.spots].T, dy[ground.spots].T, dx[friends], dy[friends]
    along, across = x * friend_x + y * friend_y, x * friend_y - y * friend_x
    return _counted(ground, (along > 0) & (across * across <= _ON_THE_LINE * (x * x + y * y)))


def _counted(ground: Ground, caught: Mask | Scores) -> Scores:
    """How many friends are caught, given an array whose first axis is by friend."""
    shares = (_YET_TO_MOVE if ground.world.find(friend, Turn) else 1 for friend in ground.friends)
    return sum((share * one for share, one in zip(shares, caught, strict=True)), np.zeros(caught.shape[1:]))


@per_ground
def _blasts_from(board: Board, rules: Rules, drum: Cell) -> Field:
    """How many blasts would reach each cell if this drum were shot, indexed [down, cell]."""
    counts = np.zeros((2, board.height, board.width), np.int8)
    for cell, weapon in chain_of_blasts(board, rules, drum, rules.shared.throwing.drums_burst_as):
        around = field_of_view(board, cell)
        counts += np.array([around.seen(), around.seen(down_there=True)]) & (around.feet <= rules.blast_feet(weapon))
    return counts.reshape(2, -1)
