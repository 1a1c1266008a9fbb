"""A decision in words: the best options, each with the terms of its score."""

from collections.abc import Iterable, Iterator, Mapping

from gunfight.ai.tactics.preparation import Preparation
from gunfight.ai.tactics.search import Option
from gunfight.ai.terms import HEADINGS, Terms
from gunfight.data.names import coordinates, spoken
from gunfight.engine.queries.fighters import fighter_at
from gunfight.engine.queries.view import View
from gunfight.engine.state.commands import Act, Attack, EndTurn, Move, Order, PatchUp, SetStance, ThrowSmoke, Watch
from gunfight.engine.state.components import Identity
from gunfight.engine.state.world import Id

_SHOWN = 3
_OVERLOOKED = " (overlooked)"
"""The search stops at the first option that beats every other's estimate, and an estimate can be too low."""


def explain(view: View, actor: Id, options: Iterable[Option], weights: Terms) -> tuple[str, ...]:
    """Describe the first few options, each as one line and an indented line of the terms that make up its score."""
    plans: dict[str, dict[str, float]] = {}
    for option in options:
        gains = {
            heading: sum(option.terms.get(term, 0) * weights.get(term, 0) for term in terms)
            for heading, terms in HEADINGS.items()
        }
        plans.setdefault(_in_words(view, option.orders), gains)
        if len(plans) == _SHOWN:
            break
    return _lines(view, actor, plans)


def explain_preparation(view: View, preparation: Preparation) -> tuple[str, ...]:
    return _lines(view, preparation.order.actor, {_in_words(view, (preparation.order,)): preparation.gains})


def _lines(view: View, actor: Id, plans: Mapping[str, Mapping[str, float]]) -> tuple[str, ...]:
    lines = [f"{view.world.get(actor, Identity).name}'s best options. 100 points is one fighter's whole endurance."]
    totals = [round(100 * sum(gains.values())) for gains in plans.values()]
    for number, ((plan, gains), total) in enumerate(zip(plans.items(), totals, strict=True), 1):
        terms = [f"{name} {round(100 * worth):+}" for name, worth in gains.items() if round(100 * worth)]
        aside = _OVERLOOKED if total > totals[0] else ""
        lines += [f"{number}. {plan[0].upper()}{plan[1:]}{aside}: {total:+}", f" {', '.join(terms) or 'no gain'}"]
    return tuple(lines)


def _in_words(view: View, orders: tuple[Order, ...]) -> str:
    steps = [step for order in orders for step in _said(view, order)]
    if all(isinstance(order, Move | EndTurn) for order in orders):
        steps.append("wait")
    return ", then ".join(steps)


def _said(view: View, order: Order) -> Iterator[str]:
    world = view.world
    match order:
        case Move():
            yield f"move to {coordinates(order.to)}"
        case SetStance():
            yield "get down" if order.down else "get up"
        case Attack():
            target = fighter_at(world, order.at)
            mark = coordinates(order.at) if target is None else world.get(target, Identity).name
            count = "" if order.shots in (None, 1) else f" ×{order.shots}"
            yield f"{spoken(order.mode)}{count} at {mark}"
        case Act():
            yield order.action + ("" if order.target is None else f" at {world.get(order.target, Identity).name}")
        case PatchUp():
            yield f"patch up {world.get(order.friend, Identity).name}"
        case Watch():
            yield "go on overwatch"
        case ThrowSmoke():
            yield f"smoke at {coordinates(order.at)}"
