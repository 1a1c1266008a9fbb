"""What the AI settles before it weighs where to go: which gun to hold, and whether to dodge."""

from functools import lru_cache
from typing import Any

from gunfight.ai.beliefs.enemies import Beliefs
from gunfight.ai.scoring.gunnery import gunnery, is_ready, next_turn, roughly, roughly_armed
from gunfight.ai.scoring.punch import by_range, in_the_open, punch
from gunfight.data.record import Record, replace
from gunfight.engine.queries.fighters import combatant_of, sees
from gunfight.engine.ruleset.offers import Action, Combatant, Victim
from gunfight.engine.ruleset.protocol import Rules, can_fire
from gunfight.engine.state.commands import Act, ActionKind
from gunfight.engine.state.components import Position
from gunfight.engine.state.world import Id

_WORTH_DRAWING = 1.25
_UNREADY_UNDER_FIRE, _UNREADY = 0.3, 0.9
"""What a gun that must first be reloaded or cleared is worth, with an enemy at hand and with none."""
_WORTH_A_CHANGE = 0.02
_MOST_ENEMIES = 4


class Preparation(Record, eq=False):
    order: Act
    gains: dict[str, float]
    """Why, in words and in endurances."""


def preparation(beliefs: Beliefs, actor: Id, *, picks_a_gun: bool) -> Preparation | None:
    combatant = combatant_of(beliefs.view.rules, beliefs.view.world, actor)
    for weigh in (_defense, _better_gun) if picks_a_gun else (_defense,):
        if (found := weigh(beliefs, actor, combatant)) and round(sum(found.gains.values()), 6) > 0:
            return found
    return None


def _better_gun(beliefs: Beliefs, actor: Id, combatant: Combatant[Any]) -> Preparation | None:
    """Only a gun that is ready is drawn here. Taking up one to reload it is a chore."""
    rules = beliefs.view.rules
    # With nobody to fire at, it cannot tell which gun it will want, and would only change its mind again.
    if is_ready(rules, combatant) and not _has_a_target(beliefs, actor):
        return None
    if not (ready := ready_to_draw(rules, combatant)):
        return None
    gain, best = max(((punch(beliefs, actor, draw.after), draw) for draw in ready), key=lambda pair: round(pair[0], 6))
    given_up = _WORTH_DRAWING * _worth_keeping(beliefs, actor, combatant, best)
    return Preparation(Act(actor, best.name), {"that gun's punch": gain, "giving up this one": -given_up})


@lru_cache(maxsize=4096)
def ready_to_draw(rules: Rules, combatant: Combatant[Any]) -> list[Action]:
    draws = [action for action in rules.actions(combatant) if action.kind is ActionKind.SWITCH and not action.refusal]
    return [draw for draw in draws if is_ready(rules, draw.after)]


def _worth_keeping(beliefs: Beliefs, actor: Id, combatant: Combatant[Any], draw: Action) -> float:
    rules, gun = beliefs.view.rules, combatant.arms.held
    rested = next_turn(rules, combatant)
    if can_fire(rules, rested):
        return punch(beliefs, actor, combatant)
    if not any(one.kind in (ActionKind.RELOAD, ActionKind.CLEAR) and not one.refusal for one in rules.actions(rested)):
        return 0
    full = replace(gun, loaded=min(gun.rounds, rules.capacity(gun)), loading=0, fault="")
    # A draw that takes time is not wasted on an enemy whom only a friend can see, and who may soon be gone again.
    is_urgent = bool(beliefs.in_sight) if draw.after.turn == combatant.turn else _has_a_target(beliefs, actor)
    return (_UNREADY_UNDER_FIRE if is_urgent else _UNREADY) * punch(beliefs, actor, combatant.holding(full))


def _defense(beliefs: Beliefs, actor: Id, combatant: Combatant[Any]) -> Preparation | None:
    """Dodge when what it saves against the worst enemy is more than the time that it takes is worth."""
    rules, world = beliefs.view.rules, beliefs.view.world
    actions = rules.actions(combatant) if beliefs.in_sight else ()
    if not (order := next((action for action in actions if action.kind is ActionKind.DEFEND), None)):
        return None
    nearest = by_range(beliefs, actor)[:_MOST_ENEMIES]
    enemies = [(feet, roughly_armed(rules, combatant_of(rules, world, enemy))) for feet, enemy in nearest]

    def suffered(victim: Victim[Any]) -> float:
        return max(
            in_the_open(gunnery(rules, enemy, replace(roughly(rules, victim), down=False, waiting=True)), feet)
            for feet, enemy in enemies
        )

    saved = suffered(combatant.as_victim) - suffered(order.after.as_victim)
    lost = order.pace * punch(beliefs, actor, combatant)
    return Preparation(Act(actor, order.name), {"harm prevented": saved, "time lost": -lost - _WORTH_A_CHANGE})


def _has_a_target(beliefs: Beliefs, actor: Id) -> bool:
    world = beliefs.view.world
    here = Position(world.get(actor, Position).cell)
    return any(sees(world, here, world.get(enemy, Position)) for enemy in beliefs.in_sight)
