"""What each operator does. They take numbers or arrays alike, so rolling and solving share them."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from gunfight.dice.formula import COMPARISONS, LARGEST, Apply, Formula, FormulaMistake, Items


def within_limits(number: Any) -> Any:
    largest = np.abs(number).max(initial=0) if isinstance(number, np.ndarray) else abs(number)
    if largest > LARGEST:
        raise FormulaMistake(f"comes to a number over the limit of {LARGEST:,}")
    return number


def _times(left: Any, right: Any) -> Any:
    return within_limits(within_limits(left) * within_limits(right))


def _over(left: Any, right: Any) -> Any:
    if not np.all(right):
        raise FormulaMistake("divides by zero; guard it, as in 'a / b if b else 0'")
    return left // right


def _among(item: Any, *items: Any) -> Any:
    return sum((item == other) * 1 for other in items) > 0


def _index(place: Any, *items: Any) -> Any:
    """A place that the list does not have gives 0."""
    return sum((place == number) * item for number, item in enumerate(items))


_OPERATORS: dict[str, Callable[..., Any]] = {
    **COMPARISONS,
    "+": operator.add,
    "-": operator.sub,
    "*": _times,
    "/": _over,
    "min": np.minimum,
    "max": np.maximum,
    "abs": abs,
    "not": lambda number: number == 0,
    "plain": lambda number: number,
    "in": _among,
    "index": _index,
    "if": np.where,
}


def operate(name: str, operands: Sequence[Any]) -> Any:
    """True counts as 1."""
    return _OPERATORS[name](*operands) * 1


def inputs_of(formula: Apply) -> tuple[Formula, ...]:
    """The operands in the order that `operate` takes them, with a list's items laid out one by one."""
    match formula.operator, formula.operands:
        case ("in", (single, Items(items))) | ("index", (Items(items), single)):
            return single, *items
    return formula.operands
