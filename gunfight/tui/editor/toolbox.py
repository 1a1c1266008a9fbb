"""The tools and the terrain, beside the editor's map. They take clicks, but leave the keys to the map."""

from textual.app import ComposeResult
from textual.containers import HorizontalGroup, Vertical

from gunfight.grid.terrain import DEPLOYMENT, TERRAIN
from gunfight.tui.editor.canvas import look_of
from gunfight.tui.parts.text import Span
from gunfight.tui.parts.widgets import Button, Flow, OptionList

TOOLS = "brush", "line", "rect", "fill"
GLYPHS = sorted(TERRAIN, key=lambda glyph: "steel" in TERRAIN[glyph].name)


class Toolbox(Vertical):
    def __init__(self) -> None:
        super().__init__()
        self._tools = {tool: Button(tool, f"tool({tool!r})") for tool in TOOLS}
        self._terrain = OptionList(map(_shown, GLYPHS))
        for widget in *self._tools.values(), self._terrain:
            widget.can_focus = False

    def compose(self) -> ComposeResult:
        yield from (HorizontalGroup(*self._tools.values()), self._terrain)

    def hold(self, tool: str, glyph: str) -> None:
        self._terrain.highlighted = GLYPHS.index(glyph)
        for name, button in self._tools.items():
            button.set_class(name == tool, "held")


def _shown(glyph: str) -> Flow:
    name = f"side {glyph} starts" if glyph in DEPLOYMENT else TERRAIN[glyph].name
    return Flow(lambda width: [[Span(" "), look_of(glyph), Span(f" {name}")]])
