"""What every screen of widgets is built on: its keys are bindings, and they act only while it is on top."""

from typing import Any, ClassVar, Generic, TypeVar

from textual import events
from textual.await_complete import AwaitComplete
from textual.binding import Binding, BindingType
from textual.screen import Screen

from gunfight.tui.parts.drawn_screen import LiveScreen

Answer = TypeVar("Answer")

BACK = Binding("escape", "back", "back", id="menu.back")
"""A screen lists it after its own bindings, so that it comes last in the footer."""


class BoundScreen(LiveScreen[Answer], Generic[Answer]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("q", "app.quit", "quit", id="menu.quit", show=False)]

    @property
    def is_on_top(self) -> bool:
        return self.is_open and self.app.screen is self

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

    def open(self, screen: Screen[Any]) -> None:
        """A key that is pressed twice in haste opens only one."""
        if self.is_on_top:
            self.app.push_screen(screen)

    def dismiss(self, result: Answer | None = None) -> AwaitComplete:
        return super().dismiss(result) if self.is_on_top else AwaitComplete()

    def action_back(self) -> None:
        self.dismiss()
