"""Which variables still matter at each step, so that the table solver carries no others.

A variable is live if a later step reads it on the way to something that is wanted. So a bystander's hit points are no
part of the target's odds, unless a rule makes them so.
"""

from functools import lru_cache
from itertools import zip_longest

from gunfight.data.record import Record, replace
from gunfight.engine.attack.fate import Whose, matters, within
from gunfight.engine.attack.flow import own_reads, reads, writes
from gunfight.engine.attack.tree import (
    DAMAGE,
    Each,
    Harm,
    If,
    Let,
    Note,
    On,
    Repeat,
    Roll,
    Script,
    ShotString,
    Step,
    Volley,
    Wound,
    Written,
    children,
)

Names = frozenset[str]


class Wanted(Record):
    """What is being solved for: one fighter's fate, or the chances of some effects of written rules."""

    whose: Whose
    effects: tuple[str, ...] = ()

    def inside(self, on: On) -> "Wanted":
        return replace(self, whose=within(on, self.whose))


@lru_cache(maxsize=4096)
def effects_in(step: Step) -> tuple[str, ...]:
    if isinstance(step, Note):
        return (step.effect,) if step.effect else ()
    return tuple(dict.fromkeys(effect for child in children(step) for effect in effects_in(child)))


def counts(step: Step, wanted: Wanted, live: Names) -> bool:
    """Whether a step makes any difference, when the variables in `live` are read after it."""
    if matters(step, wanted.whose) or not live.isdisjoint(writes(step)):
        return True
    return any(effect in effects_in(step) for effect in wanted.effects)


def live_before(step: Step | None, wanted: Wanted, live: Names) -> Names:
    """The variables that are live before a step, given those that are live after it."""
    if step is None or not (reads(step) or writes(step)) or not counts(step, wanted, live):
        return live
    return _live_before(step, wanted, live)


def live_after_each(steps: tuple[Step | None, ...], wanted: Wanted, live: Names) -> list[Names]:
    """For steps that come in turn."""
    lives = [live]
    for step in reversed(steps[1:]):
        lives.append(live_before(step, wanted, lives[-1]))
    return lives[::-1]


def live_after_shots(volley: Volley, wanted: Wanted, live: Names) -> list[Names]:
    """After any shot comes either the next one, or the aftermath of stopping there."""
    lives, before_the_next = [], frozenset[str]()
    for shot, aftermath in reversed(list(zip_longest(volley.shots, volley.aftermath))):
        lives.append(before_the_next | live_before(aftermath, wanted, live))
        before_the_next = live_before(shot.step, wanted, lives[-1])
    return lives[::-1]


def live_after_volleys(string: ShotString, wanted: Wanted, live: Names) -> list[Names]:
    """After any volley comes either the next one, or the end of the string."""
    at_the_end = live_before(string.then, wanted, live)
    lives = [at_the_end]
    for volley in reversed(string.volleys[1:]):
        lives.append(at_the_end | live_before(volley, wanted, lives[-1]))
    return lives[::-1]


def live_in_a_loop(repeat: Repeat, wanted: Wanted, live: Names) -> Names:
    """What one time round reads may have been set the time before."""
    while more := live_before(repeat.step, wanted, live) - live:
        live |= more
    return live


def live_in_a_wound(wound: Wound, wanted: Wanted, live: Names) -> tuple[Names, Names]:
    """Those that are live once its `changes` are made, and those once its `after` is over."""
    amount, then = {wound.amount.name}, wound.harm.then
    at_the_end = live
    if then is not None and counts(then, wanted, live):
        at_the_end = live | (live_before(then, wanted, live) - {DAMAGE}) | amount
    dealt = live_before(wound.after, wanted, at_the_end)
    return dealt | amount if wanted.whose.is_subject else dealt, at_the_end


@lru_cache(maxsize=8192)
def _live_before(step: Step, wanted: Wanted, live: Names) -> Names:
    match step:
        case Let():
            return (live - {step.variable.name}) | own_reads(step)
        case On():
            return live_before(step.step, wanted.inside(step), live)
        case Written():
            return live_before(step.step, wanted, live)
        case Script():
            return (live_before(step.step, wanted, live - step.own) - step.own) | (live & step.own)
        case Each():
            return live_before(step.steps[0], wanted, live_after_each(step.steps, wanted, live)[0])
        case If():
            return own_reads(step) | live_before(step.then, wanted, live) | live_before(step.otherwise, wanted, live)
        case Repeat():
            return own_reads(step) | live_in_a_loop(step, wanted, live)
        case Roll():
            following = frozenset[str]().union(*(live_before(one.then, wanted, live) for one in step.outcomes))
            set_here = {step.keep, step.varying.face.name if step.varying else ""}
            return (following - set_here) | own_reads(step) | (live & {step.keep})
        case Harm():
            return live | own_reads(step) | (live_before(step.then, wanted, live) - {DAMAGE})
        case Wound():
            rolled = live_before(step.changes, wanted, live_in_a_wound(step, wanted, live)[0])
            return (rolled - {step.amount.name}) | own_reads(step.harm)
        case Volley():
            return live_before(step.shots[0].step, wanted, live_after_shots(step, wanted, live)[0])
        case ShotString():
            return live_before(step.volleys[0], wanted, live_after_volleys(step, wanted, live)[0])
    return live | own_reads(step)
