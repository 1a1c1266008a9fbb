"""What the AI sees to before it weighs where to go: the gun in its hand, and whether to dodge."""

from typing import Any

import numpy as np

from gunfight.ai.beliefs import Beliefs
from gunfight.ai.gunnery import Gunnery, gunnery
from gunfight.ai.option import Option, Terms
from gunfight.ai.personality import Personality
from gunfight.data.record import replace
from gunfight.engine.commands import Act
from gunfight.engine.components import Position
from gunfight.engine.fighters import figure_of, victim_of
from gunfight.engine.offers import ActionKind, Figure, Victim
from gunfight.engine.ruleset import can_fire
from gunfight.engine.world import Id

_WORTH_DRAWING = 1.25
_NEAREST_FEET = 15
_MOST_ENEMIES = 4


def punch(beliefs: Beliefs, actor: Id, figure: Figure[Any], weights: Personality) -> float:
    """What a whole turn with the gun in hand would do to the nearest enemy, in the open."""
    rules, world = beliefs.view.rules, beliefs.view.world
    if not beliefs.enemies:
        return 0
    feet, enemy = _by_range(beliefs, actor)[0]
    ready = replace(figure, turn=rules.fresh_turn(figure.as_victim), aim=0)
    victim = replace(victim_of(rules, world, enemy), wounds=0, down=False)
    return _in_the_open(gunnery(rules, ready, victim, weights, only=figure.arms.in_hand), feet)


def better_gun(beliefs: Beliefs, actor: Id, weights: Personality) -> list[Option]:
    rules = beliefs.view.rules
    figure = figure_of(rules, beliefs.view.world, actor)

    def worth(armed: Figure[Any]) -> float:
        """A gun that needs seeing to is worth less, and much less with an enemy in sight."""
        fresh = replace(armed, turn=rules.fresh_turn(armed.as_victim))
        if can_fire(rules, fresh):
            return punch(beliefs, actor, armed, weights)
        gun, mends = armed.arms.held, (ActionKind.RELOAD, ActionKind.CLEAR)
        if not any(action.kind in mends and not action.refusal for action in rules.actions(fresh)):
            return 0
        full = replace(gun, loaded=min(gun.rounds, rules.capacity(gun)), loading=0, fault="")
        delay = 0.3 if beliefs.in_contact else 0.9
        return delay * punch(
            beliefs, actor, replace(armed, arms=armed.arms.replacing(armed.arms.in_hand, full)), weights
        )

    draws = [action for action in rules.actions(figure) if action.kind is ActionKind.SWITCH and not action.refusal]
    if not draws:
        return []
    gain, best = max(((worth(draw.after), draw) for draw in draws), key=lambda pair: round(pair[0], 6))
    terms = {"that gun's punch": gain, "giving up this one": -_WORTH_DRAWING * worth(figure)}
    return _if_worth_it(beliefs, Act(actor, best.name), terms)


def defense(beliefs: Beliefs, actor: Id, weights: Personality) -> list[Option]:
    """Dodge when what it saves against the worst enemy is more than the time that it takes is worth."""
    rules, world = beliefs.view.rules, beliefs.view.world
    figure = figure_of(rules, world, actor)
    order = next((action for action in rules.actions(figure) if action.kind is ActionKind.DEFEND), None)
    if not order or not beliefs.enemies:
        return []

    def suffered(victim: Victim[Any]) -> float:
        return max(
            _in_the_open(gunnery(rules, figure_of(rules, world, enemy), replace(victim, waiting=True), weights), feet)
            for feet, enemy in _by_range(beliefs, actor)[:_MOST_ENEMIES]
        )

    saved = suffered(figure.as_victim) - suffered(order.after.as_victim)
    terms = {"harm prevented": saved, "time lost": -order.pace * punch(beliefs, actor, figure, weights)}
    return _if_worth_it(beliefs, Act(actor, order.name), terms)


def _if_worth_it(beliefs: Beliefs, deed: Act, terms: Terms) -> list[Option]:
    option = Option(terms, beliefs.view.world.get(deed.actor, Position).cell, deed)
    return [option] if option.rank > 0 else []


def _by_range(beliefs: Beliefs, actor: Id) -> list[tuple[int, Id]]:
    world = beliefs.view.world
    here = world.get(actor, Position).cell
    return sorted((world.board.feet(here, world.get(enemy, Position).cell), enemy) for enemy in beliefs.enemies)


def _in_the_open(guns: Gunnery, feet: int) -> float:
    """A gun is judged at this range and at close quarters, since the enemy may come to either."""
    ranges = np.array([max(feet, _NEAREST_FEET), _NEAREST_FEET])
    far, near = guns.best(ranges, np.zeros(2, np.int64)).tolist()
    return float(2 * far + near) / 3
