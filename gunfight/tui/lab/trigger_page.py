"""Pulling the trigger on the firing range: the dice of each ruleset, as they fall."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from gunfight.data.errors import Mistake
from gunfight.data.names import spoken
from gunfight.engine.attack.tree import SHOOTER
from gunfight.engine.ruleset.protocol import Rules
from gunfight.engine.state.events import Harmed
from gunfight.lab.firing_range import Question, answer
from gunfight.lab.trials import roll_once
from gunfight.lab.unused import unused
from gunfight.match.log.wording import has_words, in_full
from gunfight.match.rematch import fresh_seed
from gunfight.tui.parts.bound_screen import BACK
from gunfight.tui.parts.dialog import Dialog
from gunfight.tui.parts.shell import shell_of
from gunfight.tui.parts.text import Row, wrapped
from gunfight.tui.parts.widgets import Flow, Label, Scroller

_SECONDS_A_LINE = 0.12


class TriggerPage(Dialog[None]):
    DEFAULT_CLASSES = "wide"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "again", "again", id="menu.start"), BACK]

    def __init__(self, rulesets: list[Rules], question: Question) -> None:
        super().__init__(spoken(question.weapon).capitalize())
        self._rulesets, self._question, self._dice = rulesets, question, Label()
        self._fire()

    def body(self) -> ComposeResult:
        yield Scroller(self._dice)

    def on_mount(self) -> None:
        self.set_interval(_SECONDS_A_LINE, self._reveal)
        self.draw()

    def action_again(self) -> None:
        self._fire()
        self.redraw()

    def draw(self) -> None:
        if shell_of(self).preferences.animation == "off":
            self._shown = len(self._lines)
        self._dice.update(Flow(self._rows))

    def _rows(self, width: int) -> list[Row]:
        lines = [wrapped(text, width, ink, "" if "key" in ink else "  ", "  ") for text, ink in self._lines]
        # Lines to come keep their room, so that the page holds still.
        return [spans if number < self._shown else [] for number, rows in enumerate(lines) for spans in rows]

    def _reveal(self) -> None:
        if self._shown < len(self._lines):
            self._shown += 1 + len(self._lines) // 30
            self.redraw()

    def _fire(self) -> None:
        self._lines: list[tuple[str, str]] = []
        self._shown = 0
        for rules in self._rulesets:
            try:
                shot = roll_once(answer(rules, self._question), fresh_seed())
            except Mistake:
                continue
            outcome = "the target drops" if shot.drop else f"{shot.damage} damage" if shot.hit else "a miss"
            self._lines.append((f"{rules.name}: {outcome}", "bold key"))
            if names := unused(rules, self._question):
                self._lines.append((f"Could not use {', '.join(names)}.", "bad"))
            for roll in filter(has_words, shot.rolls):
                name = "the shooter" if roll.fighter == SHOOTER else "the target"
                text = in_full(roll, name, rules.book.soak(roll.rule))
                self._lines.append((text, "good" if isinstance(roll, Harmed) else ""))
