"""Finding a map, a scenario or house rules by bundled name, by name in the user's folder, or by path."""

import os
from importlib.resources import files
from pathlib import Path
from typing import Literal

from platformdirs import user_data_path

from gunfight.data.errors import Mistake
from gunfight.data.names import slug, unknown

Kind = Literal["maps", "scenarios", "rules"]

_WORDS = {"maps": "map", "scenarios": "scenario", "rules": "ruleset"}
_NOT_HOUSE_RULES = "book", "common"


def user_folder() -> Path:
    return Path(os.environ.get("GUNFIGHT_HOME") or user_data_path("gunfight", appauthor=False))


def is_bundled(path: Path) -> bool:
    return any(path.parent == Path(str(files(f"gunfight.{kind}"))) for kind in _WORDS)


def named_files(kind: Kind) -> dict[str, Path]:
    """A bundled name always means the bundled file, so that nothing changes a yardstick unseen."""
    bundled = sorted(Path(str(files(f"gunfight.{kind}"))).glob("*.toml"))
    found = {path.stem: path for path in bundled if kind != "rules" or path.stem not in _NOT_HOUSE_RULES}
    for path in sorted((user_folder() / kind).glob("*")):
        if path.suffix.lower() == ".toml":
            found.setdefault(slug(path.stem), path)
    return found


def locate(kind: Kind, name: str, near: Path = Path(), also_known: tuple[str, ...] = ()) -> Path:
    """`near` is the folder that a relative path starts from."""
    known = named_files(kind)
    if slug(name) in known:
        return known[slug(name)]
    path = near / os.path.expanduser(name)  # noqa: PTH111 - Path.expanduser raises on an unknown user
    if os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises on a name that is too long
        return path
    if path.suffix or Path(name).name != name:
        raise Mistake(f"there is no {_WORDS[kind]} file {str(path)!r}")
    raise Mistake(unknown(_WORDS[kind], name, [*also_known, *known]))
