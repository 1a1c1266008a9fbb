"""`play`, `resume` and `replay`. Like the other commands, they import what they need only once they run."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gunfight.cli.common import MOST_SEED, Levels, ScenarioName, Settings
from gunfight.data.errors import Mistake
from gunfight.data.names import slug

if TYPE_CHECKING:
    from textual.screen import Screen

Ascii = Annotated[bool, typer.Option("--ascii", help="Draw with ASCII alone.")]


def play(
    scenario: ScenarioName = "crossroads",
    rules: Annotated[str | None, typer.Option(metavar="RULES", help="Instead of the scenario's own.")] = None,
    seed: Annotated[int | None, typer.Option(min=0, max=MOST_SEED, metavar="N", help="Fixes the dice.")] = None,
    ai: Levels = "veteran",
    hot_seat: Annotated[bool, typer.Option("--hot-seat", help="People play every side.")] = False,
    open_table: Annotated[bool, typer.Option("--open-table", help="No fog, and so no curtain.")] = False,
    watch: Annotated[bool, typer.Option("--watch", help="Let the AI play every side.")] = False,
    referee: Annotated[bool, typer.Option("--referee", help="See all, play anyone, and give the dice.")] = False,
    ascii_only: Ascii = False,
    settings: Settings = None,
) -> None:
    """Play a scenario."""
    from gunfight.files.content.battlefields import deploy_battlefield
    from gunfight.files.content.deployment import deploy
    from gunfight.files.content.house_rules import DEFAULT_RULES, load_rules, with_settings
    from gunfight.files.content.trials import try_out_deployment
    from gunfight.files.disk.folders import is_bundled
    from gunfight.match.match import Match, seating
    from gunfight.match.rematch import fresh_seed
    from gunfight.tui.battle.screen import BattleScreen

    if hot_seat + watch + referee > 1:
        raise Mistake("choose one of --hot-seat, --watch and --referee")
    deployment = deploy_battlefield(scenario)
    loaded = deployment.scenario
    if rules or settings:
        deployment = deploy(loaded, with_settings(load_rules(rules) if rules else loaded.rules, settings or []))
    # The tests try the game's own rules on its own scenarios, so a start need not.
    if settings or deployment.spec.source != DEFAULT_RULES or not is_bundled(loaded.path):
        try_out_deployment(deployment)
    players = seating(deployment, _levels(ai), watch=watch, hot_seat=hot_seat)
    seed = fresh_seed() if seed is None else seed
    match = Match.refereed(deployment, seed) if referee else Match.seated(deployment, seed, players, fog=not open_table)
    run_screens(lambda: BattleScreen(match), ascii_only=ascii_only)


def _levels(written: str) -> tuple[str, ...]:
    from gunfight.ai.player import DEFAULT_LEVEL

    if written == DEFAULT_LEVEL:
        return (written,)  # Checking any other means importing the whole AI.
    from gunfight.ai.levels import parse_levels

    return parse_levels(written)


def resume(
    save: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="A save, by name or path.")] = None,
    ascii_only: Ascii = False,
) -> None:
    """Go on with the last unfinished fight."""
    from gunfight.files.disk.naming import newest_first
    from gunfight.match.autosave import last_unfinished, resumed
    from gunfight.tui.battle.screen import BattleScreen

    named = [path for path in newest_first("saves") if save and slug(path.stem) == slug(str(save))]
    fight = resumed(named[0] if named else save) if save else last_unfinished()
    run_screens(lambda: BattleScreen(*fight), ascii_only=ascii_only)


def replay(
    file: Annotated[Path, typer.Argument(metavar="FILE")],
    as_text: Annotated[bool, typer.Option("--transcript", help="Print the log, with its dice.")] = False,
    reveal: Annotated[bool, typer.Option("--reveal", help="Show the secrets of an unfinished fight.")] = False,
    ascii_only: Ascii = False,
) -> None:
    """Step through a replay or a save."""
    from gunfight.engine.state.events import REFEREE
    from gunfight.files.saves.format import read_save
    from gunfight.match.replay import safe_eyes, transcript

    saved = read_save(file)
    if as_text:
        eyes = REFEREE if reveal else safe_eyes(saved)
        if eyes is None:
            raise Mistake("this fight is unfinished, and its players have secrets from each other; --reveal shows them")
        typer.echo(transcript(saved, eyes), nl=False)
        if eyes != REFEREE:
            typer.echo("The fight is unfinished, so that is only what its player saw. --reveal shows all.", err=True)
        return
    from gunfight.tui.battle.replay_screen import ReplayScreen

    run_screens(lambda: ReplayScreen(saved, reveal=reveal), ascii_only=ascii_only)


def run_screens(first: "Callable[[], Screen[None]] | None" = None, *, ascii_only: bool = False) -> None:
    from gunfight.files.preferences import load_preferences
    from gunfight.tui.app import GunfightApp

    if not sys.stdin.isatty():
        raise Mistake("that needs a terminal; 'gunfight --help' lists the commands that do not")
    app = GunfightApp(load_preferences(), first, ascii_only=ascii_only)
    app.run()
    if app.farewell:
        typer.echo(app.farewell)
    raise typer.Exit(app.return_code or 0)
