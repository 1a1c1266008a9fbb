"""What the fighter could do with another gun, where drawing one is free."""

from gunfight.ai.beliefs.enemies import Beliefs
from gunfight.ai.tactics.preparation import ready_to_draw
from gunfight.ai.tactics.search import Brief, Option, Search
from gunfight.ai.terms import Term, Terms
from gunfight.data.record import replace
from gunfight.engine.queries.fighters import combatant_of
from gunfight.engine.queries.view import View
from gunfight.engine.ruleset.offers import Action
from gunfight.engine.state.commands import Act, Attack
from gunfight.engine.state.components import Aim
from gunfight.engine.state.world import Id

_MOST_GUNS = 2


def free_draws(beliefs: Beliefs, actor: Id) -> list[Action]:
    """There are none while no enemy is in sight, since it could not tell which gun it will want."""
    if not beliefs.in_sight:
        return []
    combatant = combatant_of(beliefs.view.rules, beliefs.view.world, actor)
    draws = ready_to_draw(beliefs.view.rules, combatant) if combatant.turn.actions else []
    return [draw for draw in draws if draw.after.turn == combatant.turn][:_MOST_GUNS]


def after_drawing(view: View, beliefs: Beliefs, brief: Brief, weights: Terms, draw: Action) -> Option | None:
    """The best turn with that gun, unless it would not be fired or aimed."""
    seen, believed = view.copy(), beliefs.view.copy()
    for copy in seen, believed:
        copy.world.put(brief.actor, draw.after.arms)
        copy.world.remove(brief.actor, Aim)
    then = next(Search(seen, replace(beliefs, view=believed), brief).ranked(weights))
    is_fired = Term.AMMUNITION in then.terms and any(isinstance(order, Attack) for order in then.orders)
    if not is_fired and Term.AIM not in then.terms:
        return None
    score = round(then.score + weights[Term.DRAWING], 6)
    return Option((Act(brief.actor, draw.name), *then.orders), then.terms | {Term.DRAWING: 1}, score)
