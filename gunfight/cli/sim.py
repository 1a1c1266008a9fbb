"""`sim`: the AI plays a scenario many times."""

import sys
from contextlib import closing
from pathlib import Path
from signal import SIGINT, getsignal, signal
from threading import Event
from typing import TYPE_CHECKING, Annotated

import typer

from gunfight.cli.common import MOST_SEED, AsJson, Levels, ManyRules, ScenarioName, Sweeps, print_json
from gunfight.cli.play import Ascii
from gunfight.cli.reports import Exports, ReportFile, print_report
from gunfight.cli.rules import warn_of_ignored_keys
from gunfight.data.errors import Mistake

if TYPE_CHECKING:
    from gunfight.lab.findings import Findings

_INTERRUPTED = 130
_PROGRESS_WIDTH = 60


def sim(
    scenario: ScenarioName,
    rules: ManyRules = None,
    settings: Sweeps = None,
    tried: Annotated[
        str, typer.Option("--try", metavar="KEY=VALUE", help="Compare the rules with and without this house rule.")
    ] = "",
    foes: Annotated[
        list[str] | None,
        typer.Option(metavar="'N NAME'", help="From the bestiary, in place of the second side. Repeatable."),
    ] = None,
    worth: Annotated[
        str, typer.Option(metavar="tactics|rules", help="Play again without each tactic, or each written rule.")
    ] = "",
    fights: Annotated[
        int | None, typer.Option("-n", "--fights", min=1, max=10**6, metavar="FIGHTS", help="[default: 100]")
    ] = None,
    margin: Annotated[
        float | None, typer.Option(metavar="POINTS", help="Run until win rates are known this closely: 0.5 to 25.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, max=MOST_SEED, metavar="N", help="Fight k has seed N + k.")] = 0,
    ai: Levels = "veteran",
    also_ai: Annotated[
        list[str] | None, typer.Option(metavar="LEVEL", help="Repeat a comparison with this AI. Repeatable.")
    ] = None,
    jobs: Annotated[int | None, typer.Option(min=1, max=60, metavar="N", help="[default: one a core]")] = None,
    show_map: Annotated[bool, typer.Option("--map", help="Show where fighters fell.")] = False,
    as_json: AsJson = False,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Write a row a fight.")] = None,
    report: ReportFile = None,
    ascii_only: Ascii = False,
) -> None:
    """Let the AI play every side, many times over. Several rules are compared on the same seeds."""
    from gunfight.lab.answers.fights import fights_report
    from gunfight.lab.batch import all_cores
    from gunfight.lab.batch_order import BatchOrder
    from gunfight.lab.exports import as_csv, as_records
    from gunfight.lab.findings import Findings

    exports = Exports(csv, report)
    order = BatchOrder(
        scenario,
        rules=tuple(rules or ()),
        settings=tuple(settings or ()),
        tried=tried,
        foes=tuple(foes or ()),
        worth=worth,
        ai=ai,
        also_ai=tuple(also_ai or ()),
        fights=fights,
        margin=margin,
        seed=seed,
    )
    findings = Findings(order.batch(), order)
    for spec in {variant.spec.lineage: variant.spec for variant in reversed(findings.batch.variants)}.values():
        warn_of_ignored_keys(spec.build())

    def hand_over() -> None:
        if not findings.fights:
            if as_json:
                print_json([])
            return
        with exports.afterwards(as_csv(findings), lambda: fights_report(findings, to_publish=True)):
            if as_json:
                print_json(as_records(findings))
            else:
                print_report(fights_report(findings, with_maps=show_map), ascii_only=ascii_only)

    try:
        _run(findings, jobs or all_cores())
    except Mistake:
        hand_over()
        raise
    hand_over()
    if not findings.is_done:
        typer.echo(f"Stopped after {findings.fights} of {findings.wanted} fights.", err=True)
        raise typer.Exit(_INTERRUPTED)


def _run(findings: "Findings", jobs: int) -> None:
    """Ctrl+C stops it and keeps the fights that are over. A second one leaves the program."""
    from gunfight.lab.answers.fights import progress
    from gunfight.lab.batch import run_batch

    stop, usual = Event(), getsignal(SIGINT)

    def interrupt(*_: object) -> None:
        signal(SIGINT, usual)
        stop.set()

    signal(SIGINT, interrupt)
    try:
        with closing(run_batch(findings.batch, jobs, stop)) as fights:
            _show(progress(findings))
            for results in fights:
                findings.add(results)
                if findings.is_done:
                    break
                _show(progress(findings))
    finally:
        signal(SIGINT, usual)
        _show("")


def _show(news: str) -> None:
    """On one line of a terminal, over what was there."""
    if sys.stderr.isatty():
        typer.echo(f"\r{news:{_PROGRESS_WIDTH}}\r", err=True, nl=False)
