"""How the AI levels fare against each other, on fights that nothing was fitted to.

    python benchmarks/strength.py [SHARE_OF_THE_FIGHTS [FIRST_SEED [WORD...]]]

Each pair of fights has a map and squads of its own (see population.py), and the players change sides between the two.
Words keep only the rows that have them all, such as `elite d20`. The word `idle` gives that table alone.
"""

import sys
from collections import Counter
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import cache, partial

from population import GOALS, generated

from gunfight.ai.levels import DIFFICULTIES, IDLE
from gunfight.data.garbage import collect_seldom
from gunfight.engine.state.world import Ending
from gunfight.files.content.deployment import Deployment, deploy
from gunfight.files.content.scenarios import load_scenario
from gunfight.files.disk.folders import BUNDLED, bundled_files
from gunfight.lab.batch import all_cores
from gunfight.lab.estimates import share
from gunfight.match.match import Match

UNTUNED = 20_000_000
"""No weight was chosen on seeds from here up."""

OTHER_RULES = "osr", "d20", "dcc", "classic", "fengshui", "2d6", "d100", "dice-pool", "exploding-dice"
PAIRINGS = [
    ("elite", "veteran", "standard", 400),
    ("veteran", "rookie", "standard", 400),
    *((level, "greedy", "standard", 400) for level in reversed(DIFFICULTIES)),
    *(("elite", style, "standard", 400) for style in ("camper", "rusher", "baiter")),
    *(("elite", "greedy", rules, 100) for rules in OTHER_RULES),
]
IDLE_FIGHTS = 20


def ending_of(deployment: Deployment, seed: int, players: list[str]) -> Ending:
    match = Match.seated(deployment, seed, players)
    match.play_out(recorded=False)
    assert match.ending
    return match.ending


def fight(level: str, opponent: str, rules: str, seed: int) -> tuple[bool, str]:
    side = seed % 2
    ending = ending_of(generated(seed // 2, rules), seed, [opponent, level] if side else [level, opponent])
    return ending.winner == side, ending.cause


def idle_fight(ground: str, level: str, seed: int) -> Ending:
    """`idle` plays the first side: the player's in a scenario, and the one with the goal on a generated map."""
    return ending_of(generated(seed, goal=ground) if ground in GOALS else scenario(ground), seed, [IDLE, level])


@cache
def scenario(name: str) -> Deployment:
    return deploy(load_scenario(BUNDLED + name))


def pairings(pool: Executor, part: float, first: int, words: set[str]) -> None:
    print("| Pairing | Rules | Fights | Won | 95% interval | Round limit |", "|---" * 6 + "|", sep="\n")
    for level, opponent, rules, fights in PAIRINGS:
        if words <= {level, opponent, rules}:
            seeds = range(first, first + round(fights * part))
            results = list(pool.map(partial(fight, level, opponent, rules), seeds, chunksize=4))
            won, ends = share(sum(won for won, _ in results), len(seeds)), Counter(cause for _, cause in results)
            figures = f"{len(seeds)} | {won.value:.0%} | {won.low:.0%} to {won.high:.0%} | {ends['round limit']}"
            print(f"| `{level}` against `{opponent}` | `{rules}` | {figures} |", flush=True)


def idling(pool: Executor, part: float, first: int, words: set[str]) -> None:
    """Prints each pairing in which `idle` won or drew, and then the totals."""
    seeds, totals = range(first, first + round(IDLE_FIGHTS * part)), Counter[str]()
    for ground in (*bundled_files("scenarios"), *GOALS):
        for level in DIFFICULTIES if words <= {ground} else ():
            winners = Counter(one.winner for one in pool.map(partial(idle_fight, ground, level), seeds, chunksize=5))
            totals.update(fights=len(seeds), won=winners[0], drawn=winners[None])
            if winners[0] or winners[None]:
                print(f"{ground}, against {level}: idle won {winners[0]} and drew {winners[None]} of {len(seeds)}")
    print(f"In all, idle won {totals['won']} and drew {totals['drawn']} of {totals['fights']}.")


def main(part: str = "1", first: str = str(UNTUNED), *words: str) -> None:
    with ProcessPoolExecutor(all_cores(), initializer=collect_seldom) as pool:
        if IDLE not in words:
            pairings(pool, float(part), int(first), set(words))
        if IDLE in words or not words:
            idling(pool, float(part), int(first), set(words) - {IDLE})


if __name__ == "__main__":
    main(*sys.argv[1:])
