"""The whole log, with the dice and the rules behind the chosen line."""

from gunfight.data.record import replace
from gunfight.engine.ruleset.book import ORIGINS, BookEntry
from gunfight.engine.ruleset.protocol import Rules
from gunfight.match.log.lines import Line, Tone
from gunfight.tui.parts.book_page import BookPage
from gunfight.tui.parts.page import Page
from gunfight.tui.parts.text import Row, Span, fitted, row, wrapped

INKS = {
    Tone.PLAIN: "",
    Tone.QUIET: "quiet",
    Tone.NOTICE: "warn",
    Tone.GOOD: "good",
    Tone.BAD: "bad",
    Tone.HEADING: "bold bright",
}


def log_tail(lines: list[Line], width: int, height: int) -> list[Row]:
    """The newest lines. Where there is little room, moves give way to what matters more."""
    numbered = list(enumerate(lines))
    if height < 6:
        numbered = [(index, line) for index, line in numbered[-40:] if line.tone is not Tone.QUIET]
    rows = [
        [replace(spans[0], click=f"line:{index}")]
        for index, line in numbered[-height:]
        for spans in wrapped(line.text, width, INKS[line.tone], indent=" ", hang="  ")
    ]
    return rows[-height:] if height > 0 else []


def _linked(rule: BookEntry, width: int) -> list[Row]:
    rows = wrapped(f"{rule.name.capitalize()} ({ORIGINS[rule.origin]}): {rule.text}", width, "quiet", "  ", "  ")
    return [[replace(spans[0], click=f"book:{rule.name}")] for spans in rows]


class LogPage(Page[None]):
    MOST_WIDTH = 110

    def __init__(self, lines: list[Line], rules: Rules, chosen: int | None = None) -> None:
        super().__init__(
            "The log",
            {"escape": ("Esc", "back"), "L": ("", ""), "enter": ("Enter", "rule book"), "↑↓": ("↑↓", "open a line")},
        )
        self._lines, self._rules = lines, rules
        latest = next((index for index in reversed(range(len(lines))) if lines[index].dice), len(lines) - 1)
        self._chosen, self._skipped = latest if chosen is None else chosen, 0

    def scroll_by(self, rows: int) -> None:
        """Down goes through a line's dice, if they do not all fit, before it goes on to the next line."""
        if rows == 1 and self._overflow > self._skipped:
            self._skipped = min(self._skipped + 5, self._overflow)
        else:
            self._chosen, self._skipped = max(0, min(self._chosen + rows, len(self._lines) - 1)), 0

    def press(self, key: str) -> None:
        if key.startswith("line:"):
            self._chosen, self._skipped = int(key.removeprefix("line:")), 0
            self.redraw()
        elif key == "enter" or key.startswith("book:"):
            first = next((rule.name for rule in self._lines[self._chosen].rules), "")
            self.app.push_screen(BookPage(self._rules.name, self._rules.book, key.partition(":")[2] or first))
        elif key != "↑↓":
            self.dismiss()

    def body(self, width: int, height: int) -> list[Row]:
        line = self._lines[self._chosen]
        opened = wrapped(line.text, width, "bold bright on bar", hang="  ")
        opened += [spans for dice in line.dice for spans in wrapped(dice, width, "key", "  ", "  ")]
        opened += [spans for rule in line.rules for spans in _linked(rule, width)]
        self._overflow = max(0, len(opened) - height)
        opened = opened[self._skipped :][:height]
        room = height - len(opened)
        after = min(len(self._lines) - self._chosen - 1, max(room // 3, room - self._chosen))
        first = max(0, self._chosen - (room - after))

        def closed(index: int) -> Row:
            other = self._lines[index]
            return [Span(fitted(other.text, width), INKS[other.tone], f"line:{index}")]

        rows = [*map(closed, range(first, self._chosen)), *opened]
        rows += map(closed, range(self._chosen + 1, self._chosen + 1 + after))
        return rows + [row()] * (height - len(rows))
