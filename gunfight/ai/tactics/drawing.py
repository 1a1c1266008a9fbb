"""What the fighter could do with another gun, where drawing one is free."""

from gunfight.ai.beliefs.enemies import Beliefs
from gunfight.ai.tactics.preparation import ready_to_draw
from gunfight.ai.tactics.search import Option, Search
from gunfight.ai.terms import Term, Terms
from gunfight.engine.queries.fighters import combatant_of
from gunfight.engine.ruleset.offers import Action
from gunfight.engine.state.commands import Act, Attack
from gunfight.engine.state.components import Aim
from gunfight.engine.state.world import Id, World

_MOST_GUNS = 2


def free_draws(beliefs: Beliefs, actor: Id) -> list[Action]:
    """There are none while no enemy is in sight, since it could not tell which gun it will want."""
    if not beliefs.in_sight:
        return []
    combatant = combatant_of(beliefs.view.rules, beliefs.view.world, actor)
    draws = ready_to_draw(beliefs.view.rules, combatant) if combatant.turn.actions else []
    return [draw for draw in draws if draw.after.turn == combatant.turn][:_MOST_GUNS]


def after_drawing(search: Search, weights: Terms, draw: Action) -> Option | None:
    """The best turn with that gun, unless it would not be fired or aimed."""
    actor = search.brief.actor

    def take_it_up(world: World) -> None:
        world.put(actor, draw.after.arms)
        world.remove(actor, Aim)

    option = search.best_after(Act(actor, draw.name), take_it_up, Term.DRAWING, weights)
    is_fired = Term.AMMUNITION in option.terms and any(isinstance(order, Attack) for order in option.orders)
    return option if is_fired or Term.AIM in option.terms else None
