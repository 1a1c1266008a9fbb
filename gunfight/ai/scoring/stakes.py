"""What hangs on each enemy: what it is worth to hurt them, to drop them and to pin them."""

from collections.abc import Container
from functools import cached_property

import numpy as np

from gunfight.ai.scoring.ground import Foe, Ground, vantages_of
from gunfight.ai.scoring.gunnery import A_DROP, A_TURN, Scores, gunnery, next_turn
from gunfight.ai.scoring.nerve import would_break
from gunfight.ai.scoring.reply import BRAVES_A_CONE, Reply
from gunfight.ai.terms import Term, Terms
from gunfight.data.record import Record, replace
from gunfight.engine.queries.aiming import aim_is_held
from gunfight.engine.queries.fighters import combatant_of, is_pinned, side_of, victim_of
from gunfight.engine.queries.goals import goal_of, holds
from gunfight.engine.ruleset.offers import PINNED
from gunfight.engine.state.components import Aim, Overwatch, Position, Turn, Waiting, Wounds
from gunfight.engine.state.world import Id
from gunfight.grid.sightlines import UNSEEN, Sightlines, sightlines

_DETERS = 0.25
"""The harm from a cone that is enough to make someone think twice."""


class Stake(Record, eq=False):
    """The terms that come with each of the three effects that `effects_of` gives."""

    damage: Terms
    drop: Terms
    pin: Terms

    def terms(self, effects: tuple[float, float, float]) -> Terms:
        return {
            term: effect * measure
            for effect, terms in zip(effects, (self.damage, self.drop, self.pin), strict=True)
            if effect
            for term, measure in terms.items()
        }


class Stakes:
    def __init__(self, ground: Ground, reply: Reply, wanted: Container[Term], *, is_advancing: bool) -> None:
        self._is_advancing = is_advancing
        """Whether the squad has ground to cross."""
        self.ground, self.reply, self._wanted = ground, reply, wanted
        self._foes = {foe.id: foe for foe in ground.foes}
        self._known: dict[Id, Stake] = {}

    def on(self, enemy: Id) -> Stake:
        if enemy not in self._known:
            prize = self.ground.beliefs.prize(enemy)
            stake = Stake({Term.DAMAGE: prize}, {Term.DROP: prize}, {})
            self._known[enemy] = self._in_full(self._foes[enemy], stake) if enemy in self._foes else stake
        return self._known[enemy]

    def heads_down(self, foe: Foe, damage: Scores | float, drop: Scores | float, pin: Scores | float) -> Scores:
        """What a lingering cone spares the side, if these are its effects on someone who gets up under it."""
        turn = self.reply.turn_worth[foe.id]
        if self.ground.squad and self._is_advancing:
            turn = max(turn, self.reply.in_the_open(foe))
        getting_up = damage + A_DROP * drop + pin * turn * self.ground.rules.shared.suppression.takes_action
        kept_down: Scores = np.minimum(getting_up / _DETERS, 1) * (1 - BRAVES_A_CONE)
        return foe.sure * turn * (foe not in self.reply.kept_down) * kept_down

    def _in_full(self, foe: Foe, plain: Stake) -> Stake:
        ground, world, shared = self.ground, self.ground.world, self.ground.rules.shared
        turn = foe.sure * self.reply.turn_worth[foe.id]
        lost = world.get(foe.id, Wounds).taken / ground.rules.endurance(foe.victim.sheet)
        damage = plain.damage | {Term.THREAT_HURT: turn, Term.WEAKENED: foe.sure * lost}
        drop = plain.drop | {Term.THREAT_DROPPED: turn}
        if Term.ROUT in self._wanted:
            drop[Term.ROUT] = foe.sure * would_break(ground.beliefs, foe.id)
        pin = {Term.PIN: foe.sure * (not foe.position.down)}
        if shared.suppression.takes_action and not is_pinned(world, foe.id):
            pin[Term.TURN_DENIED] = turn
        if aim := world.find(foe.id, Aim):
            pin[Term.AIM_BROKEN] = self.aim_gain(foe, aim)
            if aim_is_held(ground.rules):  # Otherwise it is part of their turn.
                drop[Term.AIM_BROKEN] = pin[Term.AIM_BROKEN]
        if world.find(foe.id, Overwatch):
            pin[Term.WATCH_BROKEN] = 1 + len(self._yet_to_act)
        goal = goal_of(world, side_of(world, foe.id))
        if goal.hold and shared.objective.must_stand and holds(ground.rules, foe.position, goal):
            drop[Term.COUNT_BROKEN] = pin[Term.COUNT_BROKEN] = foe.sure / (goal.hold - goal.held)
        if Term.FOCUS in self._wanted:
            shots, once_pinned = self._friends_shots(foe)
            damage[Term.FOCUS] = foe.sure * min(1, sum(shots))
            changes = [after - before for before, after in zip(shots, once_pinned, strict=True)]
            pin[Term.SHOTS_SPOILED] = -sum(min(0, change) for change in changes)
            pin[Term.SHOTS_SET_UP] = sum(max(0, change) for change in changes)
        return Stake(damage, drop, pin)

    @cached_property
    def _yet_to_act(self) -> dict[Id, int]:
        """The friends who still have an action in this round, each with how far they could move first."""
        rules, world, inches = self.ground.rules, self.ground.world, {}
        for friend in self.ground.friends:
            if (turn := world.find(friend, Turn)) and turn.actions:
                inches[friend] = turn.inches
            elif turn is None and world.find(friend, Waiting) is not None:
                inches[friend] = rules.speed(victim_of(rules, world, friend))
        return inches

    @cached_property
    def _lines_from_friends(self) -> Sightlines:
        """Indexed [friend who has yet to act, a cell that they could fire from, guess]."""
        ground, world = self.ground, self.ground.world
        origins = []
        for friend, inches in self._yet_to_act.items():
            there = world.get(friend, Position)
            origins.append(
                vantages_of(world.board, there.cell, inches // (1 + there.down), ground.origins.shape[1] - 1)
            )
        return sightlines(world.board, np.array(origins)[:, :, None], ground.origins[:, 0])

    def _friends_shots(self, foe: Foe) -> tuple[list[float], list[float]]:
        """The best shot at them of each friend who has yet to act: as they are, and once they have been pinned."""
        rules, world, shots, once_pinned = self.ground.rules, self.ground.world, [], []
        pin = (PINNED,) * (rules.shared.suppression.takes_action and PINNED not in foe.victim.conditions)
        pinned = replace(foe.victim, down=True, conditions=foe.victim.conditions + pin)
        for row, friend in enumerate(self._yet_to_act):
            lines, combatant = self._lines_from_friends, combatant_of(rules, world, friend, foe.id)
            feet, cover = lines.feet[row, :, foe.guesses.start], lines.cover[:, row, :, foe.guesses.start]
            if combatant.aim:
                feet, cover = feet[:1], cover[:, :1]
            shots.append(gunnery(rules, combatant, foe.victim).best(feet, cover[int(foe.position.down)]).max().item())
            once_pinned.append(gunnery(rules, combatant, pinned).best(feet, cover[1]).max().item())
        return shots, once_pinned

    def aim_gain(self, foe: Foe, aim: Aim) -> float:
        """What their aim adds to the harm that they will do. Any friend is taken to be as tough as the fighter."""
        ground, row = self.ground, foe.guesses.start
        if aim.target != ground.actor and aim.target not in ground.friends:
            return 0
        column = 0 if aim.target == ground.actor else ground.spots.stop + ground.friends.index(aim.target)
        down = ground.world.get(aim.target, Position).down
        line = ground.feet.item(row, 0, column), ground.shelter.item(int(down), row, 0, column)
        rested, victim = next_turn(ground.rules, foe.combatant), replace(ground.victim, down=False)
        aimed = gunnery(ground.rules, replace(rested, aim=aim.steps), victim).best_at(*line)
        if not aim_is_held(ground.rules):
            return aimed - gunnery(ground.rules, rested, victim).best_at(*line)
        # It would be fired out of turn, so all of it is a gain, unless its target gives up a turn to hide.
        could_hide = ground.shelter.item(1, row, 0, column) == UNSEEN
        return min(aimed, A_TURN) if could_hide else aimed
