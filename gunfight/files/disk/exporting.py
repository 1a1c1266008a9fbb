"""Where an export may be written: never over a map, a scenario, house rules or a save."""

from codecs import BOM_UTF8
from pathlib import Path

from gunfight.data.errors import FileMistake, Mistake
from gunfight.data.tables import MOST_BYTES, read_table
from gunfight.files.disk.kinds import kind_of
from gunfight.files.disk.writing import check_writable


def check_export(path: Path) -> None:
    """Raises a `Mistake` if the path cannot be written, or holds something that must be kept."""
    try:
        check_writable(path)
        kind = _kind_to_keep(path) if path.is_file() else None
    except OSError as error:
        raise Mistake(f"{path}: cannot be written: {error.strerror}") from error
    if kind:
        raise Mistake(f"{path}: looks like a {kind}, which an export never replaces; give another name")


def _kind_to_keep(path: Path) -> str | None:
    """Return the kind of user's file that this is, or None if it may be replaced. One with mistakes still counts."""
    with path.open("rb") as file:
        start = file.read(MOST_BYTES).removeprefix(BOM_UTF8).lstrip()
    if start.startswith(b"{"):
        return "save, a replay or a battle map"
    try:
        kind = kind_of(read_table(path))
    except FileMistake:
        kind = None
    if not kind and path.resolve().suffix.lower() == ".toml":
        return "map, a scenario or a house-rules file"
    return kind
