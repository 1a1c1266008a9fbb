"""The Textual application."""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import App
from textual.binding import Binding, BindingType
from textual.filter import LineFilter

from gunfight.files.preferences import Preferences
from gunfight.match.autosave import Autosave
from gunfight.match.match import Match
from gunfight.tui.ascii_filter import AsciiFilter
from gunfight.tui.battle import BattleScreen
from gunfight.tui.seat import Seat
from gunfight.tui.theme import NIGHT


class GunfightApp(App[None]):
    TITLE = "gunfight"
    CSS_PATH = "gunfight.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", id="quit", priority=True, show=False)]

    def __init__(self, match: Match, autosave: Autosave, preferences: Preferences, *, ascii_only: bool = False) -> None:
        self._extra_filters = [AsciiFilter()] if ascii_only else []
        super().__init__()
        self._fight = Seat(match, autosave), preferences
        self.register_theme(NIGHT)
        self.theme = NIGHT.name

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *self._extra_filters]

    def on_mount(self) -> None:
        self.push_screen(BattleScreen(*self._fight))
