"""How much cover matters under `standard`, on `crossroads`. Run with `python benchmarks/tuning.py [FIGHTS]`.

To see what cover is worth, one side's AI thinks under rules in which cover does nothing, and plays under the
real ones. Sides swap every fight.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cache

from gunfight.ai import levels
from gunfight.ai.player import Memory, Mind
from gunfight.data.record import replace
from gunfight.engine.state.events import Harmed, Rolled
from gunfight.files.content.deployment import deploy
from gunfight.files.content.house_rules import with_settings
from gunfight.files.content.scenarios import load_scenario
from gunfight.match.match import Match

DIRECT = "single", "burst", "auto", "fan"


@cache
def crossroads():
    scenario = load_scenario("crossroads")
    return deploy(scenario), with_settings(scenario.rules, ["cover.soft=0", "cover.half=0", "cover.slit=0"]).build()


def heedless_side_wins(seed):
    deployment, coverless = crossroads()
    match, heedless = Match.start(deployment, seed, watch=True), seed % 2
    mind = Mind(Memory("veteran"), seed, heedless)
    while not match.ending:
        if match.acting == heedless:
            match.play(levels.choose(replace(match.view(heedless), rules=coverless), mind))
        else:
            match.play(match.think())
    return match.ending.winner == heedless


def direct_damage(seed):
    """Return the direct damage done in one fight to targets with no cover, and the direct damage done in all."""
    match = Match.start(crossroads()[0], seed, watch=True)
    match.play_out()
    flanking = total = 0
    covered = False
    for event in match.events():
        if isinstance(event, Rolled) and event.rule in DIRECT:
            covered = any(modifier.name.endswith("cover") for modifier in event.modifiers)
        elif isinstance(event, Harmed) and event.rule in DIRECT:
            total += event.amount
            if not covered:
                flanking += event.amount
    return flanking, total


def main():
    seeds = range(int(sys.argv[1]) if len(sys.argv) > 1 else 400)
    with ProcessPoolExecutor() as pool:
        wins = sum(pool.map(heedless_side_wins, seeds, chunksize=10))
        flanking, total = map(sum, zip(*pool.map(direct_damage, seeds, chunksize=10), strict=True))
    print(f"a veteran that ignores cover wins {wins / len(seeds):.0%} of {len(seeds)} fights")
    print(f"{flanking / total:.0%} of direct damage is done to targets with no cover against the shooter")


if __name__ == "__main__":
    main()
