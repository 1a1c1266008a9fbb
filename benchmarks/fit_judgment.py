"""Which way to move each weight of `elite`'s judgment, found by self-play.

In every fight each weight is nudged up or down at random, and that player meets an unchanged opponent. A
weight's effect is half the gap between the share won with it up and with it down.

    python benchmarks/fit_judgment.py FIGHTS FIRST_SEED [OPPONENT [RULES...]]
"""

import random
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial

from gunfight.ai.skill import skills
from gunfight.data.record import replace
from gunfight.files.content.deployment import Deployment, deploy
from gunfight.files.content.house_rules import load_rules
from gunfight.files.content.scenarios import load_scenario
from gunfight.match.match import Match

NUDGE = 1.8
WEIGHTS = [
    "drop", "caution", "flanking", "spacing", "advance", "impatience", "patience", "pin", "ambush", "magazine",
    "cohesion", "wounded", "prospects", "relief", "suspicion",
]  # fmt: skip


@cache
def crossroads(rules: str) -> Deployment:
    return deploy(load_scenario("crossroads"), load_rules(rules))


def trial(opponent: str, rules: tuple[str, ...], seed: int) -> tuple[list[int], float]:
    signs = random.Random(seed).choices((-1, 1), k=len(WEIGHTS))
    elite = skills()["elite"]
    side = seed % 2
    judgment = {name: elite.judgment.get(name, 1) * NUDGE**sign for name, sign in zip(WEIGHTS, signs, strict=True)}
    skills()["nudged"] = replace(elite, judgment=judgment)
    players = ["nudged", opponent] if side == 0 else [opponent, "nudged"]
    match = Match.seated(crossroads(rules[seed // 2 % len(rules)]), seed, players)
    match.play_out(recorded=False)
    winner = match.ending.winner if match.ending else None
    return signs, 0.5 if winner is None else float(winner == side)


def main(fights: str, first: str, opponent: str = "veteran", *rules: str) -> None:
    with ProcessPoolExecutor() as pool:
        trials = list(
            pool.map(
                partial(trial, opponent, rules or ("standard",)),
                range(int(first), int(first) + int(fights)),
                chunksize=8,
            )
        )
    mean = sum(won for _, won in trials) / len(trials)
    print(f"won {mean:.1%}; each effect is good to about {len(trials) ** -0.5:.1%}")
    for index, name in enumerate(WEIGHTS):
        print(f"{name:12}{sum(signs[index] * (won - mean) for signs, won in trials) / len(trials):+.1%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
