"""How often `veteran`, playing the player's side, wins each bundled scenario against each level.

python benchmarks/balance.py [FIGHTS [FIRST_SEED [SCENARIO...]]]
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from strength import UNTUNED, ending_of, scenario

from gunfight.ai.levels import DIFFICULTIES
from gunfight.ai.player import DEFAULT_LEVEL
from gunfight.data.garbage import collect_seldom
from gunfight.files.disk.folders import bundled_files
from gunfight.lab.batch import all_cores


def is_won(name: str, level: str, seed: int) -> bool:
    return ending_of(scenario(name), seed, [DEFAULT_LEVEL, level]).winner == 0


def main(fights: str = "100", first: str = str(UNTUNED), *names: str) -> None:
    seeds = range(int(first), int(first) + int(fights))
    print("| Scenario | Rules |", " | ".join(f"Against `{level}`" for level in DIFFICULTIES), "|")
    print("|---" * (2 + len(DIFFICULTIES)) + "|")
    with ProcessPoolExecutor(all_cores(), initializer=collect_seldom) as pool:
        for name in names or bundled_files("scenarios"):
            wins = [sum(pool.map(partial(is_won, name, level), seeds, chunksize=4)) for level in DIFFICULTIES]
            shares = " | ".join(f"{won / len(seeds):.0%}" for won in wins)
            print(f"| `{name}` | `{scenario(name).spec.name}` | {shares} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
