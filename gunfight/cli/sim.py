"""`sim`: the AI plays a scenario many times."""

import sys
from contextlib import closing
from pathlib import Path
from signal import SIGINT, signal
from textwrap import fill
from threading import Event
from typing import TYPE_CHECKING, Annotated

import typer

from gunfight.cli.common import MOST_SEED, AsJson, Levels, ManyRules, ScenarioName, print_json, write_file

if TYPE_CHECKING:
    from gunfight.lab.findings import Findings
    from gunfight.lab.report import Section

_WIDTH = 79
_INTERRUPTED = 130


def sim(
    scenario: ScenarioName,
    rules: ManyRules = None,
    fights: Annotated[int, typer.Option("-n", "--fights", min=1, max=10**6, metavar="FIGHTS")] = 100,
    seed: Annotated[int, typer.Option(min=0, max=MOST_SEED, metavar="N", help="Fight k has seed N + k.")] = 0,
    ai: Levels = "veteran",
    jobs: Annotated[int | None, typer.Option(min=1, max=60, metavar="N", help="[default: one a core]")] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="A house rule. Repeatable. aim.bonus=1,2,3 tries each."),
    ] = None,
    show_map: Annotated[bool, typer.Option("--map", help="Show where fighters fell.")] = False,
    as_json: AsJson = False,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Write a row a fight.")] = None,
    report: Annotated[Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Write Markdown.")] = None,
) -> None:
    """Let the AI play every side, many times over. Several rules are compared on the same seeds."""
    from gunfight.ai.levels import parse_levels
    from gunfight.files.battlefields import open_battlefield
    from gunfight.files.house_rules import load_rules
    from gunfight.lab.batch import Batch, all_cores, variants_of
    from gunfight.lab.exports import as_csv, as_markdown, as_records
    from gunfight.lab.findings import Findings
    from gunfight.lab.report import fallen_map, sections

    loaded = open_battlefield(scenario)
    variants = variants_of([*map(load_rules, rules or [])] or [loaded.rules], settings or [])
    findings = Findings(Batch(loaded, variants, range(seed, seed + fights), parse_levels(ai)))
    _run(findings, jobs or all_cores())
    if as_json:
        print_json(as_records(findings))
    else:
        maps = [fallen_map(findings, totals) for totals in findings.totals] if show_map else []
        typer.echo("\n\n".join(map(_in_words, [*sections(findings), *maps])))
    if csv:
        write_file(csv, as_csv(findings))
    if report:
        write_file(report, as_markdown(findings))
    if findings.fights < fights:
        typer.echo(f"Stopped after {findings.fights} of {fights} fights.", err=True)
        raise typer.Exit(_INTERRUPTED)


def _run(findings: "Findings", jobs: int) -> None:
    """Ctrl+C stops it after the fight in hand, and keeps what there is."""
    from gunfight.lab.batch import run_batch

    stop, hidden = Event(), not sys.stderr.isatty()
    usual = signal(SIGINT, lambda *_: stop.set())
    try:
        with (
            closing(run_batch(findings.batch, jobs)) as fights,
            typer.progressbar(fights, len(findings.batch.seeds), file=sys.stderr, hidden=hidden) as bar,
        ):
            for results in bar:
                findings.add(results)
                if stop.is_set():
                    break
    finally:
        signal(SIGINT, usual)


def _in_words(section: "Section") -> str:
    from gunfight.lab.report import laid_out

    verdict = fill(section.verdict, _WIDTH, initial_indent="  ", subsequent_indent="  ")
    lines = [*(label + text for label, text in laid_out(section, _WIDTH - 2)), *section.plot]
    return "\n".join(filter(None, [section.title, verdict, *(f"  {line}" for line in lines)]))
