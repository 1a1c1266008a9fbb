"""What the battle and the replay share: a field to draw on, frames to play on it, and controls."""

from collections.abc import Callable, Mapping
from functools import cached_property, partial
from typing import Any, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding

from gunfight.data.errors import Mistake
from gunfight.engine.queries.view import View
from gunfight.engine.state.commands import Illegal
from gunfight.engine.state.events import Event
from gunfight.grid.board import Board
from gunfight.grid.terrain import Cell
from gunfight.tui.battle.control import Control, KeyNames, Link
from gunfight.tui.battle.field import bars
from gunfight.tui.battle.field.layout import Field
from gunfight.tui.battle.field.playback import Playback
from gunfight.tui.battle.field.scenery import Scenery
from gunfight.tui.battle.pace import Pace
from gunfight.tui.parts.drawn_screen import DrawnScreen
from gunfight.tui.parts.keys import is_a_chord, is_a_modifier, pressed
from gunfight.tui.parts.palette import Entry
from gunfight.tui.parts.panel import Panel
from gunfight.tui.parts.shell import shell_of
from gunfight.tui.parts.text import Row

_SLOWNESS = {"off": 0, "fast": 0.45, "normal": 1, "slow": 2}


class FieldScreen(DrawnScreen[None], inherit_bindings=False):
    CONTROLS: ClassVar[Mapping[str, Control[Any]]]
    """By name, in the footer's order. The screen's `BINDINGS` are made from them."""
    LINKS: ClassVar[Mapping[str, Link[Any]]]
    """What a click on a span does, when its `click` is one of these names, a colon and a detail."""

    def __init__(self, board: Board) -> None:
        super().__init__()
        self.field, self.pace = Field((board.width, board.height)), Pace()
        self.message = ""
        """It stays under the log until the next control is used."""

    def compose(self) -> ComposeResult:
        yield self.field

    def fit(self) -> None:
        self.field.arrange_for(*self.app.size)

    def zoom(self, step: int) -> None:
        self.field.zoom_by(step)
        self.on_resize()

    def say(self, message: str) -> None:
        self.message = message
        self.redraw()

    async def show_frames(self, before: Scenery, after: View, seen: list[Event]) -> Cell | None:
        """Returns where the action was, if there was any to see."""
        slowness, focus = _SLOWNESS[shell_of(self).preferences.animation], None
        if not slowness or not seen:
            return None
        scenery = before.bare()
        for frame in Playback(scenery, after).frames(seen):
            if self.pace.hurry.is_set() or not self.is_open:
                break
            self.field.map.draw(scenery, (scenery.signs, *frame.layers), focus := frame.focus, frame.banner)
            await self.pace.linger(slowness * frame.seconds)
        return focus

    # Input

    def heeds(self, when: float, control: Control[Any] | None = None) -> bool:
        """Whether a key or a click that came at that time is to count."""
        raise NotImplementedError

    def on_key(self, event: events.Key) -> None:
        # Textual would look the binding up later, and without the key's time, which tells if it was typed ahead.
        event.stop().prevent_default()
        binding = self._bindings_by_key.get(pressed(event))
        if self.app.screen is not self or is_a_modifier(event) or (is_a_chord(event) and not binding):
            return
        if binding:
            self.press(binding.description, event.time)
        elif self.heeds(event.time) and event.is_printable:
            self.say(self._not_bound(event.character or ""))

    def on_panel_chosen(self, message: Panel.Chosen) -> None:
        name, is_a_link, detail = message.choice.partition(":")
        if not is_a_link:
            self.press(name, message.time)
        elif (link := self.LINKS.get(name)) and self.heeds(message.time, self.CONTROLS.get(link.like)):
            self.attempt(partial(link.handler, self, detail))

    def press(self, name: str, when: float) -> None:
        if self.heeds(when, self.CONTROLS[name]):
            self.action_use(name)

    def action_use(self, name: str) -> None:
        self.attempt(partial(self.CONTROLS[name].handler, self))

    def attempt(self, deed: Callable[[], object]) -> None:
        """Do it, or say why it cannot be done."""
        self.message = ""
        try:
            deed()
        except (Illegal, Mistake) as why:
            self.message = self.explain(why)
        if not self.pace.busy or self.pace.paused:
            self.redraw()

    def explain(self, trouble: Exception) -> str:
        return str(trouble)

    def _not_bound(self, character: str) -> str:
        if character.isalpha() and not character.isascii():
            return f"{character} is not bound to anything. Is the keyboard set to another alphabet?"
        return f"{character.strip() or 'Space'} is not bound to anything. {self.keys['help']} lists the keys."

    # What is made from the bindings. The settings cannot be reached from here, so the keys stay as they are.

    @cached_property
    def _bindings_by_key(self) -> dict[str, Binding]:
        return {key: active.binding for key, active in self.active_bindings.items() if active.node is self}

    @cached_property
    def all_keys(self) -> dict[str, list[str]]:
        """By the name of each control, every key that it has."""
        keys: dict[str, list[str]] = {name: [] for name in self.CONTROLS}
        for binding in self._bindings_by_key.values():
            keys[binding.description].append(self.app.get_key_display(binding))
        return keys

    @cached_property
    def keys(self) -> KeyNames:
        return {name: keys[0] for name, keys in self.all_keys.items()}

    def footer(self) -> Row:
        def buttons(*, kept_in_view: bool) -> bars.Buttons:
            for name, control in self.CONTROLS.items():
                if control.kept_in_view == kept_in_view and (label := control.offer(self)):
                    yield bars.button(label, self.keys, *filter(None, (control.opposite, name)))

        return bars.footer(buttons(kept_in_view=False), buttons(kept_in_view=True), self.size.width)

    def listed_controls(self) -> list[Control[Any]]:
        return [control for control in self.CONTROLS.values() if control.applies(self)]

    def key_list(self) -> list[tuple[str, str]]:
        """For the help."""
        return [(" ".join(self.all_keys[control.name]), control.help) for control in self.listed_controls()]

    def palette_entries(self) -> list[Entry]:
        controls = (control for control in self.listed_controls() if not control.id.startswith("cursor."))
        return [(self.keys[one.name], one.help, partial(self.action_use, one.name)) for one in controls]


ZOOM_CONTROLS: tuple[Control[Any], ...] = (
    Control("map.zoom-in", "z", "zoom in", lambda s: s.zoom(1), lambda s: "zoom", any_time=True, opposite="zoom-out"),
    Control("map.zoom-out", "Z", "zoom out", lambda screen: screen.zoom(-1), any_time=True),
)
