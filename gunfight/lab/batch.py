"""Many fights of one scenario, with the AI on every side, under one set of rules or several."""

import os
from collections.abc import Generator
from functools import cached_property
from threading import Event

from gunfight.data.record import Record, replace
from gunfight.files.content.deployment import Deployment, deploy
from gunfight.files.content.scenarios import Scenario
from gunfight.lab.result import Result, result_of
from gunfight.lab.variants import Variant
from gunfight.lab.workers import in_workers
from gunfight.match.match import Match

TACTICS, RULES = "tactics", "rules"
MOST_JOBS = 60
"""Windows allows no more."""

_FEWEST_FOR_A_WORKER = 8


class Batch(Record):
    scenario: Scenario
    variants: tuple[Variant, ...]
    seeds: range
    ai: tuple[str, ...]
    worth: str = ""
    """`TACTICS` or `RULES`, if each variant after the first leaves one of those out."""
    margin: float = 0
    """If it is set, the batch ends as soon as every win rate is known this closely."""

    def players(self, variant: Variant) -> tuple[str, ...]:
        """The AI's levels, by side. A tactic that is left out is forbidden to the first side alone."""
        levels = variant.level or self.ai
        if self.worth == TACTICS and variant.without:
            return f"{levels[0]}:no-{variant.without}", *(levels[1:] or levels)
        return levels

    @property
    def baselines(self) -> list[int]:
        """For each variant, the index of the one that it is compared with: the first that has the same players."""
        levels = [variant.level for variant in self.variants]
        return [levels.index(level) for level in levels]

    def match(self, variant: Variant, seed: int) -> Match:
        """One of its fights, not yet played."""
        return Match.start(deploy(self.scenario, variant.spec), seed, self.players(variant), watch=True)


def all_cores() -> int:
    return min(os.cpu_count() or 1, MOST_JOBS)


def run_batch(batch: Batch, jobs: int, stop: Event | None = None) -> Generator[tuple[Result, ...], None, None]:
    """For each seed in order, a result for each variant: stopping early leaves them all on the same seeds.

    Setting `stop` ends it within one of the AI's decisions. Fights that are not over are left out.
    """
    stop, fights = stop or Event(), _Fights(batch)
    workers = min(jobs, len(batch.seeds) * len(batch.variants) // _FEWEST_FOR_A_WORKER)
    if workers > 1:
        yield from in_workers(fights.play, batch.seeds, workers, stop)
        return
    for seed in batch.seeds:
        results = fights.play(seed, stop)
        if not results:
            return
        yield results


class _Fights:
    """Plays a batch's seeds. It deploys on first use, so that it is small when it is sent to a worker."""

    def __init__(self, batch: Batch) -> None:
        self.batch = batch

    @cached_property
    def deployments(self) -> list[Deployment]:
        return [deploy(self.batch.scenario, variant.spec) for variant in self.batch.variants]

    def play(self, seed: int, stop: Event | None = None) -> tuple[Result, ...]:
        """A result for each variant, or none at all if it is stopped."""
        matches = [
            Match.start(deployment, seed, self.batch.players(variant), watch=True)
            for variant, deployment in zip(self.batch.variants, self.deployments, strict=True)
        ]
        for match in matches:
            while not match.ending:
                if stop and stop.is_set():
                    return ()
                match.step()
        logs = [match.events() for match in matches]
        return tuple(
            replace(result_of(seed, match.saved.fight), differs=log != logs[baseline])
            for match, log, baseline in zip(matches, logs, self.batch.baselines, strict=True)
        )
