"""Carrying on with a turn that has been planned, for as long as nothing unforeseen happens."""

from gunfight.ai.player import Memory, Plan
from gunfight.ai.scoring.appraisal import safe_forecast
from gunfight.engine.queries.fighters import fighter_at
from gunfight.engine.queries.legality import refusal
from gunfight.engine.queries.view import View
from gunfight.engine.state.commands import Attack, Move, Order, SetStance
from gunfight.engine.state.components import Initiative, Out, Position, Wounds
from gunfight.engine.state.world import Id


def begin(view: View, memory: Memory, orders: tuple[Order, ...]) -> Order:
    """Return the first of these orders, and keep the rest."""
    first, actor = orders[0], orders[0].actor
    cell = first.to if isinstance(first, Move) else view.world.get(actor, Position).cell
    memory.plan = Plan(orders[1:], _turn(view, actor), cell, _in_sight(view), _alarms(view, actor))
    if first == SetStance(actor, down=False):
        memory.risen = [actor]
    return first


def carry_on(view: View, memory: Memory, risk_limit: int) -> Order | None:
    """Return the plan's next order, or None if it is time to think again."""
    plan = memory.plan
    if not plan or not plan.orders:
        return None
    order = plan.orders[0]
    if order.actor not in view.ready or _turn(view, order.actor) != plan.turn:
        return None
    if _alarms(view, order.actor) != plan.alarms or not set(_in_sight(view)) <= set(plan.in_sight):
        return None
    orders, here = plan.orders, view.world.get(order.actor, Position)
    if here.cell != plan.cell:
        if here.down:
            return None
        # It was stopped by a shot that missed, from someone whom it knew of.
        orders = Move(order.actor, plan.cell), *orders
    return begin(view, memory, orders) if _still_stands(view, orders[0], risk_limit) else None


def has_just_risen(view: View, memory: Memory, actor: Id) -> bool:
    if memory.plan and memory.plan.turn != _turn(view, actor):
        memory.risen = []
    return actor in memory.risen


def _still_stands(view: View, order: Order, risk_limit: int) -> bool:
    """Fire at a guess is thought over again, since the move may have shown that nobody is there."""
    if not isinstance(order, Attack):
        return not refusal(view, order)
    return fighter_at(view.world, order.at) is not None and safe_forecast(view, order, risk_limit) is not None


def _turn(view: View, actor: Id) -> tuple[int, ...]:
    place = view.world.find(actor, Initiative)
    return view.world.clock.round, actor, *(place.totals if place else ())


def _in_sight(view: View) -> tuple[Id, ...]:
    return tuple(fighter for fighter, _ in view.knowledge.in_sight)


def _alarms(view: View, actor: Id) -> int:
    world = view.world
    return world.get(actor, Wounds).taken + len(view.knowledge.noises) + len(world.all(Out))
