"""The editor's words: its keys, and the palette beside the map."""

from gunfight.data.record import replace
from gunfight.grid.terrain import DEPLOYMENT, TERRAIN
from gunfight.tui.editor.canvas import look_of
from gunfight.tui.parts.text import Row, Span, fitted

TOOLS = {"b": "brush", "n": "line", "r": "rect", "f": "fill"}
GLYPHS = sorted(TERRAIN, key=lambda glyph: "steel" in TERRAIN[glyph].name)

FOOTER = [
    ("Enter", "draw", "enter"),
    ("Tab", "terrain", "tab"),
    ("1-4", "fighter", "1"),
    ("u", "undo", "u"),
    ("P", "play", "P"),
    ("s", "save", "s"),
    ("?", "keys", "?"),
    ("Esc", "back", "escape"),
]
HELP = (
    "Arrows or the mouse move the cursor. Tab and Shift+Tab, or [ and ], choose terrain; i takes the cursor's.",
    "b, n, r and f choose brush, line, rectangle or fill.",
    "Enter starts a stroke and Enter ends it, or drag the mouse. Space paints one cell. Esc calls a stroke off.",
    "1 to 4 place a fighter of that side, and c a civilian. e equips one, m moves one, and x removes one.",
    "g sets the name, briefing, rules and goals. z resizes.",
    "v shows what the cursor's cell sees, with cover as s, h and S, and whether its room is hard.",
    "u undoes, and U redoes.",
    "P plays it, and B runs a batch of AI fights on it. Both come back here.",
    "s saves, and S saves under another name.",
)


def palette(tool: str, glyph: str, width: int, height: int) -> list[Row]:
    tools = [Span(f" {name}", "bold key" if name == tool else "quiet", key) for key, name in TOOLS.items()]
    # It turns by whole pages, so that a row stays under the mouse that chose it.
    room = len(GLYPHS) if height > len(GLYPHS) else max(1, height - 2)
    top = GLYPHS.index(glyph) // room * room
    rows = [tools]
    for other in GLYPHS[top : top + room]:
        name, click = f"side {other} starts" if other in DEPLOYMENT else TERRAIN[other].name, f"glyph:{other}"
        label = Span(fitted(f" {name}", width - 3), "bold bright on bar" if other == glyph else "", click)
        rows.append([Span("▸" if other == glyph else " ", "key", click), replace(look_of(other), click=click), label])
    if room < len(GLYPHS):
        rows.append([Span("    more…", "key", f"glyph:{(GLYPHS[top + room :] or GLYPHS)[0]}")])
    return rows
