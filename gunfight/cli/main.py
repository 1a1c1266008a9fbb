"""The `gunfight` command."""

import sys

import typer

from gunfight.cli import files, making, odds, play, rules, sim
from gunfight.data.errors import Mistake
from gunfight.data.garbage import collect_seldom

app = typer.Typer(
    help="A turn-based gunfight in the terminal. With no command, it opens the menu.",
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (play.play, play.resume, play.replay, odds.odds, sim.sim, rules.rules, files.sight, files.check):
    app.command()(command)
app.command()(making.edit)
app.command("import")(making.import_file)
app.command("list")(files.list_names)


@app.callback(invoke_without_command=True)
def _bare(context: typer.Context, ascii_only: play.Ascii = False) -> None:
    if context.invoked_subcommand is None:
        play.run_screens(ascii_only=ascii_only)
    context.default_map = {str(context.invoked_subcommand): {"ascii_only": ascii_only}}


def main(arguments: list[str] | None = None) -> None:
    collect_seldom()
    try:
        app(arguments, prog_name="gunfight")
    except Mistake as mistake:
        print(mistake, file=sys.stderr)
        sys.exit(2)
