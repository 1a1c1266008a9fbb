"""What the tactics hand to the search: rough scores for many deeds at once, and a way to work out any one of them."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

import numpy as np

from gunfight.ai.beliefs.enemies import Beliefs
from gunfight.ai.scoring.appraisal import Appraiser
from gunfight.ai.scoring.crossfire import Crossfire
from gunfight.ai.scoring.ground import Foe
from gunfight.ai.scoring.gunnery import Scores, bullet_cost
from gunfight.ai.scoring.reach import Gait
from gunfight.ai.skill import Skill, Tactic
from gunfight.ai.terms import Term, Terms, weighed
from gunfight.data.record import Record, replace
from gunfight.engine.ruleset.offers import Combatant
from gunfight.engine.state.commands import Attack, Order
from gunfight.engine.state.components import Aim
from gunfight.engine.state.world import Id
from gunfight.grid.board import Mask
from gunfight.grid.terrain import Cell


class Deed(Record, eq=False):
    orders: tuple[Order, ...]
    gains: Terms
    ends_turn: bool = True
    moves_itself: bool = False
    """Its own orders take the fighter to the spot."""


class Deeds(Record, gc=True, eq=False):
    """Some things that could be done, each from any of some spots."""

    spots: "slice[int, int, None]"
    estimates: Scores
    """What each would gain, or minus infinity where it cannot be done. It broadcasts to [deed, spot - spots.start]."""
    work_out: Callable[[int, int], Deed | None]
    """Given a deed's row and a spot, it returns what that deed is really worth, or None if it will not do."""
    may_hide: bool = False
    """Whether the fighter could go down afterwards."""
    before_moving: bool = False
    """The deed is done on spot 0, and the spot is where the fighter goes afterwards."""
    too_risky: Callable[[], Mask] | None = None
    """Where bystanders are in the way, indexed like `estimates`. It is asked only if one of these looks the best."""


def as_it_is(deed: Deed, row: int, spot: int) -> Deed:
    """The `work_out` of a deed that has been worked out already."""
    return deed


def only_where(possible: Mask, estimates: Scores | float) -> Scores:
    return np.where(possible, estimates, -np.inf).reshape(-1, possible.shape[-1])


class Thinker:
    """The fighter who is deciding, with what every tactic needs to know."""

    def __init__(
        self, appraiser: Appraiser, skill: Skill, weights: Terms, danger: Scores, blows: Scores | None
    ) -> None:
        self.appraiser, self.stakes, self.ground = appraiser, appraiser.stakes, appraiser.ground
        self.beliefs: Beliefs = appraiser.beliefs
        self.reach, self.rules, self.actor = self.ground.reach, self.ground.rules, self.ground.actor
        self.skill, self.weights = skill, weights
        self.danger = danger
        """The return fire at each spot, indexed [down, spot]."""
        self.blows = blows
        """The free blows that dropping its guard would draw at each spot, if it could draw any."""
        self.aim = self.ground.world.find(self.actor, Aim)
        self.gaits = [gait for gait in self.reach.gaits if gait.combatant.turn.actions]
        """Those that leave it something to do."""
        gun = self.reach.combatant.arms.held
        self._a_bullet = self.weight(Term.AMMUNITION) * bullet_cost(self.rules, gun, self.ground.toughness)
        self._worths: dict[Id, list[float]] = {}

    @cached_property
    def crossfire(self) -> Crossfire:
        return Crossfire(self.ground, self.appraiser.risk_limit)

    def may(self, tactic: Tactic) -> bool:
        return tactic not in self.skill.forgoes

    def weight(self, term: Term) -> float:
        return self.weights.get(term, 0)

    def marks_near(self, foe: Foe, others: Iterable[Foe]) -> list[Cell]:
        """Where to send something that covers an area: at this enemy, or halfway to any of the others."""
        x, y = foe.position.cell
        cells = [other.position.cell for other in others] if self.skill.aims_between else []
        return list(dict.fromkeys([(x, y), *(((x + u) // 2, (y + v) // 2) for u, v in cells)]))

    def facing(self, gait: Gait, foe: Foe) -> Combatant[Any]:
        """The fighter after that gait, with any aim that they would still have on this enemy."""
        keeps_aim = self.aim and self.aim.target == foe.id and gait is self.reach.gaits[0]
        return replace(gait.combatant, aim=self.aim.steps) if self.aim and keeps_aim else gait.combatant

    def worth(self, foe: Foe, effects: Scores) -> Scores:
        """`effects` holds the damage, the drop and the pin, as `Gunnery.effects` gives them."""
        if foe.id not in self._worths:
            stake = self.stakes.on(foe.id)
            self._worths[foe.id] = [weighed(terms, self.weights) for terms in (stake.damage, stake.drop, stake.pin)]
        damage, drop, pin = self._worths[foe.id]
        worth: Scores = damage * effects[0] + drop * effects[1]
        return worth + pin * effects[2] if pin else worth

    def cost(self, bullets: Scores) -> Scores:
        return bullets * self._a_bullet

    def attack(self, spot: int, *attacks: Attack) -> Deed | None:
        """The best of these from that spot, if any gains something."""
        appraised = [(self.appraiser.appraise(spot, attack), attack) for attack in attacks]
        deeds = [Deed((attack,), gains) for gains, attack in appraised if gains and weighed(gains, self.weights) > 0]
        return max(deeds, key=lambda deed: round(weighed(deed.gains, self.weights), 6), default=None)
