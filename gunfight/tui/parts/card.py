"""A card: rows that give way, least important first, when there is no room for them all."""

import re
from enum import IntEnum
from functools import lru_cache

from gunfight.tui.parts.text import Row, Span, fitted, row, wrapped

_LONG_PASSAGE = 4
"""Lines. Anything shorter is shown whole or not at all."""
_BAD_BREAK, _TIE = re.compile(r" (?=\S{1,3}\.?$)|(?<=\b\d) (?=[A-Z])"), "\N{NO-BREAK SPACE}"
"""Before a short last word, and between an enemy's number and their name."""


class Need(IntEnum):
    TRIVIA = -1
    SPACE = 0
    EXTRA = 1
    USEFUL = 2
    WORKING = 3
    """How a figure comes about, which the log will also tell."""
    VITAL = 4


class Card:
    def __init__(self, width: int) -> None:
        self.width = width
        self._passages: list[tuple[Need, list[Row]]] = []

    def add(self, spans: Row, need: Need = Need.VITAL) -> None:
        self._passages.append((need, [spans]))

    def say(self, text: str, ink: str = "", need: Need = Need.VITAL, hang: str = "", click: str = "") -> None:
        if lines := _said(text, self.width, ink, hang, click):
            self._passages.append((need, lines))

    def extend(self, other: "Card") -> None:
        self._passages += other._passages

    def gap(self) -> None:
        if self._passages and self._passages[-1][0] is not Need.SPACE:
            self.add(row(), Need.SPACE)

    def height(self, need: Need) -> int:
        """The lines taken by all that is needed this much or more."""
        return sum(len(rows) for own, rows in self._passages if own >= need)

    def rows(self, height: int) -> list[Row]:
        kept: dict[int, list[Row]] = {}
        for index, (_, rows) in sorted(enumerate(self._passages), key=lambda pair: -pair[1][0]):
            if len(rows) <= height:
                kept[index] = rows
            elif height > 0 and len(rows) >= _LONG_PASSAGE:
                last = rows[height - 1][0]
                kept[index] = [*rows[: height - 1], [Span(fitted(f"{last.text}…", self.width), last.ink)]]
            height -= len(kept.get(index, ()))
        return [spans for index in sorted(kept) for spans in kept[index]]


@lru_cache(maxsize=64)
def _said(text: str, width: int, ink: str, hang: str, click: str) -> list[Row]:
    rows = wrapped(_BAD_BREAK.sub(_TIE, text), width, ink, hang=hang)
    return [[Span(span.text.replace(_TIE, " "), span.ink, click) for span in spans] for spans in rows]
