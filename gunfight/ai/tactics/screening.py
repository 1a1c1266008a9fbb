"""Whether smoke is worth thinking about, and what the fighter could do behind it."""

from gunfight.ai.beliefs.enemies import Beliefs
from gunfight.ai.skill import Tactic
from gunfight.ai.tactics.search import Option, Search
from gunfight.ai.tactics.smoke import throw_between
from gunfight.ai.terms import Term, Terms
from gunfight.engine.queries.fighters import sees
from gunfight.engine.queries.smoke import smoke_left
from gunfight.engine.queries.view import View
from gunfight.engine.state.commands import ThrowSmoke
from gunfight.engine.state.components import Aim, Overwatch, Position
from gunfight.engine.state.world import Id
from gunfight.engine.systems import smoke

_A_POOR_TURN = 0.12


def behind_smoke(search: Search, weights: Terms, best: Option) -> Option | None:
    """Working out a fight under smoke is slow, so it is tried only when even the `best` option is a poor one."""
    view, brief = search.view, search.brief
    if Tactic.SMOKE in brief.skill.forgoes or best.score > _A_POOR_TURN:
        return None
    if not (throw := _throw(view, search.beliefs, brief.actor)):
        return None
    return search.best_after(throw, lambda world: smoke.lay(view.rules, world, throw), Term.SMOKE_GRENADE, weights)


def _throw(view: View, beliefs: Beliefs, actor: Id) -> ThrowSmoke | None:
    """Smoke for the nearest enemy who is watching, or aiming at the fighter."""
    world = beliefs.view.world
    here = world.get(actor, Position)
    for enemy in beliefs.nearest_first(actor) if smoke_left(view.rules, world, actor) else ():
        there, aim = world.get(enemy, Position), world.find(enemy, Aim)
        is_a_threat = world.find(enemy, Overwatch) or (aim and aim.target == actor)
        is_in_line = is_a_threat and sees(world, Position(here.cell), there)
        if is_in_line and (throw := throw_between(view, actor, there.cell, here.cell)):
            return throw
    return None
