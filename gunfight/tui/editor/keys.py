"""The editor's keys, and the page that lists them."""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from gunfight.tui.parts.bound_screen import BACK
from gunfight.tui.parts.dialog import Dialog
from gunfight.tui.parts.text import Row, Span, fitted, wrapped
from gunfight.tui.parts.widgets import Flow, Label, Scroller

_KEY_WIDTH, _COLUMN_WIDTH = 10, 48


def _key(keys: str, name: str, action: str, does: str, in_the_footer: str = "") -> Binding:
    return Binding(keys, action, in_the_footer or does, bool(in_the_footer), tooltip=does, id=f"editor.{name}")


EDITOR_KEYS: list[BindingType] = [
    _key("enter", "draw", "draw", "start a stroke, or end it", "draw"),
    _key("space", "dab", "dab", "paint one cell"),
    _key("tab,right_square_bracket", "next_terrain", "terrain(1)", "next terrain", "terrain"),
    _key("shift+tab,left_square_bracket", "previous_terrain", "terrain(-1)", "previous terrain"),
    _key("i", "sample", "sample", "take the terrain under the cursor"),
    _key("b", "brush", "tool('brush')", "draw with the brush"),
    _key("n", "line", "tool('line')", "draw lines"),
    _key("r", "rectangle", "tool('rect')", "draw rectangles"),
    _key("f", "fill", "tool('fill')", "fill an area"),
    _key("1", "side_1", "place(0)", "place a fighter of side 1", "fighter"),
    *(_key(str(n), f"side_{n}", f"place({n - 1})", f"place a fighter of side {n}") for n in (2, 3, 4)),
    _key("c", "civilian", "place(None)", "place a civilian"),
    _key("e", "equip", "equip", "equip the fighter under the cursor"),
    _key("m", "carry", "carry", "move the fighter under the cursor"),
    _key("x", "remove", "remove", "remove the fighter under the cursor"),
    _key("g", "goals", "goals", "name, briefing, rules and goals"),
    _key("z", "resize", "resize", "resize the map"),
    _key("v", "sight", "sight", "show sight and cover from the cursor"),
    _key("u", "undo", "step(-1)", "undo", "undo"),
    _key("U", "redo", "step(1)", "redo"),
    _key("P", "play", "play", "play it, and come back here", "play"),
    _key("B", "batch", "simulate", "run a batch of AI fights on it"),
    _key("s", "save", "save", "save", "save"),
    _key("S", "save_as", "save_as", "save under another name"),
    _key("question_mark", "keys", "keys", "list these keys", "keys"),
    _key("left,h", "left", "nudge(-1, 0)", "cursor left"),
    _key("right,l", "right", "nudge(1, 0)", "cursor right"),
    _key("up,k", "up", "nudge(0, -1)", "cursor up"),
    _key("down,j", "down", "nudge(0, 1)", "cursor down"),
    Binding("shift+left", "nudge(-5, 0)", show=False),
    Binding("shift+right", "nudge(5, 0)", show=False),
    Binding("shift+up", "nudge(0, -5)", show=False),
    Binding("shift+down", "nudge(0, 5)", show=False),
    BACK,
]


class KeysPage(Dialog[None]):
    DEFAULT_CLASSES = "wide"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter,question_mark", "back", show=False), BACK]

    def __init__(self, keys: Sequence[tuple[str, str]]) -> None:
        """Each is a key, and what it does."""
        super().__init__("The editor's keys")
        self._keys = keys

    def body(self) -> ComposeResult:
        yield Scroller(Label(Flow(self._rows)))

    def _rows(self, width: int) -> list[Row]:
        across = max(1, width // _COLUMN_WIDTH)
        down, room = -(-len(self._keys) // across), width // across - _KEY_WIDTH
        cells = [[Span(fitted(key, _KEY_WIDTH), "bold key"), Span(fitted(does, room))] for key, does in self._keys]
        mouse = wrapped(
            "Dragging the mouse draws too. Shift with an arrow moves the cursor five cells.", width, "quiet"
        )
        return [*mouse, [], *([span for cell in cells[line::down] for span in cell] for line in range(down))]
