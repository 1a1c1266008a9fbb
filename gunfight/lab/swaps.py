"""What a scenario's fighters lose under each of a batch's rules. It may explain a difference that the rules do not."""

from collections import defaultdict
from functools import cache

from gunfight.engine.state.components import Weapon
from gunfight.files.content.deployment import Deployment, Swap, deploy
from gunfight.lab.batch import Batch
from gunfight.lab.extras import extras_that_count
from gunfight.match.log.wording import listed

_MOST_NAMED = 4

Carried = tuple[int, int, str]
"""A fighter's number, the slot of one of their guns, and an extra of that gun."""


def swaps_in(batch: Batch) -> list[list[str]]:
    """For each variant, a sentence for each thing that was swapped or dropped, or that has lost its effect.

    Only what counts under the scenario's own rules, or under another variant, can be missed.
    """
    deployments = [deploy(batch.scenario), *(deploy(batch.scenario, variant.spec) for variant in batch.variants)]
    rulesets = {name for deployment in deployments for name in deployment.spec.lineage}
    extras = [_extras(deployment) for deployment in deployments]
    useful = {carried for counts in extras for carried in counts if counts[carried]}
    told = []
    for deployment, counts in zip(deployments[1:], extras[1:], strict=True):
        swaps = [swap for swap in deployment.swaps if not swap.stats_for or swap.stats_for in rulesets]
        idle = [_idle(deployment, carried) for carried in counts if carried in useful and not counts[carried]]
        told.append(_sentences([*swaps, *idle]))
    return told


def _extras(deployment: Deployment) -> dict[Carried, bool]:
    rules = deployment.lineup.rules
    recruits = [recruit for squad in deployment.lineup.squads for recruit in squad.recruits]
    targets = list(dict.fromkeys(recruit.sheet for recruit in recruits))

    @cache
    def tried(gun: Weapon, owner: object) -> dict[str, bool]:
        return extras_that_count(rules, gun, owner, targets)

    return {
        (number, slot, extra): counts
        for number, recruit in enumerate(recruits)
        for slot, gun in enumerate(recruit.arms.weapons)
        if rules.capacity(gun)
        for extra, counts in tried(gun, recruit.sheet).items()
    }


def _idle(deployment: Deployment, carried: Carried) -> Swap:
    number, slot, extra = carried
    recruit = [recruit for squad in deployment.lineup.squads for recruit in squad.recruits][number]
    return Swap(recruit.name, f"{extra} has no effect on the {recruit.arms.weapons[slot].name}")


def _sentences(swaps: list[Swap]) -> list[str]:
    fighters: dict[str, list[str]] = defaultdict(list)
    for swap in dict.fromkeys(swaps):
        fighters[swap.what].append(swap.fighter)
    return [f"{_named(names)}: {what}." for what, names in fighters.items()]


def _named(names: list[str]) -> str:
    if len(names) > _MOST_NAMED:
        names = [*names[: _MOST_NAMED - 1], f"{len(names) - _MOST_NAMED + 1} others"]
    return listed(names)
