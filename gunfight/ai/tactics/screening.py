"""Whether smoke is worth thinking about, and what the fighter could do behind it."""

from gunfight.ai.beliefs.enemies import Beliefs
from gunfight.ai.skill import Tactic
from gunfight.ai.tactics.search import Option, Search
from gunfight.ai.terms import Term, Terms
from gunfight.engine.queries.fighters import sees, standing
from gunfight.engine.queries.legality import refusal
from gunfight.engine.queries.smoke import smoke_left
from gunfight.engine.queries.view import View
from gunfight.engine.state.commands import ThrowSmoke
from gunfight.engine.state.components import Aim, Overwatch, Position
from gunfight.engine.state.world import Id
from gunfight.engine.systems import smoke
from gunfight.grid.lines import ray

_SHORT_OF_THEM = 2
"""Cells. The cloud hangs just in front of the enemy, where it blinds them to the most ground."""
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
    """Smoke for the nearest enemy who is watching, or aiming at any of the side."""
    world = beliefs.view.world
    here = world.get(actor, Position)
    for enemy in beliefs.nearest_first(actor) if smoke_left(view.rules, world, actor) else ():
        there, aim = world.get(enemy, Position), world.find(enemy, Aim)
        is_a_threat = world.find(enemy, Overwatch) or (aim and aim.target in standing(world, view.side))
        if is_a_threat and sees(world, Position(here.cell), there):
            line = list(ray(world.board, there.cell, here.cell))
            for cell in line[_SHORT_OF_THEM : line.index(here.cell)]:
                if not refusal(view, throw := ThrowSmoke(actor, cell)):
                    return throw
    return None
