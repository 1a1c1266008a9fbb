"""The `rookie`, `veteran` and `elite` levels, which choose by the true odds and what their side knows."""

from collections.abc import Callable
from functools import partial
from operator import attrgetter

from gunfight.ai.personality import personality
from gunfight.ai.player import Mind
from gunfight.ai.skill import Skill
from gunfight.ai.tactics import plans
from gunfight.ai.tactics.choice import Choice
from gunfight.ai.tactics.order import candidates, urgency
from gunfight.ai.tactics.reasons import explain, explain_preparation
from gunfight.ai.tactics.search import Option
from gunfight.engine.queries.fighters import is_surprised
from gunfight.engine.queries.goals import goal_of
from gunfight.engine.queries.view import View
from gunfight.engine.state.commands import Command, EndTurn
from gunfight.engine.state.world import Id

_the_best: Callable[[Choice], Option] = attrgetter("best")


def choose(
    skill: Skill, view: View, mind: Mind, actor: Id | None = None, pick: Callable[[Choice], Option] = _the_best
) -> Command:
    """The training script gives a `pick` of its own, to try out options that are not the best."""
    memory = mind.memory
    if order := plans.carry_on(view, memory, personality(memory.personality).risk_limit):
        return order
    if actor is None and _suspects_nothing(view):
        mind.reasons = lambda: ("They have been surprised, and know of no danger yet.",)
        return EndTurn(view.ready[0])
    choices = []
    for fighter in [actor] if actor else candidates(view, skill):
        choices.append(choice := Choice(skill, view, mind, fighter))
        if choice.preparation:
            mind.reasons = partial(explain_preparation, view, choice.preparation)
            return plans.begin(view, memory, (choice.preparation.order,))
    if choices[1:]:
        choice = max(choices, key=lambda one: urgency(one.best))
    mind.reasons = partial(explain, view, choice.actor, choice.ranked(), choice.weights)
    return plans.begin(view, memory, pick(choice).orders)


def _suspects_nothing(view: View) -> bool:
    """Under rules with lulls, a surprised side that has nowhere to be stays put until there is a sign of the enemy."""
    world = view.world
    if not view.rules.shared.awareness.lulls or not is_surprised(world, view.ready[0]):
        return False
    has_met = any(view.is_enemy(fighter) for fighter in view.knowledge.met)
    return not has_met and world.clock.last_violence is None and not goal_of(world, view.side).place
