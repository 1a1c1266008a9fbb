"""Solving a bound formula: following every way that its dice can fall, in every case of a table at once.

A list of dice is never held whole. Only the parts of it that some formula reads get a column, such as how many sixes
there are, so that ten dice make dozens of cases and not millions.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache, reduce
from typing import Any, cast

import numpy as np

from gunfight.dice.cases import Budget, Cases, Column, TooMuchWork, together
from gunfight.dice.distribution import Distribution
from gunfight.dice.formula import (
    WITHOUT_DICE_LISTS,
    Apply,
    Formula,
    Number,
    Part,
    Pool,
    Variable,
    has_dice,
    nodes,
    operands_of,
    variables_in,
    written,
)
from gunfight.dice.operators import inputs_of, operate, within_limits
from gunfight.dice.pools import SettledPool, die_chances, pool_distribution, settled_pool, work_of

Parts = tuple[Part, ...]

RESULT = Variable("#result")

_LENGTH = Part("length")
_WIDEST = 2_000_000


def parts_needed(read: Iterable[Part]) -> Parts:
    """The parts that are read, and those that it takes to work them out when two lists are joined."""
    parts = set(read)
    places = max((part.number + 1 for part in parts if part.kind == "at"), default=0)
    if places or Part("min") in parts:
        parts |= {_LENGTH, *(Part("at", place) for place in range(places))}
    return tuple(sorted(parts, key=lambda part: (part.kind, part.number)))


def assigned(cases: Cases, target: Variable, formula: Formula, parts: Parts = ()) -> Cases:
    """The cases once `target` has been set to the formula, with a column for each of `parts` too."""
    cases = _assign(cases, target, formula, parts, with_names=True)
    within_limits(cases[target])
    return cases


def values(cases: Cases, formula: Formula) -> Any:
    """The value in each case of a formula that `is_direct`. It may be one number for them all."""
    match formula:
        case Number(number):
            return number
        case Variable():
            return cases[formula]
        case Apply(name):
            return operate(name, [values(cases, operand) for operand in inputs_of(formula)])
    raise TypeError(f"{written(formula)} cannot be worked out directly")


@lru_cache(maxsize=4096)
def is_direct(formula: Formula) -> bool:
    """Whether all of it can be worked out for every case: it has no dice, and no division that an `if` may guard."""
    if isinstance(formula, Apply) and formula.operator == "if" and any(map(_divides, nodes(formula))):
        return False
    return not isinstance(formula, Pool) and all(map(is_direct, operands_of(formula)))


def _divides(formula: Formula) -> bool:
    return isinstance(formula, Apply) and formula.operator == "/"


@lru_cache(maxsize=512)
def outcomes(formula: Formula, parts: Parts = ()) -> Cases:
    """Each `RESULT` that a formula with no variables can have, with its chance."""
    match formula:
        case Pool() if all(isinstance(operand, Number) for operand in operands_of(formula)):
            numbers = [cast(Number, operand).value for operand in operands_of(formula)]
            return _pool_outcomes(settled_pool(formula, numbers), parts)
        case Apply("+" | "-" as sign, (left, right)) if not parts and _is_narrow(left) and _is_narrow(right):
            first, second = formula_distribution(left), formula_distribution(right)
            return cases_of(first + (second if sign == "+" else second.negated()))
    return _worked_out(Cases.certain(), RESULT, formula, parts, with_names=True).merged()


def formula_distribution(formula: Formula) -> Distribution:
    cases = outcomes(formula)
    results = cases.column(cases[RESULT])
    lowest = int(results.min())
    if results.max() - lowest > _WIDEST:
        raise TooMuchWork(f"its results are further apart than the limit of {_WIDEST:,}")
    return Distribution(lowest, np.bincount(results - lowest, cases.chances).astype(np.float64, copy=False))


def cases_of(distribution: Distribution) -> Cases:
    possible = distribution.chances > 0
    return Cases({RESULT: distribution.results[possible]}, distribution.chances[possible], Budget())


def followed_by(cases: Cases, target: Variable, results: Cases) -> Cases:
    """Each case followed by each of `results`, whose `RESULT` becomes `target`."""
    columns = {_part(target, variable.part): column for variable, column in results.columns.items()}
    return cases.without(target.name).times(columns, results.chances)


def _is_narrow(formula: Formula) -> bool:
    cases = outcomes(formula)
    return bool(np.ptp(cases.column(cases[RESULT])) <= _WIDEST // 2)


def _part(variable: Variable, part: Part | None) -> Variable:
    return variable if part is None else Variable(variable.name, 0, part)


def _assign(cases: Cases, target: Variable, formula: Formula, parts: Parts, *, with_names: bool) -> Cases:
    if not parts and is_direct(formula):
        return cases.having({target: values(cases, formula)})
    if has_dice(formula) and not variables_in(formula):
        return followed_by(cases, target, outcomes(formula, parts))
    return _worked_out(cases, target, formula, parts, with_names=with_names)


def _worked_out(cases: Cases, target: Variable, formula: Formula, parts: Parts, *, with_names: bool) -> Cases:
    """Its operands are worked out into columns of their own, which are named after the target and dropped again."""
    match formula:
        case Apply("if", (condition, then, otherwise)):
            cases, (holds,) = _with_operands(cases, target, [condition], (), with_names=False)
            branches = zip(cases.without(holds.name).split(cases[holds]), (then, otherwise), strict=True)
            return together(_assign(some, target, one, parts, with_names=with_names) for some, one in branches if some)
        case Apply("+" | "-" as name, (Variable() as left, right)) if not parts and not variables_in(right):
            # As in `damage + d6`, the commonest of all.
            rolled = Variable(f"{target.name}/1")
            cases = followed_by(cases, rolled, outcomes(right))
            return cases.having({target: operate(name, [cases[left], cases[rolled]])}).without(rolled.name).tidied()
        case Apply(name):
            with_names = with_names and name not in WITHOUT_DICE_LISTS
            cases, inputs = _with_operands(cases, target, inputs_of(formula), parts, with_names=with_names)
            columns = {target: operate(name, [cases[one] for one in inputs])}
            lists = reduce(_joined, ({part: cases[_part(one, part)] for part in parts} for one in inputs))
            cases = cases.having(columns | {_part(target, part): column for part, column in lists.items()})
            cases = cases.without(*(one.name for one in inputs))
            return cases.tidied() if has_dice(formula) else cases
        case Pool():
            return _pool(cases, target, formula, parts)
    columns = {target: values(cases, formula)}
    for part in parts:
        passes_on = with_names and isinstance(formula, Variable) and formula.part is None
        columns[_part(target, part)] = cases[_part(cast(Variable, formula), part)] if passes_on else 0
    return cases.having(columns)


def _with_operands(
    cases: Cases, target: Variable, operands: Sequence[Formula], parts: Parts, *, with_names: bool
) -> tuple[Cases, list[Variable]]:
    holders = [Variable(f"{target.name}/{place}") for place in range(len(operands))]
    for holder, operand in zip(holders, operands, strict=True):
        cases = _assign(cases, holder, operand, parts, with_names=with_names)
    return cases, holders


def _pool(cases: Cases, target: Variable, pool: Pool, parts: Parts) -> Cases:
    """The count and the size may differ from case to case, so the cases are sorted by them first."""
    cases, numbers = _with_operands(cases, target, operands_of(pool), (), with_names=False)
    columns = [cases.columns[number] for number in numbers]
    examples, group = cases.groups(columns)
    cases, results = cases.without(*(number.name for number in numbers)), []
    pools = [settled_pool(pool, [int(column[row]) for column in columns]) for row in examples.tolist()]
    if len(pools) > 1:
        cases.budget.work(sum(len(cases) // 10 + work_of(settled) for settled in pools))
    for number, settled in enumerate(pools):
        results.append(followed_by(cases.rows(group == number), target, _pool_outcomes(settled, parts)))
    return together(results).tidied()


@lru_cache(maxsize=512)
def _pool_outcomes(pool: SettledPool, parts: Parts) -> Cases:
    if not parts:
        return cases_of(pool_distribution(pool))
    one_die, die = cases_of(Distribution(0, die_chances(pool))), Variable("#die")
    # With some dice to drop, the best so far each have a column. Otherwise a running result is enough.
    best: list[Variable] = []
    cases = Cases.certain().having({RESULT: 0} | {_part(RESULT, part): 0 for part in parts})
    for _ in range(pool.count):
        cases = followed_by(cases, die, one_die)
        so_far = {part: cases[_part(RESULT, part)] for part in parts}
        joined = _joined(so_far, {part: _part_of_one_die(part, cases[die]) for part in parts})
        columns = {_part(RESULT, part): column for part, column in joined.items()}
        if pool.kept == pool.count:
            columns[RESULT] = cases[RESULT] + pool.score(cases[die])
        else:
            ranked = np.sort([cases[one] for one in (*best, die)], axis=0)
            kept = (ranked[::-1] if pool.keeps_highest else ranked)[: pool.kept]
            best = [Variable(f"#kept {place}") for place in range(len(kept))]
            columns |= dict(zip(best, kept, strict=True))
        cases = cases.having(columns).without(die.name).merged()
    result = cases[RESULT] + sum(pool.score(cases[one]) for one in best)
    return cases.having({RESULT: result}).without(*(one.name for one in best)).merged()


def _part_of_one_die(part: Part, die: Column) -> Any:
    match part.kind:
        case "count":
            return (die == part.number) * 1
        case "length":
            return 1
    return 0 if part.number else die


def _joined(first: dict[Part, Any], second: dict[Part, Any]) -> dict[Part, Any]:
    """The parts of one list of dice followed by another."""
    joined = {}
    for part in first:
        match part.kind:
            case "count" | "length":
                joined[part] = first[part] + second[part]
            case "max":
                joined[part] = np.maximum(first[part], second[part])
            case "min":
                both = (first[_LENGTH] > 0) & (second[_LENGTH] > 0)
                joined[part] = np.where(both, np.minimum(first[part], second[part]), first[part] + second[part])
            case "at":
                # A place that a list lacks holds 0, so at most one of these terms is anything.
                places = range(part.number + 1)
                later = sum((first[_LENGTH] == length) * second[Part("at", part.number - length)] for length in places)
                joined[part] = first[part] + later
    return joined
