"""Which variables still matter at each step, so that the table solver carries no others.

A variable is live if a later step reads it on the way to something that is wanted. So a bystander's hit points are no
part of the target's odds, unless a rule makes them so.
"""

from functools import lru_cache
from itertools import zip_longest

from gunfight.engine.attack.fate import Whose, matters, within
from gunfight.engine.attack.flow import flow_of, own_reads
from gunfight.engine.attack.tree import (
    DAMAGE,
    Each,
    Harm,
    If,
    Let,
    On,
    Repeat,
    Roll,
    Script,
    ShotString,
    Step,
    Volley,
    Wound,
    Written,
)

Names = frozenset[str]


def counts(step: Step, whose: Whose, live: Names) -> bool:
    """Whether a step makes any difference, when the variables in `live` are read after it."""
    return not live.isdisjoint(flow_of(step).writes) or matters(step, whose)


def live_before(step: Step | None, whose: Whose, live: Names) -> Names:
    """The variables that are live before a step, given those that are live after it."""
    flow = flow_of(step)
    if step is None or not (flow.reads or flow.writes) or not counts(step, whose, live):
        return live
    return _live_before(step, whose, live)


def live_after_each(steps: tuple[Step | None, ...], whose: Whose, live: Names) -> list[Names]:
    """For steps that come in turn."""
    lives = [live]
    for step in reversed(steps[1:]):
        lives.append(live_before(step, whose, lives[-1]))
    return lives[::-1]


def live_after_shots(volley: Volley, whose: Whose, live: Names) -> list[Names]:
    """After any shot comes either the next one, or the aftermath of stopping there."""
    lives, before_the_next = [], frozenset[str]()
    for shot, aftermath in reversed(list(zip_longest(volley.shots, volley.aftermath))):
        lives.append(before_the_next | live_before(aftermath, whose, live))
        before_the_next = live_before(shot.step, whose, lives[-1])
    return lives[::-1]


def live_after_volleys(string: ShotString, whose: Whose, live: Names) -> list[Names]:
    """After any volley comes either the next one, or the end of the string."""
    at_the_end = live_before(string.then, whose, live)
    lives = [at_the_end]
    for volley in reversed(string.volleys[1:]):
        lives.append(at_the_end | live_before(volley, whose, lives[-1]))
    return lives[::-1]


def live_in_a_loop(repeat: Repeat, whose: Whose, live: Names) -> Names:
    """What one time round reads may have been set the time before."""
    while more := live_before(repeat.step, whose, live) - live:
        live |= more
    return live


def live_in_a_wound(wound: Wound, whose: Whose, live: Names) -> tuple[Names, Names]:
    """Those that are live once its `changes` are made, and those once its `after` is over."""
    amount, then = {wound.amount.name}, wound.harm.then
    at_the_end = live
    if then is not None and counts(then, whose, live):
        at_the_end = live | (live_before(then, whose, live) - {DAMAGE}) | amount
    dealt = live_before(wound.after, whose, at_the_end)
    return dealt | amount if whose.is_subject else dealt, at_the_end


@lru_cache(maxsize=8192)
def _live_before(step: Step, whose: Whose, live: Names) -> Names:
    match step:
        case Let():
            return (live - {step.variable.name}) | own_reads(step)
        case On():
            return live_before(step.step, within(step, whose), live)
        case Written():
            return live_before(step.step, whose, live)
        case Script():
            return (live_before(step.step, whose, live - step.own) - step.own) | (live & step.own)
        case Each():
            return live_before(step.steps[0], whose, live_after_each(step.steps, whose, live)[0])
        case If():
            return own_reads(step) | live_before(step.then, whose, live) | live_before(step.otherwise, whose, live)
        case Repeat():
            return own_reads(step) | live_in_a_loop(step, whose, live)
        case Roll():
            following = frozenset[str]().union(*(live_before(one.then, whose, live) for one in step.outcomes))
            set_here = {step.keep, step.varying.face.name if step.varying else ""}
            return (following - set_here) | own_reads(step) | (live & {step.keep})
        case Harm():
            return live | own_reads(step) | (live_before(step.then, whose, live) - {DAMAGE})
        case Wound():
            rolled = live_before(step.changes, whose, live_in_a_wound(step, whose, live)[0])
            return (rolled - {step.amount.name}) | own_reads(step.harm)
        case Volley():
            return live_before(step.shots[0].step, whose, live_after_shots(step, whose, live)[0])
        case ShotString():
            return live_before(step.volleys[0], whose, live_after_volleys(step, whose, live)[0])
    return live | own_reads(step)
