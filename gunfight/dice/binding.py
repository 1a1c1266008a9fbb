"""Putting values in place of a formula's names, and working out whatever needs no dice.

What is left holds only numbers, variables, pools and the operators of `operators.py`, so it can be rolled or solved.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial, reduce
from typing import Literal
from zlib import crc32

from gunfight.dice.formula import (
    LARGEST,
    ONE,
    ZERO,
    Apply,
    Formula,
    FormulaMistake,
    Items,
    Name,
    Number,
    Part,
    Pool,
    Text,
    Variable,
    apply,
    has_dice,
    operands_of,
    variables_in,
    with_operands,
)
from gunfight.dice.operators import inputs_of, operate, within_limits

Lookup = Callable[[str], Formula]
"""Gives the value of a name. `'x' in target.conditions` asks it for `target.conditions.x`."""

MOST_PLACE = 19
"""The last place in a list of dice that can be asked for."""


def bound(formula: Formula, lookup: Lookup) -> Formula:
    match formula:
        case Name(path):
            return lookup(path)
        case Apply():
            return _bound_operation(formula, lookup)
        case Pool() | Items():
            return with_operands(formula, [bound(operand, lookup) for operand in operands_of(formula)])
    return formula


def with_values(formula: Formula, value_of: Callable[[Variable], int]) -> Formula:
    """A formula that has been bound, with a number for each of its variables."""
    if isinstance(formula, Variable):
        return Number(value_of(formula))
    filled = with_operands(formula, [with_values(operand, value_of) for operand in operands_of(formula)])
    return folded(filled.operator, *filled.operands) if isinstance(filled, Apply) else filled


def no_names(path: str) -> Formula:
    raise FormulaMistake(f"{path!r} has no value here; only numbers and dice can be used")


@lru_cache(maxsize=8192)
def folded(name: str, *operands: Formula) -> Formula:
    """An operation on bound operands, as a number if they all are."""
    formula = Apply(name, tuple(map(_as_number, operands)))
    inputs = inputs_of(formula)
    numbers = [operand.value for operand in inputs if isinstance(operand, Number)]
    # Dividing by zero is a mistake only if the attack ever comes to it.
    if len(numbers) == len(inputs) and not (name == "/" and not numbers[1]):
        return Number(int(within_limits(operate(name, numbers))))
    match name, formula.operands:
        case "if", (Number(holds), then, otherwise):
            return then if holds else otherwise
        case "if", (condition, Number() as then, otherwise) if then == otherwise and not has_dice(condition):
            return then
        case ("+" | "-", (operand, Number(0))) | ("+", (Number(0), operand)):
            return operand
        case "+" | "-", (Apply("+", (first, second)), third) if variables_in(first) and _is_closed(second, third):
            # The chances of the dice are then worked out once, and not again for each value of the variable.
            return apply("+", first, folded(name, second, third))
    return formula


def sum_of(terms: Sequence[Formula]) -> Formula:
    """Added by halves, so that a long sum makes no deep tree."""
    if half := len(terms) // 2:
        return folded("+", sum_of(terms[:half]), sum_of(terms[half:]))
    return terms[0] if terms else ZERO


def _is_closed(*formulas: Formula) -> bool:
    return not any(map(variables_in, formulas))


def _as_number(formula: Formula) -> Formula:
    """Text is only ever compared, so a number can stand for it."""
    if isinstance(formula, Items):
        return Items(tuple(map(_as_number, formula.items)))
    return Number(crc32(formula.value.encode()) % LARGEST) if isinstance(formula, Text) else formula


def _bound_operation(formula: Apply, lookup: Lookup) -> Formula:
    name, operands = formula.operator, formula.operands
    match name, operands:
        case "and", (left, right):
            return bound(apply("if", left, apply("!=", right, ZERO), ZERO), lookup)
        case "or", (left, right):
            return bound(apply("if", left, ONE, apply("!=", right, ZERO)), lookup)
        case "if", (condition, then, otherwise):
            # The result that is not taken is never bound, so it may divide by zero.
            if isinstance(holds := bound(condition, lookup), Number):
                return bound(then if holds.value else otherwise, lookup)
            return folded("if", holds, bound(then, lookup), bound(otherwise, lookup))
        case "in", (item, Name(path)) if path.endswith(".conditions"):
            if not isinstance(text := bound(item, lookup), Text):
                raise FormulaMistake("the condition to look for must be known before any dice are rolled")
            return lookup(f"{path}.{text.value}")
        case "in", (face, Name(path)) if path.endswith(".dice"):
            return folded(">", _part_of(path, "count", face, lookup), ZERO)
        case "count" | "index", (Name(path), number) if path.endswith(".dice"):
            return _part_of(path, "count" if name == "count" else "at", number, lookup)
        case "min" | "max", (Name(path),) if path.endswith(".dice"):
            return _part_of(path, "min" if name == "min" else "max", ZERO, lookup)
    return _of_lists(name, [bound(operand, lookup) for operand in operands])


def _of_lists(name: str, operands: list[Formula]) -> Formula:
    """Functions of many values become operations on two at a time, which keeps the cases few."""
    match name, operands:
        case "count" | "index", [Number(), _]:
            return ZERO  # A list that a row leaves out.
        case "count", [Items(items), wanted]:
            if has_dice(wanted):
                raise FormulaMistake("count() cannot look for a roll; keep it with 'let' first")
            return sum_of([folded("==", item, wanted) for item in items])
        case "min" | "max", [Items(items)]:
            return reduce(partial(folded, name), items) if items else ZERO
        case "min" | "max", _:
            return reduce(partial(folded, name), operands)
        case "index", [Items(items), Number(place)]:
            return items[place] if 0 <= place < len(items) else ZERO
    return folded(name, *operands)


def _part_of(path: str, kind: Literal["at", "count", "max", "min"], number: Formula, lookup: Lookup) -> Formula:
    value = lookup(path.removesuffix(".dice"))
    if not isinstance(known := bound(number, lookup), Number):
        raise FormulaMistake(f"what to look for in {path} must be known before any dice are rolled")
    if kind == "at" and not 0 <= known.value <= MOST_PLACE:
        raise FormulaMistake(f"the places in {path} run from 0 to {MOST_PLACE}, so there is no {path}[{known.value}]")
    # A number that no dice went into has none behind it.
    return Variable(value.name, 0, Part(kind, known.value)) if isinstance(value, Variable) else ZERO
