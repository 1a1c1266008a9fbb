"""Whether smoke is worth thinking about, and where it would go."""

from gunfight.ai.beliefs.enemies import Beliefs
from gunfight.ai.scoring.option import Option
from gunfight.ai.scoring.places import Thinker
from gunfight.ai.skill import Tactic
from gunfight.engine.queries.fighters import sees, standing
from gunfight.engine.queries.legality import refusal
from gunfight.engine.queries.smoke import smoke_left
from gunfight.engine.queries.view import View
from gunfight.engine.state.commands import ThrowSmoke
from gunfight.engine.state.components import Aim, Overwatch, Position
from gunfight.grid.lines import ray

_SHORT_OF_THEM = 2
"""Cells. The cloud hangs just in front of the enemy, where it blinds them to the most ground."""


def smoke_worth_throwing(view: View, beliefs: Beliefs, thinker: Thinker, best: Option) -> ThrowSmoke | None:
    """Working out a fight under smoke is slow, so it is tried only against someone who is watching or aiming."""
    world, actor = beliefs.view.world, thinker.actor
    may_throw = Tactic.SMOKE not in thinker.skill.forgoes and smoke_left(view.rules, world, actor)
    if not may_throw or best.score > thinker.weights.smoke:
        return None
    here = world.get(actor, Position)
    for enemy in beliefs.nearest_first(actor):
        there, aim = world.get(enemy, Position), world.find(enemy, Aim)
        is_a_threat = world.find(enemy, Overwatch) or (aim and aim.target in standing(world, view.side))
        if is_a_threat and sees(world, Position(here.cell), there):
            line = list(ray(world.board, there.cell, here.cell))
            for cell in line[_SHORT_OF_THEM : line.index(here.cell)]:
                if not refusal(view, throw := ThrowSmoke(actor, cell)):
                    return throw
    return None
