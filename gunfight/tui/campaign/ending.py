"""The end of a run: its story."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType

from gunfight.campaign.saving import SavedRun
from gunfight.campaign.squad import is_won
from gunfight.tui.campaign.rows import STORY_WIDTH, story_rows
from gunfight.tui.parts.bound_screen import BACK
from gunfight.tui.parts.lettering import in_big_letters
from gunfight.tui.parts.menu_screen import MenuScreen
from gunfight.tui.parts.shell import shell_of
from gunfight.tui.parts.text import Row, Span, row
from gunfight.tui.parts.widgets import Flow, Label, Scroller


class EndingScreen(MenuScreen):
    BINDINGS: ClassVar[list[BindingType]] = [BACK]

    def __init__(self, saved: SavedRun) -> None:
        campaign, run = saved.campaign, saved.run
        super().__init__(f"{campaign.name} · seed {run.seed}, under {campaign.spec.name}, against {run.enemy}")
        self._saved, self.trouble = saved, saved.trouble

    def body(self) -> ComposeResult:
        yield Scroller(Label(Flow(self._rows)), id="stage")

    def on_unmount(self) -> None:
        shell_of(self).farewell = self._saved.trouble

    def _rows(self, width: int) -> list[Row]:
        campaign, run, room = self._saved.campaign, self._saved.run, min(width, STORY_WIDTH)
        word, ink = ("victory", "good") if is_won(campaign, run) else ("the end", "bad")
        letters = in_big_letters(word, 1, ascii_only=shell_of(self).is_ascii)
        rows = [[], *(row(line.center(room), ink) for line in letters), [], *story_rows(campaign, run, room)]
        return [[Span(" " * ((width - room) // 2)), *spans] for spans in rows]
