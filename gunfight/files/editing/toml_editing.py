"""Changing a hand-written TOML file, and leaving the rest of it as its author wrote it.

An edit is made on plain tables, and `rewritten` then changes only the text that differs. tomlkit's documents
cannot do that: beside dotted keys or scattered tables they put new keys in the wrong table.
"""

import codecs
import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from gunfight.data.errors import FileMistake, Mistake
from gunfight.data.names import slug
from gunfight.data.tables import MOST_BYTES, Table
from gunfight.files.disk.writing import write_atomically
from gunfight.files.editing.toml_layout import Address, Piece, pieces_of
from gunfight.files.editing.toml_writing import is_list_of_tables, key_text, line_text, section_text, value_text

_ONLY_A_COMMENT = re.compile(r"[ \t]*(#.*)?\n")


def rewritten(text: str, wanted: Table) -> str:
    """The text, changed to say `wanted`. Keys match however they are spelled."""
    written = tomllib.loads(text)
    if _same(written, wanted):
        return text
    document = _Document(text)
    document.update((), written, wanted)
    try:
        if _same(tomllib.loads(document.text), wanted):
            return document.text
    except tomllib.TOMLDecodeError as error:
        raise Mistake(f"That change cannot be written as TOML: {error}") from error
    raise Mistake("That change cannot be written in this file's layout.")


def under_header(text: str, header: str, *, apart_from: str) -> str:
    """Put a file's keys, which have no header yet, under one. The key `apart_from` stays above it."""
    document = _Document(text)
    lines = [piece for piece in document.pieces if piece.kind == "line"]
    first = next(piece for piece in lines if slug(str(piece.address[0])) != apart_from)
    above = ""
    for piece in lines:
        if slug(str(piece.address[0])) == apart_from and piece.start > first.start:
            start, end = document.line_start(piece.start), document.line_end(piece.end)
            above = document.text[start:end]
            document.splice(start, end, "")
    at = document.line_start(first.start)
    above = document.text[:at] + above
    return f"{above.rstrip()}\n\n[{header}]\n{document.text[at:]}".lstrip("\n")


def remove(table: Table, keys: Sequence[str]) -> None:
    """Take a key out of plain tables. A table that is left empty goes too."""
    key, inner = slug(keys[0], "_"), keys[1:]
    if not inner:
        table.pop(key, None)
    elif isinstance(table.get(key), dict):
        remove(table[key], inner)
        if not table[key]:
            del table[key]


def save_text(path: Path, text: str) -> None:
    """With the line ends and byte-order mark of the file that it replaces."""
    old = path.read_bytes() if path.is_file() else b""
    if b"\r\n" in old:
        text = text.replace("\n", "\r\n")
    if old.startswith(codecs.BOM_UTF8):
        text = "\ufeff" + text
    if len(text.encode()) > MOST_BYTES:
        raise FileMistake(str(path), [("", "would be over the limit of 1 MB for a hand-written file")])
    write_atomically(path, text)


def _same(one: Any, other: Any) -> bool:
    return bool(_comparable(one) == _comparable(other))


def _comparable(value: Any) -> Any:
    """Python would take 1 for true, and nan for unlike itself."""
    if isinstance(value, dict):
        return {slug(key): _comparable(item) for key, item in value.items()}
    return [_comparable(item) for item in value] if isinstance(value, list) else repr(value)


class _Document:
    def __init__(self, text: str) -> None:
        self.text = text if text.endswith("\n") else text + "\n"
        self.pieces = pieces_of(self.text)

    def update(self, address: Address, old: Any, new: Any) -> None:
        if _same(old, new):
            return
        own = self._piece_at(address)
        if isinstance(old, dict) and isinstance(new, dict):
            self._update_table(address, old, new)
        elif isinstance(old, list) and isinstance(new, list) and (own or is_list_of_tables(new)):
            self._update_list(address, old, new)
        elif own and own.kind == "line" and not own.home and isinstance(new, dict):
            # A table at the top reads better under a header. The line's comment stays where it was.
            comment = self.text[own.end : self.line_end(own.end)].strip()
            self.splice(own.start, self.line_end(own.end), comment and f"{comment}\n")
            self._add(address, new)
        elif own and own.kind != "header":
            self.splice(own.value_start, own.end, value_text(new))
        else:
            self._drop(address)
            self._add(address, new)

    def splice(self, start: int, end: int, new: str) -> None:
        self.text = self.text[:start] + new + self.text[end:]
        self.pieces = pieces_of(self.text)

    def line_start(self, at: int) -> int:
        return self.text.rfind("\n", 0, at) + 1

    def line_end(self, at: int) -> int:
        """Just past the newline."""
        return self.text.index("\n", at) + 1

    def _update_table(self, address: Address, old: Table, new: Table) -> None:
        spellings = {slug(key): key for key in old}
        for key, value in new.items():
            if (written := spellings.pop(slug(key), None)) is None:
                self._add((*address, key), value)
            else:
                self.update((*address, written), old[written], value)
        for written in spellings.values():
            self._drop((*address, written))
        if address and not self._under(address):  # A table that only its keys implied has gone with the last of them.
            self._add(address, {})

    def _update_list(self, address: Address, old: list[Any], new: list[Any]) -> None:
        kept = list(old)
        while len(kept) > len(new):
            gone = next((index for index, item in enumerate(new) if not _same(kept[index], item)), len(new))
            self._drop((*address, gone))
            del kept[gone]
        for index, item in enumerate(new):
            if index < len(kept):
                self.update((*address, index), kept[index], item)
            else:
                self._add((*address, index), item)

    def _add(self, address: Address, value: Any) -> None:
        """It is written in the way that its neighbors are."""
        parent = address[:-1]
        own, family = self._piece_at(parent), self._under(parent)
        # These have a key that is written in the parent itself, or dotted from further out.
        siblings = [piece for piece in family if piece.kind != "header" and len(piece.home) <= len(parent)]
        is_table = isinstance(value, dict) or is_list_of_tables(value)
        if parent and not family:
            self._add(parent, {address[-1]: value})
        elif own and own.kind != "header":
            self._add_inline(own.address, address, value)
        elif siblings and siblings[-1].kind == "inline":
            self._add_inline(siblings[-1].home, address, value)
        elif siblings and siblings[-1].home != parent:
            self._add_dotted(siblings[-1], address, value)
        elif not parent and is_table:
            self.splice(len(self.text), len(self.text), section_text(address, value))
        elif own and not (is_table and all(isinstance(key, str) for key in address)):
            self._add_after((siblings or [own])[-1], line_text(address[-1:], value))
        elif not parent and siblings:
            self._add_after(siblings[-1], line_text(address, value))
        elif not parent:
            self.splice(0, 0, line_text(address, value))
        else:
            section = section_text(address, value) if is_table else section_text(parent, {str(address[-1]): value})
            self._add_after(max(family, key=lambda piece: piece.end), section)

    def _add_after(self, piece: Piece, lines: str) -> None:
        at = self.line_end(piece.end)
        self.splice(at, at, lines)

    def _add_dotted(self, sibling: Piece, address: Address, value: Any) -> None:
        if isinstance(value, dict) and value:
            for key, item in reversed(value.items()):
                self._add_dotted(sibling, (*address, key), item)
        else:
            self._add_after(sibling, line_text(address[len(sibling.home) :], value))

    def _add_inline(self, home: Address, address: Address, value: Any) -> None:
        key = key_text(address[len(home) :])
        entry = f"{key} = {value_text(value)}" if key else value_text(value)
        if not (entries := self._entries_of(home)):
            at = self._under(home)[0].value_start + 1
            self.splice(at, at, f" {entry} " if key else entry)
            return
        last = entries[-1]
        end = last.end if last.comma is None else last.comma + 1
        if self._has_own_lines(last.start, end):
            indent, at = self.text[self.line_start(last.start) : last.start], self.line_end(end)
            comma = "," if last.comma is None else ""
            self.splice(end, at, f"{comma}{self.text[end:at]}{indent}{entry},\n")
        else:
            self.splice(last.end, last.end, f", {entry}")

    def _drop(self, address: Address) -> None:
        """A comment beside what goes, goes with it. One on a line of its own stays."""
        outermost = [
            piece for piece in self._under(address) if piece.kind != "inline" or len(piece.home) < len(address)
        ]
        # From the last, so that each cut leaves the earlier pieces where they were, and the text valid.
        for start in reversed([piece.start for piece in outermost]):
            self._drop_piece(next(piece for piece in self.pieces if piece.start == start))

    def _drop_piece(self, piece: Piece) -> None:
        start, end = piece.start, piece.end if piece.comma is None else piece.comma + 1
        earlier = [entry for entry in self._entries_of(piece.home) if entry.start < start]
        if self._has_own_lines(start, end):
            start, end = self.line_start(start), self.line_end(end)
            if piece.kind == "header" and self.text.endswith("\n\n", 0, start):
                start -= 1
        elif piece.comma is not None:
            end = len(self.text) - len(self.text[end:].lstrip(" \t"))
        elif earlier and "\n" not in self.text[earlier[-1].end : start]:
            start = earlier[-1].end
        self.splice(start, end, "")

    def _has_own_lines(self, start: int, end: int) -> bool:
        return not self.text[self.line_start(start) : start].strip() and bool(_ONLY_A_COMMENT.match(self.text, end))

    def _piece_at(self, address: Address) -> Piece | None:
        return next((piece for piece in self.pieces if piece.address == address), None)

    def _under(self, address: Address) -> list[Piece]:
        return [piece for piece in self.pieces if piece.address[: len(address)] == address]

    def _entries_of(self, home: Address) -> list[Piece]:
        return [piece for piece in self.pieces if piece.kind == "inline" and piece.home == home]
