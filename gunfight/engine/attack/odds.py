"""Reading an attack by following every branch: its exact odds for one fighter."""

from collections.abc import Iterator
from functools import lru_cache, reduce
from itertools import pairwise, zip_longest

import numpy as np
from numpy.typing import NDArray

from gunfight.data.record import Record
from gunfight.dice.capped import capped_amounts, excess_of, without_excess
from gunfight.dice.distribution import NEGLIGIBLE, Chances, Distribution, add
from gunfight.dice.expression import distribution
from gunfight.engine.attack.faces import stretches
from gunfight.engine.attack.fate import (
    CACHES,
    CERTAIN,
    DROPPED,
    ENDLESS,
    HALTED,
    HINDERED,
    JAMMED,
    NOTHING,
    PINNED,
    SPARED,
    STOPPED,
    STRUCK,
    STUNNED,
    USUAL_CAP,
    Fate,
    Whose,
    all_of,
    both,
    flags_of,
    flags_of_harm,
    matters,
    mix,
    split_by,
    within,
)
from gunfight.engine.attack.flow import blamed_on, own_reads, reads, thresholds
from gunfight.engine.attack.scripts import chances_of_effects, fate_of_script
from gunfight.engine.attack.tree import (
    DAMAGE,
    SHOOTER,
    TARGET,
    Each,
    Harm,
    Keeps,
    Kept,
    On,
    Roll,
    Script,
    ShotString,
    Step,
    Volley,
    Written,
    children,
    recall,
    subjects,
)


class Odds(Record, eq=False):
    """A chance is exactly 0 or 1 only for a certainty."""

    hit: float
    drop: float
    pin: float
    jam: float
    stun: float
    hindrance: float
    """The chance of a condition that leaves them worse off, though not stunned."""
    damage: Chances
    """The chance of each amount. One at the cap stands for that much or more; every other figure is exact."""
    mean_damage: float
    mean_loss: float
    """Mean damage, counting no more than it takes to drop the fighter."""

    @property
    def harmed(self) -> float:
        """Their chance to be hit, or else to be hurt by a written rule without one, whichever is greater."""
        return max(self.hit, min(1.0, round(float(self.damage[1:].sum()), 12)), self.drop, self.stun)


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
    return _summed_up(_fate(step, Whose(fighter, fighter == shooter, fighter == target, cap), ()), endurance, cap)


def chances_if_standing(step: Step, endurance: int) -> Chances | None:
    """The chance that the target takes each amount of damage and is still up. Nothing if a rule may keep them up."""
    standing = np.zeros(1)
    for flags, chances in _fate(step, Whose(TARGET, False, True, max(USUAL_CAP, endurance)), ()).items():
        if flags & DROPPED:
            continue
        if flags & SPARED:
            return None
        standing = add(standing, chances[:endurance])
    return standing


@lru_cache(maxsize=256)
def effect_chances(step: Step) -> dict[str, float]:
    """The chance that each effect of a written rule happens at least once, to anyone, for those that can."""
    return chances_of_effects(step, _fate)


@lru_cache(maxsize=8192)
def _summed_up(capped_fate: Fate, endurance: int, cap: int) -> Odds:
    fate = {flags: without_excess(chances, cap) for flags, chances in capped_fate.items()}
    excess = sum(excess_of(chances, cap) for chances in capped_fate.values())
    damage = reduce(add, fate.values())
    CACHES.count([damage])
    standing, fallen = np.zeros(1), 0.0
    for flags, chances in fate.items():
        still_up = 0 if flags & DROPPED else len(chances) if flags & SPARED else endurance
        standing, fallen = add(standing, chances[:still_up]), fallen + float(chances[still_up:].sum())
        if flags & ENDLESS and not flags & SPARED:
            fallen = max(fallen, NEGLIGIBLE)
    drop = _share(fallen, float(standing.sum()))
    totals = {flags: float(chances.sum()) for flags, chances in fate.items()}
    return Odds(
        hit=_chance_of(STRUCK, totals),
        drop=drop,
        pin=_chance_of(PINNED, totals),
        jam=_chance_of(JAMMED, totals),
        stun=_chance_of(STUNNED, totals),
        hindrance=_chance_of(HINDERED, totals),
        damage=damage,
        mean_damage=_mean(damage) + excess,
        mean_loss=float(np.minimum(np.arange(len(standing)), endurance) @ standing) + drop * endurance,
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


def _fate(step: Step | None, whose: Whose, keeps: Keeps) -> Fate:
    if step is None:
        return NOTHING
    if not subjects(step):
        # A step that names nobody is the same whoever it happens to.
        whose = Whose(TARGET, False, whose.is_subject, whose.cap, whose.effects)
    return _solved(step, whose, keeps)


@lru_cache(maxsize=32768)
def _solved(step: Step, whose: Whose, keeps: Keeps) -> Fate:
    match step:
        case Each():
            return all_of([_fate(part, whose, keeps) for part in step.steps], whose.cap)
        case On():
            return _fate(step.step, within(step, whose), keeps)
        case Volley():
            return _volley(step, whose, keeps)
        case Roll():
            return mix(_branches(step, whose, keeps)) if matters(step, whose) else NOTHING
        case Harm():
            return _harm(step, whose, keeps)
        case ShotString():
            fired = mix((1.0, ending) for ending in _string_endings(step, whose, keeps))
            return both(fired, _fate(step.then, whose, keeps), whose.cap)
        case Written():
            with blamed_on(step.rule):
                return _fate(step.step, whose, keeps)
        case Script():
            return fate_of_script(step, whose, keeps, _fate) if matters(step, whose) else NOTHING
    flags = flags_of(step, whose)
    return Fate({flags: CERTAIN}) if flags else NOTHING


def _branches(roll: Roll, whose: Whose, keeps: Keeps) -> Iterator[tuple[float, Fate]]:
    bonus = roll.bonus + recall(roll.plus, keeps)
    for outcome, faces in stretches(roll, keeps):
        then, chance = outcome.then, float(faces.chances.sum())
        if not roll.keep or not matters(then, whose):
            yield chance, _fate(then, whose, keeps) if matters(then, whose) else NOTHING
        elif _only_adds_to_damage(then, whose, roll.keep):
            totals = Distribution(faces.lowest + bonus, faces.chances / chance)
            yield chance, _with_totals(then, whose, keeps, roll.keep, totals)
        else:
            every = enumerate(faces.chances.tolist(), faces.lowest + bonus)
            yield from ((share, _fate(then, whose, (*keeps, (roll.keep, total)))) for total, share in every if share)


def _only_adds_to_damage(step: Step | None, whose: Whose, name: str) -> bool:
    """Whether all that a kept total does to this fighter is to add to one wound, however the other dice fall."""
    if name not in reads(step) or not matters(step, whose):
        return True
    match step:
        case Harm():
            return True
        case On():
            return _only_adds_to_damage(step.step, within(step, whose), name)
        case Roll() if not step.keep and name not in own_reads(step):
            return all(_only_adds_to_damage(child, whose, name) for child in children(step))
        case Each():
            readers = [part for part in step.steps if name in reads(part) and matters(part, whose)]
            return len(readers) <= 1 and all(_only_adds_to_damage(part, whose, name) for part in readers)
    return False


def _with_totals(step: Step | None, whose: Whose, keeps: Keeps, name: str, totals: Distribution) -> Fate:
    """For a step that `_only_adds_to_damage`: all the totals at once, and not a branch for each."""
    if not matters(step, whose):
        return NOTHING
    match step:
        case Harm(plus=Kept(less=less)) if name in reads(step):
            return _harm_of(step, distribution(*step.dice) + Distribution(totals.lowest - less, totals.chances), whose)
        case On() if name in reads(step):
            return _with_totals(step.step, within(step, whose), keeps, name, totals)
        case Roll() if name in reads(step):
            return mix(
                (float(faces.chances.sum()), _with_totals(outcome.then, whose, keeps, name, totals))
                for outcome, faces in stretches(step, keeps)
            )
        case Each() if name in reads(step):
            return all_of((_with_totals(part, whose, keeps, name, totals) for part in step.steps), whose.cap)
    return _fate(step, whose, keeps)


def _harm(harm: Harm, whose: Whose, keeps: Keeps) -> Fate:
    rolled = distribution(*harm.dice)
    return _harm_of(harm, Distribution(rolled.lowest + recall(harm.plus, keeps), rolled.chances), whose)


def _harm_of(harm: Harm, rolled: Distribution, whose: Whose) -> Fate:
    amounts = harm.settle(rolled.results)
    if harm.then is not None and matters(harm.then, whose):
        return mix(_aftermaths(harm, harm.then, amounts, rolled.chances, whose))
    return _struck(harm, amounts, rolled.chances, whose)


def _struck(harm: Harm, amounts: NDArray[np.int64], chances: Chances, whose: Whose) -> Fate:
    if not whose.is_subject:
        return NOTHING
    struck = Fate({flags_of_harm(harm): capped_amounts(amounts, chances, whose.cap)})
    CACHES.count(struck.values())
    return struck


def _aftermaths(
    harm: Harm, then: Step, amounts: NDArray[np.int64], chances: Chances, whose: Whose
) -> Iterator[tuple[float, Fate]]:
    """A branch for each run of amounts that `then` treats alike. The amounts never go down."""
    edges, (least, most) = thresholds(then), harm.only_for
    firsts = amounts if edges is None else [*edges, least, most + 1]
    for start, end in pairwise(sorted({0, *amounts.searchsorted(firsts).tolist(), len(amounts)})):
        if chance := float(chances[start:end].sum()):
            amount = int(amounts[start])
            struck = _struck(harm, amounts[start:end], chances[start:end] / chance, whose)
            follows = then if least <= amount <= most else None
            yield chance, both(struck, _fate(follows, whose, ((DAMAGE, amount),)), whose.cap)


def _volley(volley: Volley, whose: Whose, keeps: Keeps) -> Fate:
    return mix((1.0, ending) for ending in _endings(volley, whose, keeps))


def _endings(volley: Volley, whose: Whose, keeps: Keeps) -> Iterator[Fate]:
    """Each way that a volley can end, already weighed by its chance."""
    firing = NOTHING
    for shot, aftermath in zip_longest(volley.shots, volley.aftermath):
        stopped, firing = split_by(both(firing, _fate(shot.step, whose, keeps), whose.cap), STOPPED, STOPPED)
        if stopped:
            yield both(stopped, _fate(aftermath, whose, keeps), whose.cap)
    if firing:
        yield both(firing, _fate(aftermath, whose, keeps), whose.cap)


def _string_endings(string: ShotString, whose: Whose, keeps: Keeps) -> Iterator[Fate]:
    firing = NOTHING
    for volley in string.volleys:
        halted, firing = split_by(both(firing, _fate(volley, whose, keeps), whose.cap), HALTED, STOPPED | HALTED)
        if halted:
            yield halted
    if firing:
        yield firing


CACHES.clears += [_solved.cache_clear, _summed_up.cache_clear]
