"""`rules`: a ruleset's book, or all its figures as a house-rules file."""

from textwrap import fill
from typing import TYPE_CHECKING, Annotated

import typer

from gunfight.cli.common import Settings, print_columns

if TYPE_CHECKING:
    from gunfight.engine.ruleset.book import BookTable
    from gunfight.engine.ruleset.protocol import Rules

_WIDTH = 100


def rules(
    name: Annotated[str, typer.Argument(metavar="RULES", help="A name from 'gunfight list', or a path.")],
    toml: Annotated[bool, typer.Option("--toml", help="Print and explain every key, as a file to start from.")] = False,
    diff: Annotated[bool, typer.Option("--diff", help="Print what differs from the rules that it extends.")] = False,
    settings: Settings = None,
) -> None:
    """Print a ruleset's rule book and tables."""
    from gunfight.engine.ruleset.book import ORIGINS
    from gunfight.files.content.house_rules import differences, load_rules, parent_of, with_settings
    from gunfight.files.content.rows import kept
    from gunfight.files.editing.rules_text import as_toml

    spec = with_settings(load_rules(name), settings or [])
    warn_of_ignored_keys(built := spec.build())
    if diff:
        changes = differences(parent := parent_of(spec), spec)
        typer.echo(f"{spec.name}, against {parent.name}:" + (" no difference" if not changes else ""))
        for line in (*changes, *kept(parent.table, spec.table)):
            typer.echo(f"  {line}")
        return
    if toml:
        typer.echo(as_toml(spec), nl=False)
        return
    book = built.book
    typer.echo(f"{spec.name}\n{book.credit}\n")
    for entry in book.entries:
        typer.echo(f"{entry.name.capitalize()} ({ORIGINS[entry.origin]})")
        typer.echo(fill(entry.text, _WIDTH, initial_indent="  ", subsequent_indent="  ") + "\n")
    for table in book.tables:
        _print_table(table)


def warn_of_ignored_keys(ruleset: "Rules") -> None:
    from gunfight.files.content.house_rules import rules_warnings

    for key, problem in rules_warnings(ruleset):
        typer.echo(f"{ruleset.name}: warning: {key}: {problem}", err=True)


def _print_table(table: "BookTable") -> None:
    """Notes can be long, so they go last."""
    rows = [(*row[:-2], row[-1], row[-2]) for row in (table.columns, *table.rows)]
    typer.echo(table.title.capitalize())
    print_columns([("", *row) for row in rows], left=range(len(table.columns) + 1))
    typer.echo()
