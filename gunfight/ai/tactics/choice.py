"""One fighter's options, as things stand."""

from collections.abc import Iterator
from functools import cached_property
from heapq import merge
from itertools import chain

from gunfight.ai.beliefs.enemies import beliefs_of
from gunfight.ai.personality import personality
from gunfight.ai.player import Mind
from gunfight.ai.scoring.intent import intent_of, their_goals
from gunfight.ai.scoring.outlook import outlook
from gunfight.ai.skill import Skill
from gunfight.ai.tactics import plans
from gunfight.ai.tactics.drawing import after_drawing, free_draws
from gunfight.ai.tactics.preparation import preparation
from gunfight.ai.tactics.screening import behind_smoke
from gunfight.ai.tactics.search import Brief, Option, Search
from gunfight.ai.terms import Terms
from gunfight.engine.queries.aiming import holding_aim_on
from gunfight.engine.queries.fighters import is_pinned
from gunfight.engine.queries.view import View
from gunfight.engine.state.world import Id

_ROUTES = -2, -1, 0, 1, 2
_WHIMS = -1, 0, 1


class Choice:
    def __init__(self, skill: Skill, view: View, mind: Mind, actor: Id) -> None:
        memory, character = mind.memory, personality(mind.memory.personality)
        self.view, self.actor = view, actor
        self._beliefs = beliefs = beliefs_of(view, actor, skill, memory)
        # Under a held aim, whatever it did ahead of its plan would draw the shot, when the plan might be to hide.
        self._may_prepare = not is_pinned(view.world, actor) and not holding_aim_on(view.rules, view.world, actor)
        self._draws = free_draws(beliefs, actor) if self._may_prepare and skill.tries_each_gun else []
        self.preparation = preparation(beliefs, actor, picks_a_gun=not self._draws) if self._may_prepare else None
        """If there is one, it comes before any option."""
        has_risen = plans.has_just_risen(view, memory, actor)
        self._brief = Brief(
            actor, skill, character.risk_limit, intent_of(beliefs, actor), _route(view, mind), has_risen
        )
        self.circumstances = outlook(beliefs, actor, skill.heeds)
        self.weights = skill.weights(character, self.circumstances)

    @cached_property
    def best(self) -> Option:
        return next(self._options)

    def ranked(self) -> Iterator[Option]:
        """Best first. It can be gone through only once."""
        return chain([self.best], self._options)

    def ranked_by(self, weights: Terms) -> Iterator[Option]:
        options = self._search.ranked(weights)
        best = next(options)
        screened = behind_smoke(self._search, weights, best) if self._may_prepare else None
        drawn = (after_drawing(self._search, weights, draw) for draw in self._draws)
        others = [[option] for option in (screened, *drawn) if option]
        return merge(chain([best], options), *others, key=lambda option: -option.score)

    @cached_property
    def _search(self) -> Search:
        return Search(self.view, self._beliefs, self._brief)

    @cached_property
    def _options(self) -> Iterator[Option]:
        return self.ranked_by(self.weights)


def _route(view: View, mind: Mind) -> int:
    """Until an enemy is met, the squad leans to a side that it has chosen at random, and each fighter a little more."""
    has_no_time = any(goal.survive for goal in their_goals(view))
    if has_no_time or any(view.is_enemy(fighter) for fighter in view.knowledge.met):
        return 0
    if mind.memory.route is None:
        mind.memory.route = _ROUTES[mind.pick(len(_ROUTES))]
    return mind.memory.route + _WHIMS[mind.pick(len(_WHIMS))]
