"""Where each header and value stands in the text of a TOML file. The text must be valid, and end in a newline."""

import re
import tomllib
from functools import lru_cache
from typing import Literal

from gunfight.data.record import Record

Address = tuple[str | int, ...]
"""The way to a value from the top of the file: keys as they are spelled there, and indexes into lists."""

_SHORT_STRING = r""""(?:\\.|[^"\\])*"|'[^']*'"""
_LONG_STRING = r'"""(?:\\.|[^\\])*?"{3,5}' + r"|'''.*?'{3,5}"
_DOTTED_KEY = rf"(?:{_SHORT_STRING}|[\w. \t-])+"

_HEADER = re.compile(rf"(\[\[?)({_DOTTED_KEY})\]\]?")
_KEY_AND_EQUALS = re.compile(rf"({_DOTTED_KEY})=\s*")
_SIMPLE_VALUE = re.compile(rf"{_LONG_STRING}|{_SHORT_STRING}|[^,\]}}#\n]*[^,\]}}#\s]", re.DOTALL)
_SPACE_AND_COMMENTS = re.compile(r"(?:\s|#.*)*")


class Piece(Record):
    kind: Literal["header", "line", "inline"]
    """A [header], a `key = value` on a line of its own, or an entry between brackets or braces."""
    address: Address
    home: Address
    """Of the header or the brackets that it stands in. A dotted key's address is longer by several keys."""
    start: int
    value_start: int
    end: int
    comma: int | None = None
    """Where the comma after an inline entry is."""


def pieces_of(text: str) -> list[Piece]:
    """In the order in which they start."""
    return sorted(_Scanner(text).pieces(), key=lambda piece: piece.start)


class _Scanner:
    def __init__(self, text: str) -> None:
        self._text, self._at = text, 0
        self._found: list[Piece] = []
        self._newest: dict[Address, int] = {}  # For each array of tables, the index of its last table so far.

    def pieces(self) -> list[Piece]:
        section: Address = ()
        while next_letter := self._peek():
            start = self._at
            if next_letter == "[":
                section = self._header()
                self._found.append(Piece("header", section, section, start, start, self._at))
            else:
                address = (*section, *self._key())
                value_start = self._value(address)
                self._found.append(Piece("line", address, section, start, value_start, self._at))
        return self._found

    def _header(self) -> Address:
        brackets, dotted = self._take(_HEADER).groups()
        *outer, last = _split(dotted)
        address: Address = ()
        for key in outer:
            address += (key,)
            if address in self._newest:
                address += (self._newest[address],)
        address += (last,)
        if brackets == "[[":
            self._newest[address] = self._newest.get(address, -1) + 1
            address += (self._newest[address],)
        return address

    def _key(self) -> tuple[str, ...]:
        return _split(self._take(_KEY_AND_EQUALS)[1])

    def _value(self, address: Address) -> int:
        """Pass over it, and return where it started."""
        start = self._at
        if self._text[start] in "[{":
            self._entries(address)
        else:
            self._take(_SIMPLE_VALUE)
        return start

    def _entries(self, home: Address) -> None:
        is_list, count = self._text[self._at] == "[", 0
        self._at += 1
        while self._peek() not in "]}":
            start = self._at
            address = (*home, count) if is_list else (*home, *self._key())
            value_start = self._value(address)
            end, comma = self._at, None
            if self._peek() == ",":
                comma = self._at
                self._at += 1
            self._found.append(Piece("inline", address, home, start, value_start, end, comma))
            count += 1
        self._at += 1

    def _peek(self) -> str:
        """Move on to the next character that means anything, and return it. It is empty at the end."""
        self._take(_SPACE_AND_COMMENTS)
        return self._text[self._at : self._at + 1]

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str]:
        match = pattern.match(self._text, self._at)
        assert match, "the text is valid TOML"
        self._at = match.end()
        return match


@lru_cache
def _split(dotted: str) -> tuple[str, ...]:
    keys, table = [], tomllib.loads(f"{dotted} = {{}}")
    while table:
        key, table = table.popitem()
        keys.append(key)
    return tuple(keys)
