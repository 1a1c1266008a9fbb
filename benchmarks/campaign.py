"""How often the AI finishes the campaign, and what always taking one trait or one kind of job adds to that.

python benchmarks/campaign.py [RUNS [FIRST_SEED [FAVORITE...]]]

With no favorites, it tries every trait and every kind of job, and `greedy` too. Each plays the same seeds as the
plain choices do, so a difference is taken run by run. Each seed's wins go to standard error as they come.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from statistics import mean, stdev

from gunfight.ai.player import DEFAULT_LEVEL
from gunfight.campaign.auto import fight_it, play_run
from gunfight.campaign.content import DEFAULT_CAMPAIGN, Campaign, campaign_path, read_campaign
from gunfight.campaign.jobs import Offer
from gunfight.campaign.run import Run
from gunfight.campaign.squad import is_won
from gunfight.data.garbage import collect_seldom
from gunfight.lab.batch import all_cores
from gunfight.lab.estimates import share
from gunfight.match.match import Match

UNTUNED = 10_000_000
YARDSTICK = "greedy"


@cache
def campaign() -> Campaign:
    return read_campaign(campaign_path(DEFAULT_CAMPAIGN))


def finished(choices: list[str], seed: int) -> list[bool]:
    """Each choice is a favorite, the yardstick, or nothing for plain choices.

    Runs of one seed are the same until they choose differently, so a fight that they share is played only once.
    """
    fought: dict[tuple[Run, int, str], Match] = {}

    def fight(campaign: Campaign, run: Run, offer: Offer, level: str) -> Match:
        if (key := (run, offer.number, level)) not in fought:
            fought[key] = fight_it(campaign, run, offer, level)
        return fought[key]

    players = ((YARDSTICK, "") if choice == YARDSTICK else (DEFAULT_LEVEL, choice) for choice in choices)
    runs = (play_run(campaign(), seed, level, DEFAULT_LEVEL, favorite, fight) for level, favorite in players)
    return [is_won(campaign(), run) for run in runs]


def row(choice: str, won: list[bool], plain: list[bool]) -> str:
    rate, gains = share(sum(won), len(won)), [one - other for one, other in zip(won, plain, strict=False)]
    added = f"{100 * mean(gains):+.0f} ± {196 * stdev(gains) / len(gains) ** 0.5:.0f}" if choice else ""
    interval = f"{rate.low:.0%} to {rate.high:.0%}"
    return f"| {choice or 'plain choices'} | {sum(won)} of {len(won)} | {interval} | {added} |"


def main(runs: str = "200", first: str = str(UNTUNED), *favorites: str) -> None:
    written, seeds = campaign().written, range(int(first), int(first) + int(runs))
    known = [YARDSTICK, *written.traits, *(kind for kind in written.jobs if kind not in written.stop[-1].jobs)]
    if strays := [name for name in favorites if name not in known]:
        sys.exit(f"{strays[0]} should be one of: {', '.join(known)}")
    choices, results = ["", *(favorites or known)], []
    with ProcessPoolExecutor(all_cores(), initializer=collect_seldom) as pool:
        for seed, won in zip(seeds, pool.map(partial(finished, choices), seeds), strict=True):
            print(seed, "".join("W" if one else "." for one in won), file=sys.stderr, flush=True)
            results.append(won)
    columns = [list(column) for column in zip(*results, strict=True)]
    print("| Player | Finished | 95% interval | Points added |\n|---|---|---|---|")
    for choice, won in zip(choices, columns, strict=True):
        print(row(choice, won, columns[0]))


if __name__ == "__main__":
    main(*sys.argv[1:])
