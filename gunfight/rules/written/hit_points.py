"""How far down the rules can tell hit points apart.

Exploding dice can take a fighter to hundreds below zero. If no formula can tell those apart, they are all one case.
"""

from collections.abc import Iterable

from gunfight.dice.formula import COMPARISONS, LARGEST, Apply, Formula, Name, Number, operands_of
from gunfight.rules.written.facts import PROFILE_NAMES

_NEVER_NEGATIVE = "max_hp", *PROFILE_NAMES


def hp_floor(formulas: Iterable[Formula]) -> int:
    """These formulas give the same for any hit points from this number down."""
    return min(map(_floor, formulas), default=LARGEST)


def _floor(formula: Formula) -> int:
    if isinstance(formula, Apply) and formula.operator in COMPARISONS:
        for one, other in formula.operands, formula.operands[::-1]:
            if _is_hp(one) and isinstance(other, Number):
                return other.value - 1
            if _is_hp(one) and _is_never_negative(other):
                return -1
    return -LARGEST if _is_hp(formula) else hp_floor(operands_of(formula))


def _is_hp(formula: Formula) -> bool:
    return isinstance(formula, Name) and formula.path.endswith(".hp")


def _is_never_negative(formula: Formula) -> bool:
    match formula:
        case Number(value):
            return value >= 0
        case Name(path):
            return path.rpartition(".")[2] in _NEVER_NEGATIVE
        case Apply("+" | "*" | "/", operands):
            return all(map(_is_never_negative, operands))
    return False
