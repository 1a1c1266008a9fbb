"""The player's settings, kept in the user's folder."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator

from gunfight.data.model import AnyCase, Model, check
from gunfight.data.names import slug
from gunfight.data.tables import read_table
from gunfight.files.disk.folders import user_folder

Animation = Literal["normal", "fast", "off", "slow"]
ThemeName = Literal["night", "day", "color-blind"]


def _by_binding(table: object, within: str = "") -> object:
    """Without quotes round it, TOML reads `battle.aim` as a table within a table. Keys may be in a list, too."""
    if not isinstance(table, dict):
        return table
    flat: dict[str, object] = {}
    for name, keys in table.items():
        entries = _by_binding(keys, f"{within}{name}.")
        if not isinstance(entries, dict):
            is_a_list = isinstance(keys, list) and all(isinstance(key, str) for key in keys)
            joined = ", ".join("comma" if key == "," else key for key in keys) if is_a_list else keys
            entries = {slug(within + name): joined}
        if twice := entries.keys() & flat.keys():
            raise ValueError(f"gives {min(twice)} twice")
        flat |= entries
    return flat


class Preferences(Model):
    animation: Annotated[Animation, AnyCase] = "normal"
    theme: Annotated[ThemeName, AnyCase] = "night"
    ascii: bool = False
    hints: bool = True
    """Switched off when the first fight has been played to its end."""
    keys: Annotated[dict[str, str], BeforeValidator(_by_binding)] = {}  # noqa: RUF012 (Pydantic copies it.)
    """By the id of a binding, its keys with commas between. The screens check them, since they know the bindings."""


def settings_path() -> Path:
    return user_folder() / "settings.toml"


def load_preferences() -> Preferences:
    path = settings_path()
    return check(Preferences, read_table(path), str(path)) if path.is_file() else Preferences()


def save_preferences(**changes: object) -> None:
    """The rest of the file stays as it is, comments and all. Raises a `Mistake` if it cannot be read."""
    from gunfight.files.editing.toml_editing import rewritten, save_text  # It is slow to import, and seldom needed.

    path = settings_path()
    table, text = (read_table(path), path.read_text("utf-8-sig")) if path.is_file() else ({}, "")
    save_text(path, rewritten(text, table | changes).lstrip("\n"))
