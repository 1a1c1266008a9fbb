"""The application as its screens know it: the player's settings, applied."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, ClassVar, cast

from textual import events
from textual.app import App
from textual.binding import Binding, BindingType
from textual.dom import DOMNode
from textual.filter import ANSIToTruecolor, LineFilter

from gunfight.data.errors import Mistake
from gunfight.files.preferences import Preferences, save_preferences, settings_path
from gunfight.tui.parts.ascii_filter import AsciiFilter
from gunfight.tui.parts.drawn_screen import LiveScreen
from gunfight.tui.parts.keymap import keymap_from
from gunfight.tui.parts.keys import key_in_words
from gunfight.tui.parts.signals import ending_on_signals
from gunfight.tui.parts.theme import THEMES


class Workbench(LiveScreen[None]):
    """A screen that holds work which is not saved as it goes."""

    @property
    def unsaved(self) -> bool:
        raise NotImplementedError


class Shell(App[None]):
    TITLE = "gunfight"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", id="quit", priority=True, show=False)]

    def __init__(self, preferences: Preferences, *, ascii_only: bool = False) -> None:
        self.preferences, self._ascii_only, self._ascii = preferences, ascii_only, AsciiFilter()
        self.farewell = ""
        """Printed once the terminal has been given back."""
        super().__init__()
        for theme in THEMES:
            self.register_theme(theme)
        # Setting `theme` in the usual way would have every stylesheet read twice before the first frame.
        self.set_reactive(App.theme, preferences.theme)
        self.stylesheet.set_variables(self.get_css_variables())
        self.update_classes({"-dark-mode": self.current_theme.dark, "-light-mode": not self.current_theme.dark}, False)
        self.animation_level = "none"
        self._use_own_keys()

    def _use_own_keys(self) -> None:
        """Raises a `Mistake` if they will not work."""
        self.keymap = keymap_from(self.preferences.keys, str(settings_path()))
        self.set_keymap({binding: ",".join(keys) for binding, keys in self.keymap.items()})

    def on_app_blur(self, event: events.AppBlur) -> None:
        # Textual would give no widget the focus on a page that opens while the player is in another window.
        event.prevent_default()

    def get_key_display(self, binding: Binding) -> str:
        return binding.key_display or key_in_words(binding.key, ascii_only=self.is_ascii)

    async def run_async(self, **options: Any) -> None:
        # Textual's own `exit`, since nobody may be there to say whether unsaved work can be lost.
        with ending_on_signals(lambda status: App.exit(self, return_code=status)):
            await super().run_async(**options)

    @property
    def is_ascii(self) -> bool:
        return self._ascii_only or self.preferences.ascii

    def get_line_filters(self) -> Sequence[LineFilter]:
        # No theme has an ANSI color, so there is none to translate.
        filters = [usual for usual in super().get_line_filters() if not isinstance(usual, ANSIToTruecolor)]
        return [*filters, self._ascii] if self.is_ascii else filters

    def back_to_the_menu(self) -> None:
        """It is the first screen above Textual's own. A fight started from a workbench goes back there instead."""
        [self.screen_stack[1], *self._workbenches][-1].pop_until_active()

    def unless_work_is_lost(self, leave: Callable[[], object]) -> None:
        from gunfight.tui.parts.questions import Confirm  # The first frame of a fight needs none of the widgets.

        def answered(yes: bool | None) -> None:
            if yes:
                self.call_later(leave)

        if any(workbench.unsaved for workbench in self._workbenches):
            question = Confirm("Leave without saving?", ["Your changes would be lost."], "lose them", "stay")
            self.push_screen(question, answered)
        else:
            leave()

    def exit(self, *arguments: Any, **options: Any) -> None:
        self.unless_work_is_lost(partial(super().exit, *arguments, **options))

    @property
    def _workbenches(self) -> list[Workbench]:
        return [screen for screen in self.screen_stack if isinstance(screen, Workbench)]

    def prefer(self, **changes: object) -> str:
        """They apply at once. Returns why they could not be kept for next time, if so."""
        self.preferences = self.preferences.model_copy(update=changes)
        self.theme = self.preferences.theme
        self._use_own_keys()
        for screen in self.screen_stack:
            for widget in screen.query("*"):
                widget.refresh()
        try:
            save_preferences(**changes)
        except OSError as error:
            return f"The settings could not be saved: {error.strerror}."
        except Mistake as mistake:
            return f"The settings could not be saved. {mistake}"
        return ""


def shell_of(node: DOMNode) -> Shell:
    return cast(Shell, node.app)
