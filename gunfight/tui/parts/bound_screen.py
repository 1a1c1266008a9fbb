"""What every screen of widgets is built on: its keys are bindings, and they act only while it is on top."""

from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar, Generic, TypeVar

from textual import events
from textual.await_complete import AwaitComplete
from textual.binding import ActiveBinding, Binding, BindingType
from textual.screen import Screen

from gunfight.tui.parts.drawn_screen import STYLESHEET, LiveScreen

Answer = TypeVar("Answer")

BACK = Binding("escape", "back", "back", id="menu.back")
_LAST = "menu.commands", "menu.back", "menu.quit"


class BoundScreen(LiveScreen[Answer], Generic[Answer]):
    CSS_PATH = STYLESHEET
    BINDINGS: ClassVar[list[BindingType]] = [Binding("q", "app.quit", "quit", id="menu.quit", show=False)]

    def on_compose(self) -> None:
        self._class_by_size()

    def on_resize(self) -> None:
        self._class_by_size()

    @property
    def is_on_top(self) -> bool:
        return self.is_open and self.app.screen is self

    @property
    def active_bindings(self) -> dict[str, ActiveBinding]:
        """The ways out come last, in the footer and in the palette."""
        return dict(sorted(super().active_bindings.items(), key=lambda pair: pair[1].binding.id in _LAST))

    async def on_key(self, event: events.Key) -> None:
        # Left to itself, Textual looks a key up later, on whichever screen is on top by then.
        event.stop()
        if self.is_on_top and self.heeds(event) and (bound := self.active_bindings.get(event.key)) and bound.enabled:
            await self.app.run_action(bound.binding.action, bound.node)

    def heeds(self, key: events.Key) -> bool:
        return True

    def key_for(self, binding_id: str) -> str:
        """As the footer would show it."""
        bindings = (active.binding for active in self.active_bindings.values())
        return next((self.app.get_key_display(binding) for binding in bindings if binding.id == binding_id), "")

    def commands(self) -> list[tuple[str, str, Callable[[], None]]]:
        """For the palette: the key, the words and the deed of each binding that has an id."""

        def run(active: ActiveBinding) -> None:
            self.call_later(self.app.run_action, active.binding.action, active.node)

        by_id: dict[str, ActiveBinding] = {}
        for active in self.active_bindings.values():
            if active.binding.id and active.binding.description:
                by_id.setdefault(active.binding.id, active)
        return [
            (self.app.get_key_display(one.binding), one.binding.tooltip or one.binding.description, partial(run, one))
            for one in by_id.values()
        ]

    def open(self, screen: Screen[Any]) -> None:
        """A key that is pressed twice in haste opens only one."""
        if self.is_on_top:
            self.app.push_screen(screen)

    def dismiss(self, result: Answer | None = None) -> AwaitComplete:
        return super().dismiss(result) if self.is_on_top else AwaitComplete()

    def action_back(self) -> None:
        self.dismiss()

    def _class_by_size(self) -> None:
        """For the stylesheet. Textual's own breakpoints come only after every widget has been styled once."""
        width, height = self.app.size
        across = {"-narrow": width < 110, "-wide": width >= 110, "-vast": width >= 160}
        self.update_classes(across | {"-tall": height >= 32, "-lofty": height >= 46}, animate=False)
