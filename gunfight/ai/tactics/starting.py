"""Choosing where to start: each fighter takes the cell and the stance that it would most like to end a turn in."""

from collections.abc import Iterator
from functools import partial

from gunfight.ai.player import Mind
from gunfight.ai.skill import Skill
from gunfight.ai.tactics import plans
from gunfight.ai.tactics.choice import Choice
from gunfight.ai.tactics.reasons import explain_start
from gunfight.data.record import replace
from gunfight.engine.queries.view import View
from gunfight.engine.state.commands import Command, EndTurn, Move, Order, Place, SetStance
from gunfight.engine.state.components import Position, Turn

_ACROSS_THE_ZONE_INCHES = 480


def choose(skill: Skill, view: View, mind: Mind) -> Command:
    """The whole squad is planned at once, as moves, since those are what a plan can hold."""
    plan = mind.memory.plan
    order = plans.begin(view, mind.memory, plan.orders if plan else tuple(_orders(skill, view, mind)))
    return Place(order.actor, order.to) if isinstance(order, Move) else order


def _orders(skill: Skill, view: View, mind: Mind) -> Iterator[Order]:
    trial, chosen = view.copy(), []
    for fighter in view.ready:
        was = view.world.get(fighter, Position)
        only_a_walk = replace(view.world.get(fighter, Turn), inches=_ACROSS_THE_ZONE_INCHES, actions=0)
        trial.world.put(fighter, Position(was.cell), only_a_walk)
        choice = Choice(skill, trial.copy(), mind, fighter)
        cell = next((order.to for order in choice.best.orders if isinstance(order, Move)), was.cell)
        down = SetStance(fighter, down=True) in choice.best.orders
        trial.world.put(fighter, Position(cell, down))
        chosen.append((fighter, Position(cell, down), choice.best, choice.weights))
        yield Move(fighter, cell)
        if down != was.down:
            yield SetStance(fighter, down)
    mind.reasons = partial(explain_start, view, chosen)
    yield EndTurn(view.ready[0])
