"""What keys mean on every screen."""

from textual import events

STEPS = {
    "left": (-1, 0), "h": (-1, 0), "right": (1, 0), "l": (1, 0),
    "up": (0, -1), "k": (0, -1), "down": (0, 1), "j": (0, 1),
    "shift+left": (-5, 0), "shift+right": (5, 0), "shift+up": (0, -5), "shift+down": (0, 5),
}  # fmt: skip


_MOST_TYPED = 200


def key_of(event: events.Key) -> str:
    """A printable key as typed, and any other by Textual's name for it."""
    return event.character if event.character and event.is_printable and event.key != "space" else event.key


def typed(text: str, event: events.Key) -> str | None:
    """`text` after this key, or nothing if it is not one that edits."""
    if event.key in ("backspace", "ctrl+u"):
        return text[:-1] if event.key == "backspace" else ""
    return (text + event.character)[:_MOST_TYPED] if event.character and event.is_printable else None
