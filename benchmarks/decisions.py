"""How long `elite` takes over a decision, with 8 against 8 on a generated town of 80x40.

python benchmarks/decisions.py [FIGHTS]
"""

import sys
from statistics import median, quantiles
from time import process_time

from gunfight.files.deployment import deploy
from gunfight.files.maps import Map
from gunfight.files.skirmish import skirmish, squad
from gunfight.grid.generate import generate
from gunfight.match.match import Match


def main(fights: str = "3") -> None:
    deployment = deploy(skirmish(Map("Town", generate("town", 1, 80, 40)), [squad(0, 8), squad(1, 8)]))
    times = []
    for seed in range(int(fights)):
        match = Match.seated(deployment, seed, ["elite", "elite"])
        while not match.ending:
            started = process_time()
            command = match.think()
            times.append(1000 * (process_time() - started))
            match.play(command)
    print(f"{len(times)} decisions: median {median(times):.0f} ms, 95th percentile {quantiles(times, n=20)[-1]:.0f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
