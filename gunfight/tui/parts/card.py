"""A card: rows that give way, least important first, when there is no room for them all."""

from enum import IntEnum

from gunfight.data.record import replace
from gunfight.tui.parts.text import Row, row, wrapped


class Need(IntEnum):
    TRIVIA = -1
    SPACE = 0
    EXTRA = 1
    USEFUL = 2
    VITAL = 3


class Card:
    def __init__(self, width: int) -> None:
        self.width = width
        self._rows: list[tuple[Need, Row]] = []

    def add(self, spans: Row, need: Need = Need.VITAL) -> None:
        self._rows.append((need, spans))

    def say(self, text: str, ink: str = "", need: Need = Need.VITAL, hang: str = "", click: str = "") -> None:
        for spans in wrapped(text, self.width, ink, hang=hang):
            self.add([replace(span, click=click) for span in spans], need)

    def gap(self) -> None:
        self.add(row(), Need.SPACE)

    def rows(self, height: int) -> list[Row]:
        ranked = sorted(range(len(self._rows)), key=lambda index: -self._rows[index][0])
        return [self._rows[index][1] for index in sorted(ranked[: max(height, 0)])]
