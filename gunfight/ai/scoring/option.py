"""One thing that the AI could do: a cell to move to, a command to give there, and what they are worth."""

from functools import cached_property

from gunfight.data.record import Record, replace
from gunfight.engine.state.commands import Command
from gunfight.grid.terrain import Cell

Terms = dict[str, float]
"""The named parts of a score. 1 is one fighter's whole endurance."""


class Option(Record, dict=True, gc=True):
    terms: Terms
    cell: Cell
    deed: Command
    hide: bool = False
    """Whether to end the turn lying down."""
    first: str = ""
    """What must be done before the move, in words."""

    @property
    def score(self) -> float:
        return float(sum(self.terms.values()))

    @cached_property
    def rank(self) -> float:
        """The score rounded for comparing, so that the last bits of a float never decide between options."""
        return round(self.score, 6)

    def plus(self, terms: Terms) -> "Option":
        return replace(self, terms=terms | self.terms)
