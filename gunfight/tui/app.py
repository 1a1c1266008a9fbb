"""The Textual application: the menu, and whatever screen it was started on."""

from collections.abc import Callable

from textual.screen import Screen

from gunfight.files.preferences import Preferences
from gunfight.tui.menus.main import Menu
from gunfight.tui.parts.shell import Shell


class GunfightApp(Shell):
    CSS_PATH = "gunfight.tcss"

    def __init__(
        self, preferences: Preferences, first: Callable[[], Screen[None]] | None = None, *, ascii_only: bool = False
    ) -> None:
        super().__init__(preferences, ascii_only=ascii_only)
        self._first = first

    def on_mount(self) -> None:
        self.push_screen(Menu())
        if self._first:
            self.push_screen(self._first())
