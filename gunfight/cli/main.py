"""The `gunfight` command."""

import os
import sys
from contextlib import suppress
from io import TextIOWrapper
from typing import Annotated, NoReturn

import typer

from gunfight.cli import campaign, dice, files, making, odds, play, rules, sim
from gunfight.data.errors import Mistake, harmless
from gunfight.data.garbage import collect_seldom

# Starting numpy's threads and searching for pydantic's plugins would each delay the first frame.
_UNUSED_BY_THE_GAME = {"OPENBLAS_NUM_THREADS": "1", "PYDANTIC_DISABLE_PLUGINS": "1"}

app = typer.Typer(
    help="A turn-based gunfight in the terminal. With no command, it opens the menu.",
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    play.play,
    campaign.campaign,
    play.resume,
    play.replay,
    odds.odds,
    dice.dice,
    sim.sim,
    rules.rules,
    files.sight,
    files.check,
):
    app.command()(command)
app.command()(making.edit)
app.command("import")(making.import_file)
app.command("list")(files.list_names)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"gunfight {version('gunfight')}")
        raise typer.Exit


Version = Annotated[bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")]


@app.callback(invoke_without_command=True)
def _bare(context: typer.Context, ascii_only: play.Ascii = False, version: Version = False) -> None:
    if context.invoked_subcommand is None:
        play.run_screens(ascii_only=ascii_only)
    context.default_map = {str(context.invoked_subcommand): {"ascii_only": ascii_only}}


def main(arguments: list[str] | None = None) -> None:
    collect_seldom()
    for variable, value in _UNUSED_BY_THE_GAME.items():
        os.environ.setdefault(variable, value)
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # The output's encoding may lack a name's letters.
    try:
        _refuse_terminal_codes(sys.argv[1:] if arguments is None else arguments)
        app(arguments, prog_name="gunfight")
    except Mistake as mistake:
        _fail(str(mistake))
    except OSError as error:
        _fail(harmless(f"{error.filename or 'gunfight could not finish'}: {error.strerror or error}"))


def _refuse_terminal_codes(arguments: list[str]) -> None:
    """Typer's own messages repeat an argument as it is."""
    for argument in arguments:
        words = argument.replace("\t", " ").rstrip("\r\n")
        if harmless(words) != words:
            raise Mistake(f"{argument!r} should not hold control characters")


def _fail(message: str) -> NoReturn:
    with suppress(OSError):
        print(message, file=sys.stderr)
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            # Python would try the unwritten text again on its way out, and complain.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(2)
