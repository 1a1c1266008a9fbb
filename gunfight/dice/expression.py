"""Dice as people write them: `2d6+1`."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import Annotated

from pydantic import PlainValidator

from gunfight.data.record import Record
from gunfight.data.schema import saved_as
from gunfight.dice.distribution import Distribution, constant, lowest_of, one_die
from gunfight.dice.source import DiceSource

MOST_DICE = 100
MOST_SIDES = 1000

_MINUS_SIGNS = str.maketrans(dict.fromkeys("−–—‐‒", "-"))
_EXPRESSION = re.compile(r"(?:(\d{0,9})d(\d{1,9}))?([+-]?\d{1,4})?")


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

    def roll(self, source: DiceSource) -> tuple[tuple[int, ...], int]:
        """Every face that came up, and the result."""
        faces = []
        for _ in range(self.count):
            faces.append(source.face(self.sides))
            while self.exploding and faces[-1] >= self.explodes_from:
                faces.append(source.face(self.sides))
        return tuple(faces), self.total(faces)

    def total(self, faces: Sequence[int]) -> int:
        return (min(faces) if self.worst else sum(faces)) + self.bonus

    def omen(self, faces: Sequence[int]) -> str:
        return ""


def fixed(result: int) -> Dice:
    return Dice(0, 1, result)


@lru_cache(maxsize=512)
def distribution(*pool: Dice) -> Distribution:
    total = constant(sum(dice.bonus for dice in pool))
    for dice in pool:
        if dice.worst:
            total += lowest_of(dice.count, dice.sides)
            continue
        total += one_die(dice.sides, dice.exploding).times(dice.count)
    return total


def parse_dice(written: object) -> Dice:
    if isinstance(written, Dice):
        return written
    text = unicodedata.normalize("NFKC", str(written)).lower().translate(_MINUS_SIGNS)
    if re.search(r"\d\s+\d", text):
        raise ValueError(f"{written!r} has two numbers with only a space between them; put a + or a - there")
    found = _EXPRESSION.fullmatch("".join(text.split()))
    if not found or not found[0]:
        raise ValueError(f"should be dice such as 2d6+1, not {written!r}")
    count, sides, bonus = found.groups()
    if sides is None:
        return fixed(int(bonus))
    dice = int(count or 1), int(sides)
    if not 1 <= dice[0] <= MOST_DICE:
        raise ValueError(f"{written!r} should have from 1 to the limit of {MOST_DICE} dice")
    if not 1 <= dice[1] <= MOST_SIDES:
        raise ValueError(f"{written!r} should have from 1 to the limit of {MOST_SIDES:,} sides")
    return Dice(*dice, int(bonus or 0))


WrittenDice = Annotated[Dice, PlainValidator(parse_dice)]

D20 = Dice(1, 20)
D100 = Dice(1, 100)
