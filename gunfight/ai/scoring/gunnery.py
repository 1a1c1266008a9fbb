"""What direct attacks are worth, by range and cover, from the ruleset's own odds."""

from bisect import bisect_left
from functools import lru_cache
from math import isnan
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gunfight.ai.personality import Personality
from gunfight.data.record import Record, replace
from gunfight.engine.attack.odds import Odds, odds
from gunfight.engine.attack.tree import Step, each
from gunfight.engine.ruleset.offers import Combatant, Mode, Situation, Victim
from gunfight.engine.ruleset.protocol import Rules, with_written_rules
from gunfight.engine.state.commands import Illegal, Shape
from gunfight.engine.state.components import Arms, Turn, Weapon
from gunfight.grid.terrain import Cover

Scores = NDArray[np.float64]
Numbers = NDArray[np.integer[Any]]

_A_HINDRANCE = 0.2
"""What it is worth to leave an enemy slower, weaker or easier to hurt."""
_A_JAM = 0.2

UNSEEN = len(Cover)
"""Stands for the cover of someone whom no direct shot can reach."""


def harm(chances: Odds, endurance: int, drop: float) -> float:
    """`drop` is what taking someone out is worth, on top of the damage."""
    return chances.mean_loss / endurance + drop * (chances.drop + chances.stun) + _A_HINDRANCE * chances.hindrance


def jam_cost(rules: Rules, chances: Odds) -> float:
    """A ruleset's own jams are too rare to change a choice, but a written rule can make them common."""
    return _A_JAM * chances.jam if rules.written else 0


def ammunition_cost(rules: Rules, weapon: Weapon, bullets: int, personality: Personality) -> float:
    capacity = rules.capacity(weapon)
    if not capacity:
        return personality.grenade * bullets
    last_load = weapon.spare < capacity
    return personality.magazine * bullets / max(capacity, 10) * (1 + last_load)


class FiringChoice(Record):
    """One way of attacking one victim: a mode, and how many shots."""

    rules: Rules
    situation: Situation[Any]

    @property
    def mode(self) -> Mode:
        return self.situation.mode

    @property
    def shots(self) -> int:
        return self.situation.shots

    @property
    def bullets(self) -> int:
        return _bullets(self)

    @property
    def ends(self) -> list[float]:
        """The ranges at which its odds change. A diagonal neighbor is within arm's length too."""
        slack = 1.6 if self.mode.shape is Shape.MELEE else 1
        return [band.feet * slack for band in self.mode.bands]


class Gunnery:
    """One fighter's direct attacks on another. It is filled in as it is asked, and shared between decisions."""

    def __init__(
        self, choices: tuple[FiringChoice, ...], costs: tuple[float, ...], endurance: int, left: int, drop: float
    ) -> None:
        self.choices, self._costs = choices, costs
        self._endurance, self._left, self._drop = endurance, left, drop
        self._ends = np.array(sorted({end for choice in choices for end in choice.ends}))
        # Both are indexed by band of range, and cover. The last band is out of range.
        self._worth = np.zeros((len(choices) or 1, len(self._ends) + 1, UNSEEN + 1))
        self._best = np.zeros(self._worth.shape[1:])
        self._best[:-1, :UNSEEN] = np.nan

    def by_choice(self, feet: Numbers, cover: Numbers) -> Scores:
        """Harm less the cost in ammunition, for the time taken, indexed [trigger, place]."""
        bands = self._ends.searchsorted(feet)
        self._look_up(bands, cover)
        return self._worth[:, bands, cover]

    def best(self, feet: Numbers, cover: Numbers) -> Scores:
        """Zero where no attack is worth making. The two arrays need only broadcast."""
        return self._look_up(self._ends.searchsorted(feet), cover)

    def best_at(self, feet: int, cover: Cover) -> float:
        if isnan(self._best.item(band := bisect_left(self._ends, feet), cover)):
            self._work_out(band, cover)
        return float(self._best[band, cover])

    def _look_up(self, bands: Numbers, cover: Numbers) -> Scores:
        best: Scores = self._best[bands, cover]
        if np.count_nonzero(np.isnan(best)):
            asked = np.zeros(self._best.shape, np.bool_)
            asked[bands, cover] = True
            for band, level in np.argwhere(asked & np.isnan(self._best)).tolist():
                self._work_out(band, Cover(level))
            best = self._best[bands, cover]
        return best

    def _work_out(self, band: int, cover: Cover) -> None:
        for index, (choice, cost) in enumerate(zip(self.choices, self._costs, strict=True)):
            if (own := bisect_left(choice.ends, self._ends[band])) < len(choice.mode.bands):
                chances = odds(_tree(choice, choice.mode.bands[own].feet, cover), self._left)
                done = harm(chances, self._endurance, self._drop)
                cost += jam_cost(choice.rules, chances)
                self._worth[index, band, cover] = (done - cost) / choice.mode.pace if done > 0 else 0
        self._best[band, cover] = max(0, *self._worth[:, band, cover].tolist())


@lru_cache(maxsize=8192)
def gunnery(
    rules: Rules,
    combatant: Combatant[Any],
    victim: Victim[Any],
    personality: Personality,
    *,
    once: bool = False,
    only: int | None = None,
) -> Gunnery:
    """With `once`, a single attack, as on overwatch. `only` keeps it to the weapon in that slot."""
    shapes = (Shape.SHOT,) if once else (Shape.SHOT, Shape.MELEE)
    plain = _typical(rules, combatant)
    unhurt = victim if rules.written and "hp" in rules.written.reads else replace(victim, wounds=0)
    choices = tuple(
        FiringChoice(rules, Situation(plain, mode, shots, 0, unhurt))
        for mode in rules.modes(combatant)
        if mode.shape in shapes and not mode.refusal and only in (None, mode.weapon)
        for shots in ((1,) if once else mode.worth_trying)
    )
    weapons = combatant.arms.weapons
    costs = tuple(ammunition_cost(rules, weapons[t.mode.weapon], t.bullets, personality) for t in choices)
    endurance = rules.endurance(victim.sheet)
    return _shared_gunnery(choices, costs, endurance, endurance - victim.wounds, personality.drop)


_shared_gunnery = lru_cache(maxsize=8192)(Gunnery)


@lru_cache(maxsize=16384)
def _tree(choice: FiringChoice, feet: int, cover: Cover) -> Step:
    """Nothing happens in one that is refused."""
    situation = replace(choice.situation, feet=feet, cover=cover)
    try:
        return with_written_rules(choice.rules, each(*choice.rules.attack(situation)), situation)
    except Illegal:
        return each()


@lru_cache(maxsize=8192)
def _bullets(choice: FiringChoice) -> int:
    try:
        return sum(volley.bullets for volley in choice.rules.attack(replace(choice.situation, feet=choice.mode.reach)))
    except Illegal:
        return 0


@lru_cache(maxsize=4096)
def _typical(rules: Rules, combatant: Combatant[Any]) -> Combatant[Any]:
    """The fighter without what changes every turn, so that the same choices are met again and their odds reused.

    The mode holds what is loaded. Whatever a written rule reads is kept as it is.
    """
    reads, turn = rules.written.reads if rules.written else frozenset(), combatant.turn
    weapons = tuple(
        Weapon(
            gun.name,
            gun.loaded if "loaded" in reads else rules.capacity(gun) or 1,
            0,
            gun.ammo,
            gun.fittings,
            counts=gun.counts,
        )
        for gun in combatant.arms.weapons
    )
    walked = turn.walked if "moved" in reads else 0
    return replace(
        combatant,
        arms=Arms(weapons, combatant.arms.in_hand),
        turn=Turn(0, turn.actions, walked, turn.attacks, turn.mode, opening=turn.opening),
        wounds=combatant.wounds if "hp" in reads else 0,
        down=combatant.down and "down" in reads,
        loot=(),
    )
