"""A report as one HTML page, which has no script and fetches nothing."""

from collections.abc import Iterator
from html import escape
from importlib.metadata import version
from importlib.resources import files

from gunfight.lab.report.model import Bars, HeatMap, Part, Report, Section, Table
from gunfight.lab.report.svg import as_svg


def as_page(report: Report) -> str:
    return "\n".join(filter(None, _page(report))) + "\n"


def _page(report: Report) -> Iterator[str]:
    yield '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">'
    yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
    yield _element("title", report.title)
    yield f"<style>\n{files(__package__).joinpath('page.css').read_text('utf-8')}</style>\n</head>\n<body>\n<main>"
    yield _element("h1", report.title)
    yield _element("p", report.finding, "finding")
    yield from (_element("p", note, "note") for note in report.notes)
    for section in report.sections:
        yield from _section(section)
    if report.command:
        yield f"<section>\n<h2>To repeat this</h2>\n<pre>{_element('code', report.command)}</pre>\n</section>"
    yield _element("footer", f"Made with gunfight {version('gunfight')}.")
    yield "</main>\n</body>\n</html>"


def _section(section: Section) -> Iterator[str]:
    yield from ("<section>", _element("h2", section.title), _element("p", section.finding))
    for part in section.parts:
        yield from ("<figure>", _element("figcaption", part.caption), *_part(part), "</figure>")
    if section.notes:
        yield from ("<ul>", *(_element("li", note) for note in section.notes), "</ul>")
    yield "</section>"


def _part(part: Part) -> Iterator[str]:
    if isinstance(part, Table):
        yield from _table(part)
        return
    yield f'<div class="chart" role="img" aria-label="{escape(part.caption)}">{as_svg(part)}</div>'
    if isinstance(part, HeatMap):
        yield _element("p", f"{part.legend.removesuffix('.')}.", "note")
    elif isinstance(part, Bars) and part.table:
        yield from ("<details>\n<summary>The figures</summary>", *_table(part.table), "</details>")


def _table(table: Table) -> Iterator[str]:
    def row(cells: tuple[str, ...], tag: str) -> str:
        kinds = ("words" if table.is_words(column) else "figure" for column in range(len(cells)))
        written = (f'<{tag} class="{kind}">{escape(text)}</{tag}>' for kind, text in zip(kinds, cells, strict=True))
        return f"<tr>{''.join(written)}</tr>"

    yield f'<div class="table"><table>\n<thead>{row(table.headings, "th")}</thead>\n<tbody>'
    yield from (row(cells, "td") for cells in table.rows)
    yield "</tbody>\n</table></div>"


def _element(tag: str, text: str, kind: str = "") -> str:
    """Nothing at all, if there is no text."""
    attribute = f' class="{kind}"' if kind else ""
    return f"<{tag}{attribute}>{escape(text)}</{tag}>" if text else ""
