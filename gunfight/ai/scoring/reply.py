"""The enemy's reply: what each of them could do next turn, to the fighter at any spot and to its friends."""

from collections.abc import Container, Iterator
from functools import cached_property
from typing import Any

import numpy as np

from gunfight.ai.scoring.ground import Foe, Ground
from gunfight.ai.scoring.gunnery import A_DROP, Scores, Use, after_walking, gunnery
from gunfight.ai.scoring.nerve import would_break
from gunfight.ai.scoring.rooms import hard_rooms_among, overlooking, ricochets
from gunfight.ai.terms import Term
from gunfight.data.record import replace
from gunfight.engine.queries.aiming import aim_is_held
from gunfight.engine.queries.attacks.suppression import cone_cells
from gunfight.engine.ruleset.offers import Mode, Victim
from gunfight.engine.state.components import Cone
from gunfight.engine.state.world import Id
from gunfight.grid.board import Field, Mask
from gunfight.grid.sightlines import UNSEEN
from gunfight.grid.terrain import Cover

_MOVES_FIRST = 0.45
"""How often an enemy who could get a better shot by moving is taken to do so."""
_BETWEEN_VANTAGES_FEET = 8
"""Only some of the cells that they could move to are tried, so they may get this much nearer than any of those."""
BRAVES_A_CONE = 0.4
"""The share of their fire to expect from someone who would have to get up under a cone for it."""
_HEAVY_FIRE, _OVERKILL = 0.6, 0.2
"""Of the harm that is expected beyond the first figure, only the second share counts."""
_A_QUIET_TURN = 0.1
"""What an enemy's turn is worth when they have no shot: they could still aim, watch or advance."""


class Reply:
    """Its arrays are indexed [the fighter is down, guess, column], as in `Ground`."""

    def __init__(self, ground: Ground) -> None:
        self.ground, rules = ground, ground.rules
        self._victim = replace(ground.victim, down=False)
        self._aim_is_held = aim_is_held(rules)
        self.kept_down = self._kept_down()
        self.staying, self.flanking = self._shots_at(self._victim, ground.shelter)
        """The harm that they could do from where they are, and what they could add to that by moving first."""
        self.likely = _likely(self.staying, self.flanking)
        self._aimed_shots = [self._aimed_shot(foe) for foe in ground.targets if self._aim_is_held and foe.combatant.aim]

    @cached_property
    def arrival(self) -> Scores | None:
        """For each spot, the chance that held aim lets it get there and act. It is None if nobody is aiming."""
        if not self._aimed_shots:
            return None
        chances: Scores = np.prod([1 - drop[0] for _, drop in self._aimed_shots], axis=0)
        return chances

    @cached_property
    def turn_worth(self) -> dict[Id, float]:
        """The most harm that each enemy is likely to do next turn, to any of the side as it stands."""
        ground = self.ground
        worst = np.maximum(self._on_friends, self.likely[int(ground.victim.down), :, 0]).tolist()
        return {foe.id: max(_A_QUIET_TURN, worst[foe.guesses.start]) for foe in ground.foes}

    @cached_property
    def cones(self) -> list[tuple[Foe, Mode]]:
        """Each enemy who could take someone's turn away with a cone, and the longest that they have."""
        rules, cones = self.ground.rules, []
        for foe in self.ground.targets if rules.shared.suppression.takes_action else ():
            if modes := [choice.mode for choice in gunnery(rules, foe.combatant, self._victim, Use.CONE).choices]:
                cones.append((foe, max(modes, key=lambda mode: mode.reach)))
        return cones

    def swept_by(self, foe: Foe, cone: Mode) -> Mask:
        """Where they could catch someone who was up in that cone, indexed [their guess, column]."""
        shelter, feet = self.ground.shelter[0, foe.guesses], self.ground.feet[foe.guesses]
        return np.asarray(((shelter < UNSEEN) & (feet <= cone.reach)).any(axis=1))

    def terms(self, wanted: Container[Term]) -> Iterator[tuple[Term, Scores]]:
        """Each is indexed [down, spot]."""
        ground = self.ground
        # The enemy's fire is shared among the side, though not evenly: it goes to whoever is easiest.
        share = 2 / (1 + min(1 + len(ground.squad), 4) / 2)
        known = np.zeros(len(ground.chances))
        for foe in ground.targets:
            known[foe.guesses] = ground.chances[foe.guesses]
        if ground.targets:
            staying, flanking = (self.summed(harm, share * known) for harm in (self.staying, self.flanking))
            yield Term.RETURN_FIRE, (fire := _less_overkill(staying))
            yield Term.FLANKED, _less_overkill(staying + flanking) - fire
            if self._aimed_shots:
                yield Term.HELD_AIM, np.sum([damage + A_DROP * drop for damage, drop in self._aimed_shots], axis=0)
            yield from self._shared_bursts(share)
        if len(ground.targets) < len(ground.foes):
            yield Term.LURKERS, self.summed(self.likely, share * (ground.chances - known))
        yield from self._ricochets()
        if Term.FIRST_CHOICE in wanted:
            yield Term.FIRST_CHOICE, self.summed(np.maximum(self.likely - self._on_friends[:, None], 0), known)
        if Term.EXPOSED in wanted:
            yield Term.EXPOSED, self.summed(np.maximum(self.staying - self._in_cover(), 0), share * ground.chances)
        if Term.PRONE in wanted:
            yield Term.PRONE, self.summed(self._spared_by_lying(), share * ground.chances)
        if Term.OWN_ROUT in wanted and (friends := would_break(ground.beliefs, ground.actor)):
            yield Term.OWN_ROUT, friends * self._chance_to_fall()
        if Term.PINNABLE in wanted and self.cones:
            yield Term.PINNABLE, self._pinnable()

    def summed(self, harm: Scores | Mask, chances: Scores, times: Scores | None = None) -> Scores:
        """Over the guesses, each by its chance. `times` is indexed [guess, spot], and the result [down, spot]."""
        weights = chances[:, None] if times is None else chances[:, None] * times
        summed: Scores = (harm[:, :, self.ground.spots] * weights).sum(axis=1)
        return summed

    def in_the_open(self, foe: Foe) -> float:
        """What they could do next turn to someone who was out of cover, as far off as the fighter is."""
        guns = gunnery(self.ground.rules, replace(foe.combatant, aim=0), self._victim)
        return guns.best_at(foe.feet.item(0), Cover.NONE)

    def _shots_at(self, victim: Victim[Any], shelter: Field) -> tuple[Scores, Scores]:
        ground, rules = self.ground, self.ground.rules
        staying, moving = np.empty((2, *shelter[:, :, 0].shape))
        nearer = ground.feet.copy()
        nearer[:, 1:] -= _BETWEEN_VANTAGES_FEET
        for foe in ground.foes:
            rows, combatant = foe.guesses, replace(foe.combatant, aim=0) if self._aim_is_held else foe.combatant
            still, walking = (gunnery(rules, after_walking(combatant, far), victim) for far in (0, foe.inches))
            shots = walking.best(nearer[rows], shelter[:, rows])
            np.maximum.reduce(shots, axis=2, out=moving[:, rows])
            staying[:, rows] = shots[:, :, 0] if still is walking else still.best(nearer[rows, 0], shelter[:, rows, 0])
        for foe in self.kept_down:
            staying[:, foe.guesses] *= BRAVES_A_CONE
            moving[:, foe.guesses] *= BRAVES_A_CONE
        return staying, np.maximum(moving - staying, 0)

    def _chance_to_fall(self) -> Scores:
        """A rough curve, which rises with all the fire that could come against the endurance that is left."""
        ground = self.ground
        left = 1 - ground.victim.wounds / ground.rules.endurance(ground.victim.sheet)
        odds = (self.summed(self.likely, ground.chances) / (left + A_DROP / 2)) ** 2
        return odds / (1 + odds)

    def _spared_by_lying(self) -> Scores:
        """The other figures count only that someone who is down may be hidden, and not that they are harder to hit."""
        when_down = _likely(*self._shots_at(replace(self._victim, down=True), self.ground.shelter[1:]))
        spared = np.zeros(self.likely.shape)
        spared[1:] = self.likely[1:] - when_down
        return spared

    def _kept_down(self) -> list[Foe]:
        """Those who are lying under a cone of the side's, and would be checked if they showed themselves."""
        ground, world = self.ground, self.ground.world
        cones = [cone for _, cone in world.all(Cone) if cone.owner in (ground.actor, *ground.friends)]
        return [
            foe
            for foe in (ground.foes if cones else ())
            if foe.position.down
            if any(
                foe.id not in cone.checked and cone_cells(world.board, cone)[foe.position.cell[::-1]] for cone in cones
            )
        ]

    @cached_property
    def _on_friends(self) -> Scores:
        """For each guess, the best shot at a friend, who is taken to be as easy to hurt as the fighter."""
        ground, best = self.ground, np.zeros(len(self.ground.chances))
        for column, friend in enumerate(ground.squad, ground.spots.stop):
            best = np.maximum(best, self.likely[int(friend.down), :, column])
        return best

    def _in_cover(self) -> Scores:
        """What they could do from where they are, if the fighter had half cover. It is indexed [guess, column]."""
        ground, harm = self.ground, np.empty(self.staying.shape[1:])
        for foe in ground.foes:
            guns = gunnery(ground.rules, replace(foe.combatant, aim=0), self._victim)
            harm[foe.guesses] = guns.best(ground.feet[foe.guesses, 0] - _BETWEEN_VANTAGES_FEET, np.array(Cover.HALF))
        return harm

    def _aimed_shot(self, foe: Foe) -> Scores:
        """The damage and the chance to drop of their held aim, indexed [effect, the fighter ends down, spot].

        It is fired as the fighter stirs, or else as it comes into sight. Keeping still only puts it off until the
        aimer's turn, unless the fighter goes down out of sight.
        """
        ground, reach = self.ground, self.ground.reach
        guns, spots = gunnery(ground.rules, foe.combatant, self._victim), np.arange(len(reach.cells))
        is_down = np.zeros((2, len(spots)), np.intp)
        is_down[:, reach.lying] = ground.victim.down or np.equal(reach.inches[reach.lying], 0)
        is_down[1, reach.keeping_still] = 1
        shelter = ground.shelter[:, foe.guesses.start, 0]
        met_at = np.where(shelter[is_down, 0] < UNSEEN, 0, spots)
        best: Scores = guns.effects(foe.feet[met_at], shelter[is_down, met_at]).max(axis=1, initial=0)
        return best[:2]

    def _shared_bursts(self, share: float) -> Iterator[tuple[Term, Scores]]:
        """Fire that takes in a square harms both neighbors, at whichever of them it is aimed."""
        ground, chances, feet = self.ground, np.zeros(len(self.ground.chances)), 0
        for foe in ground.targets if ground.squad else ():
            for mode in ground.rules.modes(foe.combatant):
                if mode.spread and mode.spread.over == "square":
                    chances[foe.guesses], feet = ground.chances[foe.guesses], mode.spread.feet
        if feet:
            yield Term.SHARED_BURST, self.summed(self.likely, share * chances) * (ground.feet_to_friends < feet).sum(0)

    def _ricochets(self) -> Iterator[tuple[Term, Scores]]:
        ground, rules, board = self.ground, self.ground.rules, self.ground.world.board
        rooms = hard_rooms_among(rules, board, ground.reach.indexes)
        if not rooms:
            return
        expected = np.zeros((2, ground.spots.stop))
        for room, inside in rooms:
            chances = (overlooking(rules, board, room).take(ground.origins).any(axis=1) * ground.chances).tolist()
            for foe in ground.foes:
                if chance := sum(chances[foe.guesses]):
                    for down in False, True:
                        bounced = ricochets(
                            rules, replace(foe.combatant, aim=0), replace(self._victim, down=down), room
                        )
                        expected[int(down)] += inside * (chance * (bounced.damage + A_DROP * bounced.drop))
        yield Term.RICOCHETS, expected

    def _pinnable(self) -> Scores:
        ground, pins = self.ground, np.zeros(self.staying.shape)
        for foe, mode in self.cones:
            pins[0, foe.guesses] = self.swept_by(foe, mode)
        return self.summed(pins, ground.chances)


def _likely(staying: Scores, flanking: Scores) -> Scores:
    return staying + _MOVES_FIRST * flanking


def _less_overkill(harm: Scores) -> Scores:
    """A fighter can fall only once. Were all of it counted, an outnumbered side would never show itself."""
    return np.minimum(harm, _HEAVY_FIRE + _OVERKILL * (harm - _HEAVY_FIRE))
