"""Which kept totals and variables a step reads and sets, so that the solver tells apart only the cases that it must."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from gunfight.data.errors import Mistake
from gunfight.data.record import Record, replace
from gunfight.dice.expression import BoundExpression, Dice, distribution
from gunfight.dice.formula import Formula, FormulaMistake, Part, Variable, variables_in
from gunfight.engine.attack.tree import (
    ANY,
    DAMAGE,
    Assign,
    Each,
    Harm,
    If,
    Inflict,
    Jam,
    Kept,
    Let,
    Note,
    On,
    Rally,
    Repeat,
    Roll,
    Script,
    SetSpeed,
    Step,
    Varying,
    Volley,
    Wound,
    Written,
    children,
)

_NONE = frozenset[str]()


class RuleMistake(Mistake):
    """A written rule that turns out to be at fault only when an attack comes to it."""


@contextmanager
def blamed_on(rule: str) -> Iterator[None]:
    try:
        yield
    except FormulaMistake as mistake:
        raise RuleMistake(f"{rule}: {mistake}") from mistake


class Flow(Record):
    """What a step does with variables, and what it has in it. One pass over a tree finds it all."""

    reads: frozenset[str] = _NONE
    """The names that it may read, of those that were set outside it."""
    own_reads: frozenset[str] = _NONE
    """What it reads by itself, leaving out the steps inside it."""
    writes: frozenset[str] = _NONE
    """The variables that it may set, and that outlast it."""
    needs_a_script: bool = False
    """It reads variables, or branches on them, outside any `Script` of its own."""
    rolls: bool = False
    """It has a `Roll` or a `Harm`."""
    parts: frozenset[Variable] = frozenset()
    """The parts of lists of dice that it reads."""
    effects: tuple[str, ...] = ()
    """Those of written rules, as the shot card calls them."""


@lru_cache(maxsize=8192)
def flow_of(step: Step | None) -> Flow:
    if step is None:
        return Flow()
    own, inside = _own_flow(step), all_children(step)
    if not inside:
        return own
    read, written, scripted, rolls, parts, effects = (
        _NONE,
        own.writes,
        own.needs_a_script,
        own.rolls,
        own.parts,
        own.effects,
    )
    for inner in map(flow_of, inside):
        read |= inner.reads
        written |= inner.writes
        scripted |= inner.needs_a_script
        rolls |= inner.rolls
        parts |= inner.parts
        effects += inner.effects
    match step:
        case Script():
            read, written, scripted = read - step.own, written - step.own, False
        case Roll():
            read -= {step.keep}
        case Harm():
            read -= {DAMAGE}
    return Flow(read | own.reads, own.reads, written, scripted, rolls, parts, tuple(dict.fromkeys(effects)))


def _own_flow(step: Step) -> Flow:
    match step:
        case Each() | Written() | On() | Script() | Volley():
            return Flow()
        case Note():
            return Flow(effects=(step.effect,) if step.effect else ())
        case If():
            return _reading([step.condition], Flow(needs_a_script=True))
        case Let():
            return _reading([step.formula], Flow(writes=frozenset([step.variable.name])))
        case Roll():
            formulas, flow = _formulas_in(step.dice), Flow(_kept_in(step.dice, step.against, step.plus), rolls=True)
            if step.varying:
                formulas += [step.varying.against, *[formula for _, formula in step.varying.modifiers]]
                flow = replace(flow, writes=frozenset([step.varying.face.name]), needs_a_script=True)
            return _reading(formulas, flow)
        case Harm():
            return _reading(_formulas_in(*step.dice), Flow(_kept_in(step.plus), rolls=True))
        case Wound():
            return Flow(writes=frozenset([step.amount.name]), needs_a_script=True)
        case Repeat():
            return _reading([step.times], Flow(needs_a_script=True))
        case Inflict():
            return _reading(_formulas_in(step.turns), Flow())
        case Assign(value=formula) | Rally(formula) | SetSpeed(formula) | Jam(turns=formula) if formula:
            return _reading([formula], Flow())
    return Flow()


def _reading(formulas: list[Formula], flow: Flow) -> Flow:
    """The flow of a step that reads these formulas too."""
    variables = [variable for formula in formulas for variable in variables_in(formula)]
    if not variables:
        return replace(flow, own_reads=flow.reads)
    names = flow.reads.union([variable.name for variable in variables])
    parts = frozenset([variable for variable in variables if variable.part])
    return replace(flow, reads=names, own_reads=names, needs_a_script=True, parts=parts)


def _formulas_in(*dice: object) -> list[Formula]:
    return [one.tree for one in dice if isinstance(one, BoundExpression)]


def _kept_in(*numbers: object) -> frozenset[str]:
    return frozenset([number.name for number in numbers if isinstance(number, Kept)])


def reads(step: Step | None) -> frozenset[str]:
    return flow_of(step).reads


def own_reads(step: Step) -> frozenset[str]:
    return flow_of(step).own_reads


def writes(step: Step | None) -> frozenset[str]:
    return flow_of(step).writes


def needs_a_script(step: Step | None) -> bool:
    return flow_of(step).needs_a_script


def dice_lists_read(step: Step) -> tuple[frozenset[Part], frozenset[str]]:
    """The parts of lists of dice that a step reads, and the variables whose dice can end up in those lists."""
    read = flow_of(step).parts
    names = {variable.name for variable in read}
    while names and (more := {source for target, source in _sources(step) if target in names} - names):
        names |= more
    return frozenset([variable.part for variable in read if variable.part]), frozenset(names)


@lru_cache(maxsize=4096)
def _sources(step: Step) -> frozenset[tuple[str, str]]:
    """Pairs of a variable that is set and one that goes into it."""
    sources = set[tuple[str, str]]()
    match step:
        case Let(variable=target) | Roll(varying=Varying(face=target)):
            sources = {(target.name, name) for name in own_reads(step)}
        case Wound():
            sources = {(step.amount.name, name) for name in own_reads(step.harm)}
    return frozenset(sources.union(*map(_sources, all_children(step))))


@lru_cache(maxsize=4096)
def tests_of(step: Step, names: frozenset[str]) -> tuple[Formula, ...] | None:
    """The conditions in a step that read these variables. None if it does anything else with them.

    The step goes the same way for all values that pass the same tests, such as every face but 20.
    """
    flow, tests = flow_of(step), []
    if not names.isdisjoint(flow.writes):
        return None
    if not names.isdisjoint(flow.own_reads):
        if not isinstance(step, If) or not flow.own_reads <= names:
            return None
        tests.append(step.condition)
    for child in all_children(step):
        if not names.isdisjoint(reads(child)):
            if (theirs := tests_of(child, names)) is None:
                return None
            tests += theirs
    return tuple(dict.fromkeys(tests))


@lru_cache(maxsize=1024)
def rules_in(step: Step) -> tuple[str, ...]:
    """The written rules in a step that read or set variables."""
    own = [step.rule] if isinstance(step, Written) and (reads(step) or writes(step)) else []
    return tuple(dict.fromkeys([*own, *(rule for child in children(step) for rule in rules_in(child))]))


def all_children(step: Step | None) -> tuple[Step, ...]:
    """Unlike `children`, with what follows every shot of a volley, and not only the last."""
    if isinstance(step, Volley):
        return *children(step), *filter(None, step.aftermath[:-1])
    return children(step)


@lru_cache(maxsize=1024)
def thresholds(step: Step) -> frozenset[int] | None:
    """The amounts of damage at which `step` may go otherwise than for one point less. None if any amount may.

    A save against the damage has about twenty, so the odds of a huge wound need not be solved for every amount.
    """
    if DAMAGE not in reads(step):
        return frozenset()
    if isinstance(step, Harm | Script):
        return None
    own = _of_roll(step) if isinstance(step, Roll) else set()
    if own is None:
        return None
    for child in children(step):
        if (theirs := thresholds(child)) is None:
            return None
        own |= theirs
    return frozenset(own)


def _of_roll(roll: Roll) -> set[int] | None:
    if DAMAGE not in own_reads(roll):
        return set()
    if roll.keep or roll.plus or roll.under:
        return None
    margins = _edges([outcome.margin for outcome in roll.outcomes])
    match roll.dice, roll.against:
        case Kept(less=less), int(against):
            faces = _edges([outcome.faces for outcome in roll.outcomes])
            return {face + less for face in faces} | {margin + against - roll.bonus + less for margin in margins}
        case Dice() as dice, Kept(less=less):
            totals = (distribution(dice).results + roll.bonus).tolist()
            return {total - margin + 1 + less for total in totals for margin in margins}
    return None


def _edges(spans: list[tuple[int, int]]) -> set[int]:
    """Each number that is in a span while the one before it is not, or the other way round."""
    return {edge for low, high in spans for edge in (low, high + 1) if ANY[0] < edge <= ANY[1]}
