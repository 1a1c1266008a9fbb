"""`sim`: the AI plays a scenario many times."""

import sys
from collections.abc import Iterable
from contextlib import ExitStack, closing
from pathlib import Path
from signal import SIGINT, getsignal, signal
from textwrap import fill
from threading import Event
from typing import TYPE_CHECKING, Annotated

import typer

from gunfight.cli.common import MOST_SEED, AsJson, Levels, ManyRules, ScenarioName, print_json, write_file
from gunfight.cli.rules import warn_of_ignored_keys
from gunfight.data.errors import Mistake, harmless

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
    from gunfight.files.content.battlefields import open_battlefield
    from gunfight.files.content.house_rules import load_rules
    from gunfight.lab.batch import Batch, all_cores, variants_of
    from gunfight.lab.findings import Findings

    csv, report = _export_path(csv), _export_path(report)
    if csv and report and csv.resolve() == report.resolve() and not csv.is_char_device():
        raise Mistake(f"--csv and --report both name {csv}; give each a file of its own")
    loaded = open_battlefield(scenario)
    specs = [*map(load_rules, rules or [])] or [loaded.rules]
    variants = variants_of(specs, settings or [])
    for spec in specs:
        warn_of_ignored_keys(spec.build())
    findings = Findings(Batch(loaded, variants, range(seed, seed + fights), parse_levels(ai)))
    try:
        _run(findings, jobs or all_cores())
    except Mistake:
        _hand_over(findings, csv, report, as_json=as_json, show_map=show_map)
        raise
    _hand_over(findings, csv, report, as_json=as_json, show_map=show_map)
    if findings.fights < fights:
        typer.echo(f"Stopped after {findings.fights} of {fights} fights.", err=True)
        raise typer.Exit(_INTERRUPTED)


def _export_path(path: Path | None) -> Path | None:
    """Checked before the batch, so that no time is spent on results that could not be kept."""
    from gunfight.files.disk.exporting import check_export
    from gunfight.files.disk.typed_paths import typed_path

    if path is None:
        return None
    path = typed_path(str(path))  # A shell leaves the ~ as it is in --csv=~/fights.csv.
    check_export(path)
    return path


def _run(findings: "Findings", jobs: int) -> None:
    """Ctrl+C stops it and keeps the fights that are over. A second one leaves the program."""
    from gunfight.lab.batch import run_batch

    stop, hidden, usual = Event(), not sys.stderr.isatty(), getsignal(SIGINT)

    def interrupt(*_: object) -> None:
        signal(SIGINT, usual)
        stop.set()

    signal(SIGINT, interrupt)
    try:
        with (
            closing(run_batch(findings.batch, jobs, stop)) as fights,
            typer.progressbar(fights, len(findings.batch.seeds), file=sys.stderr, hidden=hidden) as bar,
        ):
            for results in bar:
                findings.add(results)
    finally:
        signal(SIGINT, usual)


def _hand_over(findings: "Findings", csv: Path | None, report: Path | None, *, as_json: bool, show_map: bool) -> None:
    from gunfight.lab.exports import as_csv, as_markdown, as_records
    from gunfight.lab.report import fallen_map, sections

    if not findings.fights:
        if as_json:
            print_json([])
        return
    # The files are written on leaving this block, each whether or not the printing or the other one failed.
    with ExitStack() as afterwards:
        if report:
            afterwards.callback(_export, report, as_markdown(findings))
        if csv:
            afterwards.callback(_export, csv, as_csv(findings))
        if as_json:
            print_json(as_records(findings))
        else:
            maps = [fallen_map(findings, totals) for totals in findings.totals] if show_map else []
            typer.echo(harmless("\n\n".join(map(_in_words, [*sections(findings), *maps]))))


def _export(path: Path, text: Iterable[str]) -> None:
    from gunfight.files.disk.exporting import check_export

    check_export(path)  # Something may have been saved there while the batch ran.
    write_file(path, text)


def _in_words(section: "Section") -> str:
    from gunfight.lab.report import laid_out

    verdict = fill(section.verdict, _WIDTH, initial_indent="  ", subsequent_indent="  ")
    notes = [fill(note, _WIDTH, initial_indent="  - ", subsequent_indent="    ") for note in section.notes]
    lines = [*(label + text for label, text in laid_out(section, _WIDTH - 2)), *section.plot]
    return "\n".join(filter(None, [section.title, verdict, *notes, *(f"  {line}" for line in lines)]))
