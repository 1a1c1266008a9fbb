"""How the fight stands, as far as a side can tell. A level's weights may depend on it."""

from gunfight.ai.beliefs.enemies import Beliefs
from gunfight.ai.scoring.intent import nearness, their_goals
from gunfight.ai.skill import Circumstance
from gunfight.engine.queries.fighters import standing
from gunfight.engine.queries.goals import goal_of
from gunfight.engine.queries.view import View
from gunfight.engine.state.components import Turn, Wounds
from gunfight.engine.state.world import Id


def outlook(beliefs: Beliefs, actor: Id, punch: float) -> dict[Circumstance, float]:
    view = beliefs.view
    world, squad = view.world, standing(view.world, view.side)
    met = [*beliefs.in_sight, *(one.fighter for one in view.knowledge.contacts if view.is_enemy(one.fighter))]
    ours, theirs = strength(view, squad), strength(view, met) + beliefs.unmet
    now, friends = world.clock.round, [friend for friend in squad if friend != actor]
    return {
        Circumstance.ALWAYS: 1,
        Circumstance.HURT: _hurt(view, actor),
        Circumstance.STRONGER: (ours - theirs) / max(ours, theirs),
        Circumstance.SCORING: nearness(goal_of(world, view.side), now)
        - max(nearness(goal, now) for goal in their_goals(view)),
        Circumstance.BLIND: not beliefs.in_sight,
        Circumstance.DEADLY: min(1, punch),
        Circumstance.FOLLOWED: sum(world.find(friend, Turn) is not None for friend in friends) / max(1, len(friends)),
    }


def strength(view: View, fighters: list[Id]) -> float:
    """Someone who is nearly out can still fire, and counts for half."""
    return sum([1 - _hurt(view, fighter) / 2 for fighter in fighters])


def _hurt(view: View, fighter: Id) -> float:
    endurance = view.rules.endurance(view.world.get(fighter, view.rules.sheet_type))
    return min(1, view.world.get(fighter, Wounds).taken / endurance)
