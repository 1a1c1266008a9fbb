"""Many fights of one scenario, with the AI on every side, under one set of rules or several."""

import os
import tomllib
from collections.abc import Generator, Sequence
from functools import cached_property
from threading import Event

from gunfight.data.errors import Mistake
from gunfight.data.record import Record, replace
from gunfight.data.tables import key_and_value
from gunfight.engine import loop
from gunfight.files.content.deployment import Deployment, deploy
from gunfight.files.content.house_rules import with_settings
from gunfight.files.content.scenarios import Scenario
from gunfight.lab.result import Result, result_of
from gunfight.lab.workers import in_workers
from gunfight.match.match import Match
from gunfight.rules.registry import RulesSpec

MOST_JOBS = 60
"""Windows allows no more."""

_MOST_VARIANTS = 24
_FEWEST_FOR_A_WORKER = 8


class Variant(Record):
    spec: RulesSpec
    swept: str = ""
    """The setting that it has in a sweep."""

    @property
    def label(self) -> str:
        return f"{self.spec.name} with {self.swept}" if self.swept else self.spec.name


class Batch(Record):
    scenario: Scenario
    variants: tuple[Variant, ...]
    seeds: range
    ai: tuple[str, ...]

    def match(self, variant: Variant, seed: int) -> Match:
        """One of its fights, not yet played."""
        return Match.start(deploy(self.scenario, variant.spec), seed, self.ai, watch=True)


def variants_of(specs: Sequence[RulesSpec], settings: Sequence[str]) -> tuple[Variant, ...]:
    """A setting with several values, such as `aim.bonus=1,2,3`, gives a variant for each."""
    sweeps = [values for values in map(_values, settings) if values[1:]]
    if sweeps[1:]:
        raise Mistake("only one setting at a time can have several values")
    fixed = [setting for setting in settings if not _values(setting)[1:]]
    swept = sweeps[0] if sweeps else [""]
    if len(specs) * len(swept) > _MOST_VARIANTS:
        raise Mistake(f"that is {len(specs) * len(swept)} sets of rules to compare; the limit is {_MOST_VARIANTS}")
    return tuple(Variant(with_settings(spec, [*fixed, one] if one else fixed), one) for spec in specs for one in swept)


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
        matches = [Match.start(deployment, seed, self.batch.ai, watch=True) for deployment in self.deployments]
        for match in matches:
            while not match.ending:
                if stop and stop.is_set():
                    return ()
                loop.play(match.saved.fight, match.think())
        logs = [match.events() for match in matches]
        results = [result_of(seed, match.saved.fight) for match in matches]
        return tuple(replace(result, differs=log != logs[0]) for result, log in zip(results, logs, strict=True))


def _values(setting: str) -> list[str]:
    """The commas of a list, a table, quoted text or a formula's brackets belong to one value."""
    key, text = key_and_value(setting)
    try:
        tomllib.loads(f"value = {text}")
    except ValueError:
        return [f"{key.strip()}={value.strip()}" for value in _split_outside_brackets(text)] if text else [setting]
    return [setting]


def _split_outside_brackets(text: str) -> list[str]:
    values, depth = [""], 0
    for char in text:
        depth += (char in "([{") - (char in ")]}")
        if char == "," and depth <= 0:
            values.append("")
        else:
            values[-1] += char
    return values
