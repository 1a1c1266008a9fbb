"""Passing the keyboard in a hot-seat game: the curtain, and the recap that opens a turn."""

from gunfight.match.log.lines import Line
from gunfight.tui.battle.pages.log import INKS
from gunfight.tui.parts.page import Page
from gunfight.tui.parts.text import Row, wrapped


class Curtain(Page[None]):
    """Hides the field. It takes `y`, not Enter, so that the last player's keys cannot lift it."""

    def __init__(self) -> None:
        super().__init__("The fight goes on", {})
        self._ready = False

    def hand_to(self, name: str) -> None:
        self._ready, self._heading, self._keys = True, f"{name} to move", {"y": ("y", "I have the keyboard")}
        self.redraw()

    def body(self, width: int, height: int) -> list[Row]:
        return wrapped("Pass the keyboard, and look away." if self._ready else "The other sides are moving.", width)


class Recap(Page[None]):
    def __init__(self, title: str, lines: list[Line]) -> None:
        super().__init__(title, {"enter": ("Enter", "go on"), "escape": ("", "")})
        self.lines = lines

    def body(self, width: int, height: int) -> list[Row]:
        rows = [spans for line in self.lines for spans in wrapped(line.text, width, INKS[line.tone], hang="  ")]
        return rows or wrapped("You have seen and heard nothing.", width, "quiet")
