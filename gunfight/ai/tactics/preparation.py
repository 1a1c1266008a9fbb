"""What the AI settles before it weighs where to go: which gun to hold, and whether to dodge."""

from typing import Any

from gunfight.ai.beliefs.enemies import Beliefs
from gunfight.ai.personality import Personality
from gunfight.ai.scoring.gunnery import Gunnery, gunnery
from gunfight.ai.scoring.option import Option, Terms
from gunfight.data.record import Record, replace
from gunfight.engine.queries.fighters import combatant_of, victim_of
from gunfight.engine.ruleset.offers import Combatant, Victim
from gunfight.engine.ruleset.protocol import Rules, can_fire
from gunfight.engine.state.commands import Act, ActionKind
from gunfight.engine.state.components import Position
from gunfight.engine.state.world import Id
from gunfight.grid.terrain import Cover

_WORTH_DRAWING = 1.25
_NEAREST_FEET = 15
_MOST_ENEMIES = 4


class _Target(Record):
    victim: Victim[Any]
    feet: int


def punch(beliefs: Beliefs, actor: Id, combatant: Combatant[Any], weights: Personality) -> float:
    """What a whole turn with the gun in hand would do to the nearest enemy, in the open."""
    target = _nearest(beliefs, actor)
    return _punch(beliefs.view.rules, combatant, target, weights) if target else 0


def better_gun(beliefs: Beliefs, actor: Id, weights: Personality) -> list[Option]:
    rules = beliefs.view.rules
    combatant = combatant_of(rules, beliefs.view.world, actor)
    draws = [action for action in rules.actions(combatant) if action.kind is ActionKind.SWITCH and not action.refusal]
    if not draws or not (target := _nearest(beliefs, actor)):
        return []

    def worth(armed: Combatant[Any]) -> float:
        """A gun that must first be reloaded or cleared is worth less, and much less with an enemy in sight."""
        fresh = _fresh(rules, armed)
        if can_fire(rules, fresh):
            return _punch(rules, armed, target, weights)
        gun = armed.arms.held
        mends = ActionKind.RELOAD, ActionKind.CLEAR
        if not any(action.kind in mends and not action.refusal for action in rules.actions(fresh)):
            return 0
        full = replace(gun, loaded=min(gun.rounds, rules.capacity(gun)), loading=0, fault="")
        return (0.3 if beliefs.in_contact else 0.9) * _punch(rules, armed.holding(full), target, weights)

    gain, best = max(((worth(draw.after), draw) for draw in draws), key=lambda pair: round(pair[0], 6))
    terms = {"that gun's punch": gain, "giving up this one": -_WORTH_DRAWING * worth(combatant)}
    return _if_worth_it(beliefs, Act(actor, best.name), terms)


def defense(beliefs: Beliefs, actor: Id, weights: Personality) -> list[Option]:
    """Dodge when what it saves against the worst enemy is more than the time that it takes is worth."""
    rules, world = beliefs.view.rules, beliefs.view.world
    combatant = combatant_of(rules, world, actor)
    order = next((action for action in rules.actions(combatant) if action.kind is ActionKind.DEFEND), None)
    if not order or not beliefs.enemies:
        return []

    def suffered(victim: Victim[Any]) -> float:
        return max(
            _in_the_open(
                gunnery(rules, combatant_of(rules, world, enemy), replace(victim, waiting=True), weights), feet
            )
            for feet, enemy in _by_range(beliefs, actor)[:_MOST_ENEMIES]
        )

    saved = suffered(combatant.as_victim) - suffered(order.after.as_victim)
    terms = {"harm prevented": saved, "time lost": -order.pace * punch(beliefs, actor, combatant, weights)}
    return _if_worth_it(beliefs, Act(actor, order.name), terms)


def _if_worth_it(beliefs: Beliefs, deed: Act, terms: Terms) -> list[Option]:
    option = Option(terms, beliefs.view.world.get(deed.actor, Position).cell, deed)
    return [option] if option.rank > 0 else []


def _nearest(beliefs: Beliefs, actor: Id) -> _Target | None:
    if not beliefs.enemies:
        return None
    feet, enemy = _by_range(beliefs, actor)[0]
    return _Target(replace(victim_of(beliefs.view.rules, beliefs.view.world, enemy), wounds=0, down=False), feet)


def _punch(rules: Rules, combatant: Combatant[Any], target: _Target, weights: Personality) -> float:
    return _in_the_open(
        gunnery(rules, _fresh(rules, combatant), target.victim, weights, only=combatant.arms.in_hand), target.feet
    )


def _fresh(rules: Rules, combatant: Combatant[Any]) -> Combatant[Any]:
    return replace(combatant, turn=rules.fresh_turn(combatant.as_victim), aim=0, loot=())


def _by_range(beliefs: Beliefs, actor: Id) -> list[tuple[int, Id]]:
    world = beliefs.view.world
    here = world.get(actor, Position).cell
    return sorted([(world.board.feet(here, world.get(enemy, Position).cell), enemy) for enemy in beliefs.enemies])


def _in_the_open(guns: Gunnery, feet: int) -> float:
    """A gun is judged at this range and at close quarters, since the enemy may come to either."""
    return (2 * guns.best_at(max(feet, _NEAREST_FEET), Cover.NONE) + guns.best_at(_NEAREST_FEET, Cover.NONE)) / 3
