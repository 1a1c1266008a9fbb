"""Keys by name: as they are pressed, as they are written in the settings, and as they are shown."""

import re

from textual import events
from textual.binding import Binding
from textual.keys import Keys, format_key

from gunfight.data.errors import Mistake
from gunfight.data.names import unknown

_ARROWS = "left", "up", "down", "right"
_SHOWN = {"escape": "Esc", "enter": "Enter", "delete": "Del", "backspace": "Backspace"}
_HELD = "alt", "ctrl", "shift"
_SPECIAL = [key.value for key in Keys if key.value.isalnum() and len(key.value) > 1 and key is not Keys.Return]
_SAME_AS = {
    "esc": "escape", "return": "enter", "del": "delete", "pgup": "pageup", "pgdn": "pagedown", "control": "ctrl",
    "←": "left", "→": "right", "↑": "up", "↓": "down", "ctrl+m": "enter", "ctrl+i": "tab",
}  # fmt: skip
_LOCKS = "caps_lock", "num_lock", "scroll_lock"
_MODIFIERS = "_shift", "_control", "_alt", "_super", "_hyper", "_meta"


def named(character: str) -> str:
    """Textual's name for the key that types this, such as "question_mark"."""
    if character in ", ":
        return "comma" if character == "," else "space"
    return next(iter(Binding.make_bindings([(character, "")]))).key


def pressed(event: events.Key) -> str:
    """The key as a binding names it. One on the keypad is the same as any other that types its character."""
    return named(event.character) if event.character and event.is_printable and not is_a_chord(event) else event.key


def is_a_modifier(event: events.Key) -> bool:
    """Some terminals report Shift or Caps Lock by itself."""
    key = event.key.rpartition("+")[2]
    return key in _LOCKS or key.endswith(_MODIFIERS)


def is_a_chord(event: events.Key) -> bool:
    """Such as Alt+q, which comes with the character q but does not mean it."""
    return event.key.startswith(tuple(f"{held}+" for held in ("alt", "ctrl", "super", "hyper", "meta")))


def key_in_words(key: str, *, ascii_only: bool = False) -> str:
    """As the screen shows it: "?", "Esc" or "Shift+Tab". In ASCII an arrow is named, since `v` is another key."""
    *held, base = key.split("+")
    name = base if ascii_only and base in _ARROWS else _SHOWN.get(base, format_key(base))
    return "+".join([*map(str.capitalize, held), name.capitalize() if name[1:] else name])


def key_as_written(key: str) -> str:
    """As the settings file has it: "?", "escape" or "shift+tab"."""
    character = format_key(key)
    return character if len(character) == 1 and character != "," and named(character) == key else key


def keys_written(text: str) -> tuple[str, ...]:
    """Textual's names for keys that have commas between them. Raises a `Mistake` for one that there is not."""
    names = [text] if len(text) == 1 else [name.strip() for name in text.split(",")]
    if not all(names):
        raise Mistake("should name a key; the comma's own is written comma")
    return tuple(dict.fromkeys(map(_key_written, names)))


def _key_written(name: str) -> str:
    if len(name) == 1 and name.isprintable():
        return _SAME_AS.get(name) or named(name)
    parts = re.split(r"\s*\+\s*(?=.)", name.lower())
    *held, base = (_SAME_AS.get(part, part.replace(" ", "")) for part in parts)
    if len(base) == 1 and base.isprintable():
        base = named(base)
    elif base not in _SPECIAL and not (len(format_key(base)) == 1 and named(format_key(base)) == base):
        raise Mistake(unknown("key", base, _SPECIAL))
    if stray := next((word for word in held if word not in _HELD), None):
        raise Mistake(unknown("modifier", stray, _HELD))
    if held == ["shift"] and base not in _SPECIAL:
        if not base.isalpha() or base[1:]:
            raise Mistake(f"write the character that {name} types")
        return base.upper()
    key = "+".join([*sorted(set(held)), base])
    return _SAME_AS.get(key, key)
