"""A place and a deed, and what they are worth."""

from gunfight.data.record import Record, replace
from gunfight.engine.state.commands import Command
from gunfight.grid.terrain import Cell

Terms = dict[str, float]
"""The named parts of a score. 1 is one fighter's whole endurance."""


class Option(Record):
    terms: Terms
    cell: Cell
    deed: Command
    hide: bool = False
    """End the turn down."""
    first: str = ""
    """What must be done before the move, in words."""

    @property
    def score(self) -> float:
        return float(sum(self.terms.values()))

    @property
    def rank(self) -> float:
        """Rounded, so that the last bits of a float never decide."""
        return round(self.score, 6)

    def plus(self, terms: Terms) -> "Option":
        return replace(self, terms=terms | self.terms)
