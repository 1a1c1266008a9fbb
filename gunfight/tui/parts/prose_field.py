"""A field for several sentences. It has a module to itself because Textual's text area is slow to import."""

from textual import events
from textual.widgets import TextArea

from gunfight.tui.parts.fields import FormField
from gunfight.tui.parts.text import one_line


class _Area(TextArea):
    def on_key(self, event: events.Key) -> None:
        if event.key == "enter":  # It is one paragraph, so Enter is left to the form.
            event.prevent_default()

    def on_paste(self, event: events.Paste) -> None:
        event.text = one_line(event.text)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Up from its first line and Down from its last go on to the next field."""
        at = self.cursor_location
        ends = {"cursor_up": self.navigator.is_first_wrapped_line, "cursor_down": self.navigator.is_last_wrapped_line}
        return not action.startswith("scroll_") and not (action in ends and ends[action](at))


class Prose(FormField[str]):
    def __init__(self, label: str, text: str, about: str) -> None:
        self._area = _Area(text, compact=True, highlight_cursor_line=False)
        self._area.cursor_blink = False
        super().__init__(label, self._area, text, about)

    def on_text_area_changed(self, message: TextArea.Changed) -> None:
        message.stop()
        self.take(self._area.text)
