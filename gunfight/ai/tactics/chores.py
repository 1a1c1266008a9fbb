"""What is done instead of fighting: waiting, seeing to a gun, and patching up a friend."""

from collections.abc import Iterator
from functools import partial
from math import ceil
from typing import Any

import numpy as np

from gunfight.ai.scoring.gunnery import A_TURN, is_ready
from gunfight.ai.scoring.punch import punch
from gunfight.ai.scoring.reach import Gait
from gunfight.ai.tactics.deeds import Deed, Deeds, Thinker, as_it_is, only_where
from gunfight.ai.terms import Term
from gunfight.data.record import replace
from gunfight.dice.expression import distribution
from gunfight.engine.queries.first_aid import bleeding
from gunfight.engine.queries.goals import goal_of
from gunfight.engine.queries.legality import refusal
from gunfight.engine.ruleset.offers import Action, Combatant
from gunfight.engine.ruleset.protocol import can_fire
from gunfight.engine.state.commands import Act, ActionKind, Order, PatchUp
from gunfight.engine.state.components import Out
from gunfight.engine.state.world import Id
from gunfight.grid.lines import steps_apart

_TURNS_TO_COME = 2
_WORTH_A_RELOAD, _WORTH_A_LONG_RELOAD = 0.3, 0.7
"""How empty a gun that can still fire must be. A long reload takes several turns, during which it cannot."""
_A_FEEBLE_TURN = 0.01
_A_QUIET_GUN = 0.1
_A_LIFE_FOR_LATER = 0.25
_A_WARD = 4
"""How much more it is worth to patch up someone whose death would lose the fight."""
_SEEING_TO_THE_GUN = ActionKind.RELOAD, ActionKind.CLEAR, ActionKind.OTHER


def waits(thinker: Thinker) -> Iterator[Deeds]:
    spots = thinker.ground.spots
    yield Deeds(spots, np.zeros((1, spots.stop)), lambda row, spot: Deed((), {}), may_hide=True)


def gun_care(thinker: Thinker) -> Iterator[Deeds]:
    """Reloading, clearing a jam, and changing a fitting. Another gun may be drawn for it, where drawing is free."""
    for gait in thinker.gaits:
        for action in thinker.rules.actions(gait.combatant):
            if action.refusal:
                continue
            if action.kind in _SEEING_TO_THE_GUN and action.patient is None:
                yield from _if_needed(thinker, gait, (action,), _need(thinker, gait.combatant, action))
            elif action.kind is ActionKind.SWITCH and not action.takes and not is_ready(thinker.rules, action.after):
                yield from _another_gun(thinker, gait, action)


def first_aid(thinker: Thinker) -> Iterator[Deeds]:
    world, cells = thinker.ground.world, thinker.reach.cells
    for friend in bleeding(world, thinker.beliefs.view.side) if thinker.gaits else ():
        there = world.get(friend, Out).cell
        beside = np.array([steps_apart(cell, there) == 1 for cell in cells])
        if beside.any():
            restored = distribution(thinker.rules.first_aid(thinker.reach.combatant)).mean
            # A friend who is back with little endurance is soon down again, so a better helper is worth waiting for.
            worth = 0.5 + min(1, restored / thinker.rules.endurance(world.get(friend, thinker.rules.sheet_type)))
            worth += _A_WARD * (friend == goal_of(world, thinker.beliefs.view.side).ward)
            under_fire = np.minimum(thinker.danger[1], 1) * worth
            gains = thinker.weight(Term.RESCUE) * worth + thinker.weight(Term.RESCUE_UNDER_FIRE) * under_fire
            patch = partial(_patch, thinker, friend, worth, under_fire.tolist())
            yield Deeds(thinker.ground.spots, only_where(beside, gains), patch, may_hide=True)


def tending(thinker: Thinker) -> Iterator[Deeds]:
    """A ruleset's own aid for the fallen brings nobody back, so it is for a friend at hand, with no enemy in sight."""
    if thinker.reach.combatant.patients and not thinker.beliefs.in_sight:
        for action in thinker.rules.actions(thinker.reach.combatant):
            if action.patient is not None and not action.refusal:
                deed = Deed((Act(thinker.actor, action.name),), {Term.RESCUE: _A_LIFE_FOR_LATER})
                estimate = np.full((1, 1), thinker.weight(Term.RESCUE) * _A_LIFE_FOR_LATER)
                yield Deeds(slice(0, 1), estimate, partial(as_it_is, deed), may_hide=True)


def _need(thinker: Thinker, combatant: Combatant[Any], action: Action) -> float:
    rules, gun, after = thinker.rules, combatant.arms.held, action.after.arms.held
    if action.kind is ActionKind.OTHER:
        is_unheard = thinker.ground.world.clock.last_violence is None
        quieter = bool(rules.bullet(after).quiet_up_to) - bool(rules.bullet(gun).quiet_up_to)
        better = _TURNS_TO_COME * _better_by(thinker, combatant, combatant.holding(after))
        return better or _A_QUIET_GUN * quieter * is_unheard
    if not rules.capacity(gun):  # A melee weapon that was dropped.
        return A_TURN
    empty = 1 - gun.loaded / rules.capacity(gun)
    if not can_fire(rules, combatant) and (gun.fault or gun.loading or not gun.loaded):
        need = A_TURN / _turns_to_load_enough(thinker, action)
    else:
        need = A_TURN * empty**2 / 2 * (empty >= (_WORTH_A_LONG_RELOAD if after.loading else _WORTH_A_RELOAD))
    if gun.other_ammo:
        loaded = replace(after, loaded=rules.capacity(gun), loading=0)
        same_kind = combatant.holding(replace(loaded, ammo=gun.ammo) if gun.loaded + gun.spare else gun)
        need += _TURNS_TO_COME * _better_by(thinker, same_kind, combatant.holding(loaded))
    return need


def _turns_to_load_enough(thinker: Thinker, reload: Action) -> float:
    """With an enemy in sight, loading a round at a time may be quicker than filling the gun."""
    gun, in_sight = reload.after.arms.held, thinker.beliefs.in_sight
    if not in_sight or not gun.loaded or not 0 < reload.pace < 1:
        return 1
    turns_of_fire = len(in_sight) / max(punch(thinker.beliefs, thinker.actor, reload.after), _A_FEEBLE_TURN)
    return reload.pace * ceil(min(round(turns_of_fire, 6), thinker.rules.capacity(gun)) / gun.loaded)


def _another_gun(thinker: Thinker, gait: Gait, draw: Action) -> Iterator[Deeds]:
    """A better gun that needs reloading is taken up only for that, and only while nobody is in sight."""
    rules, holding, gun = thinker.rules, gait.combatant, draw.after.arms.held
    is_armed = can_fire(rules, holding)
    if is_armed and thinker.beliefs.in_sight:
        return
    full = draw.after.holding(replace(gun, loaded=min(gun.rounds, rules.capacity(gun)), loading=0, fault=""))
    gain = _better_by(thinker, holding, full)
    ready = replace(draw.after, turn=holding.turn)
    mends = [one for one in rules.actions(ready) if one.kind in _SEEING_TO_THE_GUN[:2] and not one.refusal]
    is_stuck = not is_armed and not any(
        one.kind in _SEEING_TO_THE_GUN[:2] and not one.refusal for one in rules.actions(holding)
    )
    if mends and gain > 0 and (is_armed or is_stuck):
        is_free = draw.after.turn == holding.turn
        yield from _if_needed(thinker, gait, (draw, mends[0]) if is_free else (draw,), min(A_TURN, gain))


def _better_by(thinker: Thinker, before: Combatant[Any], after: Combatant[Any]) -> float:
    return round(punch(thinker.beliefs, thinker.actor, after) - punch(thinker.beliefs, thinker.actor, before), 6)


def _if_needed(thinker: Thinker, gait: Gait, actions: tuple[Action, ...], need: float) -> Iterator[Deeds]:
    if need > 0:
        orders: tuple[Order, ...] = tuple(Act(thinker.actor, action.name) for action in actions)
        turn = actions[-1].after.turn
        deed = Deed(orders, {Term.READY_GUN: need}, ends_turn=not turn.actions)
        estimates = np.full((1, gait.spots.stop - gait.spots.start), thinker.weight(Term.READY_GUN) * need)
        if thinker.blows is not None:
            estimates += thinker.weight(Term.UNDER_WATCH) * thinker.blows[gait.spots]
        yield Deeds(gait.spots, estimates, partial(as_it_is, deed), may_hide=not turn.settled)


def _patch(thinker: Thinker, friend: Id, worth: float, under_fire: list[float], row: int, spot: int) -> Deed | None:
    order = PatchUp(thinker.actor, friend)
    if refusal(thinker.reach.view_from(spot), order):
        return None
    return Deed((order,), {Term.RESCUE: worth, Term.RESCUE_UNDER_FIRE: under_fire[spot]})
