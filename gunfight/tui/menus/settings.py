"""The player's settings. Each applies as it is changed."""

from typing import get_args

from gunfight.files.content.deployment import deploy
from gunfight.files.content.scenarios import load_scenario
from gunfight.files.disk.folders import BUNDLED
from gunfight.files.preferences import Animation, Preferences, ThemeName
from gunfight.tui.menus.keys import KeysScreen
from gunfight.tui.parts.form import Form, Item
from gunfight.tui.parts.picture import picture, starting_marks
from gunfight.tui.parts.shell import shell_of
from gunfight.tui.parts.text import Row

_SWITCH = "off", "on"


class SettingsForm(Form):
    LABEL_WIDTH = 10

    def __init__(self, preferences: Preferences) -> None:
        super().__init__("Settings", **{key: _SWITCH[v] if isinstance(v, bool) else v for key, v in preferences})
        self._sample = deploy(load_scenario(BUNDLED + "market-day")).lineup

    def items(self) -> list[Item]:
        return [
            self.choice("Animation", get_args(Animation), "Any key skips an animation, too.", "animation"),
            self.choice("Theme", get_args(ThemeName), "With NO_COLOR set, every theme is drawn in grays.", "theme"),
            self.choice("ASCII", _SWITCH, "For terminals and fonts that lack box-drawing characters.", "ascii"),
            self.choice("Hints", _SWITCH, "One line of advice during a fight.", "hints"),
            Item("Keys", about="Change what any key does.", run=lambda: self.app.push_screen(KeysScreen())),
        ]

    def changed(self, name: str) -> None:
        value = self.values[name]
        self.trouble = shell_of(self).prefer(**{name: value == "on" if name in ("ascii", "hints") else value})

    def preview(self, width: int, height: int) -> list[Row]:
        return picture(self._sample.board, width, height, starting_marks(self._sample))
