"""The columns in which the table solver tallies what has happened to a fighter: the damage dealt, and the flags."""

from collections.abc import Sequence

import numpy as np

from gunfight.dice.capped import capped_amounts
from gunfight.dice.cases import Cases, Column, together
from gunfight.dice.formula import Variable
from gunfight.engine.attack.fate import CACHES, Fate

DEALT, FLAGS = Variable("#dealt"), Variable("#flags")
_ORIGIN = Variable("#origin")
TALLIES = frozenset(variable.name for variable in (DEALT, FLAGS, _ORIGIN))

EXPLODED = 1 << 10
"""A flag of the table's own: dice that can explode were rolled, whoever they were for."""
FIRST_SPARE_FLAG = 1 << 12

_FAINTEST = 1e-18
_MANY_CASES = 1000


def flagged(cases: Cases, flags: int) -> Cases:
    return cases.having({FLAGS: cases[FLAGS] | flags}) if flags else cases


def cleared(cases: Cases, flags: int) -> Cases:
    return cases.having({FLAGS: cases[FLAGS] & ~flags})


def fate_of(cases: Cases, cap: int) -> Fate:
    flags, dealt, fate = cases.column(cases[FLAGS] & ~EXPLODED), cases.column(cases[DEALT]), Fate()
    for these in np.unique(flags).tolist():
        fate[these] = capped_amounts(dealt[flags == these], cases.chances[flags == these], cap)
    CACHES.count(fate.values())
    return fate


def with_fate(cases: Cases, fate: Fate) -> Cases:
    """Each case, followed by each thing that can happen in a fate that does not depend on it."""
    if len(fate) == 1 and len(chances := next(iter(fate.values()))) == 1 and chances[0]:
        return flagged(cases, next(iter(fate)))
    tables = []
    for flags, chances in fate.items():
        amounts = np.flatnonzero(chances)
        tables.append(Cases({DEALT: amounts, FLAGS: np.full(len(amounts), flags)}, chances[amounts], cases.budget))
    return joined(cases, np.zeros(len(cases), np.int64), together(tables), frozenset())


def starting_points(cases: Cases, inputs: Sequence[Variable]) -> tuple[Cases, Column]:
    """A fresh case for each set of values that `inputs` have, and for each of `cases`, the one that stands for it."""
    examples, origins = cases.groups([cases.columns[variable] for variable in inputs])
    columns = {variable: cases.columns[variable][examples] for variable in inputs}
    return Cases(columns | {_ORIGIN: np.arange(len(examples))}, np.ones(len(examples)), cases.budget), origins


def joined(cases: Cases, origins: Column, results: Cases, outputs: frozenset[str]) -> Cases:
    """Each case, followed by each of the results that came from its starting point. Damage and flags add up."""
    own_rows, their_rows = _pairs(origins, results.column(results[_ORIGIN]), cases)
    before, after = cases.without(*outputs).rows(own_rows), results.rows(their_rows)
    columns = {variable: column for variable, column in after.columns.items() if variable.name in outputs}
    columns |= {DEALT: before[DEALT] + after[DEALT], FLAGS: before[FLAGS] | after[FLAGS]}
    return _cut_off(Cases(before.having(columns).columns, before.chances * after.chances, cases.budget).merged())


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
    if len(cases) < _MANY_CASES:
        return cases
    return cases.rows((cases.chances > _FAINTEST) | (cases[FLAGS] & EXPLODED == 0))
