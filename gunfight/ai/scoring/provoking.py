"""The free blows that a fighter would draw: by walking to each spot, and by dropping their guard there."""

import numpy as np

from gunfight.ai.scoring.ground import Foe, Ground
from gunfight.ai.scoring.gunnery import Scores, Use, gunnery
from gunfight.engine.queries.fighters import arms_length
from gunfight.engine.queries.melee import free_blow
from gunfight.engine.queries.routes import routes_of
from gunfight.grid.board import Mask
from gunfight.grid.lines import steps_apart
from gunfight.grid.terrain import Cell, Cover

_A_WATCHERS_SHOT = 0.2
"""Blows are measured in shots from overwatch, each of which is taken to do this much harm."""


class Provocation:
    """Each array is indexed by spot. Both are None when no enemy has a free blow to strike."""

    def __init__(self, ground: Ground) -> None:
        self._ground = ground
        self.on_the_way: Scores | None = None
        self.on_acting: Scores | None = None
        """It leaves out those who would have had their blow on the way."""
        if not ground.rules.shared.opportunity.enabled:
            return
        self._steps = arms_length(ground.rules, ground.world)
        strikers = [foe for foe in ground.targets if foe.id in ground.beliefs.in_sight and self._could_strike(foe)]
        if strikers:
            self.on_the_way, self.on_acting = np.zeros((2, ground.spots.stop))
            for foe in strikers:
                blow = gunnery(ground.rules, foe.combatant, ground.victim, Use.ONE_BLOW).best_at(1, Cover.NONE)
                passed = self._walks_away_from(foe.position.cell)
                self.on_the_way += blow / _A_WATCHERS_SHOT * passed
                self.on_acting += blow / _A_WATCHERS_SHOT * (self._beside(foe.position.cell) & ~passed)

    def _could_strike(self, foe: Foe) -> bool:
        ground = self._ground
        return bool(self._beside(foe.position.cell).any() and free_blow(ground.rules, ground.world, foe.id))

    def _beside(self, cell: Cell) -> Mask:
        ys, xs = np.divmod(self._ground.reach.indexes, self._ground.world.board.width)
        beside: Mask = np.maximum(abs(xs - cell[0]), abs(ys - cell[1])) <= self._steps
        return beside

    def _walks_away_from(self, enemy: Cell) -> Mask:
        """Whether the way to each spot leaves a cell that is in the enemy's reach, by more than a careful step."""
        reach, step = self._ground.reach, 12 * self._ground.rules.shared.opportunity.step_feet
        leaves: list[bool] = []
        for gait in reach.gaits:
            has_left = {reach.cells[0]: False}
            for cell, before in routes_of(gait.view.world, reach.actor).came_from.items():
                has_left[cell] = has_left[before] or steps_apart(before, enemy) <= self._steps
            walked = reach.combatant.turn.walked + step * gait.rises
            spots = zip(reach.cells[gait.spots], reach.inches[gait.spots], strict=True)
            leaves += [has_left[cell] and walked + inches > step for cell, inches in spots]
        return np.array(leaves)
