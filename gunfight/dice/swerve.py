"""One d6 less another, each rolled again and added on a 6. Double sixes are thrown away and rolled again."""

from functools import cache

import numpy as np

from gunfight.data.record import Record
from gunfight.data.schema import saved_as
from gunfight.dice.distribution import Distribution, add, constant, one_die
from gunfight.dice.expression import Dice
from gunfight.dice.source import DiceSource

BOXCARS, SNAKE_EYES = "boxcars", "snake eyes"

_SIDES = 6
_OPEN_DIE = Dice(1, _SIDES, exploding=1)


@saved_as("swerve")
class Swerve(Record, tag=True):
    """Its faces are recorded with their signs, so they add up to its result."""

    def __str__(self) -> str:
        return "d6-d6"

    def roll(self, source: DiceSource) -> tuple[tuple[int, ...], int]:
        faces = [source.face(_SIDES), -source.face(_SIDES)]
        while faces[-2:] == [_SIDES, -_SIDES]:
            faces += [source.face(_SIDES), -source.face(_SIDES)]
        for first in faces[-2:]:
            if abs(first) == _SIDES:
                faces += [face * first // _SIDES for face in _OPEN_DIE.roll(source)[0]]
        return tuple(faces), sum(faces)

    def omen(self, faces: tuple[int, ...]) -> str:
        return {(_SIDES, -_SIDES): BOXCARS, (1, -1): SNAKE_EYES}.get((faces[0], faces[1]), "")


@cache
def swerve_by_omen() -> tuple[tuple[str, Distribution], ...]:
    """The chances of each result with each omen. Together they come to one."""
    more = one_die(_SIDES, 1)
    reach = _SIDES + len(more.chances)
    plain = np.zeros(2 * reach + 1)
    for plus in range(1, _SIDES + 1):
        for minus in range(1, _SIDES + 1):
            if plus == minus and plus in (1, _SIDES):
                continue
            pair = constant(plus - minus)
            if plus == _SIDES:
                pair += more
            elif minus == _SIDES:
                pair += more.negated()
            plain = add(plain, np.pad(pair.chances, (reach + pair.lowest, 0)) / _SIDES**2)
    ones = np.eye(1, len(plain), reach)[0] / _SIDES**2
    again = (plain + ones) / (_SIDES**2 - 1)
    return (
        ("", Distribution(-reach, plain)),
        (SNAKE_EYES, Distribution(-reach, ones)),
        (BOXCARS, Distribution(-reach, again)),
    )
