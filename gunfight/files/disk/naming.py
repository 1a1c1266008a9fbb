"""The user's saves and replays, as files in their folder. A new one never takes an old one's name."""

import re
from contextlib import suppress
from datetime import datetime
from itertools import chain, count
from pathlib import Path
from secrets import token_hex
from typing import Literal

from gunfight.data.errors import Mistake
from gunfight.files.disk.folders import user_folder

Shelf = Literal["autosaves", "saves", "replays", "exports", "runs"]

_MOST_LETTERS = 48
_RESERVED_ON_WINDOWS = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)")


def file_stem(name: str) -> str:
    """Turn a name into one that is safe in any file system, keeping letters and digits of any script."""
    stem = re.sub(r"\W+", "-", name)[:_MOST_LETTERS].strip("-") or "fight"
    return f"{stem}-" if _RESERVED_ON_WINDOWS.fullmatch(stem) else stem


def named_path(shelf: Shelf, name: str, suffix: str = ".json") -> Path:
    endings = chain([suffix], (f"-{number}{suffix}" for number in count(2)))
    paths = (user_folder() / shelf / f"{file_stem(name)}{ending}" for ending in endings)
    return next(path for path in paths if not path.exists())


def rename(path: Path, name: str) -> Path:
    """An autosave becomes a named save, since playing on would replace it and its name would be lost."""
    if not re.search(r"\w", name):
        raise Mistake("A name needs a letter or a digit.")
    folder = user_folder() / "saves" if path.parent.name == "autosaves" else path.parent
    new = folder / f"{file_stem(name)}{path.suffix}"
    if new.exists() and new.samefile(path):  # Only the letter case differs, if anything does.
        return path.rename(new)
    folder.mkdir(exist_ok=True)
    try:
        new.touch(exist_ok=False)  # Taking the name first means that nobody else's file can be replaced.
    except FileExistsError:
        raise Mistake(f"There is one called {new.stem} already. Choose another name.") from None
    try:
        return path.replace(new)
    except OSError:
        new.unlink()
        raise


def dated_path(shelf: Shelf, title: str) -> Path:
    """Make a path from the title, the time and a random part, so that two copies of the game never share one."""
    return user_folder() / shelf / f"{file_stem(title)}-{datetime.now():%Y%m%d-%H%M}-{token_hex(3)}.json"


def newest_first(*shelves: Shelf) -> list[Path]:
    dated = []
    for path in (path for shelf in shelves for path in (user_folder() / shelf).glob("*.json")):
        with suppress(OSError):  # Another copy of the game may have just finished that fight.
            dated.append((path.stat().st_mtime_ns, path))
    return [path for _, path in sorted(dated, reverse=True)]
