"""Paths as people type them, where no shell has read them first."""

from pathlib import Path

from gunfight.data.errors import Mistake


def typed_path(text: str) -> Path:
    """Turn typed text into a path, reading a leading ~ as the home folder."""
    try:
        return Path(text).expanduser()
    except RuntimeError as error:
        raise Mistake(f"there is no home folder {Path(text).parts[0]}") from error


def is_same_file(one: Path, other: Path) -> bool:
    """Say whether two paths lead to one file, by any link or spelling. If either is missing, they do not."""
    try:
        return one.resolve().samefile(other.resolve())
    except (OSError, RuntimeError):  # Before Python 3.13, a loop of links raises the second.
        return False
