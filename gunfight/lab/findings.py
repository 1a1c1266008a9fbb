"""What a batch has come to so far. It keeps running totals, so memory does not grow with the fights."""

import pickle
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from os import SEEK_END
from tempfile import TemporaryFile
from time import perf_counter
from weakref import finalize

from gunfight.engine.lineup import Squad
from gunfight.files.content.deployment import deploy
from gunfight.grid.terrain import Cell
from gunfight.lab.batch import Batch
from gunfight.lab.batch_order import BatchOrder
from gunfight.lab.estimates import FEWEST_TO_TELL, Estimate, Mean, fights_for
from gunfight.lab.harm import Cause, by_weapon, on_enemies
from gunfight.lab.result import Result
from gunfight.lab.swaps import swaps_in
from gunfight.lab.variants import Variant
from gunfight.match.match import seating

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

    def __init__(
        self, variant: Variant, swaps: list[str], squads: tuple[Squad, ...], baseline: "Totals | None"
    ) -> None:
        self.baseline = baseline or self
        """The variant that it is compared with. The first is its own."""
        self.squads = squads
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
        self.fallen: Counter[int] = Counter()
        self.fled: Counter[str] = Counter()
        self.losses: dict[str, Counter[int]] = defaultdict(Counter)
        """For each side, the fights in which it had each number of casualties."""
        self.damage: Counter[Cause] = Counter()
        self.falls: Counter[Cause] = Counter()
        self.enemies_felled: dict[str, Mean] = defaultdict(Mean)
        """Only fights in which the weapon felled an enemy are added."""
        self.tactics: Counter[str] = Counter()
        self.tactic_changes: dict[str, Mean] = defaultdict(Mean)
        """Like `changes`, but only fights in which the tactic was used are added."""
        self.seed_of_length: dict[int, int] = {}
        self.means: dict[str, Mean] = defaultdict(Mean)
        self.changes: dict[str, Mean] = defaultdict(Mean)
        """Each fight's figure, less that of the same seed under the baseline."""

    @property
    def is_compared(self) -> bool:
        return self.baseline is not self

    @property
    def fighters(self) -> list[tuple[str, str, int]]:
        """Each one's name and side, and the number of fights in which they fell."""
        names = [(recruit.name, squad.side.name) for squad in self.squads for recruit in squad.recruits]
        return [(name, side, self.fallen[place]) for place, (name, side) in enumerate(names)]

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
        self.fallen.update(result.fallen)
        self.fled.update(result.fled)
        self.damage.update(result.damage)
        self.falls.update(result.falls)
        self.tactics.update(result.tactics)
        for side, count in result.casualties.items():
            self.losses[side][count] += 1
        for weapon, count in by_weapon(on_enemies(result.falls)).items():
            self.enemies_felled[weapon].add(count)
        for tactic in result.tactics | baseline.tactics:
            self.tactic_changes[tactic].add(result.tactics.get(tactic, 0) - baseline.tactics.get(tactic, 0))
        self.changes["wins"].add((result.winner == home) - (baseline.winner == home))
        for name, measure in MEASURES.items():
            self.means[name].add(measure(result))
            self.changes[name].add(measure(result) - measure(baseline))


class Findings:
    def __init__(self, batch: Batch, order: BatchOrder | None = None) -> None:
        """Raises a `Mistake` for a batch that could not be run. A batch with no `order` has no command to repeat it."""
        self.order = order
        self.totals: list[Totals] = []
        for variant, swaps, baseline in zip(batch.variants, swaps_in(batch), batch.baselines, strict=True):
            deployment = deploy(batch.scenario, variant.spec)
            seating(deployment, batch.players(variant), watch=True)  # It refuses more levels than there are sides.
            earlier = self.totals[baseline] if baseline < len(self.totals) else None
            self.totals.append(Totals(variant, swaps, deployment.lineup.squads, earlier))
        self.sides = [squad.side.name for squad in self.totals[0].squads if squad.side.fights]
        self.batch = batch
        self.fights = 0
        self.seconds = 0.0
        self._started = perf_counter()
        self._spool = TemporaryFile()  # noqa: SIM115 - it lasts as long as the findings
        finalize(self, self._spool.close)

    @property
    def command(self) -> str:
        """What plays just these fights again, even if the batch was stopped."""
        return self.order.command(None if self.is_done else self.fights) if self.order else ""

    @property
    def wanted(self) -> int:
        """The fights that the batch is to have. With a margin, it is a forecast from the win rates so far."""
        most = len(self.batch.seeds)
        return min(most, max(self.fights, self._needed)) if self.batch.margin and self.fights else most

    @property
    def is_done(self) -> bool:
        return self.fights >= self.wanted

    @property
    def is_within_the_margin(self) -> bool:
        return self.fights >= self._needed

    @property
    def _needed(self) -> int:
        rates = (totals.winners[side] / self.fights for totals in self.totals for side in self.sides)
        return max(fights_for(rate, self.batch.margin) for rate in rates)

    def add(self, results: tuple[Result, ...]) -> None:
        self._spool.seek(0, SEEK_END)  # An export that failed may have stopped reading part of the way.
        pickle.dump(results, self._spool)
        for totals, result, baseline in zip(self.totals, results, self.batch.baselines, strict=True):
            totals.add(result, results[baseline], self.sides[0])
        self.fights += 1
        self.seconds = perf_counter() - self._started

    def has_the_first_rules(self, totals: Totals) -> bool:
        own, first = ((one.spec.table, self.batch.players(one)) for one in (totals.variant, totals.baseline.variant))
        return not totals.differing and own == first

    def change(self, totals: Totals, figure: str) -> Estimate:
        """Estimate how far a figure differs from the baseline's.

        The intervals are wide enough for those of every figure and variant to hold together 95 times in 100.
        """
        if self.has_the_first_rules(totals):
            return Estimate(0, 0, 0)
        compared = len(totals.changes) * sum(other.is_compared for other in self.totals)
        change = totals.changes[figure].difference(among=compared)
        return change.within(-1, 1) if figure == "wins" else change

    def is_more_than_noise(self, totals: Totals, figure: str) -> bool:
        return self.is_beyond_chance(self.change(totals, figure))

    def tactic_changes(self, totals: Totals) -> dict[str, Estimate]:
        """How much more each tactic was used than under the baseline. These intervals share a 5% risk of their own."""
        if self.has_the_first_rules(totals):
            return dict.fromkeys(sorted(totals.tactic_changes), Estimate(0, 0, 0))
        compared = sum(len(other.tactic_changes) for other in self.totals if other.is_compared)
        changes = sorted(totals.tactic_changes.items())
        return {tactic: mean.over(self.fights).difference(among=compared) for tactic, mean in changes}

    def is_beyond_chance(self, change: Estimate) -> bool:
        return self.fights >= FEWEST_TO_TELL and not change.low <= 0 <= change.high

    def every_fight(self) -> Iterator[tuple[Variant, Result]]:
        self._spool.seek(0)
        for _ in range(self.fights):
            yield from zip(self.batch.variants, pickle.load(self._spool), strict=True)
