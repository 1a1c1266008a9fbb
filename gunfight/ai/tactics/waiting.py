"""Giving up a shot now for a better one later: aiming, and overwatch."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from gunfight.ai.scoring.ground import Foe
from gunfight.ai.scoring.gunnery import A_DROP, Scores, Use, gunnery, next_turn
from gunfight.ai.scoring.reach import Gait
from gunfight.ai.skill import Tactic
from gunfight.ai.tactics.deeds import Deed, Deeds, Thinker, only_where
from gunfight.ai.terms import Term
from gunfight.data.record import replace
from gunfight.engine.queries.aiming import aim_is_held
from gunfight.engine.queries.legality import refusal
from gunfight.engine.ruleset.offers import Action
from gunfight.engine.state.commands import Act, ActionKind, Attack, Watch
from gunfight.engine.state.components import Aim
from gunfight.grid.sightlines import UNSEEN
from gunfight.grid.terrain import Cover

_A_USEFUL_TURN = 0.25
"""Where a pin takes a turn away, there is nearly always something better to do than a poor shot."""
_KEPT_UNDER_FIRE = 0.6
"""Aim that is built up over several quick turns is often spoiled before it is fired."""
_IF_THEY_CAN_DUCK, _IF_THEY_CANNOT = 0.8, 1.3
"""Held aim is mostly fired out of turn, which leaves the aimer a turn besides. Going down behind cover escapes it."""
_MOST_AWAITED = 2
_AFTER_A_FRIEND = 0.6
"""The second to aim at an enemy may find them fallen, or gone to ground, by the time that it fires."""


def aims(thinker: Thinker) -> Iterator[Deeds]:
    held, in_sight = thinker.aim, thinker.beliefs.in_sight
    for foe in thinker.ground.targets if thinker.may(Tactic.AIM) else ():
        for gait in thinker.gaits if foe.id in in_sight and foe.is_exposed else ():
            for action in thinker.rules.actions(thinker.facing(gait, foe)):
                if action.kind is not ActionKind.AIM or action.refusal:
                    continue
                # Aim that is never fired gains nothing.
                if not held or held.target not in in_sight or (held.target == foe.id and action.after.aim > held.steps):
                    yield from _aiming(thinker, gait, foe, action)


def watches(thinker: Thinker) -> Iterator[Deeds]:
    """Overwatch is for those who are out of sight, and could come into it."""
    ground, rules = thinker.ground, thinker.rules
    if not rules.shared.overwatch.enabled or not thinker.may(Tactic.OVERWATCH) or thinker.reach.combatant.turn.attacks:
        return
    foes = [foe for foe in ground.foes if foe.id not in thinker.beliefs.in_sight or not foe.is_exposed][:_MOST_AWAITED]
    if not foes or not thinker.gaits:
        return
    steps_out = ground.shelter[0, :, 1:].min(axis=1) < UNSEEN
    on_coming_out = np.where(ground.their_cover[0] < UNSEEN, ground.their_cover[0], np.where(steps_out, 0, UNSEEN))
    for gait in thinker.gaits:
        for foe in foes if not gait.combatant.down else ():
            rows, guns = foe.guesses, gunnery(rules, gait.combatant, foe.risen, Use.ONE_SHOT)
            if guns.choices:
                damage, drop, _ = guns.effects(ground.feet[rows, 0, gait.spots], on_coming_out[rows, gait.spots])
                shot = ((damage + A_DROP * drop) * ground.chances[rows, None]).sum(axis=1)
                term, modes = (
                    Term.AMBUSH if foe.is_known else Term.AMBUSH_ON_A_STRANGER,
                    [c.mode.name for c in guns.choices],
                )
                estimates = only_where(shot > 0, thinker.weight(term) * shot)
                yield Deeds(gait.spots, estimates, partial(_watch, thinker, gait, term, modes, shot))


def _aiming(thinker: Thinker, gait: Gait, foe: Foe, action: Action) -> Iterator[Deeds]:
    rules, ground, spots = thinker.rules, thinker.ground, gait.spots
    now, feet, cover = thinker.facing(gait, foe), foe.feet[spots], foe.cover[spots]
    rested = replace(next_turn(rules, now), down=now.down)
    aimed = gunnery(rules, replace(rested, aim=action.after.aim), foe.victim).best(feet, cover)
    plain = gunnery(rules, replace(rested, aim=now.aim), foe.victim).best(feet, cover)
    rivals = sum(aim.target == foe.id and other != thinker.actor for other, aim in ground.world.all(Aim))
    scale = foe.prize * _AFTER_A_FRIEND**rivals
    could_duck = foe.cover_by_stance[1, spots] == UNSEEN
    hoped = aimed * np.where(could_duck, _IF_THEY_CAN_DUCK, _IF_THEY_CANNOT) if aim_is_held(rules) else aimed
    gain = scale / action.pace * (hoped - np.maximum(plain, _A_USEFUL_TURN * rules.shared.suppression.takes_action))
    if action.pace < 1:
        gain *= np.where(thinker.danger[int(now.down), spots] > 0, _KEPT_UNDER_FIRE, 1)
    measures = {Term.AIM: gain}
    if rules.shared.suppression.spares_aim:
        measures[Term.AIM_IN_THE_OPEN] = gain * (ground.shelter[0, foe.guesses.start, 0, spots] < Cover.HALF)
    if Term.AIMED_SHOT in thinker.weights:
        measures[Term.AIMED_SHOT] = scale * aimed
        measures[Term.AIM_DUCKED] = scale * aimed * could_duck
        measures[Term.AIM_UNDER_FIRE] = scale * aimed * np.minimum(thinker.danger[int(now.down), spots], 1)
    worth = sum((thinker.weight(term) * measure for term, measure in measures.items()), np.zeros(len(feet)))
    yield Deeds(
        spots,
        only_where((aimed > plain) & (worth > 0), worth),
        partial(_aim, thinker, gait, foe, action, measures),
        too_risky=partial(thinker.crossfire.spoils_shots, foe, spots, np.ones(1)),
    )


def _aim(
    thinker: Thinker, gait: Gait, foe: Foe, action: Action, measures: dict[Term, Scores], row: int, spot: int
) -> Deed | None:
    """The shot that it is for must be a safe one, which can be told only where it could be fired without aim."""
    if not thinker.crossfire.is_clear(foe, spot):
        guns = gunnery(thinker.rules, gait.combatant, foe.victim, Use.ONE_SHOT)
        if guns.best_at(foe.feet.item(spot), foe.cover.item(spot)):
            shot = Attack(thinker.actor, guns.choices[0].mode.name, foe.position.cell, 1)
            if thinker.appraiser.appraise(spot, shot) is None:
                return None
    gains = {term: measure.item(spot - gait.spots.start) for term, measure in measures.items()}
    return Deed((Act(thinker.actor, action.name, foe.id),), gains, ends_turn=not action.after.turn.actions)


def _watch(
    thinker: Thinker, gait: Gait, term: Term, modes: list[str], shot: Scores, row: int, spot: int
) -> Deed | None:
    order = Watch(thinker.actor, modes[row], thinker.appraiser.risk_limit)
    if refusal(thinker.reach.view_from(spot), order):
        return None
    return Deed((order,), {term: shot.item(row, spot - gait.spots.start)})
