"""Rolling a bound formula once."""

from collections.abc import Mapping

from gunfight.data.record import Record
from gunfight.dice.formula import WITHOUT_DICE_LISTS, Apply, Formula, Number, Pool, Variable, operands_of, written
from gunfight.dice.operators import inputs_of, operate, within_limits
from gunfight.dice.pools import settled_pool
from gunfight.dice.source import DiceSource


class Value(Record):
    """A number, and the dice behind it in the order written."""

    number: int
    dice: tuple[int, ...] = ()


Values = Mapping[str, Value]
"""The variables that have been set, by name."""


def roll_formula(formula: Formula, source: DiceSource, values: Values) -> tuple[tuple[int, ...], Value]:
    """Every face that came up, and the result."""
    faces: list[int] = []
    value = _Roller(source, values, faces).value(formula, with_names=True)
    return tuple(faces), Value(within_limits(value.number), value.dice)


def value_of(variable: Variable, values: Values) -> int:
    value = values.get(variable.name, Value(variable.start))
    return value.number if variable.part is None else variable.part.of(value.dice)


class _Roller(Record):
    source: DiceSource
    values: Values
    faces: list[int]

    def value(self, formula: Formula, *, with_names: bool = False) -> Value:
        """`with_names` says whether the dice behind a variable are among those behind the result."""
        match formula:
            case Number(number):
                return Value(number)
            case Variable():
                passes_on = with_names and formula.part is None and formula.name in self.values
                return self.values[formula.name] if passes_on else Value(value_of(formula, self.values))
            case Pool():
                pool = settled_pool(formula, [self.value(operand).number for operand in operands_of(formula)])
                dice, result = pool.roll(self.source, self.faces)
                return Value(result, dice)
            case Apply("if", (condition, then, otherwise)):
                return self.value(then if self.value(condition).number else otherwise, with_names=with_names)
            case Apply(name):
                passes_on = with_names and name not in WITHOUT_DICE_LISTS
                inputs = [self.value(operand, with_names=passes_on) for operand in inputs_of(formula)]
                number = int(operate(name, [one.number for one in inputs]))
                return Value(number, tuple(die for one in inputs for die in one.dice))
        raise TypeError(f"{written(formula)} has not been bound")
