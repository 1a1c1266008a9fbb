"""The columns in which the table solver tallies what has happened to a fighter: the damage dealt, and the flags."""

from collections.abc import Sequence

import numpy as np

from gunfight.dice.capped import capped_amounts
from gunfight.dice.cases import MANY_CASES, Budget, Cases, Column
from gunfight.dice.formula import Variable
from gunfight.engine.attack.fate import CACHES, FIRST_EFFECT, HALTED, STOPPED, Fate

DEALT, FLAGS = Variable("#dealt"), Variable("#flags")
_MORE_DEALT, _MORE_FLAGS = Variable("#more dealt"), Variable("#more flags")
_ORIGIN, _START = Variable("#origin"), Variable("#start")
TALLIES = frozenset(variable.name for variable in (DEALT, FLAGS, _ORIGIN))

Inputs = tuple[tuple[Variable, tuple[int, ...]], ...]
"""Some variables, each with its value at every starting point."""

EXPLODED = 1 << 10
"""A flag of the table's own: dice that can explode were rolled, whoever they were for."""

_FAINTEST = 1e-18


def flagged(cases: Cases, flags: int) -> Cases:
    return cases.having({FLAGS: cases[FLAGS] | flags}) if flags else cases


def cleared(cases: Cases, flags: int) -> Cases:
    return cases.having({FLAGS: cases[FLAGS] & ~flags})


def fate_of(cases: Cases, cap: int) -> Fate:
    flags, dealt, fate = cases.column(cases[FLAGS] & ~EXPLODED), cases.column(cases[DEALT]), Fate()
    for these in np.bincount(flags).nonzero()[0].tolist():
        rows = flags == these
        fate[these] = capped_amounts(dealt[rows], cases.chances[rows], cap)
    CACHES.count(fate.values())
    return fate


def tallies_of(fate: Fate) -> Cases:
    """A case for each thing that can happen in a fate."""
    amounts = [chances.nonzero()[0] for chances in fate.values()]
    flags = np.array(list(fate)).repeat([len(some) for some in amounts])
    chances = np.concatenate(list(fate.values()))
    return Cases({DEALT: np.concatenate(amounts), FLAGS: flags}, chances[chances != 0], Budget())


def chances_by_flags(cases: Cases) -> dict[int, float]:
    """Only the flags from `STOPPED` up are told apart, which leaves out the fighter's own fate."""
    totals = np.bincount(cases.column(cases[FLAGS] // STOPPED), cases.chances)
    return {place * STOPPED: float(totals[place]) for place in totals.nonzero()[0].tolist()}


def only_effects(cases: Cases, new_flags: Sequence[int]) -> Cases:
    """Without the fighter's own fate, and with a new flag for each effect."""
    totals = chances_by_flags(cases)
    flags = [
        old & (STOPPED | HALTED) | sum([new for place, new in enumerate(new_flags) if old & FIRST_EFFECT << place])
        for old in totals
    ]
    return Cases({FLAGS: np.array(flags)}, np.array(list(totals.values())), Budget())


def followed_by_results(cases: Cases, results: Cases) -> Cases:
    """Each case, followed by each of some tallies that do not depend on it. Damage and flags add up."""
    pairs = cases.times({_MORE_DEALT: results.column(results[DEALT]), _MORE_FLAGS: results[FLAGS]}, results.chances)
    added = {DEALT: pairs[DEALT] + pairs[_MORE_DEALT], FLAGS: pairs[FLAGS] | pairs[_MORE_FLAGS]}
    return _cut_off(pairs.without(_MORE_DEALT.name, _MORE_FLAGS.name).having(added))


def starting_points(cases: Cases, inputs: Sequence[Variable]) -> tuple[Cases, Column]:
    """A fresh case for each set of values that `inputs` have, and for each of `cases`, the one that stands for it."""
    examples, origins = cases.groups([cases.columns[variable] for variable in inputs])
    columns = {variable: cases.columns[variable][examples] for variable in inputs}
    return Cases(columns | {_ORIGIN: np.arange(len(examples))}, np.ones(len(examples)), cases.budget), origins


def starting_from(inputs: Inputs, budget: Budget) -> Cases:
    count = len(inputs[0][1]) if inputs else 1
    columns = {variable: np.array(values) for variable, values in inputs}
    return Cases(columns | {_ORIGIN: np.arange(count)} if count > 1 else columns, np.ones(count), budget)


def joined(cases: Cases, origins: Column, results: Cases, outputs: frozenset[str]) -> Cases:
    """Each case, followed by each of the results that came from its starting point. Damage and flags add up."""
    cases = cases.without(*outputs).having({_START: origins}).merged()
    own_rows, their_rows = _pairs(cases[_START], results.column(results[_ORIGIN]), cases)
    before, after = cases.without(_START.name).rows(own_rows), results.rows(their_rows)
    columns = {variable: column for variable, column in after.columns.items() if variable.name in outputs}
    columns |= {DEALT: before[DEALT] + after[DEALT], FLAGS: before[FLAGS] | after[FLAGS]}
    return _cut_off(Cases(before.having(columns).columns, before.chances * after.chances, cases.budget))


def _pairs(ours: Column, theirs: Column, cases: Cases) -> tuple[Column, Column]:
    """Every pair of places at which the two columns are equal, as two lists of row numbers."""
    in_order = np.argsort(theirs, kind="stable")
    sizes = np.bincount(theirs, minlength=int(ours.max()) + 1)
    matches = sizes[ours]
    cases.budget.spend(int(matches.sum()))
    own_rows = np.arange(len(ours)).repeat(matches)
    # A row's matches lie side by side in `in_order`, and so do its pairs in the result.
    first_match = (sizes.cumsum() - sizes)[ours]
    first_pair = matches.cumsum() - matches
    return own_rows, in_order[np.arange(len(own_rows)) + (first_match - first_pair)[own_rows]]


def _cut_off(cases: Cases) -> Cases:
    """The far tails of several exploding dice together are let go, as the far tail of each one is."""
    cases = cases.tidied()
    if len(cases) < MANY_CASES:
        return cases
    return cases.rows((cases.chances > _FAINTEST) | (cases[FLAGS] & EXPLODED == 0))
