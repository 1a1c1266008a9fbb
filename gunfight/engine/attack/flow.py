"""Which kept totals and variables a step reads and sets, so that the solver tells apart only the cases that it must."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache

from gunfight.data.errors import Mistake
from gunfight.dice.expression import BoundExpression, Dice, distribution
from gunfight.dice.formula import Formula, FormulaMistake, Part, Variable, variables_in
from gunfight.engine.attack.tree import (
    ANY,
    DAMAGE,
    Assign,
    Harm,
    If,
    Inflict,
    Jam,
    Kept,
    Let,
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


@lru_cache(maxsize=8192)
def reads(step: Step | None) -> frozenset[str]:
    """The names that a step may read, of those that were set outside it."""
    if step is None:
        return _NONE
    inner = _NONE.union(*map(reads, all_children(step)))
    match step:
        case Script():
            inner -= step.own
        case Roll():
            inner -= {step.keep}
        case Harm():
            inner -= {DAMAGE}
    return inner | own_reads(step)


@lru_cache(maxsize=8192)
def writes(step: Step | None) -> frozenset[str]:
    """The variables that a step may set, and that outlast it."""
    names = _NONE.union(*map(writes, all_children(step)))
    match step:
        case Script():
            return names - step.own
        case Let(variable=variable) | Wound(amount=variable) | Roll(varying=Varying(face=variable)):
            return names | {variable.name}
    return names


@lru_cache(maxsize=8192)
def needs_a_script(step: Step | None) -> bool:
    """Whether it reads variables, or branches on them, outside any `Script` of its own."""
    if step is None or isinstance(step, Script):
        return False
    if isinstance(step, If | Repeat | Wound) or own_variables(step):
        return True
    return (isinstance(step, Roll) and step.varying is not None) or any(map(needs_a_script, all_children(step)))


def dice_lists_read(step: Step) -> tuple[frozenset[Part], frozenset[str]]:
    """The parts of lists of dice that a step reads, and the variables whose dice can end up in those lists."""
    read, sources = _parts_and_sources(step)
    names = {variable.name for variable in read}
    while more := {source for target, source in sources if target in names} - names:
        names |= more
    return frozenset(variable.part for variable in read if variable.part), frozenset(names)


@lru_cache(maxsize=4096)
def _parts_and_sources(step: Step) -> tuple[frozenset[Variable], frozenset[tuple[str, str]]]:
    """The parts that are read, and pairs of a variable that is set and one that goes into it."""
    read = {variable for formula in formulas_of(step) for variable in variables_in(formula) if variable.part}
    sources = set[tuple[str, str]]()
    match step:
        case Let(variable=target) | Roll(varying=Varying(face=target)):
            sources = {(target.name, name) for name in own_reads(step)}
        case Wound():
            sources = {(step.amount.name, name) for name in own_reads(step.harm)}
    for child in all_children(step):
        more_read, more_sources = _parts_and_sources(child)
        read, sources = read | more_read, sources | more_sources
    return frozenset(read), frozenset(sources)


@lru_cache(maxsize=1024)
def rules_in(step: Step) -> tuple[str, ...]:
    """The written rules in a step that read or set variables."""
    own = [step.rule] if isinstance(step, Written) and (reads(step) or writes(step)) else []
    return tuple(dict.fromkeys([*own, *(rule for child in children(step) for rule in rules_in(child))]))


def all_children(step: Step | None) -> list[Step]:
    """Unlike `children`, with what follows every shot of a volley, and not only the last."""
    if isinstance(step, Volley):
        return [*children(step), *filter(None, step.aftermath[:-1])]
    return children(step)


def own_reads(step: Step) -> frozenset[str]:
    """What a step reads by itself, leaving out the steps inside it."""
    match step:
        case Roll():
            numbers: Iterable[object] = step.dice, step.against, step.plus
        case Harm():
            numbers = (step.plus,)
        case _:
            numbers = ()
    kept = [number.name for number in numbers if isinstance(number, Kept)]
    return frozenset([*kept, *(variable.name for one in formulas_of(step) for variable in variables_in(one))])


def own_variables(step: Step) -> bool:
    return any(map(variables_in, formulas_of(step)))


def formulas_of(step: Step) -> list[Formula]:
    match step:
        case Let(formula=one) | If(condition=one) | Repeat(times=one) | Assign(value=one) | Rally(one) | SetSpeed(one):
            return [one]
        case Jam(turns=turns) if turns:
            return [turns]
        case Inflict(turns=BoundExpression(tree=one)):
            return [one]
        case Harm():
            return [dice.tree for dice in step.dice if isinstance(dice, BoundExpression)]
        case Roll():
            formulas = [step.dice.tree] if isinstance(step.dice, BoundExpression) else []
            if step.varying:
                formulas += [step.varying.against, *(formula for _, formula in step.varying.modifiers)]
            return formulas
    return []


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
