"""The Keys screen: every binding, and a way to give it other keys. A change applies at once, and is kept."""

from functools import partial
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from gunfight.data.errors import Mistake
from gunfight.tui.parts.bound_screen import BACK
from gunfight.tui.parts.dialog import Dialog
from gunfight.tui.parts.keymap import Bindable, Keymap, bindables, clashes
from gunfight.tui.parts.keys import is_a_modifier, key_as_written, key_in_words, keys_written, pressed
from gunfight.tui.parts.questions import Confirm
from gunfight.tui.parts.search_list import Entry, SearchList
from gunfight.tui.parts.shell import shell_of
from gunfight.tui.parts.text import fitted
from gunfight.tui.parts.widgets import Label, inked

_FIRST = "battle", "cursor", "map", "replay"
"""The groups of bindings that head the list."""
_GROUP_WIDTH, _KEYS_WIDTH = 9, 13


class KeysScreen(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "change", "change", id="keys.change", tooltip="change this key"),
        Binding("ctrl+n", "add", "add", id="keys.add", tooltip="add another key"),
        Binding("ctrl+r", "reset", "reset", id="keys.reset", tooltip="go back to the usual key"),
        Binding("ctrl+t", "reset_all", "reset all", id="keys.reset-all", tooltip="go back to all the usual keys"),
        BACK,
    ]

    def __init__(self) -> None:
        super().__init__("Keys")
        self._bindables = sorted(bindables().values(), key=_group_order)
        self._list, self._note = SearchList(), Label(classes="lead")
        self._note.styles.height, self._note.styles.margin = 2, (1, 0, 0, 0)
        self.add_class("wide", "tall")

    def body(self) -> ComposeResult:
        yield from (self._list, self._note)

    def on_mount(self) -> None:
        self._list.fill([self._entry(bindable) for bindable in self._bindables], 0)

    def on_search_list_highlighted(self) -> None:
        if self.is_open and (chosen := self._chosen):
            self._note.update(f"{chosen.id}, usually {self._in_words(chosen.usual)}: {chosen.does}")

    def on_search_list_chosen(self) -> None:
        self.action_change()

    def action_change(self) -> None:
        self._ask_for_a_key(keeping=())

    def action_add(self) -> None:
        self._ask_for_a_key(keeping=self._keys_of(self._chosen) if self._chosen else ())

    def action_reset(self) -> None:
        if chosen := self._chosen:
            self._bind(chosen, chosen.usual)

    def action_reset_all(self) -> None:
        question = Confirm("Go back to the usual keys?", ["All of your own would be lost."], "go back", "keep mine")
        question.ask(self.app, lambda yes: self._keep({}) if yes else None)

    @property
    def _chosen(self) -> Bindable | None:
        return None if self._list.index is None else self._bindables[self._list.index]

    def _keys_of(self, bindable: Bindable) -> tuple[str, ...]:
        return shell_of(self).keymap.get(bindable.id, bindable.usual)

    def _entry(self, bindable: Bindable) -> Entry:
        keys = self._keys_of(bindable)
        mark, shown = " " if keys == bindable.usual else "*", fitted(self._in_words(keys), _KEYS_WIDTH)
        name = f"{fitted(_group(bindable), _GROUP_WIDTH)}{mark}{shown} {bindable.does}"
        return Entry(name, more=bindable.id)

    def _ask_for_a_key(self, keeping: tuple[str, ...]) -> None:
        if self.is_on_top and (chosen := self._chosen):
            _NewKey(chosen).ask(self.app, lambda key: self._bind(chosen, tuple(dict.fromkeys((*keeping, key)))))

    def _bind(self, chosen: Bindable, keys: tuple[str, ...]) -> None:
        """Where the key is another's, the two can trade."""
        wanted = shell_of(self).keymap | {chosen.id: keys}
        if not (found := clashes(wanted)):
            self._keep(wanted)
            return
        key, other = found[0].key, found[0].changed if found[0].other.id == chosen.id else found[0].other
        others_keys = tuple(own for own in self._keys_of(other) if own != key)
        others_keys = others_keys or tuple(own for own in self._keys_of(chosen) if own not in keys)[:1]
        traded, taken = wanted | {other.id: others_keys}, f'{self._in_words((key,))} is the key for "{other.does}".'
        if not other.id or not others_keys or clashes(traded):
            self._note.update(inked(f"{taken} Nothing has been changed.", "bad"))
            return
        question = Confirm(
            "Take that key?", [f"{taken} That would have {self._in_words(others_keys)}."], "take it", "leave it"
        )
        question.ask(self.app, partial(self._keep_if, traded))

    def _keep_if(self, keymap: Keymap, yes: bool) -> None:
        if yes:
            self._keep(keymap)

    def _keep(self, keymap: Keymap) -> None:
        own = {name: keys for name, keys in keymap.items() if keys != bindables()[name].usual}
        trouble = shell_of(self).prefer(keys={name: ", ".join(map(key_as_written, keys)) for name, keys in own.items()})
        self._list.fill([self._entry(bindable) for bindable in self._bindables], self._list.index)
        if trouble:
            self.call_after_refresh(self._note.update, inked(trouble, "bad"))

    def _in_words(self, keys: tuple[str, ...]) -> str:
        return " ".join(key_in_words(key, ascii_only=shell_of(self).is_ascii) for key in keys)


class _NewKey(Dialog[str]):
    """It answers with the next key that is pressed."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "back", "back")]

    def __init__(self, bindable: Bindable) -> None:
        super().__init__("Press the new key")
        self._about = Label(f'For "{bindable.does}".')

    def body(self) -> ComposeResult:
        yield self._about

    async def on_key(self, event: events.Key) -> None:
        event.stop()
        event.prevent_default()  # Not even the key that quits is to act here.
        if event.key == "escape":
            self.dismiss()
        elif not is_a_modifier(event):
            try:
                self.dismiss(keys_written(pressed(event))[0])
            except Mistake:
                self._about.update(inked("That key cannot be used. Try another.", "bad"))


def _group(bindable: Bindable) -> str:
    return bindable.id.partition(".")[0]


def _group_order(bindable: Bindable) -> tuple[int, str]:
    group = _group(bindable)
    return _FIRST.index(group) if group in _FIRST else len(_FIRST), group
