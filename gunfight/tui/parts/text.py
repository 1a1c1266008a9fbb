"""Styled text as plain data. Nothing is ever read as markup, so a name such as `[b]` stays a name."""

import re
from collections.abc import Iterable

from rich.cells import cell_len, chop_cells, set_cell_size

from gunfight.data.record import Record, replace

_UP_TO_A_BREAK = re.compile(r".+(?: |(?<=[^\W\d]{2}-)(?=[^\W\d])|(?=[\u3040-\u9fff]))")
"""A line may end at a space, at a hyphen within a word, or before a Chinese or Japanese character."""
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+")


class Span(Record):
    text: str
    ink: str = ""
    click: str = ""
    """What a click on it means, if anything."""


Row = list[Span]


def row(text: str = "", ink: str = "") -> Row:
    return [Span(text, ink)]


def width_of(spans: Iterable[Span]) -> int:
    return cell_len("".join([span.text for span in spans]))


def fitted(text: str, width: int) -> str:
    """Padded or cut to exactly `width` columns."""
    if cell_len(text) > width > 0:
        return set_cell_size(text, width - 1) + "…"
    return set_cell_size(text, max(width, 0))


def clipped(text: str, width: int) -> str:
    return fitted(text, width).rstrip()


def wrapped(text: str, width: int, ink: str = "", indent: str = "", hang: str = "") -> list[Row]:
    """By columns, of which a wide character takes two. Each line starts with `indent`, and later ones `hang` too."""
    rows, rest, margin = list[Row](), _UNPRINTABLE.sub(" ", text).rstrip(), indent
    while rest:
        room, cut = max(width - len(margin), 2), len(rest)
        if cell_len(rest) > room:
            fits = len(chop_cells(rest[: 2 * room], room)[0])
            cut = found.end() if (found := _UP_TO_A_BREAK.match(rest, 0, fits + 1)) else max(fits, 1)
        rows.append(row(margin + rest[:cut].rstrip(), ink))
        rest, margin = rest[cut:].lstrip(), indent + hang
    return rows


def one_line(text: str) -> str:
    """Line ends, tabs and control characters become spaces."""
    return _UNPRINTABLE.sub(" ", text.strip("\r\n"))


def spread(left: Row, right: Row, width: int, ink: str = "", fill: str = " ") -> Row:
    """`right` is set against the right edge. The last span of `left` gives way if they would meet."""
    room = width - width_of(right) - width_of(left[:-1])
    if left and width_of(left[-1:]) > room:
        left = [*left[:-1], replace(left[-1], text=fitted(left[-1].text, room))]
    return [*left, Span(fill * (width - width_of(left) - width_of(right)), ink), *right]


def gauge(left: int, full: int, width: int = 8, ink: str = "") -> Row:
    filled = max(0, -(-left * width // full))
    ink = ink or ("good" if 2 * left > full else "warn" if 4 * left > full else "bad")
    return [Span("■" * filled, ink), Span("□" * (width - filled), "faint")]
