"""A report as Markdown."""

import re

from gunfight.lab.report.model import Bars, Part, Report, Table
from gunfight.lab.report.text import drawn

# An underscore inside a word is harmless, and is left. A name that looks like an address would become a link.
_MARKUP = re.compile(r"[\\`*\[\]<>&#|~$@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=\b[Ww]{3})\.")
_STARTS_A_LIST = re.compile(r"^(\d*)([-+=.)])(?=[\s=-]|$)")


def as_markdown(report: Report) -> str:
    blocks = [f"# {_escaped(report.title)}", _paragraph(report.finding), *map(_paragraph, report.notes)]
    for section in report.sections:
        blocks += [f"## {_escaped(section.title)}", _paragraph(section.finding)]
        for part in section.parts:
            blocks += [_paragraph(part.caption), _part(part)]
        blocks.append("\n".join(f"- {_paragraph(note)}" for note in section.notes))
    if report.command:
        blocks += ["## To repeat this", _as_typed(report.command.splitlines())]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _part(part: Part) -> str:
    table = part.table if isinstance(part, Bars) else part
    return _table(table) if isinstance(table, Table) else _as_typed(drawn(part))


def _table(table: Table) -> str:
    headings, *rows = (f"| {' | '.join(map(_escaped, row))} |" for row in (table.headings, *table.rows))
    sides = ("---" if table.is_words(column) else "--:" for column in range(len(table.headings)))
    return "\n".join([headings, f"|{'|'.join(sides)}|", *rows])


def _as_typed(lines: list[str]) -> str:
    """Indented, a block has no fence that a name could close."""
    return "\n".join(f"    {line}" for line in lines)


def _paragraph(text: str) -> str:
    return _STARTS_A_LIST.sub(r"\1\\\2", _escaped(text))


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
