"""`--ascii`: one filter on everything drawn, so that no widget has to know about it."""

import unicodedata
from functools import cache

from rich.cells import cell_len
from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter

_PLAIN = {
    "#": "█■▇▀▉╧╤",
    "%": "▓┷┯╍",
    "=": "▒▆╽",
    "x": "▄×✓",
    "+": "▐▌┌┐└┘├┤┬┴┼╭╮╰╯†╔╗",
    "-": "╸╺─━□▃−▔═",
    "|": "│┃▊▎▏▕▋▍║",
    "/": "╱",
    "\\": "╲",
    "X": "╳",
    '"': "┄┆",
    ":": "╪░∷",
    "o": "▤◎┰┸",
    "&": "ψ",
    "~": "≈",
    "t": "╥",
    "c": "▟▙",
    "*": "◆•✶▅",
    ".": "·▂…",
    ",": "∙",
    ";": "∗",
    "_": "▁●",
    "^": "▴▲↑",
    "v": "▾▼↓",
    ">": "▸►→›",
    "<": "◄◂←‹",
    "!": "○",
    "'": "◇",
    "`": "°",
    "@": "§",
    "s": "◔",
    "h": "◑",
    "S": "◕",
}
_BY_GLYPH = {glyph: plain for plain, glyphs in _PLAIN.items() for glyph in glyphs}


class AsciiFilter(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [s if s.text.isascii() else s._replace(text=in_ascii(s.text)) for s in segments]


def in_ascii(text: str) -> str:
    return "".join(map(_plain, text))


@cache
def _plain(char: str) -> str:
    """As wide as the character that it stands for."""
    bare = _BY_GLYPH.get(char) or unicodedata.normalize("NFKD", char)[0]
    return (bare if bare.isascii() else "?") * cell_len(char)
