"""What a batch has come to so far. It keeps running totals, so memory does not grow with the fights."""

import pickle
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from os import SEEK_END
from tempfile import TemporaryFile
from time import perf_counter
from weakref import finalize

from gunfight.engine.state.components import Side
from gunfight.grid.terrain import Cell
from gunfight.lab.batch import Batch, Variant
from gunfight.lab.estimates import FEWEST_TO_TELL, Estimate, Mean
from gunfight.lab.result import Result
from gunfight.lab.swaps import swaps_in

ALWAYS_COUNTED = "aim", "suppression", "ricochet", "collateral"

MEASURES: dict[str, Callable[[Result], int]] = {
    "rounds": lambda result: result.rounds,
    "casualties": lambda result: sum(result.casualties.values()),
    "bullets": lambda result: result.bullets,
    "friendly damage": lambda result: result.friendly_damage,
    "civilian damage": lambda result: result.civilian_damage,
}


class Totals:
    """Running totals of the fights under one variant of the rules."""

    def __init__(self, variant: Variant, swaps: list[str]) -> None:
        self.swaps = swaps
        """What these rules swapped or dropped from the scenario."""
        self.variant = variant
        self.first_wins = 0
        self.differing = 0
        self.winners: Counter[str | None] = Counter()
        self.ended: Counter[str] = Counter()
        self.lengths: Counter[int] = Counter()
        self.casualties: Counter[str] = Counter()
        self.fired = Counter(dict.fromkeys(ALWAYS_COUNTED, 0))
        self.weapons: Counter[str] = Counter()
        self.fell: Counter[Cell] = Counter()
        self.seed_of_length: dict[int, int] = {}
        self.means: dict[str, Mean] = defaultdict(Mean)
        self.changes: dict[str, Mean] = defaultdict(Mean)
        """Each fight's figure, less that of the same seed under the first variant."""

    @property
    def shortest(self) -> int:
        return self.seed_of_length[min(self.lengths)]

    @property
    def longest(self) -> int:
        return self.seed_of_length[max(self.lengths)]

    def add(self, result: Result, baseline: Result, home: str) -> None:
        self.winners[result.winner] += 1
        self.ended[result.cause] += 1
        self.lengths[result.rounds] += 1
        self.first_wins += result.winner == result.first
        self.differing += result.differs
        self.seed_of_length.setdefault(result.rounds, result.seed)
        self.casualties.update(result.casualties)
        self.fired.update(result.fired)
        self.weapons.update(result.weapons)
        self.fell.update(result.fell)
        self.changes["wins"].add((result.winner == home) - (baseline.winner == home))
        for name, measure in MEASURES.items():
            self.means[name].add(measure(result))
            self.changes[name].add(measure(result) - measure(baseline))


class Findings:
    def __init__(self, batch: Batch) -> None:
        """Raises a `Mistake` for a batch that could not be run."""
        matches = [batch.match(variant, batch.seeds.start) for variant in batch.variants]
        sides = matches[0].saved.fight.world.all(Side)
        self.sides = [side.name for _, side in sides if side.fights]
        self.batch = batch
        self.fights = 0
        self.seconds = 0.0
        self._started = perf_counter()
        self.totals = [Totals(variant, swaps) for variant, swaps in zip(batch.variants, swaps_in(batch), strict=True)]
        self._spool = TemporaryFile()  # noqa: SIM115 - it lasts as long as the findings
        finalize(self, self._spool.close)

    def add(self, results: tuple[Result, ...]) -> None:
        self._spool.seek(0, SEEK_END)  # An export that failed may have stopped reading part of the way.
        pickle.dump(results, self._spool)
        for totals, result in zip(self.totals, results, strict=True):
            totals.add(result, results[0], self.sides[0])
        self.fights += 1
        self.seconds = perf_counter() - self._started

    def has_the_first_rules(self, totals: Totals) -> bool:
        first = self.totals[0]
        return not totals.differing and totals.variant.spec.table == first.variant.spec.table

    def change(self, totals: Totals, figure: str) -> Estimate:
        """Estimate how far a figure differs from the first variant's.

        The intervals are wide enough for those of every figure and variant to hold together 95 times in 100.
        """
        if self.has_the_first_rules(totals):
            return Estimate(0, 0, 0)
        compared = len(totals.changes) * (len(self.totals) - 1)
        change = totals.changes[figure].difference(among=compared)
        return change.within(-1, 1) if figure == "wins" else change

    def is_more_than_noise(self, totals: Totals, figure: str) -> bool:
        change = self.change(totals, figure)
        return self.fights >= FEWEST_TO_TELL and not change.low <= 0 <= change.high

    def every_fight(self) -> Iterator[tuple[Variant, Result]]:
        self._spool.seek(0)
        for _ in range(self.fights):
            yield from zip(self.batch.variants, pickle.load(self._spool), strict=True)
