"""Reading an attack by following every branch: its exact odds for one fighter."""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache, reduce
from itertools import pairwise, zip_longest

import numpy as np

from gunfight.data.record import Record, replace
from gunfight.dice.capped import capped, convolve_capped, excess_of, without_excess
from gunfight.dice.distribution import NEGLIGIBLE, Chances, Distribution, add, constant
from gunfight.dice.expression import Dice, distribution
from gunfight.dice.swerve import Swerve, swerve_by_omen
from gunfight.engine.attack.kept import reads, rolls_with, thresholds
from gunfight.engine.attack.tree import (
    DAMAGE,
    SHOOTER,
    TARGET,
    Drop,
    Each,
    Harm,
    Inflict,
    Jam,
    Keeps,
    Kept,
    On,
    Outcome,
    Pin,
    Roll,
    Step,
    Stop,
    Volley,
    children,
    recall,
    subjects,
)

USUAL_CAP = 4096
"""Amounts of damage from here up are not told apart, unless it takes more to drop the fighter."""

_MOST_BYTES_KEPT = 200_000_000

_STRUCK, _DROPPED, _PINNED, _JAMMED, _STOPPED, _ENDLESS, _STUNNED = (1 << bit for bit in range(7))


class _Fate(dict[int, Chances]):
    """For each combination of flags, the chance of each amount of damage from zero up, capped.

    It is compared by identity. Equal steps give the very same one, so whatever is made from it is cached too.
    """

    __hash__, __eq__ = object.__hash__, object.__eq__  # type: ignore[assignment]


_CERTAIN = np.ones(1)
_NOTHING = _Fate({0: _CERTAIN})
_FELT, _ENDS_A_VOLLEY = (Harm, Pin, Drop), (Jam, Stop)


class Odds(Record, eq=False):
    """A chance is exactly 0 or 1 only for a certainty."""

    hit: float
    drop: float
    pin: float
    jam: float
    stun: float
    damage: Chances
    """The chance of each amount. One at the cap stands for that much or more; every other figure is exact."""
    mean_damage: float
    mean_loss: float
    """Mean damage, counting no more than it takes to drop the fighter."""


class _Whose(Record):
    """Whose odds are wanted, and whether the step in hand happens to them."""

    fighter: int
    is_shooter: bool
    is_subject: bool
    cap: int


@cache
def _anyone(is_subject: bool, cap: int) -> _Whose:
    return _Whose(TARGET, False, is_subject, cap)


def odds(
    step: Step,
    endurance: int,
    fighter: int = TARGET,
    target: int = TARGET,
    shooter: int = SHOOTER,
    *,
    cap: int = USUAL_CAP,
) -> Odds:
    """What `step` does to `fighter`, who drops after `endurance` more damage."""
    while cap < endurance:
        cap *= 2
    return _summed_up(_fate(step, _Whose(fighter, fighter == shooter, fighter == target, cap), ()), endurance, cap)


@lru_cache(maxsize=2048)
def _summed_up(capped_fate: _Fate, endurance: int, cap: int) -> Odds:
    fate = {flags: without_excess(chances, cap) for flags, chances in capped_fate.items()}
    excess = sum(excess_of(chances, cap) for chances in capped_fate.values())
    damage = reduce(add, fate.values())
    _CACHES.count([damage])
    standing = reduce(add, (c[:endurance] for flags, c in fate.items() if not flags & _DROPPED), np.zeros(1))
    fallen = sum(float(c[0 if flags & _DROPPED else endurance :].sum()) for flags, c in fate.items())
    if any(flags & _ENDLESS for flags in fate):
        fallen = max(fallen, NEGLIGIBLE)
    drop = _share(fallen, float(standing.sum()))
    totals = {flags: float(chances.sum()) for flags, chances in fate.items()}
    return Odds(
        hit=_chance_of(_STRUCK, totals),
        drop=drop,
        pin=_chance_of(_PINNED, totals),
        jam=_chance_of(_JAMMED, totals),
        stun=_chance_of(_STUNNED, totals),
        damage=damage,
        mean_damage=_mean(damage) + excess,
        mean_loss=_mean(standing) + drop * endurance,
    )


def _mean(chances: Chances) -> float:
    return float(np.arange(len(chances)) @ chances)


def _chance_of(flag: int, totals: dict[int, float]) -> float:
    with_it = without_it = 0.0
    for flags, total in totals.items():
        if flags & flag:
            with_it += total
        else:
            without_it += total
    return _share(with_it, without_it)


def _share(yes: float, no: float) -> float:
    return min(yes / (yes + no), 1 - NEGLIGIBLE) if no else 1.0


def _fate(step: Step | None, whose: _Whose, keeps: Keeps) -> _Fate:
    if step is None:
        return _NOTHING
    # A step that names nobody is the same whoever it happens to.
    return _solved(step, whose if subjects(step) else _anyone(whose.is_subject, whose.cap), keeps)


@lru_cache(maxsize=8192)
def _solved(step: Step, whose: _Whose, keeps: Keeps) -> _Fate:
    match step:
        case Each():
            return _all_of([_fate(part, whose, keeps) for part in step.steps], whose.cap)
        case On():
            return _fate(step.step, _within(step, whose), keeps)
        case Volley():
            return _volley(step, whose, keeps)
        case Roll():
            return _mix(_branches(step, whose, keeps)) if _matters(step, whose) else _NOTHING
        case Harm():
            return _harm(step, whose, keeps)
        case Stop():
            return _Fate({_STOPPED: _CERTAIN})
        case Jam():
            return _Fate({_STOPPED | _JAMMED: _CERTAIN})
        case Pin() if whose.is_subject:
            return _Fate({_PINNED: _CERTAIN})
        case Inflict(stuns=True) if whose.is_subject:
            return _Fate({_STUNNED: _CERTAIN})
        case Drop() if whose.is_subject:
            return _Fate({_DROPPED: _CERTAIN})
    return _NOTHING


def _within(on: On, whose: _Whose) -> _Whose:
    return replace(whose, is_subject=whose.is_shooter if on.subject == SHOOTER else on.subject == whose.fighter)


@lru_cache(maxsize=8192)
def _matters(step: Step | None, whose: _Whose) -> bool:
    """Whether a step can change this fighter's odds. Most of a critical table cannot, for a bystander."""
    felt = isinstance(step, _FELT) or (isinstance(step, Inflict) and step.stuns)
    if isinstance(step, _ENDS_A_VOLLEY) or (whose.is_subject and felt):
        return True
    inner = _within(step, whose) if isinstance(step, On) else whose
    return any(_matters(child, inner) for child in children(step))


def stretches(roll: Roll, keeps: Keeps = ()) -> Iterator[tuple[Outcome, Distribution]]:
    """Each run of faces that go the same way: its outcome, and the chances of those faces."""
    shift = roll.bonus + recall(roll.plus, keeps) - recall(roll.against, keeps)
    edges = {
        edge
        for o in roll.outcomes
        for edge in (o.faces[0], o.faces[1] + 1, o.margin[0] - shift, o.margin[1] + 1 - shift)
    }
    if isinstance(roll.dice, Swerve):
        by_omen = swerve_by_omen()
    else:
        by_omen = (
            ("", distribution(roll.dice) if isinstance(roll.dice, Dice) else constant(recall(roll.dice, keeps))),
        )
    for omen, faces in by_omen:
        low, high = faces.lowest, faces.lowest + len(faces.chances)
        for start, end in pairwise([low, *sorted(edge for edge in edges if low < edge < high), high]):
            if (chances := faces.chances[start - low : end - low]).any():
                yield roll.outcomes[roll.branch(start, start + shift, omen)], Distribution(start, chances)


@lru_cache(maxsize=4096)
def chance_of_success(roll: Roll, keeps: Keeps) -> float:
    return (
        round(sum(float(faces.chances.sum()) for outcome, faces in stretches(roll, keeps) if outcome.success), 6) + 0.0
    )


def _branches(roll: Roll, whose: _Whose, keeps: Keeps) -> Iterator[tuple[float, _Fate]]:
    bonus = roll.bonus + recall(roll.plus, keeps)
    for outcome, faces in stretches(roll, keeps):
        then, chance = outcome.then, float(faces.chances.sum())
        if not roll.keep or not _matters(then, whose):
            yield chance, _fate(then, whose, keeps) if _matters(then, whose) else _NOTHING
        elif _only_adds_to_damage(then, whose, roll.keep):
            totals = Distribution(faces.lowest + bonus, faces.chances / chance)
            yield chance, _with_totals(then, whose, keeps, roll.keep, totals)
        else:
            every = enumerate(faces.chances.tolist(), faces.lowest + bonus)
            yield from ((share, _fate(then, whose, (*keeps, (roll.keep, total)))) for total, share in every if share)


def _only_adds_to_damage(step: Step | None, whose: _Whose, name: str) -> bool:
    """Whether all that a kept total does to this fighter is to add to one wound, however the other dice fall."""
    if not reads(step, name) or not _matters(step, whose):
        return True
    match step:
        case Harm():
            return True
        case On():
            return _only_adds_to_damage(step.step, _within(step, whose), name)
        case Roll() if not step.keep and not rolls_with(step, name):
            return all(_only_adds_to_damage(child, whose, name) for child in children(step))
        case Each():
            readers = [part for part in step.steps if reads(part, name) and _matters(part, whose)]
            return len(readers) <= 1 and all(_only_adds_to_damage(part, whose, name) for part in readers)
    return False


def _with_totals(step: Step | None, whose: _Whose, keeps: Keeps, name: str, totals: Distribution) -> _Fate:
    """For a step that `_only_adds_to_damage`: all the totals at once, and not a branch for each."""
    if not _matters(step, whose):
        return _NOTHING
    match step:
        case Harm(plus=Kept(less=less)) if reads(step, name):
            return _harm_of(step, distribution(*step.dice) + Distribution(totals.lowest - less, totals.chances), whose)
        case On() if reads(step, name):
            return _with_totals(step.step, _within(step, whose), keeps, name, totals)
        case Roll() if reads(step, name):
            return _mix(
                (float(faces.chances.sum()), _with_totals(outcome.then, whose, keeps, name, totals))
                for outcome, faces in stretches(step, keeps)
            )
        case Each() if reads(step, name):
            return _all_of((_with_totals(part, whose, keeps, name, totals) for part in step.steps), whose.cap)
    return _fate(step, whose, keeps)


def _harm(harm: Harm, whose: _Whose, keeps: Keeps) -> _Fate:
    rolled = distribution(*harm.dice)
    return _harm_of(harm, Distribution(rolled.lowest + recall(harm.plus, keeps), rolled.chances), whose)


def _harm_of(harm: Harm, rolled: Distribution, whose: _Whose) -> _Fate:
    amounts = np.bincount(harm.settle(rolled.results), rolled.chances).astype(np.float64)
    flags = _STRUCK * harm.strikes | _ENDLESS * any(dice.exploding for dice in harm.dice)
    if harm.then is not None and _matters(harm.then, whose):
        return _mix(_aftermaths(harm.then, flags, amounts, whose))
    if not whose.is_subject:
        return _NOTHING
    struck = _Fate({flags: capped(amounts, whose.cap)})
    _CACHES.count(struck.values())
    return struck


def _aftermaths(then: Step, flags: int, amounts: Chances, whose: _Whose) -> Iterator[tuple[float, _Fate]]:
    """A branch for each run of amounts that `then` treats alike."""
    edges, lowest = thresholds(then), int(np.argmax(amounts > 0))
    starts = range(len(amounts)) if edges is None else sorted(edges)
    for start, end in pairwise([lowest, *(edge for edge in starts if lowest < edge < len(amounts)), len(amounts)]):
        if chance := float(amounts[start:end].sum()):
            run = np.append(np.zeros(start), amounts[start:end] / chance)
            struck = _Fate({flags: capped(run, whose.cap)}) if whose.is_subject else _NOTHING
            yield chance, _both(struck, _fate(then, whose, ((DAMAGE, start),)), whose.cap)


def _volley(volley: Volley, whose: _Whose, keeps: Keeps) -> _Fate:
    return _mix((1.0, ending) for ending in _endings(volley, whose, keeps))


def _endings(volley: Volley, whose: _Whose, keeps: Keeps) -> Iterator[_Fate]:
    """Each way that a volley can end, already weighed by its chance."""
    firing = _NOTHING
    for shot, aftermath in zip_longest(volley.shots, volley.aftermath):
        stopped, firing = _by_stopping(_both(firing, _fate(shot.step, whose, keeps), whose.cap))
        if stopped:
            yield _both(stopped, _fate(aftermath, whose, keeps), whose.cap)
    if firing:
        yield _both(firing, _fate(aftermath, whose, keeps), whose.cap)


def _by_stopping(fate: _Fate) -> tuple[_Fate | None, _Fate]:
    """The part that ends the volley, and the part that goes on."""
    if not (stopped := {flags & ~_STOPPED: chances for flags, chances in fate.items() if flags & _STOPPED}):
        return None, fate
    return _Fate(stopped), _Fate({flags: chances for flags, chances in fate.items() if not flags & _STOPPED})


def _all_of(fates: Iterable[_Fate], cap: int) -> _Fate:
    together = _NOTHING
    for fate in fates:
        together = _both(together, fate, cap)
    return together


def _both(first: _Fate, second: _Fate, cap: int) -> _Fate:
    if first is _NOTHING or second is _NOTHING:
        return second if first is _NOTHING else first
    return _convolved(first, second, cap)


@lru_cache(maxsize=2048)
def _convolved(first: _Fate, second: _Fate, cap: int) -> _Fate:
    both = _Fate()
    for flags, chances in first.items():
        for more_flags, more_chances in second.items():
            _pour(both, flags | more_flags, convolve_capped(chances, more_chances, cap))
    _CACHES.count(both.values())
    return both


def _mix(branches: Iterable[tuple[float, _Fate]]) -> _Fate:
    """Branches are poured in one at a time, since there can be too many to hold at once."""
    mixed, count, anything_happens = _Fate(), 0, False
    for chance, fate in branches:
        count += 1
        anything_happens |= fate is not _NOTHING
        for flags, chances in fate.items():
            _pour(mixed, flags, chance * chances)
    if count == 1 or not anything_happens:
        return fate
    _CACHES.count(mixed.values())
    return mixed


def _pour(fate: _Fate, flags: int, chances: Chances) -> None:
    fate[flags] = add(fate[flags], chances) if flags in fate else chances


class _Caches:
    """The caches above are bounded by their number of entries, which huge dice could turn into gigabytes."""

    bytes_made = 0

    def count(self, arrays: Iterable[Chances]) -> None:
        """Note arrays that may be kept, and start afresh once there have been too many."""
        self.bytes_made += sum([chances.nbytes for chances in arrays])
        if self.bytes_made > _MOST_BYTES_KEPT:
            self.bytes_made = 0
            for cached in _solved, _convolved, _summed_up:
                cached.cache_clear()


_CACHES = _Caches()
