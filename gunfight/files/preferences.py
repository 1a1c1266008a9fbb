"""The player's settings, kept in the user's folder."""

import json
from pathlib import Path
from typing import Annotated, Literal

from gunfight.data.model import AnyCase, Model, check
from gunfight.data.tables import read_table
from gunfight.files.disk.folders import user_folder
from gunfight.files.disk.writing import write_atomically

Animation = Literal["normal", "fast", "off", "slow"]
ThemeName = Literal["night", "day", "color-blind"]


class Preferences(Model):
    animation: Annotated[Animation, AnyCase] = "normal"
    theme: Annotated[ThemeName, AnyCase] = "night"
    ascii: bool = False
    hints: bool = True
    """Switched off when the first fight has been played to its end."""


def load_preferences() -> Preferences:
    return check(Preferences, read_table(_path()), str(_path())) if _path().is_file() else Preferences()


def save_preferences(preferences: Preferences) -> None:
    write_atomically(_path(), "".join(f"{key} = {json.dumps(value)}\n" for key, value in preferences))


def _path() -> Path:
    return user_folder() / "settings.toml"
