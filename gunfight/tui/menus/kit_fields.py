"""The fields for a kit's options. Each kind of option has its own kind of field."""

import re
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalGroup

from gunfight.data.errors import Mistake
from gunfight.engine.ruleset.kit_options import KitOption, Takes
from gunfight.files.editing.kit import Kit, Part
from gunfight.tui.parts.dialog import Dialog
from gunfight.tui.parts.fields import Choice, Fields, FormField, Toggle, Typed
from gunfight.tui.parts.widgets import Label

Counts = dict[str, int]

_MOST_TO_STEP_THROUGH = 30
_USUAL, _NONE = "usual", "none"
_ANSWERS = {_USUAL: None, "yes": True, "no": False}


class KitFields(VerticalGroup):
    """For the fighter, for their stats, or for a weapon's extras."""

    def __init__(self, kit: Kit, part: Part) -> None:
        super().__init__(classes="roomy" if part == "fighter" else None)
        self._kit, self._part = kit, part
        self._options: dict[FormField[Any], KitOption] = {}

    def compose(self) -> ComposeResult:
        is_a_weapon = isinstance(self._part, int)
        options = self._kit.options(self._part)[is_a_weapon:]  # A weapon's name is not one of its extras.
        self._options = {self._field(option): option for option in options}
        yield from self._options

    def keep(self, field: FormField[Any]) -> None:
        option = self._options[field]
        self._kit.change(self._part, option, _meant(field.value, option))

    def show_what_is_worked_out(self) -> None:
        for field, option in self._options.items():
            if isinstance(field, Typed) and self._part == "stats" and option.usual is None:
                figure = self._kit.worked_out(option.key)
                field.box.placeholder = _USUAL if figure is None else f"{figure}, as {_USUAL}"

    def _field(self, option: KitOption) -> FormField[Any]:
        value, about = self._kit.value(self._part, option), option.about
        label = option.key.upper() if len(option.key) <= 2 else option.key.replace("_", " ").capitalize()
        match option.takes:
            case Takes.ONE:
                left_out = {_left_out(option): ""} if option.usual is None else {}
                return Choice(label, left_out | option.choices, value, about)
            case Takes.SEVERAL | Takes.COUNTS:
                return Several(label, option, value if isinstance(value, dict) else dict.fromkeys(value, 1))
            case Takes.SWITCH if option.usual is None:
                return Choice(label, _ANSWERS.keys(), {True: "yes", False: "no"}.get(value), about)
            case Takes.SWITCH:
                return Toggle(label, bool(value), about)
            case Takes.NUMBER if option.usual is not None and option.most - option.least <= _MOST_TO_STEP_THROUGH:
                return Choice(label, range(option.least, option.most + 1), value, about)
        return Typed(label, "" if value is None else str(value), about, _USUAL * (option.takes is Takes.NUMBER))


class WeaponFields(KitFields):
    """A weapon, and under it the extras that it can have."""

    def __init__(self, kit: Kit, place: int) -> None:
        super().__init__(kit, place)
        self.place, self._extras = place, KitFields(kit, place)

    def compose(self) -> ComposeResult:
        option = self._kit.options(self.place)[0]
        weapon = Choice(f"Weapon {self.place + 1}", option.choices, self._kit.value(self.place, option), option.about)
        self._options = {weapon: option}
        yield from (weapon.add_class("weapon"), self._extras)

    def keep(self, field: FormField[Any]) -> None:
        super().keep(field)
        self._extras.refresh(recompose=True)


def _left_out(option: KitOption) -> str:
    return _NONE if option.key == "role" else _USUAL


def _meant(value: Any, option: KitOption) -> Any:
    """What a field's value comes to in a scenario. Nothing leaves the option out."""
    match option.takes:
        case Takes.ONE:
            return value if value in option.choices else None
        case Takes.SEVERAL:
            return list(value)
        case Takes.SWITCH:
            return _ANSWERS.get(value, value)
        case Takes.NUMBER if value.strip():
            if not re.fullmatch(r"[-+]?\d+", value.strip()) or not option.least <= int(value) <= option.most:
                raise Mistake(f"Give a whole number from {option.least:,} to {option.most:,}, or nothing.")
            return int(value)
        case Takes.NUMBER | Takes.TEXT:
            return value.strip() or None
    return value


class Several(FormField[Counts]):
    """It shows what is chosen, and opens a page to change that."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("space,slash", "open", "list", id="menu.list")]

    def __init__(self, label: str, option: KitOption, counts: Counts) -> None:
        self._option, self._listed = option, Label(_listed(counts))
        self._listed.can_focus = True
        super().__init__(label, self._listed, counts, option.about)

    def on_click(self) -> None:
        self.action_open()

    def action_open(self) -> None:
        if self.app.screen is self.screen:
            SeveralPage(self.label, self._option, self.value).ask(self.app, self.take)

    def take(self, value: Counts) -> None:
        self._listed.update(_listed(value))
        super().take(value)


def _listed(counts: Counts) -> str:
    return ", ".join(name if count == 1 else f"{name} ×{count}" for name, count in counts.items()) or _NONE


class SeveralPage(Dialog[Counts]):
    DEFAULT_CLASSES = "wide"
    AUTO_FOCUS = ".control"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "done", "done"),
        Binding("escape", "done", "done", id="menu.back", show=False),
    ]

    def __init__(self, title: str, option: KitOption, counts: Counts) -> None:
        super().__init__(title)
        self._about = option.about
        self._fields: list[FormField[Any]] = [
            Toggle(name, name in counts, about)
            if option.takes is Takes.SEVERAL
            else Choice(name, range(option.most + 1), counts.get(name), about)
            for name, about in option.choices.items()
        ]

    def body(self) -> ComposeResult:
        yield from (Label(self._about, classes="lead"), Fields(*self._fields, classes="explained"))

    def action_done(self) -> None:
        self.dismiss({field.label: int(field.value) for field in self._fields if int(field.value)})
