"""Many fights of one scenario, with the AI on every side."""

from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from multiprocessing import get_context
from signal import SIG_IGN, SIGINT, signal

from gunfight.engine import events as e
from gunfight.engine.attack.tree import RollKind
from gunfight.engine.components import Side
from gunfight.engine.fighters import side_of
from gunfight.engine.offers import Shape
from gunfight.files.deployment import Deployment, deploy
from gunfight.files.scenarios import Scenario
from gunfight.match.match import Match
from gunfight.rules.registry import RulesSpec

_FEWEST_FOR_A_WORKER = 8
_CHUNK = 4
_COUNTED_BY_ROLL = (
    "collateral",
    "ricochet",
    "stray",
    "into melee",
    "morale",
    "system shock",
    "shock",
    "snipe",
    "death check",
)

_deployed: list[Deployment] = []
"""In a worker process, the fight that it was started for."""


@dataclass(frozen=True)
class Result:
    seed: int
    winner: str | None
    first: str
    """The side that had the first turn."""
    cause: str
    rounds: int
    fired: dict[str, int]


def run_batch(scenario: Scenario, spec: RulesSpec, seeds: range, ai: Sequence[str], jobs: int) -> Iterator[Result]:
    """Results come in the order of their seeds, and are the same for any number of jobs."""
    deployment = deploy(scenario, spec)
    Match.start(deployment, seeds.start, ai, watch=True)  # A mistake is reported here, before any worker starts.
    workers = min(jobs, len(seeds) // _FEWEST_FOR_A_WORKER)
    if workers <= 1:
        yield from (run_fight(deployment, ai, seed) for seed in seeds)
        return
    pool = ProcessPoolExecutor(workers, get_context("spawn"), _start_worker, (scenario, spec))
    try:
        yield from pool.map(partial(_run_deployed, ai), seeds, chunksize=_CHUNK)
    finally:
        pool.shutdown(cancel_futures=True)


def run_fight(deployment: Deployment, ai: Sequence[str], seed: int) -> Result:
    match = Match.start(deployment, seed, ai, watch=True)
    match.play_out(recorded=False)
    world, events = match.view(e.REFEREE).world, match.events()
    ending = world.clock.ending
    assert ending is not None
    first = next((side_of(world, event.fighter) for event in events if isinstance(event, e.TurnBegan)), 0)
    winner = None if ending.winner is None else world.get(ending.winner, Side).name
    fired = Counter(rule for event in events for rule in _rules_in(event))
    return Result(seed, winner, world.get(first, Side).name, ending.cause, world.clock.round, dict(fired))


def _rules_in(event: e.Event) -> Iterator[str]:
    """Collateral and ricochets count by the attack roll, so a chance that came to nothing is not counted."""
    match event:
        case e.Attacked():
            yield "suppression" if event.shape is Shape.CONE else event.mode
            yield from (rule for rule in event.rules if rule != "penetration")
        case e.Acted():
            yield event.kind.value
        case e.Pinned():
            yield event.how
        case e.Faulted() if event.fault:
            yield event.fault
        case e.Broken():
            yield "objects"
        case e.Harmed(rule="cook off"):
            yield event.rule
        case e.Rolled(rule="critical", kind=RollKind.ATTACK, success=True):
            yield event.rule
        case e.Rolled(rule="critical" | "fumble", kind=RollKind.TABLE) if not event.outcome.isdigit():
            yield event.rule
        case e.Rolled(rule="penetration"):
            yield event.rule
        case e.Rolled(kind=RollKind.ATTACK | RollKind.SAVE) if event.rule in _COUNTED_BY_ROLL:
            yield event.rule


def _start_worker(scenario: Scenario, spec: RulesSpec) -> None:
    signal(SIGINT, SIG_IGN)  # Ctrl+C is the parent's to handle.
    _deployed.append(deploy(scenario, spec))


def _run_deployed(ai: Sequence[str], seed: int) -> Result:
    return run_fight(_deployed[0], ai, seed)
