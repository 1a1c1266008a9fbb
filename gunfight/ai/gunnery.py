"""What direct attacks are worth, by range and cover, from the ruleset's own odds."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gunfight.ai.personality import Personality
from gunfight.data.record import replace
from gunfight.engine.attack.odds import Odds, odds
from gunfight.engine.attack.tree import Volley, each
from gunfight.engine.commands import Illegal
from gunfight.engine.components import Arms, Turn, Weapon
from gunfight.engine.offers import Figure, Mode, Shape, Situation, Victim
from gunfight.engine.ruleset import Rules
from gunfight.grid.terrain import Cover

Scores = NDArray[np.float64]
Numbers = NDArray[np.integer[Any]]

UNSEEN = len(Cover)
"""Stands for the cover of someone whom no direct shot can reach."""


def harm(chances: Odds, endurance: int, drop: float) -> float:
    """`drop` is what taking someone out is worth, on top of the damage."""
    return chances.mean_loss / endurance + drop * (chances.drop + chances.stun)


def ammunition_cost(rules: Rules, weapon: Weapon, bullets: int, personality: Personality) -> float:
    capacity = rules.capacity(weapon)
    if not capacity:
        return personality.grenade * bullets
    last_load = weapon.spare < capacity
    return personality.magazine * bullets / max(capacity, 10) * (1 + last_load)


class Gunnery:
    """One fighter's direct attacks on another."""

    def __init__(
        self,
        rules: Rules,
        figure: Figure[Any],
        victim: Victim[Any],
        personality: Personality,
        *,
        once: bool = False,
        only: int | None = None,
    ) -> None:
        """With `once`, a single attack, as on overwatch. `only` keeps it to the weapon in that slot."""
        self.rules, self.figure, self.personality = rules, figure, personality
        self.endurance = rules.endurance(victim.sheet)
        self.left = self.endurance - victim.wounds
        shapes = (Shape.SHOT,) if once else (Shape.SHOT, Shape.MELEE)
        plain, unhurt = _typical(rules, figure), replace(victim, wounds=0)
        self.tables = [
            _table(rules, plain, mode, shots, unhurt, personality.drop)
            for mode in rules.modes(figure)
            if mode.shape in shapes and not mode.refusal and only in (None, mode.weapon)
            for shots in ((1,) if once else mode.worth_trying)
        ]

    def by_mode(self, feet: Numbers, cover: Numbers) -> Scores:
        """Harm less the cost in ammunition, for the time taken, indexed [mode, place]. Zero where it cannot attack."""
        scores = np.zeros((len(self.tables) or 1, len(feet)))
        for index, table in enumerate(self.tables):
            weapon = self.figure.arms.weapons[table.mode.weapon]
            cost = ammunition_cost(self.rules, weapon, table.bullets, self.personality)
            values = table.values(self.left, feet, cover)
            scores[index] = np.where(values > 0, (values - cost) / table.mode.pace, 0)
        return scores

    def best(self, feet: Numbers, cover: Numbers) -> Scores:
        best: Scores = self.by_mode(feet, cover).max(axis=0, initial=0)
        return best


class ShotTable:
    """Filled in as it is asked, and shared between all decisions that meet the same pair."""

    def __init__(
        self,
        rules: Rules,
        figure: Figure[Any],
        mode: Mode,
        shots: int,
        victim: Victim[Any],
        drop: float,
    ) -> None:
        self.rules, self.mode, self.shots, self.drop = rules, mode, shots, drop
        self.situation = Situation(figure, mode, shots, mode.bands[0].feet, victim)
        self.endurance = rules.endurance(victim.sheet)
        # A diagonal neighbor is within arm's length too.
        slack = 1.6 if mode.shape is Shape.MELEE else 1
        self.ends = np.array([band.feet * slack for band in mode.bands])
        self.bullets = sum(volley.bullets for volley in self._volleys(len(mode.bands) - 1, 0))
        self.by_endurance: dict[int, Scores] = {}

    def values(self, left: int, feet: Numbers, cover: Numbers) -> Scores:
        if left not in self.by_endurance:
            self.by_endurance[left] = known = np.zeros((len(self.ends) + 1, UNSEEN + 1))
            known[:-1, :UNSEEN] = np.nan
        known, band = self.by_endurance[left], self.ends.searchsorted(feet)
        values: Scores = known[band, cover]
        if (missing := np.isnan(values)).any():
            for place in sorted(set(zip(band[missing].tolist(), cover[missing].tolist(), strict=True))):
                known[place] = harm(odds(each(*self._volleys(*place)), left), self.endurance, self.drop)
            values = known[band, cover]
        return values

    def _volleys(self, band: int, cover: int) -> tuple[Volley, ...]:
        try:
            return self.rules.attack(replace(self.situation, feet=self.mode.bands[band].feet, cover=Cover(cover)))
        except Illegal:
            return ()


_table = lru_cache(maxsize=16384)(ShotTable)


def _typical(rules: Rules, figure: Figure[Any]) -> Figure[Any]:
    """Without what changes every turn, so that tables are met again. The mode holds what is loaded."""
    weapons = tuple(
        Weapon(weapon.name, rules.capacity(weapon) or 1, 0, weapon.ammo, weapon.fittings)
        for weapon in figure.arms.weapons
    )
    turn = Turn(0, figure.turn.actions, attacks=figure.turn.attacks, mode=figure.turn.mode, opening=figure.turn.opening)
    return replace(figure, arms=Arms(weapons, figure.arms.in_hand), turn=turn, wounds=0, down=False, loot=())
