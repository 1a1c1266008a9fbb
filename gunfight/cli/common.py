"""Options and output that the commands share."""

import json
from collections.abc import Sequence
from typing import Annotated

import typer

MOST_SEED = 2**64 - 1

ScenarioName = Annotated[str, typer.Argument(metavar="SCENARIO", help="A name from 'gunfight list', or a path.")]
ManyRules = Annotated[
    list[str] | None,
    typer.Option("--rules", metavar="RULES", help="A ruleset or a house-rules file. Repeatable."),
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="A house rule, such as aim.bonus=3. Repeatable."),
]
Levels = Annotated[
    str, typer.Option("--ai", metavar="LEVEL[,LEVEL]", help="rookie, veteran, elite, greedy or random, by side.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON alone.")]


def print_json(document: object) -> None:
    typer.echo(json.dumps(document, indent=2))


def print_columns(rows: Sequence[Sequence[str]], left: Sequence[int] = (0,)) -> None:
    """Columns are set right, but for those numbered in `left`."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (text.ljust(widths[i]) if i in left else text.rjust(widths[i]) for i, text in enumerate(row))
        typer.echo("  ".join(cells).rstrip())
