"""What a step does to one fighter, as chances, and how the fates of several steps combine."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gunfight.data.record import Record, replace
from gunfight.dice.capped import convolve_capped
from gunfight.dice.distribution import Chances, add
from gunfight.dice.expression import is_endless
from gunfight.engine.attack.tree import (
    SHOOTER,
    Drop,
    Halt,
    Harm,
    Inflict,
    Jam,
    Note,
    On,
    Pin,
    Rally,
    Step,
    Stop,
    Succumb,
    children,
)

STRUCK, DROPPED, PINNED, JAMMED, STUNNED, HINDERED = (1 << bit for bit in range(6))
SPARED = 1 << 6
"""A rule has kept them up, so they are standing whatever the damage, unless they are `DROPPED` too."""
ENDLESS = 1 << 7
"""Dice exploded, so any amount of damage is possible, though the chances stop short."""
STOPPED, HALTED = 1 << 8, 1 << 9
"""The volley ends here; the whole string of shots does."""
FIRST_EFFECT = 1 << 12
"""Each of `Whose.effects` has a flag, from this one up."""

USUAL_CAP = 4096
"""Amounts of damage from here up are not told apart, unless it takes more to drop the fighter."""

_MOST_BYTES_KEPT = 200_000_000
_MOST_FATES_HELD = 16


class Fate(dict[int, Chances]):
    """For each combination of flags, the chance of each amount of damage from zero up, capped.

    It is compared by identity. Equal steps give the very same one, so whatever is made from it is cached too.
    """

    __hash__, __eq__ = object.__hash__, object.__eq__  # type: ignore[assignment]


CERTAIN = np.ones(1)
NOTHING = Fate({0: CERTAIN})


class Whose(Record):
    """Whose odds are wanted, and whether the step in hand happens to them."""

    fighter: int
    is_shooter: bool
    is_subject: bool
    cap: int
    effects: tuple[str, ...] = ()
    """The effects of written rules whose chances are wanted too, whoever they happen to."""


def within(on: On, whose: Whose) -> Whose:
    return replace(whose, is_subject=whose.is_shooter if on.subject == SHOOTER else on.subject == whose.fighter)


def flags_of(step: Step, whose: Whose) -> int:
    """What a step with no dice and no parts does."""
    match step:
        case Note():
            return flag_of_effect(step.effect, whose)
        case Stop():
            return STOPPED
        case Jam():
            return STOPPED | JAMMED
        case Halt():
            return STOPPED | HALTED
        case _ if not whose.is_subject:
            return 0
        case Pin():
            return PINNED
        case Inflict():
            return STUNNED if step.stuns else HINDERED if step.hinders else 0
        case Drop() | Succumb():
            return DROPPED
        case Rally():
            return SPARED
    return 0


def flag_of_effect(effect: str, whose: Whose) -> int:
    return FIRST_EFFECT << whose.effects.index(effect) if effect in whose.effects else 0


def flags_of_harm(harm: Harm) -> int:
    return STRUCK * harm.strikes | ENDLESS * any(map(is_endless, harm.dice))


@lru_cache(maxsize=32768)
def matters(step: Step | None, whose: Whose) -> bool:
    """Whether a step can change this fighter's odds. Most of a critical table cannot, for a bystander."""
    if step is None:
        return False
    if whose.is_subject and isinstance(step, Harm):
        return True
    inner = within(step, whose) if isinstance(step, On) else whose
    inside = children(step)
    for child in inside:
        if matters(child, inner):
            return True
    return not inside and flags_of(step, whose) != 0


def split_by(fate: Fate, flag: int, cleared: int) -> tuple[Fate | None, Fate]:
    """The part of a fate that has `flag`, with the `cleared` flags taken off it, and the part that has not."""
    flagged = Fate()
    for flags, chances in fate.items():
        if flags & flag:
            _pour(flagged, flags & ~cleared, chances)
    if not flagged:
        return None, fate
    return flagged, Fate({flags: chances for flags, chances in fate.items() if not flags & flag})


def all_of(fates: Iterable[Fate], cap: int) -> Fate:
    so_far = NOTHING
    for fate in fates:
        so_far = both(so_far, fate, cap)
    return so_far


def both(first: Fate, second: Fate, cap: int) -> Fate:
    if first is NOTHING or second is NOTHING:
        return second if first is NOTHING else first
    return _convolved(first, second, cap)


@lru_cache(maxsize=8192)
def _convolved(first: Fate, second: Fate, cap: int) -> Fate:
    joint = Fate()
    for flags, chances in first.items():
        for more_flags, more_chances in second.items():
            _pour(joint, flags | more_flags, convolve_capped(chances, more_chances, cap))
    CACHES.count(joint.values())
    return joint


def mix(branches: Iterable[tuple[float, Fate]]) -> Fate:
    """Branches that share a fate are added up first, a few at a time, since there can be too many to hold at once."""
    mixed, shares = Fate(), dict[Fate, float]()
    for chance, fate in branches:
        if len(shares) == _MOST_FATES_HELD:
            _pour_all(mixed, shares)
            shares = {}
        shares[fate] = shares.get(fate, 0) + chance
    if len(shares) == 1 and not mixed:
        return fate
    _pour_all(mixed, shares)
    CACHES.count(mixed.values())
    return mixed


def _pour_all(mixed: Fate, shares: dict[Fate, float]) -> None:
    for fate, share in shares.items():
        for flags, chances in fate.items():
            _pour(mixed, flags, share * chances)


def _pour(fate: Fate, flags: int, chances: Chances) -> None:
    fate[flags] = add(fate[flags], chances) if flags in fate else chances


class _Caches:
    """The solver's caches are bounded by their number of entries, which huge dice could turn into gigabytes."""

    def __init__(self) -> None:
        self.bytes_made = 0
        self.clears: list[Callable[[], None]] = [_convolved.cache_clear]

    def count(self, arrays: Iterable[NDArray[Any]]) -> None:
        """Note arrays that may be kept, and start afresh once there have been too many."""
        self.bytes_made += sum([array.nbytes for array in arrays])
        if self.bytes_made > _MOST_BYTES_KEPT:
            self.bytes_made = 0
            for clear in self.clears:
                clear()


CACHES = _Caches()
