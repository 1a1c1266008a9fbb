"""`sim`: the AI plays a scenario many times."""

import os
import sys
from dataclasses import asdict
from io import StringIO
from pathlib import Path
from textwrap import fill
from time import perf_counter
from typing import TYPE_CHECKING, Annotated

import typer

from gunfight.cli.common import MOST_SEED, AsJson, Levels, ManyRules, ScenarioName, Settings, print_json
from gunfight.data.errors import Mistake

if TYPE_CHECKING:
    from gunfight.lab.summary import Summary


def sim(
    scenario: ScenarioName,
    rules: ManyRules = None,
    fights: Annotated[int, typer.Option("-n", "--fights", min=1, max=10**6, metavar="FIGHTS")] = 100,
    seed: Annotated[int, typer.Option(min=0, max=MOST_SEED, metavar="N", help="Fight k has seed N + k.")] = 0,
    ai: Levels = "veteran",
    jobs: Annotated[int | None, typer.Option(min=1, max=60, metavar="N", help="[default: one a core]")] = None,
    settings: Settings = None,
    as_json: AsJson = False,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Write a row for each fight.")
    ] = None,
) -> None:
    """Let the AI play every side, many times over."""
    from gunfight.ai.levels import parse_levels
    from gunfight.engine.components import Control
    from gunfight.files.atomic import write_atomically
    from gunfight.files.deployment import deploy
    from gunfight.files.house_rules import load_rules, with_settings
    from gunfight.files.scenarios import load_scenario
    from gunfight.lab.batch import run_batch
    from gunfight.lab.summary import summarize, write_csv

    loaded, levels = load_scenario(scenario), parse_levels(ai)
    specs = [with_settings(spec, settings or []) for spec in [*map(load_rules, rules or [])] or [loaded.rules]]
    deployments = [deploy(loaded, spec) for spec in specs]
    sides = [squad.side.name for squad in deployments[0].muster.squads if squad.side.control is not Control.CIVILIAN]
    batches, summaries = [], []
    for spec in specs:
        started = perf_counter()
        batch = run_batch(loaded, spec, range(seed, seed + fights), levels, jobs or min(os.cpu_count() or 1, 60))
        with typer.progressbar(batch, fights, spec.name, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
            results = list(bar)
        batches.append((spec.name, results))
        summaries.append(summarize(spec.name, sides, results, perf_counter() - started))
    if as_json:
        print_json([asdict(summary) for summary in summaries])
    else:
        typer.echo("\n\n".join(_in_words(loaded.name, summary) for summary in summaries))
    if csv:
        write_csv(rows := StringIO(), batches)
        try:
            # The byte-order mark is how spreadsheets know UTF-8.
            write_atomically(csv, "\ufeff" + rows.getvalue())
        except OSError as error:
            raise Mistake(f"{csv}: cannot be written: {error.strerror}") from error


def _in_words(title: str, summary: "Summary") -> str:
    def shares(counts: dict[str, int]) -> str:
        return ", ".join(f"{name} {count} ({count / summary.fights:.0%})" for name, count in counts.items())

    rounds = summary.rounds
    rows = {
        "wins": shares(summary.wins),
        "draws": str(summary.draws),
        "first": f"the side with the first turn won {summary.first_wins / summary.fights:.0%}",
        "ended": shares(summary.ended),
        "rounds": f"median {rounds['median']:g}, from {rounds['min']} to {rounds['max']}",
        # A no-break space keeps each rule beside its count when the line wraps.
        "fired": ", ".join(f"{rule} {count}".replace(" ", "\xa0") for rule, count in summary.fired.items()),
    }
    lines = (fill(text, 79, initial_indent=f"  {name:8}", subsequent_indent=" " * 10) for name, text in rows.items())
    heading = f"{title} under {summary.rules}: {summary.fights} fights in {summary.seconds:.1f} s"
    return "\n".join([heading, *lines]).replace("\xa0", " ")
