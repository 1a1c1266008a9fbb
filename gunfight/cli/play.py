"""`play` and `resume`. Like the other commands, they import what they need only once they run."""

import sys
from secrets import randbelow
from typing import TYPE_CHECKING, Annotated

import typer

from gunfight.cli.common import MOST_SEED, Levels, ScenarioName, Settings
from gunfight.data.errors import Mistake

if TYPE_CHECKING:
    from gunfight.match.autosave import Autosave
    from gunfight.match.match import Match

Ascii = Annotated[bool, typer.Option("--ascii", help="Draw with ASCII alone.")]


def play(
    scenario: ScenarioName = "crossroads",
    rules: Annotated[str | None, typer.Option(metavar="RULES", help="Instead of the scenario's own.")] = None,
    seed: Annotated[int | None, typer.Option(min=0, max=MOST_SEED, metavar="N", help="Fixes the dice.")] = None,
    ai: Levels = "veteran",
    watch: Annotated[bool, typer.Option("--watch", help="Let the AI play every side.")] = False,
    ascii_only: Ascii = False,
    settings: Settings = None,
) -> None:
    """Play a scenario."""
    from gunfight.ai.levels import parse_levels
    from gunfight.files.deployment import deploy
    from gunfight.files.house_rules import load_rules, with_settings
    from gunfight.files.scenarios import load_scenario
    from gunfight.match.autosave import Autosave
    from gunfight.match.match import Match

    loaded = load_scenario(scenario)
    deployment = deploy(loaded, with_settings(load_rules(rules) if rules else loaded.rules, settings or []))
    match = Match.start(deployment, randbelow(1_000_000) if seed is None else seed, parse_levels(ai), watch=watch)
    _run(match, Autosave(), ascii_only)


def resume(ascii_only: Ascii = False) -> None:
    """Go on with the last unfinished fight."""
    from gunfight.match.autosave import last_unfinished

    _run(*last_unfinished(), ascii_only)


def _run(match: "Match", autosave: "Autosave", ascii_only: bool) -> None:
    from gunfight.files.preferences import load_preferences
    from gunfight.tui.app import GunfightApp

    if not sys.stdin.isatty():
        raise Mistake("a fight needs a terminal; 'gunfight sim' plays without one")
    app = GunfightApp(match, autosave, load_preferences(), ascii_only=ascii_only)
    app.run()
    if autosave.trouble:
        typer.echo(autosave.trouble, err=True)
    elif autosave.path.exists():
        typer.echo("The fight is saved. 'gunfight resume' goes on with it.")
    raise typer.Exit(app.return_code or 0)
