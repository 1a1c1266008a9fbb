"""What every screen is built on: it draws, and takes input, only while it is open."""

from pathlib import Path
from typing import Generic, TypeVar

from textual import events
from textual.geometry import Region
from textual.screen import Screen
from textual.strip import Strip

Answer = TypeVar("Answer")
STYLESHEET = Path(__file__).parents[1] / "gunfight.tcss"
"""For the `CSS_PATH` of a screen of widgets. A battle has no need of it, and starts sooner without."""


class LiveScreen(Screen[Answer], Generic[Answer]):
    """A screen fills its widgets in `draw`, and anyone may ask for that at any time with `redraw`."""

    @property
    def is_open(self) -> bool:
        """Whether its widgets are all there.

        Textual still delivers a screen's queued messages after it has been closed, or while the game is ending.
        By then its widgets may be gone, or may never have been mounted.
        """
        return self.is_mounted and self.is_attached and self.app.is_running and self in self.app.screen_stack

    def draw(self) -> None:
        """Bring whatever can change up to date."""

    def redraw(self) -> None:
        if self.is_open:
            self.draw()

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        event.refresh_styles = False  # They cannot have changed, and a form has hundreds of widgets.

    async def on_event(self, event: events.Event) -> None:
        # A second Esc, queued behind the one that closed this screen, would close the screen below it too.
        if self.is_open or not isinstance(event, events.InputEvent):
            await super().on_event(event)


class DrawnScreen(LiveScreen[Answer], Generic[Answer]):
    """One that is made of panels alone, which are drawn to the size of the terminal."""

    def render_lines(self, crop: Region) -> list[Strip]:
        """The panels cover every cell, so painting the screen under them would only slow the cursor."""
        return []

    def fit(self) -> None:
        """Size the widgets for the terminal."""

    def redraw(self) -> None:
        if self.outer_size:  # Until it has been laid out, there is no room to draw in.
            super().redraw()

    def on_compose(self) -> None:
        self.fit()
        self.screen_layout_refresh_signal.subscribe(self, self._redraw_under_a_page)

    def on_resize(self) -> None:
        if self.is_open:
            self.fit()
            self.call_after_refresh(self.redraw)

    def _redraw_under_a_page(self, screen: Screen[Answer]) -> None:
        """There, `call_after_refresh` waits for the page's layout and not for this screen's."""
        if not self.is_active:
            self.redraw()
