"""Choosing a house-rules file, and changing its keys."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from gunfight.data.tables import Table, as_written
from gunfight.files.content.house_rules import RulesSpec, differences, load_rules, parent_of, rules_names
from gunfight.files.disk.folders import named_files, own_files, user_folder
from gunfight.files.editing.rules_draft import RulesDraft
from gunfight.tui.parts.bound_screen import BACK
from gunfight.tui.parts.fields import Choice, Fields, Typed
from gunfight.tui.parts.form import Form
from gunfight.tui.parts.questions import Ask
from gunfight.tui.parts.rules_choice import RulesChoice
from gunfight.tui.parts.search_list import Entry, SearchList
from gunfight.tui.parts.text import Row, clipped, row, wrapped
from gunfight.tui.parts.widgets import Button, Flow, Label, Scroller

_NEW = "a new one"
_WRITTEN = "rule", "modes"
_MOST_IN_THE_NOTE = 160


class _RulesForm(Form):
    """Beside its fields is a text that scrolls."""

    def __init__(self, title: str) -> None:
        super().__init__(title)
        self.text = Label()

    def body(self) -> ComposeResult:
        yield from (Fields(*self.fields(), id="side"), Scroller(self.text, id="stage"))


class HouseRulesForm(_RulesForm):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "edit", "edit", id="menu.start"), BACK]

    def __init__(self) -> None:
        super().__init__("House rules")
        self.file = Choice("File", [*own_files("rules"), _NEW], about=f"They are kept in {user_folder() / 'rules'}")
        self.called = Typed("Name", "my-rules", "It will be the name of the file, and of the ruleset.")
        self.extends = RulesChoice("Extends", rules_names(), about="The rules to start from.")

    def fields(self) -> ComposeResult:
        yield from (self.file, self.called, self.extends, Button("Edit", "edit", classes="main"))

    def fill(self) -> None:
        is_new = self.called.display = self.extends.display = self.file.value == _NEW
        self.text.update("")
        self.text.update(Flow(_difference(load_rules((self.extends if is_new else self.file).value))))

    def action_edit(self) -> None:
        def keys_form() -> KeysForm:
            if self.file.value == _NEW:
                name = RulesDraft.start(self.called.box.value, self.extends.value).path.stem
                self.file.offer([*own_files("rules"), _NEW], name)
                self.extends.offer(rules_names())
            return KeysForm(RulesDraft(named_files("rules")[self.file.value]))

        self.attempt_to_open(keys_form)


class KeysForm(_RulesForm):
    """Each change is saved at once."""

    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "change", "change", id="menu.open"),
        Binding("ctrl+n", "add", "add a key", id="rules.add"),
        Binding("ctrl+r", "copy_row", "copy a row", id="rules.copy"),
        BACK,
    ]

    def __init__(self, draft: RulesDraft) -> None:
        super().__init__(f"House rules: {draft.spec.name}")
        self._draft, self.list = draft, SearchList()
        self.list.box.placeholder = "Search, as for aim or pistol"
        self._figures: Table = {}
        self._listed: RulesSpec | None = None

    def fields(self) -> ComposeResult:
        yield self.list

    def fill(self) -> None:
        spec = self._draft.spec
        if spec is not self._listed:
            self._listed, self._book, self._changes = spec, spec.build().book, _difference(spec)
            was = self._key
            self._figures = {key: value for key, value in self._draft.figures().items() if not key.endswith(".origin")}
            entries = [Entry(f"{key} = {as_written(value)}") for key, value in self._figures.items()]
            self.list.fill(entries, list(self._figures).index(was) if was in self._figures else None)
        self.text.update(Flow(partial(self._rows, self._key)))
        self.summary = "No key has that in it."
        if key := self._key:
            # The list cuts a long key or formula short, so it is given again.
            setting = clipped(f"{key} = {as_written(self._figures[key])}", _MOST_IN_THE_NOTE)
            self.summary = f"{setting}  # {self._draft.meaning_of(key)}"

    def on_search_list_chosen(self) -> None:
        self.action_change()

    def action_change(self) -> None:
        draft, key = self._draft, self._key
        if isinstance(value := self._figures.get(key), bool):
            self.attempt(partial(draft.set, f"{key}={as_written(not value)}"))
        elif key:
            about = f"It is {as_written(value)}. Type a new value, or nothing to take it out of this file."
            page = Ask(key, about=f"{draft.meaning_of(key)} {about}")
            self._ask(page, lambda text: draft.set(f"{key}={text}") if text else draft.reset(key))

    def action_add(self) -> None:
        self._ask(Ask("Add a key", about="One that is not listed, such as weapons.pistol.pierces=6."), self._draft.set)

    def action_copy_row(self) -> None:
        def name_it(old: str) -> None:
            self._ask(Ask("Its name"), partial(self._draft.copy_row, old))

        about = "A new weapon or armor starts as a copy of another, such as weapons.pistol or armors.vest."
        self._ask(Ask("Copy which row?", "weapons.", about), name_it)

    @property
    def _key(self) -> str:
        return "" if self.list.index is None else list(self._figures)[self.list.index]

    def _rows(self, key: str, width: int) -> list[Row]:
        rows, (title, *inner) = self._changes(width), key.split(".")
        for entry in self._book.about(inner[:1] if title in _WRITTEN else [title]) if title else ():
            rows += [[], *wrapped(f"In the rule book: {entry.name}", width, "bold key")]
            rows += wrapped(entry.text, width, "quiet")
        return rows

    def _ask(self, page: Ask, deed: Callable[[str], object]) -> None:
        page.ask(self.app, lambda text: self.attempt(partial(deed, text)))


def _difference(spec: RulesSpec) -> Callable[[int], list[Row]]:
    parent = parent_of(spec)
    heading = f"{spec.name}, against {parent.name}" if parent != spec else f"{spec.name} is a base ruleset."
    changes = [str(change) for change in differences(parent, spec)]

    def rows(width: int) -> list[Row]:
        listed = [spans for change in changes for spans in wrapped(change, width, hang="  ")]
        return [
            *wrapped(heading, width, "bold key"),
            *(listed or [row("No difference yet." * (parent != spec), "quiet")]),
        ]

    return rows
