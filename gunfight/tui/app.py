"""The Textual application: the menu, and whatever screen it was started on."""

from collections.abc import Callable

from textual import events
from textual.screen import Screen

from gunfight.files.preferences import Preferences
from gunfight.tui.parts.drawn_screen import LiveScreen
from gunfight.tui.parts.shell import Shell


class GunfightApp(Shell):
    CSS = "Screen { overflow: hidden; }"

    def __init__(
        self, preferences: Preferences, first: Callable[[], Screen[None]] | None = None, *, ascii_only: bool = False
    ) -> None:
        super().__init__(preferences, ascii_only=ascii_only)
        self._first = first

    def on_mount(self) -> None:
        if self._first:
            self.push_screen(MenuToCome())
            self.push_screen(self._first())
        else:
            self.push_screen(_menu())

    def on_ready(self) -> None:
        # This has the first frame shown now. Textual would keep it until its next tick.
        self.screen.post_message(events.Resize(self.size, self.size))


class MenuToCome(LiveScreen[None]):
    """It keeps the menu's place under a screen that was opened from the command line."""

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        if self.is_open and self.app.screen is self:
            self.app.switch_screen(_menu())


def _menu() -> Screen[None]:
    from gunfight.tui.menus.main import Menu  # The first frame of a fight needs none of its widgets.

    return Menu()
