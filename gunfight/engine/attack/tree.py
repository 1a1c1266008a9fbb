"""The steps that an attack is made of.

A step happens to its subject: the target, unless an enclosing `On` says otherwise. Trees are frozen and
hashable, so their odds can be cached.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from gunfight.dice.expression import D100, Dice
from gunfight.grid.terrain import Cell

SHOOTER = -1
"""Stands in an `On` for whoever makes the attack."""

Span = tuple[int, int]
ANY: Span = (-1_000_000, 1_000_000)

Amount = TypeVar("Amount", np.int64, NDArray[np.int64])


@dataclass(frozen=True, slots=True)
class Modifier:
    name: str
    value: int


class RollKind(StrEnum):
    ATTACK = "attack"
    SAVE = "save"
    CHANCE = "chance"
    TABLE = "table"


@dataclass(frozen=True, slots=True)
class Kept:
    """A number from an enclosing step: the total of the roll, or the damage, that was kept as `name`."""

    name: str
    less: int = 0


@dataclass(frozen=True, slots=True)
class Outcome:
    """One way that a roll can go. The first whose spans hold both the face and the margin is taken."""

    label: str
    then: "Step | None" = None
    faces: Span = ANY
    margin: Span = ANY
    success: bool = False


@dataclass(frozen=True, slots=True)
class Roll:
    """An attack roll, a save, a chance or a table. Its margin is its total less `against`."""

    rule: str
    kind: RollKind
    dice: Dice | Kept
    """With `Kept`, nothing is rolled: an earlier total is read again, against another number."""
    outcomes: tuple[Outcome, ...]
    modifiers: tuple[Modifier, ...] = ()
    against: int | Kept = 0
    keep: str = ""

    @property
    def bonus(self) -> int:
        return sum(modifier.value for modifier in self.modifiers)

    def branch(self, face: int, margin: int) -> int:
        for index, outcome in enumerate(self.outcomes):
            if (
                outcome.faces[0] <= face <= outcome.faces[1]
                and outcome.margin[0] <= margin <= outcome.margin[1]
            ):
                return index
        raise ValueError(f"the {self.rule} roll has no outcome for face {face} and margin {margin}")


@dataclass(frozen=True, slots=True)
class Harm:
    """Strikes the subject, even when no damage gets through."""

    rule: str
    dice: tuple[Dice, ...]
    modifiers: tuple[Modifier, ...] = ()
    plus: Kept | None = None
    least: int = 1
    halved: bool = False
    soak: int = 0
    then: "Step | None" = None
    """Follows with the damage kept as `DAMAGE`."""

    def settle(self, rolled: Amount) -> Amount:
        """The damage for one result of the dice, or for an array of them."""
        amount = rolled + sum(modifier.value for modifier in self.modifiers)
        amount = np.maximum(amount // 2 if self.halved else amount, self.least)
        return np.maximum(amount - self.soak, 0)  # type: ignore[no-any-return]


DAMAGE = "damage"


@dataclass(frozen=True, slots=True)
class Each:
    steps: tuple["Step", ...]


@dataclass(frozen=True, slots=True)
class On:
    subject: int
    step: "Step"


@dataclass(frozen=True, slots=True)
class Shot:
    weapon: int
    """Its place among the shooter's weapons."""
    bullets: int
    step: "Step | None"


@dataclass(frozen=True, slots=True)
class Volley:
    """Shots fired one after another until a `Jam` or a `Stop`. It is one attack, for collateral damage."""

    shots: tuple[Shot, ...]
    aftermath: tuple["Step | None", ...] = ()
    """What follows, by the shot that the volley ended on."""

    @property
    def bullets(self) -> int:
        return sum(shot.bullets for shot in self.shots)


@dataclass(frozen=True, slots=True)
class Stop:
    """Ends the volley once this shot is over."""


@dataclass(frozen=True, slots=True)
class Jam:
    """Ends the volley, and leaves the gun jammed."""


@dataclass(frozen=True, slots=True)
class Pin:
    pass


@dataclass(frozen=True, slots=True)
class Drop:
    how: Literal["out", "dead", "fled", "surrendered"]


@dataclass(frozen=True, slots=True)
class Inflict:
    condition: str
    turns: Dice | Kept | None = None
    """With none, it lasts the fight."""


@dataclass(frozen=True, slots=True)
class Explode:
    center: Cell
    feet: int


Effect: TypeAlias = Jam | Pin | Drop | Explode
Step: TypeAlias = Roll | Harm | Each | On | Volley | Stop | Inflict | Effect

Keeps = tuple[tuple[str, int], ...]


def recall(number: int | Kept | None, keeps: Keeps) -> int:
    return dict(keeps)[number.name] - number.less if isinstance(number, Kept) else number or 0


def modifiers(*named: tuple[str, int]) -> tuple[Modifier, ...]:
    """Those that are worth anything."""
    return tuple(Modifier(name, value) for name, value in named if value)


def at_least(number: int) -> Span:
    return number, ANY[1]


def each(*steps: Step | None) -> Step:
    present = tuple(step for step in steps if step is not None)
    return present[0] if len(present) == 1 else Each(present)


def chance(rule: str, percent: int, then: Step | None, otherwise: Step | None = None) -> Roll:
    happens = Outcome("yes", then, margin=(ANY[0], 0), success=True)
    return Roll(rule, RollKind.CHANCE, D100, (happens, Outcome("no", otherwise)), against=percent)


def table(rule: str, rows: list[tuple[str, Step | None]]) -> Roll:
    """A die with a face for each row."""
    outcomes = (Outcome(label, step, faces=(face, face)) for face, (label, step) in enumerate(rows, 1))
    return Roll(rule, RollKind.TABLE, Dice(1, len(rows)), tuple(outcomes))


def walk(step: Step | None, subject: int | None = None) -> Iterator[Step]:
    """Every step that could happen to this step's subject, whose id may be given, in the order written."""
    if step is not None and not (isinstance(step, On) and step.subject != subject):
        yield step
        for child in _children(step):
            yield from walk(child, subject)


def bullets_in(step: Step) -> int:
    """How many an attack spends if nothing stops it."""
    if isinstance(step, Each):
        return sum(map(bullets_in, step.steps))
    return step.bullets if isinstance(step, Volley) else 0


def subjects(step: Step | None) -> set[int]:
    """Everyone whom an `On` names, anywhere in the tree."""
    named = {step.subject} if isinstance(step, On) else set()
    # A long volley repeats one step many times over.
    return named.union(*map(subjects, {id(child): child for child in _children(step)}.values()))


def _children(step: Step | None) -> list[Step | None]:
    match step:
        case Roll():
            return [outcome.then for outcome in step.outcomes]
        case Harm():
            return [step.then]
        case Each():
            return list(step.steps)
        case On():
            return [step.step]
        case Volley():
            return [*(shot.step for shot in step.shots), *step.aftermath[-1:]]
        case _:
            return []
