"""Checking that a formula makes sense: that text is not added to a number, and that a list is where one is wanted."""

from collections.abc import Callable
from enum import StrEnum

from gunfight.dice.formula import Apply, Formula, FormulaMistake, Items, Name, Text, operands_of, written


class Kind(StrEnum):
    NUMBER = "a number"
    TEXT = "text"
    NUMBERS = "a list of numbers"
    TEXTS = "a list of names"
    CONDITIONS = "a list of conditions"
    DICE = "a list of dice"


KindOf = Callable[[str], Kind]
"""Says what a name holds. It raises a `FormulaMistake` for one that is not known."""

_ITEMS = {Kind.NUMBERS: Kind.NUMBER, Kind.DICE: Kind.NUMBER, Kind.TEXTS: Kind.TEXT, Kind.CONDITIONS: Kind.TEXT}


def expect_a_number(formula: Formula, names: KindOf) -> None:
    """Raises a `FormulaMistake` unless the formula comes to a number."""
    _expect(formula, names, Kind.NUMBER)


def _expect(formula: Formula, names: KindOf, *wanted: Kind) -> Kind:
    kind = _kind(formula, names)
    if kind not in wanted:
        raise FormulaMistake(f"{written(formula)} is {kind}, where {wanted[0]} is needed")
    return kind


def _kind(formula: Formula, names: KindOf) -> Kind:
    match formula:
        case Text():
            return Kind.TEXT
        case Name(path):
            return names(path)
        case Items(items):
            item = _expect(items[0], names, Kind.NUMBER, Kind.TEXT) if items else Kind.NUMBER
            for other in items[1:]:
                _expect(other, names, item)
            return Kind.TEXTS if item is Kind.TEXT else Kind.NUMBERS
        case Apply("==" | "!=", (left, right)):
            _expect(right, names, _expect(left, names, Kind.NUMBER, Kind.TEXT))
        case Apply("if", (condition, then, otherwise)):
            _expect(condition, names, Kind.NUMBER)
            return _expect(otherwise, names, _expect(then, names, Kind.NUMBER, Kind.TEXT))
        case Apply("in", (item, items)):
            _expect(item, names, _ITEMS[_expect(items, names, *_ITEMS)])
        case Apply("count", (items, item)):
            _expect(item, names, _ITEMS[_expect(items, names, Kind.DICE, Kind.NUMBERS, Kind.TEXTS)])
        case Apply("index", (items, place)):
            _expect(items, names, Kind.NUMBERS, Kind.DICE)
            _expect(place, names, Kind.NUMBER)
        case Apply("min" | "max", (items,)):
            _expect(items, names, Kind.NUMBERS, Kind.DICE)
        case _:
            for operand in operands_of(formula):
                _expect(operand, names, Kind.NUMBER)
    return Kind.NUMBER
