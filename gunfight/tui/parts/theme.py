"""The colors. The stylesheet and the widgets that draw their own lines both name them."""

import re
from functools import lru_cache

from rich.style import Style
from textual.theme import Theme

_NIGHT = {
    "text-plain": "#d8d4c8",
    "quiet": "#8b8f98",
    "faint": "#4c515b",
    "bright": "#ffffff",
    "token": "#ffffff",
    "on-key": "#14161a",
    "key": "#f2c14e",
    "good": "#8fd18a",
    "bad": "#ff8272",
    "warn": "#ffb454",
    "page": "#14161a",
    "bar": "#262a32",
    "friend": "#8cc8ff",
    "friend-paper": "#1f5aa6",
    "friend-done": "#2a3c58",
    "chosen-paper": "#7cc0ff",
    "enemy": "#ff9a8a",
    "enemy-paper": "#b0332a",
    "civilian": "#d9b8ff",
    "civilian-paper": "#6a4a94",
    "unlit": "#0e0f12",
    "lit": "#26261f",
    "reach": "#1f3140",
    "fire-paper": "#4d3014",
    "zone-paper": "#47201f",
    "room-paper": "#3a2547",
    "safe-paper": "#1f3a24",
    "floor": "#66655a",
    "stone": "#a5a7ab",
    "brick": "#bf6a4c",
    "wood": "#b48c54",
    "steel": "#86a0b8",
    "sand": "#c9b783",
    "glass": "#8fd8e0",
    "leaf": "#6fa85c",
    "water": "#5e8fb0",
    "drum": "#ff6b4a",
}
_STOCK = {
    "block-cursor-background": "friend-done",
    "block-cursor-foreground": "bright",
    "block-cursor-blurred-background": "bar",
    "block-hover-background": "bar",
    "border": "key",
    "border-blurred": "faint",
    "footer-background": "bar",
    "footer-key-foreground": "key",
    "input-cursor-background": "key",
    "input-cursor-foreground": "on-key",
    "scrollbar": "faint",
    "scrollbar-hover": "quiet",
    "scrollbar-active": "key",
    "scrollbar-background": "bar",
    "scrollbar-background-hover": "bar",
    "scrollbar-background-active": "bar",
    "scrollbar-corner-color": "bar",
}
"""The variables of Textual's own widgets, and which of our colors each takes."""


def _theme(name: str, changes: str = "", *, dark: bool = True) -> Theme:
    colors = _NIGHT | dict(pair.split("=") for pair in changes.split())
    return Theme(
        name=name,
        dark=dark,
        primary=colors["friend"],
        accent=colors["key"],
        success=colors["good"],
        warning=colors["warn"],
        error=colors["bad"],
        foreground=colors["text-plain"],
        background=colors["page"],
        surface=colors["bar"],
        panel=colors["bar"],
        variables=colors | {theirs: colors[ours] for theirs, ours in _STOCK.items()},
    )


NIGHT = _theme("night")
DAY = _theme(
    "day",
    """text-plain=#2b2a26 quiet=#63666d faint=#a9a79f bright=#000000 key=#8a5a00 on-key=#ffffff good=#1e7028 bad=#b3261e
    warn=#a85400 page=#f7f4ec bar=#e4dfd1 friend=#14529e friend-done=#c3d3ea enemy=#b3261e civilian=#6a3ba3
    chosen-paper=#0b3d7a unlit=#cfccc4 lit=#fdfbf3 reach=#d6e8fb fire-paper=#fbdcb4 zone-paper=#f8cfc9
    room-paper=#e8d8f6 safe-paper=#d3ebcf floor=#a19c8a stone=#5c5f66 brick=#a8482a wood=#8a5f24 steel=#46657f
    sand=#8f7a3a glass=#1a7f8c leaf=#3c7a2a water=#2f6c96 drum=#d13a14""",
    dark=False,
)
# Blue against orange, and nothing that rests on red against green.
COLOR_BLIND = _theme(
    "color-blind",
    """good=#6cb6ff bad=#ffa24d warn=#f5e642 key=#f5e642 enemy=#ffa24d enemy-paper=#b35400 civilian=#e6e6e6
    civilian-paper=#666666 zone-paper=#4d3014 fire-paper=#454214 safe-paper=#1c3550 room-paper=#3a3a3a leaf=#4fae9b""",
)
THEMES = NIGHT, DAY, COLOR_BLIND

_ATTRIBUTES = "bold", "italic", "underline", "reverse", "on"


def dimmed(ink: str) -> str:
    """With each of its colors halfway to that of the unlit ground."""
    return " ".join(word if word in _ATTRIBUTES else word + "+unlit" * len(word.split("+")) for word in ink.split())


def in_colors(ink: str, theme: str) -> str:
    """`ink` reads like "bold friend on bar". "wood+unlit" is an even mix, and "dim wood" is short for it."""
    colors = _colors_of(theme)
    words = re.sub(r"dim (\S+)", lambda found: dimmed(found[1]), ink).split()
    return " ".join(word if word in _ATTRIBUTES else _mixed([colors[c] for c in word.split("+")]) for word in words)


@lru_cache(maxsize=4096)
def style_of(ink: str, theme: str, paper: str = "") -> Style:
    return Style.parse(in_colors(f"text-plain on page {paper} {ink}", theme))


def _colors_of(theme: str) -> dict[str, str]:
    return next(known.variables for known in THEMES if known.name == theme)


def _mixed(colors: list[str]) -> str:
    channels = zip(*(bytes.fromhex(color.removeprefix("#")) for color in colors), strict=True)
    return "#" + bytes(sum(channel) // len(colors) for channel in channels).hex()
