"""A decision in words: the best options, each with the terms of its score."""

from collections.abc import Iterable, Iterator, Mapping

from gunfight.ai.tactics.preparation import Preparation
from gunfight.ai.tactics.search import Option
from gunfight.ai.terms import HEADINGS, Terms
from gunfight.data.names import coordinates, spoken
from gunfight.engine.queries.fighters import fighter_at
from gunfight.engine.queries.view import View
from gunfight.engine.state.commands import Act, Attack, EndTurn, Move, Order, PatchUp, SetStance, ThrowSmoke, Watch
from gunfight.engine.state.components import Identity, Position
from gunfight.engine.state.world import Id

_Gains = Mapping[str, float]
"""What an option is worth under each heading."""

_SHOWN = 3
_OVERLOOKED = " (overlooked)"
"""The search stops at the first option that beats every other's estimate, and an estimate can be too low."""


def explain(view: View, actor: Id, options: Iterable[Option], weights: Terms) -> tuple[str, ...]:
    """Describe the first few options, each as one line and an indented line of the terms that make up its score."""
    plans: dict[str, _Gains] = {}
    for option in options:
        plans.setdefault(_in_words(view, option.orders), _by_heading(option, weights))
        if len(plans) == _SHOWN:
            break
    taken = _points(next(iter(plans.values())))
    marked = [(plan + _OVERLOOKED * (_points(gains) > taken), gains) for plan, gains in plans.items()]
    return _lines(f"{_name(view, actor)}'s best options", marked)


def explain_preparation(view: View, preparation: Preparation) -> tuple[str, ...]:
    order = preparation.order
    return _lines(f"{_name(view, order.actor)}'s best options", [(_in_words(view, (order,)), preparation.gains)])


def explain_start(view: View, chosen: Iterable[tuple[Id, Position, Option, Terms]]) -> tuple[str, ...]:
    starts = [
        (f"{_name(view, fighter)} at {coordinates(at.cell)}{', down' * at.down}", _by_heading(option, weights))
        for fighter, at, option, weights in chosen
    ]
    return _lines("Where each starts", starts)


def _by_heading(option: Option, weights: Terms) -> _Gains:
    return {
        heading: sum(option.terms.get(term, 0) * weights.get(term, 0) for term in terms)
        for heading, terms in HEADINGS.items()
    }


def _points(gains: _Gains) -> int:
    return round(100 * sum(gains.values()))


def _name(view: View, fighter: Id) -> str:
    return view.world.get(fighter, Identity).name


def _lines(title: str, plans: Iterable[tuple[str, _Gains]]) -> tuple[str, ...]:
    lines = [f"{title}. 100 points is one fighter's whole endurance."]
    for number, (plan, gains) in enumerate(plans, 1):
        terms = [f"{name} {round(100 * worth):+}" for name, worth in gains.items() if round(100 * worth)]
        lines += [f"{number}. {plan[0].upper()}{plan[1:]}: {_points(gains):+}", f" {', '.join(terms) or 'no gain'}"]
    return tuple(lines)


def _in_words(view: View, orders: tuple[Order, ...]) -> str:
    actor = orders[0].actor
    crawls = view.world.get(actor, Position).down and SetStance(actor, down=False) not in orders
    steps = [step for order in orders for step in _said(view, order, "crawl" if crawls else "move")]
    if all(isinstance(order, Move | EndTurn) for order in orders):
        steps.append("wait")
    return ", then ".join(steps)


def _said(view: View, order: Order, move: str) -> Iterator[str]:
    match order:
        case Move():
            yield f"{move} to {coordinates(order.to)}"
        case SetStance():
            yield "get down" if order.down else "get up"
        case Attack():
            target = fighter_at(view.world, order.at)
            mark = coordinates(order.at) if target is None else _name(view, target)
            count = "" if order.shots in (None, 1) else f" ×{order.shots}"
            yield f"{spoken(order.mode)}{count} at {mark}"
        case Act():
            yield order.action + ("" if order.target is None else f" at {_name(view, order.target)}")
        case PatchUp():
            yield f"patch up {_name(view, order.friend)}"
        case Watch():
            yield "go on overwatch"
        case ThrowSmoke():
            yield f"smoke at {coordinates(order.at)}"
