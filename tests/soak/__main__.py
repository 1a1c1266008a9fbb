"""From the tests folder: `python -m soak fights 10000`, or `python -m soak inputs 50000`. A first seed may follow."""

import asyncio
import os
import sys
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir
from tempfile import TemporaryDirectory

from gunfight.ai.levels import DIFFICULTIES
from gunfight.data.garbage import collect_seldom
from gunfight.lab.batch import all_cores
from soak import fights, inputs

INPUTS_A_RUN = 200


def one_fight(seed):
    match, commands = fights.fight(seed, *fights.setting(seed))
    players = "both sides trying to win" if set(match.players) <= {*DIFFICULTIES, "greedy"} else "others"
    return Counter({"fights": 1, "commands": commands, f"{players}: {match.ending.cause}": 1})


def one_run(seed):
    start = list(inputs.STARTS)[seed % len(inputs.STARTS)]
    screens = asyncio.run(inputs.fumble(start, seed, INPUTS_A_RUN))
    return Counter(screens) + Counter(inputs=len(screens))


def guarded(work, seed):
    """In a folder of its own, so that nothing of the user's is touched."""
    collect_seldom()
    with TemporaryDirectory() as home, chdir(home):
        os.environ["GUNFIGHT_HOME"] = home
        try:
            return work(seed)
        except Exception:
            print(f"seed {seed}: {traceback.format_exc(-4)}", flush=True)
            return Counter(faults=1)


def main(what, count, first="0"):
    # A screen mostly waits, so several share a core.
    work, each, to_a_core = {"fights": (one_fight, 1, 1), "inputs": (one_run, INPUTS_A_RUN, 7)}[what]
    totals, seed = Counter(), int(first)
    with ProcessPoolExecutor(to_a_core * all_cores()) as pool:
        while (left := int(count) - totals[what] - each * totals["faults"]) > 0:
            seeds = range(seed, seed := seed + -(-left // each))
            totals = sum(
                pool.map(guarded, [work] * len(seeds), seeds, chunksize=fights.IN_A_ROW if work is one_fight else 1),
                totals,
            )
    print(*(f"{number:>9,} {name}" for name, number in totals.most_common()), sep="\n")
    sys.exit(bool(totals["faults"]))


if __name__ == "__main__":
    main(*sys.argv[1:])
