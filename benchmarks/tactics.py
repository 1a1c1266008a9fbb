"""What each tactic is worth under the default rules: how often a veteran who may not use it beats one who may.

python benchmarks/tactics.py [FIGHTS [FIRST_SEED [ROW...]]]

The handicap changes sides from one fight to the next, and on generated maps each pair of fights has a map of its own.
"""

import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from statistics import median

from population import ROTATION

from gunfight.data.garbage import collect_seldom
from gunfight.data.record import Record
from gunfight.engine.queries.fighters import side_of
from gunfight.engine.state import events as e
from gunfight.engine.state.components import Out, Position, Wounds
from gunfight.files.content.deployment import Deployment, deploy
from gunfight.files.content.maps import Map
from gunfight.files.content.scenarios import load_scenario
from gunfight.files.content.skirmish import duel, skirmish
from gunfight.files.disk.folders import BUNDLED, is_bundled, named_files
from gunfight.grid.generate import KINDS, generate
from gunfight.lab.batch import all_cores
from gunfight.lab.estimates import share
from gunfight.match.match import Match

HANDICAPS = "no-suppress", "no-aim", "no-ricochet", "no-overwatch", "no-smoke"
GROUNDS = "crossroads", "generated"
HARD_ROOMS = "compound"
"""The kind of generated map whose objective is in a stone room."""


class Outcome(Record):
    winner: int | None
    rounds: int
    falls: int
    from_full_health: int
    won_the_pick: int | None


def deployment(ground: str, seed: int) -> Deployment:
    if ground in ("crossroads", "duel"):
        return _fixed(ground)
    kind = ground if ground in KINDS else ROTATION[seed // 2 % len(ROTATION)]
    return deploy(skirmish(Map(kind, generate(kind, seed // 2))), _fixed("crossroads").spec)


@cache
def _fixed(ground: str) -> Deployment:
    if ground == "duel":
        return deploy(duel([{"name": name, "level": 3, "weapons": ["revolver"]} for name in ("West", "East")]))
    return deploy(load_scenario(BUNDLED + ground))


def play(ground: str, seed: int, levels: tuple[str, str]) -> Outcome:
    match = Match.start(deployment(ground, seed), seed, levels, watch=True)
    fight, falls, sudden = match.saved.fight, 0, 0
    while not match.ending:
        wounds = {fighter: fight.world.get(fighter, Wounds).taken for fighter, _ in fight.world.all(Position)}
        match.step()
        fallen = [fighter for fighter, out in fight.world.all(Out) if fighter in wounds and out.is_a_casualty]
        falls, sudden = falls + len(fallen), sudden + sum(not wounds[fighter] for fighter in fallen)
    beaten = [side_of(fight.world, drew.fighter) for drew in match.events() if isinstance(drew, e.Drew) and drew.beaten]
    return Outcome(match.ending.winner, match.round, falls, sudden, 1 - beaten[0] if beaten else None)


def play_all(ground: str, seeds: range, level: str = "veteran") -> list[Outcome]:
    """`level` plays the first side on even seeds, and the second on odd ones."""
    levels = [("veteran", level) if seed % 2 else (level, "veteran") for seed in seeds]
    with ProcessPoolExecutor(all_cores(), initializer=collect_seldom) as pool:
        return list(pool.map(play, [ground] * len(seeds), seeds, levels, chunksize=10))


def percent(count: int, of: int) -> str:
    estimate = share(count, of)
    return f"{estimate.value:.0%} ({estimate.low:.0%} to {estimate.high:.0%})"


def won_without(handicap: str, ground: str, seeds: range) -> str:
    outcomes = play_all(ground, seeds, f"veteran:{handicap}")
    return percent(sum(one.winner == seed % 2 for seed, one in zip(seeds, outcomes, strict=True)), len(seeds))


def hurt_before_the_first_key(seeds: range) -> str:
    names, hurt = [name for name, path in named_files("scenarios").items() if is_bundled(path)], Counter[str]()
    for name in names:
        deployed = deploy(load_scenario(BUNDLED + name))
        for seed in seeds[:20]:
            match = Match.start(deployed, seed)
            match.play_out(recorded=False)
            hurt[name] += any(isinstance(event, e.Harmed) for event in match.events())
    return f"{len(+hurt)} of {len(names)}"


def main(fights: str = "400", first: str = "3000000", *only: str) -> None:
    seeds = range(int(first), int(first) + int(fights))

    def row(title: str, *cells: object) -> None:
        print("|", " | ".join(map(str, (title, *cells))), "|", flush=True)

    row("", *GROUNDS)
    row("---", "---", "---")
    for handicap in HANDICAPS:
        if handicap in only or not only:
            grounds = (GROUNDS[0], HARD_ROOMS) if handicap == "no-ricochet" else GROUNDS
            row(f"Won with `{handicap}`", *(won_without(handicap, ground, seeds) for ground in grounds))
    if "pace" in only or not only:
        even = [play_all(ground, seeds) for ground in GROUNDS]
        sudden = ((sum(one.from_full_health for one in some), sum(one.falls for one in some)) for some in even)
        row("Falls from full health in one command", *(percent(*counts) for counts in sudden))
        row("Median rounds", *(median(one.rounds for one in some) for some in even))
    if "duels" in only or not only:
        decided = [
            one
            for one in play_all("duel", range(seeds.start, seeds.stop * 2 - seeds.start))
            if one.won_the_pick is not None
        ]
        won = percent(sum(one.winner == one.won_the_pick for one in decided), len(decided))
        print(f"\nOf {len(decided)} duels with a winner of the pick, that side won {won}.", end=" ")
        print(f"The median duel ended in round {median(one.rounds for one in decided)}.")
    if "opening" in only or not only:
        print(f"Scenarios that can hurt the player before their first key: {hurt_before_the_first_key(seeds)}.")


if __name__ == "__main__":
    main(*sys.argv[1:])
