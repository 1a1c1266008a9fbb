"""Options and output that the commands share."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated

import typer

from gunfight.data.errors import Mistake, harmless

MOST_SEED = 2**64 - 1

ScenarioName = Annotated[str, typer.Argument(metavar="SCENARIO", help="A scenario or a map, by name or path.")]
ManyRules = Annotated[
    list[str] | None,
    typer.Option("--rules", metavar="RULES", help="A ruleset or a house-rules file. Repeatable."),
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="A house rule, such as aim.bonus=3. Repeatable."),
]
Sweeps = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="A house rule. Repeatable. aim.bonus=1,2,3 tries each."),
]
Levels = Annotated[
    str,
    typer.Option(
        "--ai",
        metavar="LEVEL[,LEVEL]",
        help="rookie, veteran, elite, greedy, camper, rusher, baiter, random or idle, by side. The first three take "
        "handicaps, as in "
        "veteran:no-aim. The others are no-suppress, no-ricochet, no-overwatch and no-smoke.",
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON alone.")]


def print_json(document: object) -> None:
    typer.echo(json.dumps(document, indent=2))


def print_columns(rows: Sequence[Sequence[str]], left: Sequence[int] = (0,)) -> None:
    """Columns are set right, but for those numbered in `left`."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (text.ljust(widths[i]) if i in left else text.rjust(widths[i]) for i, text in enumerate(row))
        typer.echo(harmless("  ".join(cells).rstrip()))


def write_file(path: Path, text: Iterable[str]) -> None:
    from gunfight.files.disk.writing import write_atomically

    try:
        write_atomically(path, text)
    except OSError as error:
        raise Mistake(f"{path}: cannot be written: {error.strerror}") from error
