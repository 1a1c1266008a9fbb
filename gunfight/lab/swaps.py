"""What a scenario's fighters lose under one of a batch's rules. It may explain a difference that the rules do not."""

from collections import defaultdict

from gunfight.files.deployment import deploy
from gunfight.lab.batch import Batch, Variant
from gunfight.match.wording import listed

_MOST_NAMED = 4


def swaps_in(batch: Batch, variant: Variant) -> list[str]:
    """A sentence for each thing that was swapped or dropped, after the names of the fighters that it befell."""
    # Stats for a ruleset that has no part in this batch are missed by nobody.
    in_play = {name for other in batch.variants for name in other.spec.lineage} | set(batch.scenario.rules.lineage)
    fighters: dict[str, list[str]] = defaultdict(list)
    for swap in deploy(batch.scenario, variant.spec).swaps:
        if not swap.stats_for or swap.stats_for in in_play:
            fighters[swap.what].append(swap.fighter)
    return [f"{_named(names)}: {what}." for what, names in fighters.items()]


def _named(names: list[str]) -> str:
    if len(names) > _MOST_NAMED:
        names = [*names[: _MOST_NAMED - 1], f"{len(names) - _MOST_NAMED + 1} others"]
    return listed(names)
