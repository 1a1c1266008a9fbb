"""How often the AI finishes the campaign, and what always taking one trait or one kind of job adds to that.

python benchmarks/campaign.py [RUNS [FIRST_SEED [FAVORITE...]]]

With no favorites, it tries every trait and every kind of job, and `greedy` too. Each plays the same seeds as the
plain choices do, so a difference is taken run by run. A run takes about four seconds of one core.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from statistics import mean, stdev

from gunfight.ai.levels import DEFAULT_LEVEL
from gunfight.campaign.auto import play_run
from gunfight.campaign.content import DEFAULT_CAMPAIGN, Campaign, campaign_path, read_campaign
from gunfight.campaign.squad import is_won
from gunfight.data.garbage import collect_seldom
from gunfight.lab.batch import all_cores
from gunfight.lab.estimates import share

UNTUNED = 7_000_000
YARDSTICK = "greedy"


@cache
def campaign() -> Campaign:
    return read_campaign(campaign_path(DEFAULT_CAMPAIGN))


def is_finished(choice: str, seed: int) -> bool:
    """`choice` is a favorite, the yardstick, or nothing for plain choices."""
    level, favorite = (YARDSTICK, "") if choice == YARDSTICK else (DEFAULT_LEVEL, choice)
    return is_won(campaign(), play_run(campaign(), seed, level, DEFAULT_LEVEL, favorite))


def row(choice: str, won: list[bool], plain: list[bool]) -> str:
    finished, gains = share(sum(won), len(won)), [one - other for one, other in zip(won, plain, strict=False)]
    added = f"{100 * mean(gains):+.0f} ± {196 * stdev(gains) / len(gains) ** 0.5:.0f}" if choice else ""
    interval = f"{finished.low:.0%} to {finished.high:.0%}"
    return f"| {choice or 'plain choices'} | {sum(won)} of {len(won)} | {interval} | {added} |"


def main(runs: str = "200", first: str = str(UNTUNED), *favorites: str) -> None:
    written, seeds = campaign().written, range(int(first), int(first) + int(runs))
    known = [YARDSTICK, *written.traits, *(kind for kind in written.jobs if kind not in written.stop[-1].jobs)]
    if strays := [name for name in favorites if name not in known]:
        sys.exit(f"{strays[0]} should be one of: {', '.join(known)}")
    print("| Player | Finished | 95% interval | Points added |\n|---|---|---|---|")
    with ProcessPoolExecutor(all_cores(), initializer=collect_seldom) as pool:
        plain = list(pool.map(partial(is_finished, ""), seeds))
        print(row("", plain, plain), flush=True)
        for choice in favorites or known:
            print(row(choice, list(pool.map(partial(is_finished, choice), seeds)), plain), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
