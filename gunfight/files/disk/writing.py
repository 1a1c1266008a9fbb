"""Writing a file so that a crash leaves either the old one or the new, whole."""

import errno
import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryFile


def write_atomically(path: Path, text: Iterable[str]) -> None:
    """A link is written through, and a file that is replaced keeps its permissions."""
    pieces = [text] if isinstance(text, str) else text
    _refuse_if_protected(path)
    if _is_a_stream(path):
        with path.open("w", encoding="utf-8", newline="") as file:
            file.writelines(pieces)
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{token_hex(8)}.part")
    try:
        with partial.open("w", encoding="utf-8", newline="") as file:
            with suppress(OSError):  # There may be no old file, and some disks keep no permissions.
                shutil.copymode(path, partial)
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def check_writable(path: Path) -> None:
    """Raises the `OSError` that writing there would, as far as that can be known without changing anything."""
    _refuse_if_protected(path)
    if not _is_a_stream(path):
        nearest_folder = next((folder for folder in path.resolve().parents if folder.exists()), path)
        TemporaryFile(dir=nearest_folder).close()


def _refuse_if_protected(path: Path) -> None:
    """Renaming one file over another would pay no heed to its being read-only."""
    try:
        path.stat()
    except FileNotFoundError:
        return
    if not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))


def _is_a_stream(path: Path) -> bool:
    """A device or a pipe, such as /dev/null, must never be replaced by a file."""
    return path.exists() and not path.is_file()
