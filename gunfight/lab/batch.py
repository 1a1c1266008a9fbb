"""Many fights of one scenario, with the AI on every side, under one set of rules or several."""

import os
import sys
import tomllib
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import redirect_stderr
from multiprocessing import get_context
from signal import SIG_IGN, SIGINT, signal

from gunfight.data.errors import Mistake
from gunfight.data.garbage import collect_seldom
from gunfight.data.record import Record, replace
from gunfight.files.deployment import Deployment, deploy
from gunfight.files.house_rules import with_settings
from gunfight.files.scenarios import Scenario
from gunfight.lab.result import Result, result_of
from gunfight.match.match import Match
from gunfight.rules.registry import RulesSpec

MOST_JOBS = 60
"""Windows allows no more."""

_MOST_VARIANTS = 24
_FEWEST_FOR_A_WORKER = 8
_QUEUED_FOR_A_WORKER = 8

_deployed: list[Deployment] = []
"""In a worker process, the fight under each of the batch's rules."""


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


def run_batch(batch: Batch, jobs: int) -> Generator[tuple[Result, ...], None, None]:
    """For each seed in order, a result for each variant: stopping early leaves them all on the same seeds."""
    deployments = [deploy(batch.scenario, variant.spec) for variant in batch.variants]
    workers = min(jobs, len(batch.seeds) * len(deployments) // _FEWEST_FOR_A_WORKER)
    if workers <= 1:
        yield from (_fight(batch.ai, seed, deployments) for seed in batch.seeds)
        return
    # Starting a pool needs the real standard error, which a running screen has replaced.
    with redirect_stderr(sys.__stderr__):
        pool = ProcessPoolExecutor(workers, get_context("spawn"), _start_worker, (batch,))
    queued: deque[Future[tuple[Result, ...]]] = deque()
    try:
        for seed in batch.seeds:
            queued.append(pool.submit(_fight, batch.ai, seed))
            if len(queued) > workers * _QUEUED_FOR_A_WORKER:
                yield queued.popleft().result()
        yield from (future.result() for future in queued)
    except BrokenProcessPool as broken:
        raise Mistake("a worker process was ended from outside, perhaps for lack of memory") from broken
    finally:
        pool.shutdown(cancel_futures=True)


def _fight(ai: Sequence[str], seed: int, deployments: Sequence[Deployment] = _deployed) -> tuple[Result, ...]:
    matches = [Match.start(deployment, seed, ai, watch=True) for deployment in deployments]
    for match in matches:
        match.play_out(recorded=False)
    logs = [match.events() for match in matches]
    results = (result_of(seed, match.saved.fight.world, log) for match, log in zip(matches, logs, strict=True))
    return tuple(replace(result, differs=log != logs[0]) for result, log in zip(results, logs, strict=True))


def _start_worker(batch: Batch) -> None:
    collect_seldom()
    signal(SIGINT, SIG_IGN)  # Ctrl+C is the parent's to handle.
    _deployed.extend(deploy(batch.scenario, variant.spec) for variant in batch.variants)


def _values(setting: str) -> list[str]:
    """The commas of a list, a table or quoted text belong to one value."""
    key, _, text = setting.partition("=")
    try:
        tomllib.loads(f"value = {text}")
    except ValueError:
        return [f"{key.strip()}={value.strip()}" for value in text.split(",")] if text else [setting]
    return [setting]
