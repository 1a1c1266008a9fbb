"""Every way that things can stand, as a table: a row for each case with its chance, and a column for each variable."""

from collections.abc import Container, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gunfight.dice.distribution import Chances
from gunfight.dice.formula import FormulaMistake, Variable

Column = NDArray[np.int64]
Rows = NDArray[Any]
"""Row numbers, or a mask."""

MOST_CASES = 2_000_000
"""At any one time."""
MOST_WORK = 30_000_000
"""The cases that may be made or gone through in all, in solving one formula or one attack."""

MANY_CASES = 4000
"""With fewer, it is quicker to go on with cases that are alike than to look for them."""

_LARGEST_KEY = 2**62


class TooMuchWork(FormulaMistake):
    """The exact odds would take more time or memory than the limits allow."""


class Budget:
    """Counts the work that is done on one table, and on all that are made from it."""

    def __init__(self, most: int = MOST_WORK) -> None:
        self._most, self._spent = most, 0

    def spend(self, cases: int) -> None:
        """For a table of this many cases, before it is made."""
        if cases > MOST_CASES:
            raise TooMuchWork(f"its exact odds have more cases than the limit of {MOST_CASES:,} at a time")
        self.work(cases)

    def work(self, cases: int) -> None:
        """For anything that takes about as long as making this many cases."""
        self._spent += cases
        if self._spent > self._most:
            raise TooMuchWork(f"its exact odds have more cases than the limit of {self._most:,} in all")


class Cases:
    """A table is never changed: each method gives another. A variable with no column still has its start value."""

    __slots__ = "budget", "chances", "columns"

    def __init__(self, columns: dict[Variable, Column], chances: Chances, budget: Budget) -> None:
        self.columns, self.chances, self.budget = columns, chances, budget

    @classmethod
    def certain(cls, most_work: int = MOST_WORK) -> "Cases":
        return cls({}, np.array([1.0]), Budget(most_work))

    def __len__(self) -> int:
        return len(self.chances)

    def __getitem__(self, variable: Variable) -> Any:
        """Its column, or else the one number that it is in every case."""
        return self.columns.get(variable, variable.start)

    def column(self, values: Any) -> Column:
        """A number is repeated for every case."""
        if isinstance(values, np.ndarray) and values.ndim:
            return values
        return np.array(values, np.int64).repeat(len(self.chances))

    def having(self, columns: Mapping[Variable, Any]) -> "Cases":
        added = {variable: self.column(values) for variable, values in columns.items()}
        return Cases(self.columns | added, self.chances, self.budget)

    def without(self, *names: str) -> "Cases":
        columns = {variable: column for variable, column in self.columns.items() if variable.name not in names}
        return Cases(columns, self.chances, self.budget)

    def keeping(self, names: Container[str]) -> "Cases":
        columns = {variable: column for variable, column in self.columns.items() if variable.name in names}
        return Cases(columns, self.chances, self.budget)

    def rows(self, rows: Rows) -> "Cases":
        columns = {variable: column[rows] for variable, column in self.columns.items()}
        return Cases(columns, self.chances[rows], self.budget)

    def split(self, holds: Any) -> tuple["Cases | None", "Cases | None"]:
        """The cases in which `holds` is true, and the others. None stands for no cases."""
        count = np.count_nonzero(holds)
        if not count:
            return None, self
        if count == np.size(holds):
            return self, None
        mask = holds.astype(np.bool_, copy=False)
        return self.rows(mask), self.rows(~mask)

    def times(self, columns: Mapping[Variable, Column], chances: Chances) -> "Cases":
        """Each case, followed by each of some outcomes that do not depend on it."""
        cases = self.tidied_for(len(chances))
        own, theirs = len(cases), len(chances)
        product = {variable: column.repeat(theirs) for variable, column in cases.columns.items()}
        for variable, column in columns.items():
            product[variable] = column if own == 1 else column[None].repeat(own, axis=0).ravel()
        return Cases(product, (cases.chances[:, None] * chances).ravel(), self.budget)

    def scaled(self, chance: float) -> "Cases":
        return Cases(self.columns, self.chances * chance, self.budget)

    def tidied(self) -> "Cases":
        """Merged, if there are enough cases for that to pay."""
        return self.merged() if len(self.chances) > MANY_CASES else self

    def tidied_for(self, outcomes: int) -> "Cases":
        """Ready to be followed by that many outcomes, with the work counted."""
        cases = self.merged() if len(self.chances) * outcomes > MANY_CASES else self
        self.budget.spend(len(cases) * outcomes)
        return cases

    def groups(self, columns: Sequence[Column]) -> tuple[Column, Column]:
        """Sort the cases by these columns. Returns a row from each group, and the group of each row."""
        key, size = np.zeros(len(self), np.int64), 1
        for column in columns:
            lowest = int(column[column.argmin()])
            if (span := int(column[column.argmax()]) - lowest + 1) == 1:
                continue
            if size * span > _LARGEST_KEY:
                distinct, key = np.unique(key, return_inverse=True)
                size = len(distinct)
            key, size = key * span + (column - lowest), size * span
        if size > 8 * len(self) + 1000:
            _, examples, group = np.unique(key, return_index=True, return_inverse=True)
            return examples, group
        # With few possible keys, a table of them is quicker than sorting.
        row_of_key = np.full(size, -1)
        row_of_key[key] = np.arange(len(self))
        present = row_of_key >= 0
        return row_of_key[present], (present.cumsum() - 1)[key]

    def merged(self) -> "Cases":
        """With cases that are alike made one."""
        if len(self) == 1:
            return self
        examples, group = self.groups(list(self.columns.values()))
        columns = {variable: column[examples] for variable, column in self.columns.items()}
        return Cases(columns, np.bincount(group, self.chances).astype(np.float64, copy=False), self.budget)


def together(tables: Iterable[Cases | None]) -> Cases:
    """The cases of several tables, one after another."""
    first, *others = present = [table for table in tables if table is not None]
    if not others:
        return first
    first.budget.spend(sum(map(len, present)))
    variables = dict.fromkeys(variable for table in present for variable in table.columns)
    columns = {v: np.concatenate([table.column(table[v]) for table in present]) for v in variables}
    return Cases(columns, np.concatenate([table.chances for table in present]), first.budget)
