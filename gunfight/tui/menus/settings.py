"""The player's settings. Each applies as it is changed."""

from functools import partial
from typing import Any, ClassVar, get_args

from textual.app import ComposeResult
from textual.binding import BindingType

from gunfight.data.errors import Mistake
from gunfight.files.content.deployment import deploy
from gunfight.files.content.scenarios import load_scenario
from gunfight.files.disk.folders import BUNDLED
from gunfight.files.preferences import Animation, Preferences, ThemeName
from gunfight.tui.menus.keys import KeysScreen
from gunfight.tui.parts.bound_screen import BACK
from gunfight.tui.parts.fields import Choice, FormField, Toggle
from gunfight.tui.parts.form import Form
from gunfight.tui.parts.map_preview import map_preview
from gunfight.tui.parts.picture import starting_marks
from gunfight.tui.parts.shell import shell_of
from gunfight.tui.parts.widgets import Button

_ASCII = "For fonts that lack box-drawing characters, and terminals that draw them too wide for the map to line up."


class SettingsForm(Form):
    BINDINGS: ClassVar[list[BindingType]] = [BACK]

    def __init__(self, now: Preferences) -> None:
        super().__init__("Settings")
        self._keys: dict[FormField[Any], str] = {
            Choice("Animation", get_args(Animation), now.animation, "Any key skips an animation, too."): "animation",
            Choice("Theme", get_args(ThemeName), now.theme, "With NO_COLOR set, each is drawn in grays."): "theme",
            Toggle("ASCII", now.ascii, _ASCII): "ascii",
            Toggle("Hints", now.hints, "One line of advice during a fight."): "hints",
        }
        self.summary = "Change what any key does."
        sample = deploy(load_scenario(BUNDLED + "market-day")).lineup
        self.preview.depict(partial(map_preview, sample.board, marks=starting_marks(sample)))

    def fields(self) -> ComposeResult:
        yield from (*self._keys, Button("Keys", "keys"))

    def action_keys(self) -> None:
        self.open(KeysScreen())

    def changed(self, field: FormField[Any]) -> None:
        if trouble := shell_of(self).prefer(**{self._keys[field]: field.value}):
            raise Mistake(trouble)
