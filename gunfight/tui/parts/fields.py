"""The lines of a form: a label, one of Textual's controls, and a sentence that explains it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, Vertical
from textual.content import Content
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Checkbox, Select

from gunfight.tui.parts.questions import Pick
from gunfight.tui.parts.widgets import Input, Label

Value = TypeVar("Value")
Choices = Iterable[object] | Mapping[str, str]
"""Names or numbers, perhaps each with a sentence on what it does."""

_SHORT_LIST = 9


class Fields(Vertical):
    """Up and Down go from one line to the next, so unlike `VerticalScroll` it has no keys that scroll."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k", "app.focus_previous", "line above", id="menu.up", show=False),
        Binding("down,j", "app.focus_next", "line below", id="menu.down", show=False),
    ]


class FormField(HorizontalGroup, Generic[Value]):
    @dataclass
    class Changed(Message):
        """By the player, and never by the program."""

        field: "FormField[Any]"

    def __init__(self, label: str, control: Widget, value: Value, about: str) -> None:
        super().__init__()
        self.label, self.control, self.value, self.about = label, control.add_class("control"), value, about

    @property
    def explanation(self) -> str:
        return self.about

    def compose(self) -> ComposeResult:
        yield from (Label(self.label, classes="label"), self.control)
        if any("explained" in node.classes for node in self.ancestors):
            yield Label(self.explanation, classes="about")

    def relabel(self, label: str) -> None:
        if label != self.label:
            self.label = label
            self.query_one(".label", Label).update(label)

    def on_click(self) -> None:
        if not self.has_focus_within:
            self.control.focus()

    def action_open(self) -> None:
        """Show all that it could be, or if there is no list of that, go on to the next field."""
        self.screen.focus_next()

    def take(self, value: Value) -> None:
        """What the player has given it."""
        if value != self.value:
            self.value = value
            for about in self.query(".about").results(Label):
                about.update(self.explanation)
            self.post_message(self.Changed(self))


class _Select(Select[str], inherit_bindings=False):
    """Its arrows and Enter are left to the form."""

    @dataclass
    class Opened(Message):
        """Where it would have dropped its list down, if it does not."""

    drops_down = True

    def on_mount(self, event: events.Mount) -> None:
        if not self.query("#label"):  # Its screen was closed while it was being built, which Textual does not expect.
            event.prevent_default()

    def validate_expanded(self, expanded: bool) -> bool:
        if expanded and not self.drops_down:
            self.post_message(self.Opened())
        return expanded and self.drops_down


class Choice(FormField[str]):
    """A list that is long, or that explains its choices, opens as a page instead of dropping down."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", "step(-1)", "previous choice", id="menu.less", show=False),
        Binding("right,l", "step(1)", "change", id="menu.more", key_display="←→"),
        Binding("space,slash", "open", "list", id="menu.list"),
    ]

    def __init__(self, label: str, choices: Choices, value: object = None, about: str = "") -> None:
        """A value that is not on offer gives way to the first that is."""
        self.choices = _explained(choices)
        first = self._offered(value)
        self._select = _Select(self._options, allow_blank=False, value=first, compact=True)
        self._select.drops_down = self._drops_down
        super().__init__(label, self._select, first, about)

    @property
    def explanation(self) -> str:
        said = self.choices[self.value]
        return said[0].upper() + said[1:] if said else self.about

    def offer(self, choices: Choices, value: object = None) -> None:
        """Without a value, it keeps its own if it can."""
        if (explained := _explained(choices)) != self.choices or list(explained) != list(self.choices):
            self.choices = explained
            self._select.set_options(self._options)
            self._select.drops_down = self._drops_down
        self.value = self._select.value = self._offered(self.value if value is None else value)

    def choose(self, value: str) -> None:
        self._select.value = value
        self.take(value)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not self._select.expanded

    def action_step(self, step: int) -> None:
        names = list(self.choices)
        self.choose(names[(names.index(self.value) + step) % len(names)])

    def action_open(self) -> None:
        self._select.action_show_overlay()

    def listed(self) -> list[tuple[str, str]]:
        """For its page: each choice, and what it is."""
        return list(self.choices.items())

    def on__select_opened(self) -> None:
        if self.app.screen is self.screen:
            names = list(self.choices)
            page = Pick(self.label.strip(), self.listed(), self.about, names.index(self.value))
            page.ask(self.app, lambda index: self.choose(names[index]))

    def on_select_changed(self, message: Select.Changed) -> None:
        message.stop()
        self.take(self._select.selection or self.value)

    def _offered(self, value: object) -> str:
        return str(value) if str(value) in self.choices else next(iter(self.choices))

    @property
    def _options(self) -> list[tuple[Text, str]]:
        return [(Text(name), name) for name in self.choices]

    @property
    def _drops_down(self) -> bool:
        words = [name for name in self.choices if not name.isdigit()]
        return len(words) <= _SHORT_LIST and not any(self.choices.values())


def _explained(choices: Choices) -> dict[str, str]:
    return dict(choices) if isinstance(choices, Mapping) else dict.fromkeys(map(str, choices), "")


class Typed(FormField[str]):
    def __init__(self, label: str, text: str = "", about: str = "", placeholder: str = "") -> None:
        self.box = Input(text, placeholder)
        super().__init__(label, self.box, text, about)

    def on_input_changed(self, message: Input.Changed) -> None:
        message.stop()
        self.take(self.box.value)


class _Checkbox(Checkbox, inherit_bindings=False):
    def render(self) -> Content:
        # Textual's own differs only in color between on and off.
        return Content("[x] on" if self.value else "[ ] off")


class Toggle(FormField[bool]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("space,left,right,h,l", "switch", "switch", id="menu.switch")]

    def __init__(self, label: str, value: bool, about: str = "") -> None:
        self._box = _Checkbox(value=value, compact=True)
        super().__init__(label, self._box, value, about)

    def action_open(self) -> None:
        self.action_switch()

    def action_switch(self) -> None:
        self.take(self._box.toggle().value)

    def on_checkbox_changed(self, message: Checkbox.Changed) -> None:
        message.stop()
        self.take(self._box.value)
