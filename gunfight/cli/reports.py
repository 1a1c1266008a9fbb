"""Printing a report, and writing the files that `--csv` and `--report` ask for."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gunfight.cli.common import write_file
from gunfight.data.errors import Mistake, harmless

if TYPE_CHECKING:
    from gunfight.lab.report.model import Report

ReportFile = Annotated[
    Path | None,
    typer.Option(
        "--report", metavar="FILE", dir_okay=False, help="Write a page if it ends in .html, or else Markdown."
    ),
]


def print_report(report: "Report", *, ascii_only: bool) -> None:
    """Charts are also kept to ASCII where the output's encoding may lack their lines."""
    from gunfight.lab.report.text import as_text

    is_unicode = (sys.stdout.encoding or "utf-8").lower().startswith("utf")
    typer.echo(harmless(as_text(report, ascii_only=ascii_only or not is_unicode)))


class Exports:
    def __init__(self, csv: Path | None, report: Path | None) -> None:
        """The paths are checked at once, so that no time is spent on results that could not be kept."""
        self._csv, self._report = csv, report = _checked(csv), _checked(report)
        if csv and report and csv.resolve() == report.resolve() and not csv.is_char_device():
            raise Mistake(f"--csv and --report both name {csv}; give each a file of its own")

    @contextmanager
    def afterwards(self, rows: Iterable[str], report: Callable[[], "Report"]) -> Iterator[None]:
        """The files are written on leaving the block, each whether or not the block or the other one failed."""
        from gunfight.lab.report.writing import written_for

        with ExitStack() as exports:
            if page := self._report:
                exports.callback(lambda: _export(page, written_for(page, report())))
            if self._csv:
                exports.callback(_export, self._csv, rows)
            yield


def _checked(path: Path | None) -> Path | None:
    from gunfight.files.disk.exporting import check_export
    from gunfight.files.disk.typed_paths import typed_path

    if path is None:
        return None
    path = typed_path(str(path))  # A shell leaves the ~ as it is in --csv=~/fights.csv.
    check_export(path)
    return path


def _export(path: Path, text: Iterable[str]) -> None:
    from gunfight.files.disk.exporting import check_export

    check_export(path)  # Something may have been saved there in the meantime.
    write_file(path, text)
