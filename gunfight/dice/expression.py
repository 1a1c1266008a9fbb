"""Dice as a ruleset holds them: plain ones such as `2d6+1`, or any other formula."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache, partial, reduce
from typing import Annotated, TypeAlias

from pydantic import PlainValidator

from gunfight.data.record import Record, replace
from gunfight.data.schema import saved_as
from gunfight.dice.binding import bound, folded, no_names
from gunfight.dice.distribution import Distribution, constant, lowest_of, one_die
from gunfight.dice.formula import (
    MOST_DICE,
    MOST_SIDES,
    ONE,
    ZERO,
    Apply,
    Formula,
    FormulaMistake,
    Number,
    Pool,
    apply,
    can_explode,
    has_dice,
    names_in,
    nodes,
    with_pools_changed,
    written,
)
from gunfight.dice.kinds import Kind, expect_a_number
from gunfight.dice.rolling import roll_formula
from gunfight.dice.solving import formula_distribution
from gunfight.dice.source import DiceSource

_PLAIN = re.compile(r"(?:(\d{0,9})\s*d\s*(\d{1,9}))?\s*(?:(?:([+-])\s*|^)(\d{1,4}))?", re.IGNORECASE | re.ASCII)


@saved_as("dice", "count sides bonus exploding worst")
class Dice(Record, tag=True):
    """Each die is rolled again and added on its top `exploding` faces. With `worst`, only the lowest counts."""

    count: int
    sides: int
    bonus: int = 0
    exploding: int = 0
    worst: bool = False

    def __post_init__(self) -> None:
        if self.count and self.exploding >= self.sides:
            raise ValueError(f"a d{self.sides} that explodes on its top {self.exploding} would never stop")

    def __str__(self) -> str:
        if not self.count:
            return str(self.bonus)
        if self.worst:
            return f"worst of {self.count}d{self.sides}"
        return f"{self.count}d{self.sides}{self.bonus:+}" if self.bonus else f"{self.count}d{self.sides}"

    @property
    def explodes_from(self) -> int:
        return self.sides - self.exploding + 1

    @property
    def formula(self) -> Formula:
        pool = Pool(Number(self.count), Number(self.sides), keep="kl" if self.worst else "")
        if self.exploding:
            pool = replace(pool, explodes=True, explodes_from=Number(self.explodes_from if self.exploding > 1 else 0))
        return folded("+", pool if self.count else ZERO, Number(self.bonus))

    def roll(self, source: DiceSource) -> tuple[tuple[int, ...], int]:
        """Every face that came up, and the result."""
        faces = []
        for _ in range(self.count):
            faces.append(source.face(self.sides))
            while self.exploding and faces[-1] >= self.explodes_from:
                faces.append(source.face(self.sides))
        return tuple(faces), (min(faces) if self.worst else sum(faces)) + self.bonus

    def omen(self, faces: Sequence[int]) -> str:
        return ""


@saved_as("expression", "text")
class Expression(Record, tag=True):
    """Dice that are not plain, such as `2d20kh1`. They are held as text, so that they can be saved."""

    text: str

    def __str__(self) -> str:
        return self.text

    @property
    def formula(self) -> Formula:
        """With its names still in it, if it has any."""
        return _formula_in(self.text)

    def roll(self, source: DiceSource) -> tuple[tuple[int, ...], int]:
        faces, value = roll_formula(self.formula, source, {})
        return faces, value.number

    def omen(self, faces: Sequence[int]) -> str:
        return ""


class BoundExpression(Expression):
    """An expression that was made from a formula, and may hold variables. Its text is only for showing."""

    tree: Formula

    @property
    def formula(self) -> Formula:
        return self.tree


AnyDice: TypeAlias = Dice | Expression

D20 = Dice(1, 20)
D100 = Dice(1, 100)


def fixed(result: int) -> Dice:
    return Dice(0, 1, result)


def dice_from(formula: Formula) -> AnyDice:
    """Plain dice for a bound formula if it is that simple, since they are quicker to roll and solve."""
    match formula:
        case Number(number):
            return fixed(number)
        case Pool(Number(count), Number(sides), "", _, False, _, "", _, ""):
            if 1 <= count <= MOST_DICE and 1 <= sides <= MOST_SIDES:
                return Dice(count, sides)
        case Apply("+" | "-" as sign, (Pool() as pool, Number(bonus))) if isinstance(dice := dice_from(pool), Dice):
            return replace(dice, bonus=bonus if sign == "+" else -bonus)
    return BoundExpression(written(formula), formula)


def for_the_log(dice: AnyDice) -> AnyDice:
    """The same dice, in a form that can be saved."""
    return Expression(dice.text) if isinstance(dice, BoundExpression) else dice


def is_rolled(dice: AnyDice) -> bool:
    """False for a plain number."""
    return bool(dice.count) if isinstance(dice, Dice) else has_dice(dice.formula)


def is_endless(dice: AnyDice) -> bool:
    return bool(dice.exploding) if isinstance(dice, Dice) else can_explode(dice.formula)


def multiplied(dice: AnyDice, times: int) -> AnyDice:
    """Rolled that many times, and added up."""
    if isinstance(dice, Dice):
        return replace(dice, count=dice.count * times, bonus=dice.bonus * times)
    return dice_from(reduce(partial(apply, "+"), [dice.formula] * times))


def exploding(dice: AnyDice, faces: int) -> AnyDice:
    """With each die exploding on that many of its top faces, unless it was written to explode already.

    Raises `ValueError` if a die would then never stop.
    """
    if isinstance(dice, Dice):
        return replace(dice, exploding=faces)

    def explode(pool: Pool) -> Pool:
        if pool.explodes or not faces:
            return pool
        if not isinstance(pool.sides, Number) or faces >= pool.sides.value:
            raise ValueError(f"{written(pool)} could explode on every face, and never stop")
        return replace(pool, explodes=True, explodes_from=Number(pool.sides.value - faces + 1 if faces > 1 else 0))

    return dice_from(with_pools_changed(dice.formula, explode))


def resized(dice: AnyDice, new_size: Callable[[int], int]) -> AnyDice:
    """With each die of a known size swapped for another."""
    if isinstance(dice, Dice):
        return replace(dice, sides=new_size(dice.sides)) if dice.count else dice

    def swap(pool: Pool) -> Pool:
        return replace(pool, sides=Number(new_size(pool.sides.value))) if isinstance(pool.sides, Number) else pool

    return dice_from(with_pools_changed(dice.formula, swap))


def one_die_of(dice: AnyDice) -> AnyDice:
    """A single die like the first that is written, with nothing added."""
    if isinstance(dice, Dice):
        return replace(dice, count=min(1, dice.count), bonus=0)
    first = next((node for node in nodes(dice.formula) if isinstance(node, Pool)), None)
    return dice_from(replace(first, count=ONE, keep="")) if first else fixed(0)


@lru_cache(maxsize=512)
def distribution(*pool: AnyDice) -> Distribution:
    """The exact chances of the sum. Expressions must have no names or variables in them."""
    total = constant(sum(dice.bonus for dice in pool if isinstance(dice, Dice)))
    for dice in pool:
        if isinstance(dice, Expression):
            total += formula_distribution(dice.formula)
        elif dice.worst:
            total += lowest_of(dice.count, dice.sides)
        elif dice.count:
            total += one_die(dice.sides, dice.exploding).times(dice.count)
    return total


def parse_dice(text: object) -> AnyDice:
    """Dice with no names in them. Raises `ValueError` if they cannot be read, or are too many to work out."""
    dice = parse_formula_dice(text)
    if isinstance(dice, Expression) and (names := names_in(dice.formula)):
        raise ValueError(
            f"should be dice such as 2d6+1, not {text!r}. A name such as {min(names)!r} can be used only in a rule"
        )
    return dice


def parse_formula_dice(text: object) -> AnyDice:
    """Dice that may have names in them, which whoever rolls them must check and bind."""
    if isinstance(text, Dice | Expression):
        return text
    if isinstance(text, bool) or not isinstance(text, int | str) or not str(text).strip():
        raise ValueError(f"should be dice such as 2d6+1, not {text!r}")
    if found := _PLAIN.fullmatch(str(text).strip()):
        return _plain_dice(text, *found.groups())
    try:
        formula = _formula_in(str(text))
        if names_in(formula):
            return Expression(" ".join(str(text).split()))
        formula_distribution(formula)
    except FormulaMistake as mistake:
        raise ValueError(str(mistake)) from mistake
    return for_the_log(dice_from(formula))


def _plain_dice(text: object, count: str | None, sides: str | None, sign: str | None, bonus: str | None) -> Dice:
    """The common case is read without the grammar, which takes a moment to load."""
    added = int((sign or "") + bonus) if bonus else 0
    if sides is None:
        return fixed(added)
    dice = Dice(int(count or 1), max(1, int(sides)), added)
    if not 1 <= dice.count <= MOST_DICE:
        raise ValueError(f"{text!r} should have from 1 to the limit of {MOST_DICE} dice")
    if not 1 <= int(sides) <= MOST_SIDES:
        raise ValueError(f"{text!r} should have from 1 to the limit of {MOST_SIDES:,} sides")
    return dice


@lru_cache(maxsize=1024)
def _formula_in(text: str) -> Formula:
    from gunfight.dice.grammar import parse_formula

    formula = parse_formula(text)
    if names_in(formula):
        return formula
    expect_a_number(formula, lambda name: Kind.NUMBER)
    return bound(formula, no_names)


WrittenDice = Annotated[AnyDice, PlainValidator(parse_dice)]
FormulaDice = Annotated[AnyDice, PlainValidator(parse_formula_dice)]
