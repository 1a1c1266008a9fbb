"""Whether smoke is worth thinking about, and what the fighter could do behind it."""

from gunfight.ai.beliefs.enemies import Beliefs
from gunfight.ai.skill import Tactic
from gunfight.ai.tactics.search import Brief, Option, Search
from gunfight.ai.terms import Term, Terms
from gunfight.data.record import replace
from gunfight.engine.queries.fighters import sees, standing
from gunfight.engine.queries.legality import refusal
from gunfight.engine.queries.smoke import smoke_left
from gunfight.engine.queries.view import View
from gunfight.engine.state.commands import ThrowSmoke
from gunfight.engine.state.components import Aim, Overwatch, Position
from gunfight.engine.systems import smoke
from gunfight.grid.lines import ray

_SHORT_OF_THEM = 2
"""Cells. The cloud hangs just in front of the enemy, where it blinds them to the most ground."""
_A_POOR_TURN = 0.12


def behind_smoke(view: View, beliefs: Beliefs, brief: Brief, weights: Terms, best: Option) -> Option | None:
    """Working out a fight under smoke is slow, so it is tried only when even the `best` option is a poor one."""
    if Tactic.SMOKE in brief.skill.forgoes or best.score > _A_POOR_TURN or not (throw := _throw(view, beliefs, brief)):
        return None
    seen, believed = view.copy(), beliefs.view.copy()
    for copy in seen, believed:
        smoke.lay(view.rules, copy.world, throw)
    then = next(Search(seen, replace(beliefs, view=believed), brief).ranked(weights))
    score = round(then.score + weights[Term.SMOKE_GRENADE], 6)
    return Option((throw, *then.orders), then.terms | {Term.SMOKE_GRENADE: 1}, score)


def _throw(view: View, beliefs: Beliefs, brief: Brief) -> ThrowSmoke | None:
    """Smoke for the nearest enemy who is watching, or aiming at any of the side."""
    world, actor = beliefs.view.world, brief.actor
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
