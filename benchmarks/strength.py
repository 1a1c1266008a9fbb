"""How the AI levels fare against each other, with the sides swapped for every other seed.

    python benchmarks/strength.py [SHARE_OF_THE_FIGHTS [FIRST_SEED [WORD...]]]

Words keep only the pairings that have them all, such as `elite d20`.
"""

import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial

from gunfight.files.content.deployment import Deployment, deploy
from gunfight.files.content.house_rules import builtin_rules, load_rules
from gunfight.files.content.maps import Map
from gunfight.files.content.scenarios import load_scenario
from gunfight.files.content.skirmish import skirmish
from gunfight.grid.generate import generate
from gunfight.lab.estimates import share
from gunfight.match.match import Match

UNTUNED = 3_000_000
"""No weight was chosen on seeds from here up."""

AGAINST_GREEDY = ("elite", "greedy"), ("veteran", "greedy")
PAIRINGS = [
    *((pair, "standard", "crossroads", 400) for pair in (*AGAINST_GREEDY, ("elite", "veteran"), ("veteran", "rookie"))),
    *((pair, rules, "crossroads", 200) for rules in builtin_rules()[1:] for pair in AGAINST_GREEDY),
    *((pair, "standard", field, 100) for field in ("open ground", "town") for pair in AGAINST_GREEDY),
]


@cache
def deployed(rules: str, field: str) -> Deployment:
    scenario = load_scenario(field) if field == "crossroads" else skirmish(Map(field, generate(field, 1)))
    return deploy(scenario, load_rules(rules))


def fight(pair: tuple[str, str], rules: str, field: str, seed: int) -> tuple[bool, str]:
    side = seed % 2
    first, second = pair
    players = [first, second] if side == 0 else [second, first]
    match = Match.seated(deployed(rules, field), seed, players)
    match.play_out(recorded=False)
    assert match.ending
    return match.ending.winner == side, match.ending.cause


def main(part: str = "1", first: str = str(UNTUNED), *words: str) -> None:
    print(
        "| Pairing | Rules | Map | Fights | Won | 95% interval | Quiet rounds | Round limit |",
        "|---" * 8 + "|",
        sep="\n",
    )
    with ProcessPoolExecutor() as pool:
        for pair, rules, field, fights in PAIRINGS:
            if set(words) <= {*pair, rules, field}:
                seeds = range(int(first), int(first) + round(fights * float(part)))
                results = list(pool.map(partial(fight, pair, rules, field), seeds, chunksize=4))
                won = share(sum(won for won, _ in results), len(seeds))
                ends = Counter(cause for _, cause in results)
                figures = f"{len(seeds)} | {won.value:.0%} | {won.low:.0%} to {won.high:.0%}"
                stalls = f"{ends['quiet rounds']} | {ends['round limit']}"
                print(f"| {' against '.join(pair)} | {rules} | {field} | {figures} | {stalls} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
