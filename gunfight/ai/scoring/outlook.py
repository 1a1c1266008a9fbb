"""How the fight stands, as far as a side can tell. A level's weights may depend on it."""

from collections.abc import Iterable

from gunfight.ai.beliefs.enemies import Beliefs
from gunfight.ai.scoring.intent import nearness, their_goals
from gunfight.ai.scoring.punch import punch
from gunfight.ai.skill import Circumstance
from gunfight.engine.queries.fighters import combatant_of, standing
from gunfight.engine.queries.goals import goal_of
from gunfight.engine.queries.view import View
from gunfight.engine.state.components import Turn, Wounds
from gunfight.engine.state.world import Id


def outlook(beliefs: Beliefs, actor: Id, wanted: Iterable[Circumstance]) -> dict[Circumstance, float]:
    return {circumstance: _measure(circumstance, beliefs, actor) for circumstance in wanted}


def _measure(circumstance: Circumstance, beliefs: Beliefs, actor: Id) -> float:
    view, world = beliefs.view, beliefs.view.world
    match circumstance:
        case Circumstance.ALWAYS:
            return 1
        case Circumstance.HURT:
            return _hurt(view, actor)
        case Circumstance.STRONGER:
            met = [*beliefs.in_sight, *(one.fighter for one in view.knowledge.contacts if view.is_enemy(one.fighter))]
            ours, theirs = strength(view, standing(world, view.side)), strength(view, met) + beliefs.unmet
            return (ours - theirs) / max(ours, theirs)
        case Circumstance.SCORING:
            theirs = max(nearness(goal, world.clock.round) for goal in their_goals(view))
            return nearness(goal_of(world, view.side), world.clock.round) - theirs
        case Circumstance.BLIND:
            return not beliefs.in_sight
        case Circumstance.DEADLY:
            return min(1, punch(beliefs, actor, combatant_of(view.rules, world, actor)))
        case Circumstance.FOLLOWED:
            friends = [friend for friend in standing(world, view.side) if friend != actor]
            return sum(world.find(friend, Turn) is not None for friend in friends) / max(1, len(friends))


def strength(view: View, fighters: list[Id]) -> float:
    """Someone who is nearly out can still fire, and counts for half."""
    return sum([1 - _hurt(view, fighter) / 2 for fighter in fighters])


def _hurt(view: View, fighter: Id) -> float:
    endurance = view.rules.endurance(view.world.get(fighter, view.rules.sheet_type))
    return min(1, view.world.get(fighter, Wounds).taken / endurance)
