"""Formulas as trees: numbers, names, dice and operators. `grammar.py` reads them from text.

A formula is read in two ways, like the attack that it may be part of: `rolling.py` rolls it once, and `solving.py`
follows every way that its dice can fall.
"""

import operator
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any, Literal, TypeAlias

from gunfight.data.errors import Mistake
from gunfight.data.record import Record, replace

MOST_DICE = 100
MOST_SIDES = 1000
LARGEST = 10**9
"""No number in a formula, or result of one, may be further from zero."""


class FormulaMistake(Mistake):
    """A formula that cannot be read or worked out."""


class Number(Record):
    value: int


class Text(Record):
    value: str


class Items(Record):
    """A list, such as `['burst', 'auto']`."""

    items: tuple["Formula", ...]


class Name(Record):
    """A name as it is written, such as `target.hp`. It is replaced before the formula is rolled or solved."""

    path: str


class Part(Record):
    """Something about the dice behind a number: the die at a place, how many show a face, and so on."""

    kind: Literal["at", "count", "max", "min", "length"]
    number: int = 0

    def of(self, dice: tuple[int, ...]) -> int:
        """A die that is not there counts as 0."""
        match self.kind:
            case "at":
                return dice[self.number] if self.number < len(dice) else 0
            case "count":
                return dice.count(self.number)
            case "max":
                return max(dice, default=0)
            case "min":
                return min(dice, default=0)
            case "length":
                return len(dice)


class Variable(Record):
    """A number that is known only as the dice fall. It is `start` until something sets it."""

    name: str
    start: int = 0
    part: Part | None = None


class Pool(Record):
    """Dice of one size, with their suffixes. An empty sign or rule means that the suffix was left out."""

    count: "Formula"
    sides: "Formula"
    reroll: str = ""
    """How a face compares with `reroll_face`, to be rolled again."""
    reroll_face: "Formula" = Number(0)
    explodes: bool = False
    explodes_from: "Formula" = Number(0)
    """Zero stands for the top face."""
    keep: str = ""
    """`kh`, `kl`, `dh` or `dl`."""
    keep_count: "Formula" = Number(1)
    success: str = ""
    """How a die compares with `success_face`, to count as a success."""
    success_face: "Formula" = Number(0)


class Apply(Record):
    """An operator or a function. The operands of `if` are the condition, and then the two results."""

    operator: str
    operands: tuple["Formula", ...]


Formula: TypeAlias = Number | Text | Items | Name | Variable | Pool | Apply

ZERO, ONE = Number(0), Number(1)

COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip
WITHOUT_DICE_LISTS = frozenset([*COMPARISONS, "not", "in", "index", "plain"])
"""The dice behind a name are not passed on through these. `plain` does nothing else."""

_POOL_FIELDS = "count", "sides", "reroll_face", "explodes_from", "keep_count", "success_face"
_operands_of_a_pool: Callable[[Pool], tuple[Formula, ...]] = operator.attrgetter(*_POOL_FIELDS)
_BINDING = {
    "if": 0,
    "or": 1,
    "and": 2,
    "not": 3,
    "in": 4,
    **dict.fromkeys(COMPARISONS, 4),
    "+": 5,
    "-": 5,
    "*": 6,
    "/": 6,
}
_TIGHTEST = 7


def apply(operator: str, *operands: Formula) -> Apply:
    return Apply(operator, operands)


def operands_of(formula: Formula) -> tuple[Formula, ...]:
    match formula:
        case Apply():
            return formula.operands
        case Items():
            return formula.items
        case Pool():
            return _operands_of_a_pool(formula)
    return ()


def with_operands(formula: Formula, operands: Iterable[Formula]) -> Formula:
    match formula:
        case Apply():
            return Apply(formula.operator, tuple(operands))
        case Items():
            return Items(tuple(operands))
        case Pool():
            numbers: dict[str, Any] = dict(zip(_POOL_FIELDS, operands, strict=True))
            return replace(formula, **numbers)
    return formula


def nodes(formula: Formula) -> Iterator[Formula]:
    """The formula and all that is in it, in the order written."""
    yield formula
    for operand in operands_of(formula):
        yield from nodes(operand)


def compared_texts(formula: Formula) -> Iterator[tuple[str, str]]:
    """Each name that is compared with text, or searched for it, and that text."""
    for node in nodes(formula):
        if isinstance(node, Apply) and node.operator in ("==", "!=", "in"):
            for name, other in node.operands, node.operands[::-1]:
                texts = other.items if isinstance(other, Items) else (other,)
                if isinstance(name, Name):
                    yield from ((name.path, text.value) for text in texts if isinstance(text, Text))


@lru_cache(maxsize=4096)
def names_in(formula: Formula) -> frozenset[str]:
    return frozenset(node.path for node in nodes(formula) if isinstance(node, Name))


@lru_cache(maxsize=8192)
def variables_in(formula: Formula) -> frozenset[Variable]:
    if isinstance(formula, Variable):
        return frozenset([formula])
    return frozenset[Variable]().union(*map(variables_in, operands_of(formula)))


@lru_cache(maxsize=8192)
def has_dice(formula: Formula) -> bool:
    return isinstance(formula, Pool) or any(map(has_dice, operands_of(formula)))


@lru_cache(maxsize=4096)
def can_explode(formula: Formula) -> bool:
    return any(isinstance(node, Pool) and node.explodes for node in nodes(formula))


def with_pools_changed(formula: Formula, change: Callable[[Pool], Formula]) -> Formula:
    if isinstance(formula, Pool):
        return change(formula)
    return with_operands(formula, (with_pools_changed(operand, change) for operand in operands_of(formula)))


def written(formula: Formula, binding: int = 0) -> str:
    """The formula as text. It is put in brackets if it binds less tightly than `binding`."""
    match formula:
        case Number(value):
            return f"({value})" if value < 0 and binding > _BINDING["+"] else str(value)
        case Text(value):
            return repr(value)
        case Items(items):
            return f"[{', '.join(map(written, items))}]"
        case Name(path):
            return path
        case Variable():
            return _written_variable(formula)
        case Pool():
            return _written_pool(formula)
        case Apply(operator):
            text = _written_operation(formula)
            return f"({text})" if _BINDING.get(operator, _TIGHTEST) < binding else text


def label_of(name: str) -> str:
    """What a variable is called in the log. What follows a # only tells it from others of that name."""
    return name.partition("#")[0]


def _written_variable(variable: Variable) -> str:
    name, part = label_of(variable.name), variable.part
    if part is None:
        return name
    ways = {"at": f"{name}.dice[{part.number}]", "count": f"count({name}.dice, {part.number})"}
    return ways.get(part.kind, f"{part.kind}({name}.dice)")


def _written_pool(pool: Pool) -> str:
    def amount(formula: Formula) -> str:
        return written(formula) if isinstance(formula, Number) and formula.value >= 0 else f"({written(formula)})"

    text = f"{amount(pool.count)}d{amount(pool.sides)}"
    if pool.reroll:
        text += f"ro{pool.reroll.replace('==', '')}{amount(pool.reroll_face)}"
    if pool.explodes:
        text += "!" if pool.explodes_from == ZERO else f"!>={amount(pool.explodes_from)}"
    if pool.keep:
        text += pool.keep + amount(pool.keep_count)
    if pool.success:
        text += f"cs{pool.success}{amount(pool.success_face)}"
    return text


def _written_operation(formula: Apply) -> str:
    operator, operands = formula.operator, formula.operands
    binding = _BINDING.get(operator, _TIGHTEST)
    match operator, operands:
        case "if", (condition, then, otherwise):
            return f"{written(then, 1)} if {written(condition, 1)} else {written(otherwise)}"
        case "not", (operand,):
            return f"not {written(operand, binding)}"
        case "plain", (operand,):
            return written(operand, _TIGHTEST)
        case "index", (items, place):
            return f"{written(items, _TIGHTEST)}[{written(place)}]"
        case "-", (Number(0), operand):
            return f"-{written(operand, _TIGHTEST)}"
        case "+", (left, right):
            return f"{written(left, binding)}+{written(right, binding)}".replace("+-", "-")
        case "-" | "*" | "/", (left, right):
            return f"{written(left, binding)}{operator}{written(right, binding + 1)}"
        case _, (left, right) if operator in _BINDING:
            return f"{written(left, binding + 1)} {operator} {written(right, binding + 1)}"
    return f"{operator}({', '.join(map(written, operands))})"
