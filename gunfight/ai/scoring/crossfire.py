"""Where friends and civilians are in the way, for every spot at once.

It is only an estimate, which keeps the search from spending its few whole forecasts on shots that it would not take.
"""

from functools import cached_property
from math import cos, radians

import numpy as np

from gunfight.ai.scoring.ground import Foe, Ground
from gunfight.ai.scoring.gunnery import Scores
from gunfight.ai.scoring.rooms import hard_rooms_at
from gunfight.engine.queries.attacks.ricochet import near_enough
from gunfight.engine.queries.fighters import sees
from gunfight.engine.ruleset.offers import Mode
from gunfight.engine.state.components import Position
from gunfight.grid.board import Field, Mask
from gunfight.grid.lines import steps_apart
from gunfight.grid.rooms import Room
from gunfight.grid.sightlines import UNSEEN, indexes_of, sightlines
from gunfight.grid.terrain import Cell

_A_STRAY_PERCENT, _A_RICOCHET_PERCENT = 15, 30
"""About how likely each is to hit a bystander whom it can reach."""
_WILD_FIRE_HITS = 0.5
"""The share of those who come in for collateral fire that it hits."""
_A_CELL_IS_CROSSED = 0.16
"""A line is sure to pass through a cell if the square of its distance from the center, in cells, is no more."""


class Crossfire:
    def __init__(self, ground: Ground, risk_limit: int) -> None:
        self._ground, self._risk_limit, self._settings = ground, risk_limit, ground.rules.shared
        self._ys, self._xs = np.divmod(ground.reach.indexes, ground.world.board.width)
        self._bystanders = [
            position
            for fighter, position in ground.world.all(Position)
            if fighter != ground.actor and fighter not in ground.beliefs.enemies
        ]
        self._by_enemy: dict[Foe, Mask] = {}

    def spoils_shots(self, foe: Foe, spots: slice, bullets: Scores) -> Mask:
        """Whether firing so many bullets at the enemy would be too dangerous, indexed [choice, spot]."""
        percent, collateral = self._ricochet_percent(foe, spots, bullets), self._settings.collateral
        if collateral.enabled and self._bystanders:
            on_the_line, near_it, in_the_arc = self._in_the_way(foe)
            swept = near_it[spots] | (in_the_arc[spots] & (bullets > collateral.automatic_over))
            percent = percent + swept * (bullets * (collateral.percent_per_bullet * _WILD_FIRE_HITS))
            percent += on_the_line[spots] * (collateral.misses_fly_on * _A_STRAY_PERCENT)
        return (percent > self._risk_limit) & (bullets > 0)

    def is_clear(self, foe: Foe, spot: int) -> bool:
        """Whether every bystander is well away from the enemy, and from the line to them."""
        if any(steps_apart(position.cell, foe.position.cell) <= 1 for position in self._bystanders):
            return False
        return not self._bystanders or not self._settings.collateral.enabled or not self._in_the_way(foe)[1, spot]

    def spoils_a_cone(self, foe: Foe, spots: slice, bullets: Scores, mode: Mode) -> Mask:
        """Nobody lays a cone on a friend, even one whom it could only pin. It is indexed by spot."""
        spoiled: Mask = self._ricochet_percent(foe, spots, bullets) > self._risk_limit
        if self._bystanders:
            along, _, lengths = self._bearings(foe)
            in_range = self._squared * self._ground.world.board.cell_inches**2 <= (12 * mode.reach) ** 2
            caught = self._exposed & in_range & in_an_arc(along, lengths * self._squared, mode.degrees)
            spoiled = spoiled | caught[:, spots].any(axis=0)
        return spoiled

    def spoils_a_blast(self, cell: Cell, feet: int) -> bool:
        """Whether a grenade that landed there would catch a bystander."""
        world, center = self._ground.world, Position(cell)
        near = (position for position in self._bystanders if world.board.feet(center.cell, position.cell) <= feet)
        return any(sees(world, center, position) for position in near)

    def _ricochet_percent(self, foe: Foe, spots: slice, bullets: Scores) -> Scores:
        ground, room = self._ground, self._ground.room_of(foe)
        bullet = room and ground.rules.bullet(ground.reach.combatant.arms.held)
        if not room or not bullet or not bullet.bounces or not room.is_hard(bullet.pierces):
            return np.zeros(1)
        if room in self._rooms[ground.spots.stop :]:
            shared = near_enough(ground.rules, ground.world.board, room).take(ground.reach.indexes[spots])
        else:
            shared = np.array([other is room for other in self._rooms[spots]])
        return np.where(shared & (bullets >= self._settings.ricochet.bullets_each), _A_RICOCHET_PERCENT, 0.0)

    def _in_the_way(self, foe: Foe) -> Mask:
        """Three rows, by spot: a bystander is on the line to the enemy, near that line, and in the gun's arc."""
        if foe in self._by_enemy:
            return self._by_enemy[foe]
        ground, (along, across, lengths) = self._ground, self._bearings(foe)
        ahead, aside = self._exposed & (along > 0), across * across
        near_cells = 12 * self._settings.collateral.near_feet / ground.world.board.cell_inches
        degrees = ground.rules.bullet(ground.reach.combatant.arms.held).arc
        ways = np.array(
            [
                aside <= _A_CELL_IS_CROSSED * lengths,
                aside <= near_cells**2 * lengths,
                in_an_arc(along, lengths * self._squared, degrees),
            ]
        )
        self._by_enemy[foe] = np.asarray((ways & ahead).any(axis=1))
        return self._by_enemy[foe]

    def _bearings(self, foe: Foe) -> tuple[Field, Field, Field]:
        """The dot and cross products of the ways to each bystander and to the enemy, and the square of the latter."""
        (dx, dy), (x, y) = self._offsets, foe.position.cell
        aim_x, aim_y = x - self._xs, y - self._ys
        return dx * aim_x + dy * aim_y, dx * aim_y - dy * aim_x, aim_x * aim_x + aim_y * aim_y

    @cached_property
    def _offsets(self) -> tuple[Field, Field]:
        """Each is indexed [bystander, spot], like all that is made from them."""
        xs, ys = np.array([position.cell for position in self._bystanders]).T[:, :, None]
        return xs - self._xs, ys - self._ys

    @cached_property
    def _squared(self) -> Field:
        dx, dy = self._offsets
        return dx * dx + dy * dy

    @cached_property
    def _exposed(self) -> Mask:
        board = self._ground.world.board
        cells = indexes_of(board, (position.cell for position in self._bystanders))
        up, down = sightlines(board, self._ground.reach.indexes, cells[:, None]).cover
        exposed: Mask = np.where([[position.down] for position in self._bystanders], down, up) < UNSEEN
        return exposed

    @cached_property
    def _rooms(self) -> list[Room | None]:
        """The hard room of each spot, and after those, of each bystander."""
        ground, board = self._ground, self._ground.world.board
        cells = indexes_of(board, (position.cell for position in self._bystanders))
        return hard_rooms_at(ground.rules, board, np.concatenate([ground.reach.indexes, cells]))


def in_an_arc(along: Field, squared_lengths: Field, degrees: int) -> Mask:
    """Each pair of ways is given by its dot product, and the product of its two lengths squared."""
    # The cosine is rounded, so that every machine agrees on the edge.
    inside: Mask = (along > 0) & (along * along >= round(cos(radians(degrees / 2)) ** 2, 6) * squared_lengths)
    return inside
