"""Choosing a house-rules file, and changing its keys."""

from collections.abc import Callable
from functools import partial

from gunfight.data.names import slug
from gunfight.data.tables import as_written
from gunfight.files.content.house_rules import RulesSpec, differences, load_rules, parent_of, rules_names
from gunfight.files.disk.folders import named_files, user_folder
from gunfight.files.editing.rules_draft import RulesDraft
from gunfight.tui.parts.form import Form, Item
from gunfight.tui.parts.questions import Ask
from gunfight.tui.parts.text import Row, fitted, row, wrapped

_NEW = "a new one"
_WRITTEN = "rule", "modes"
_NARROWEST = 80


class HouseRulesForm(Form):
    def __init__(self) -> None:
        super().__init__("House rules", Name="my-rules")

    def items(self) -> list[Item]:
        own = [name for name, path in named_files("rules").items() if path.is_relative_to(user_folder())]
        items = [self.choice("File", [*own, _NEW], f"They are kept in {user_folder() / 'rules'}")]
        if self.values["File"] == _NEW:
            items += [Item("Name", typed=True), self.choice("Extends", rules_names(), "The rules to start from.")]
        return [*items, Item("Edit", run=self._edit)]

    def preview(self, width: int, height: int) -> list[Row]:
        return _difference(load_rules(self.values["Extends" if self.values["File"] == _NEW else "File"]), width)

    def _edit(self) -> None:
        values = self.values
        if values["File"] == _NEW:
            values["File"] = RulesDraft.start(values["Name"], values["Extends"]).path.stem
        self.app.push_screen(KeysForm(RulesDraft(named_files("rules")[values["File"]])))


class KeysForm(Form):
    WIDTH, LABEL_WIDTH = 44, 5

    def __init__(self, draft: RulesDraft) -> None:
        super().__init__(f"House rules: {draft.spec.name}", Find="")
        self._draft = draft

    def items(self) -> list[Item]:
        figures, words = self._draft.figures(), slug(self.values["Find"]).replace(".", "-").split("-")
        keys = [
            Item(f"{key} = {as_written(value)}", run=partial(self._change, key, value), key=key, verb="change")
            for key, value in figures.items()
            if all(word in slug(key) for word in words) and not key.endswith(".origin")
        ]
        find = Item(
            "Find", typed=True, about="Type part of a key, such as aim or pistol. Each change is saved at once."
        )
        add = Item("Add a key", run=self._add, about="One that is not listed, such as weapons.pistol.pierces=6.")
        copy = Item("Copy a row", run=self._copy, about="A new weapon or armor starts as a copy of another.")
        return [find, *keys, add, copy] if self.values["Find"] else [find, add, copy, *keys]

    def note(self) -> str:
        """The list cuts a long key or formula short, so it is given again."""
        item = self.current
        return item.about or f"{fitted(item.label, 2 * _NARROWEST).rstrip()}  # {self._draft.meaning_of(item.key)}"

    def preview(self, width: int, height: int) -> list[Row]:
        spec, (title, *inner) = self._draft.spec, self.current.key.split(".")
        rows = _difference(spec, width)
        for entry in spec.build().book.about(inner[:1] if title in _WRITTEN else [title]) if title else ():
            rows += [[], row(f" In the rule book: {entry.name}", "bold key"), *wrapped(entry.text, width, "quiet", " ")]
        return rows

    def _ask(self, page: Ask, deed: Callable[[str], object]) -> None:
        page.ask(self.app, lambda text: self.attempt(partial(deed, text)))

    def _change(self, key: str, value: object) -> None:
        draft = self._draft
        if isinstance(value, bool):
            draft.set(f"{key}={as_written(not value)}")
            return
        about = f"It is {as_written(value)}. Type a new value, or nothing to take it out of this file."
        page = Ask(key, about=f"{draft.meaning_of(key)} {about}")
        self._ask(page, lambda text: draft.set(f"{key}={text}") if text else draft.reset(key))

    def _add(self) -> None:
        self._ask(Ask("Add a key", about="As KEY=VALUE."), self._draft.set)

    def _copy(self) -> None:
        def name_it(old: str) -> None:
            self._ask(Ask("Its name"), partial(self._draft.copy_row, old))

        self._ask(Ask("Copy which row?", "weapons.", "Such as weapons.pistol or armors.vest."), name_it)


def _difference(spec: RulesSpec, width: int) -> list[Row]:
    parent = parent_of(spec)
    changes = [spans for change in differences(parent, spec) for spans in wrapped(str(change), width, "", " ", "  ")]
    heading = f" {spec.name}, against {parent.name}" if parent != spec else f" {spec.name} is a base ruleset."
    return [row(heading, "bold key"), *(changes or [row(" No difference yet." if parent != spec else "", "quiet")])]
