"""`campaign`: playing a run, or having the AI play many."""

from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from gunfight.cli.common import MOST_SEED, AsJson, print_json
from gunfight.cli.play import Ascii, run_screens
from gunfight.data.errors import Mistake
from gunfight.data.names import counted

if TYPE_CHECKING:
    from gunfight.campaign.content import Campaign
    from gunfight.campaign.saving import SavedRun

_MOST_RUNS = 100_000


def campaign(
    name: Annotated[str | None, typer.Argument(metavar="[CAMPAIGN]", help="A campaign, by name or path.")] = None,
    seed: Annotated[int | None, typer.Option(min=0, max=MOST_SEED, metavar="N", help="Fixes the run.")] = None,
    rules: Annotated[str | None, typer.Option(metavar="RULES", help="Instead of the campaign's own.")] = None,
    ai: Annotated[str | None, typer.Option(metavar="LEVEL", help="The enemy's level. veteran unless given.")] = None,
    new: Annotated[bool, typer.Option("--new", help="Start another run. The others are kept.")] = False,
    auto: Annotated[int | None, typer.Option(min=1, max=_MOST_RUNS, metavar="N", help="The AI plays N runs.")] = None,
    player: Annotated[str | None, typer.Option("--as", metavar="LEVEL", help="With --auto, the squad's level.")] = None,
    as_json: AsJson = False,
    ascii_only: Ascii = False,
) -> None:
    """Start a campaign, or go on with one."""
    from gunfight.ai.player import DEFAULT_LEVEL
    from gunfight.campaign.checking import open_campaign
    from gunfight.campaign.content import DEFAULT_CAMPAIGN
    from gunfight.campaign.saving import SavedRun
    from gunfight.match.rematch import fresh_seed

    if not auto and (player or as_json):
        raise Mistake("--as and --json go with --auto")
    enemy, chosen = _one_level(ai or DEFAULT_LEVEL), partial(open_campaign, name or DEFAULT_CAMPAIGN, rules)
    if auto:
        _play_runs(chosen(), range(seed or 0, (seed or 0) + auto), _one_level(player or DEFAULT_LEVEL), enemy, as_json)
        return
    from gunfight.tui.campaign.flow import screen_for

    wanted = chosen() if name or rules else None

    def is_meant(saved: SavedRun) -> bool:
        is_that_one = not name or (wanted is not None and saved.campaign.table == wanted.table)
        has_those_rules = not rules or (wanted is not None and saved.campaign.spec.table == wanted.spec.table)
        return (
            is_that_one and has_those_rules and seed in (None, saved.run.seed) and (not ai or saved.run.enemy == enemy)
        )

    if not new and (found := next(filter(is_meant, _unfinished()), None)):
        run_screens(partial(screen_for, SavedRun.read(found.file)), ascii_only=ascii_only)
    else:
        begin = partial(SavedRun.begin, wanted or chosen(), fresh_seed() if seed is None else seed, enemy)
        run_screens(lambda: screen_for(begin()), ascii_only=ascii_only)


def _one_level(written: str) -> str:
    from gunfight.ai.levels import parse_levels

    level, *others = parse_levels(written)
    if others:
        raise Mistake(f"{written!r} should be one level, since the AI plays one side of each job")
    return level


def _unfinished() -> list["SavedRun"]:
    """The newest first. One that cannot be read is named, and passed over."""
    from gunfight.campaign.saving import SavedRun
    from gunfight.files.disk.naming import newest_first

    found = []
    for path in newest_first("runs"):
        try:
            found.append(SavedRun.read(path, with_fight=False))
        except Mistake as mistake:
            typer.echo(mistake, err=True)
    return [saved for saved in found if not saved.is_over]


def _play_runs(chosen: "Campaign", seeds: range, level: str, enemy: str, as_json: bool) -> None:
    from concurrent.futures import ProcessPoolExecutor

    from gunfight.campaign.auto import play_run
    from gunfight.campaign.content import Campaign
    from gunfight.campaign.squad import is_won
    from gunfight.data.garbage import collect_seldom
    from gunfight.lab.batch import all_cores

    # A fresh one has built no rules, which could not be sent to another process.
    play = partial(play_run, Campaign(chosen.table, chosen.spec, chosen.between_table), level=level, enemy=enemy)
    if len(seeds) == 1:
        runs = [play(seeds[0])]
    else:
        with ProcessPoolExecutor(min(all_cores(), len(seeds)), initializer=collect_seldom) as pool:
            runs = list(pool.map(play, seeds))
    won, fights = sum(is_won(chosen, run) for run in runs), sum(run.stop for run in runs)
    dead = sum(len(run.dead) for run in runs)
    if as_json:
        about = {"campaign": chosen.name, "rules": chosen.spec.name, "as": level, "ai": enemy, "seed": seeds[0]}
        print_json({"runs": len(runs), "won": won, "fights": fights, "dead": dead} | about)
    else:
        typer.echo(f"{level} won {won} of {counted(len(runs), 'run')} against {enemy}. Fights: {fights}. Dead: {dead}.")
