"""Finding a map, a scenario or house rules by name in the user's folder, by bundled name, or by path."""

import os
from importlib.resources import files
from pathlib import Path
from typing import Literal

from platformdirs import user_data_path

from gunfight.data.errors import Mistake
from gunfight.data.names import slug, unknown

Kind = Literal["maps", "scenarios", "rules"]

BUNDLED = "bundled:"
"""Put before a name, it means the game's own, even if the user has a file of that name."""

_WORDS = {"maps": "map", "scenarios": "scenario", "rules": "ruleset"}
_NOT_HOUSE_RULES = "book", "keys", "shared"


def user_folder() -> Path:
    return Path(os.environ.get("GUNFIGHT_HOME") or user_data_path("gunfight", appauthor=False))


def is_bundled(path: Path) -> bool:
    return any(path.parent.resolve() == _bundled_folder(kind).resolve() for kind in _WORDS)


def bundled_files(kind: Kind) -> dict[str, Path]:
    paths = sorted(_bundled_folder(kind).glob("*.toml"))
    return {path.stem: path for path in paths if kind != "rules" or path.stem not in _NOT_HOUSE_RULES}


def own_files(kind: Kind | Literal["bestiary", "campaigns"]) -> dict[str, Path]:
    """Return the files of this kind in the user's folder, by name."""
    found: dict[str, Path] = {}
    for path in sorted((user_folder() / kind).glob("*")):
        # `gunfight rules osr --toml > osr.toml` makes an empty file before it asks for the name.
        if path.suffix.lower() == ".toml" and path.is_file() and path.stat().st_size:
            found.setdefault(slug(path.stem), path)
    return found


def named_files(kind: Kind) -> dict[str, Path]:
    """Return all files of this kind, by name. The user's file wins, so a name added to the game never hides one."""
    return bundled_files(kind) | own_files(kind)


def plain_name(name: str) -> str:
    """Return the name in the form in which names are compared, without any `bundled:` before it."""
    return slug(slug(name).removeprefix(BUNDLED))


def names_own_file(kind: Kind, name: str) -> bool:
    return not slug(name).startswith(BUNDLED) and slug(name) in own_files(kind)


def as_meant_in(path: Path, name: str) -> str:
    """A name that is written in a bundled file means a bundled one. A path stays as it is."""
    return BUNDLED + plain_name(name) if is_bundled(path) and not Path(name).suffix else name


def locate(kind: Kind, name: str, near: Path = Path(), also_known: tuple[str, ...] = ()) -> Path:
    """Find a file by its name or its path, or raise a `Mistake`. A relative path starts from the folder `near`."""
    known = bundled_files(kind) if slug(name).startswith(BUNDLED) else named_files(kind)
    if plain_name(name) in known:
        return known[plain_name(name)]
    path = near / os.path.expanduser(name)  # noqa: PTH111 - Path.expanduser raises on an unknown user
    if os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises on a name that is too long
        return path
    if path.suffix or Path(name).name != name:
        raise Mistake(f"there is no {_WORDS[kind]} file {str(path)!r}")
    raise Mistake(unknown(_WORDS[kind], name, [*also_known, *known]))


def _bundled_folder(kind: str) -> Path:
    return Path(str(files(f"gunfight.{kind}")))
