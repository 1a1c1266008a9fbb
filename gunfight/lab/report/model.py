"""What a report is made of. Every sentence and figure in it is final, so whatever draws it only lays it out.

Any text may be a user's, and is never markup.
"""

from collections import Counter
from math import ceil

from gunfight.data.record import Record
from gunfight.grid.board import Board
from gunfight.grid.terrain import Cell
from gunfight.lab.estimates import Estimate

MOST_LINES = 9
"""More curves than this cannot be told apart."""
MOST_BANDS = 5


class Table(Record):
    caption: str
    """What it counts."""
    headings: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    labels: int = 1
    """How many of the first columns say what a row is about."""
    words: tuple[int, ...] = ()
    """Other columns that hold words. The rest hold figures, and are set to the right."""

    def is_words(self, column: int) -> bool:
        return column < self.labels or column in self.words


class Bar(Record):
    label: str
    estimate: Estimate
    """An exact figure has no interval: both its ends are its value."""
    figure: str = ""
    """The same in words, unless a table has it."""


class Bars(Record):
    caption: str
    axis: str
    bars: tuple[Bar, ...]
    percent: bool = False
    of_changes: bool = False
    """The figures are differences, so what matters is which side of zero they are on."""
    about: str = ""
    """What the labels are, as the heading of a column."""

    @property
    def is_exact(self) -> bool:
        return all(bar.estimate.low == bar.estimate.high for bar in self.bars)

    @property
    def table(self) -> Table | None:
        """Its figures, unless another table has them."""
        rows = tuple((bar.label, bar.figure) for bar in self.bars if bar.figure)
        return Table(self.caption, (self.about, self.axis), rows) if rows else None


class Curves(Record):
    caption: str
    x_axis: str
    y_axis: str
    steps: tuple[int, ...]
    """Along the bottom. They are evenly spaced, whatever their values."""
    lines: dict[str, tuple[float | None, ...]]
    top: float
    """Where the upright axis ends. A line may run off it."""
    percent: bool = False


class Band(Record):
    """One line of a heat map's legend."""

    level: int
    least: int
    most: int

    @property
    def words(self) -> str:
        return str(self.least) if self.least == self.most else f"{self.least} to {self.most}"


class HeatMap(Record):
    caption: str
    board: Board
    counts: dict[Cell, int]
    starts: dict[str, tuple[Cell, ...]]
    """Where each side's fighters began."""
    block: int = 1
    """The cells along the side of each square that is counted as one."""

    @property
    def bands(self) -> list[Band]:
        most = max(self.counts.values(), default=0)
        starts = range(1, most + 1, self._step)
        return [Band(level, least, min(most, least + self._step - 1)) for level, least in enumerate(starts, 1)]

    @property
    def levels(self) -> dict[Cell, int]:
        step = self._step
        return {cell: ceil(count / step) for cell, count in self.counts.items()}

    @property
    def legend(self) -> str:
        if not self.counts:
            return "Nobody fell."
        place = "on each cell" if self.block == 1 else f"in each square of {self.block}x{self.block} cells"
        return f"Fighters who fell {place}, in all the fights together"

    def in_blocks(self, block: int) -> "HeatMap":
        """For a map that has to be drawn smaller. Each square's count goes on its top left cell."""
        counts = Counter[Cell]()
        for (x, y), count in self.counts.items():
            counts[x - x % block, y - y % block] += count
        return HeatMap(self.caption, self.board, dict(counts), self.starts, block)

    @property
    def _step(self) -> int:
        return ceil(max(self.counts.values(), default=1) / MOST_BANDS)


Chart = Bars | Curves
Part = Table | Chart | HeatMap


class Section(Record):
    title: str
    finding: str = ""
    parts: tuple[Part, ...] = ()
    notes: tuple[str, ...] = ()
    """Each is an item of a list, after the parts."""


class Report(Record):
    title: str
    finding: str
    notes: tuple[str, ...]
    """Whom and what it is about, and how to read its figures."""
    sections: tuple[Section, ...]
    command: str = ""
    """What makes it again."""
