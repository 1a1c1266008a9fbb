"""The firing range: one attack under every ruleset."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from gunfight.data.errors import Mistake
from gunfight.data.record import replace
from gunfight.engine.ruleset.protocol import Rules
from gunfight.files.content.house_rules import builtin_rules, load_rules, rules_names
from gunfight.files.disk.folders import BUNDLED, names_own_file
from gunfight.lab.firing_range import Question, modes_of
from gunfight.tui.lab.range_fields import RangeFields
from gunfight.tui.lab.range_tiles import VIEWS, depicted
from gunfight.tui.lab.trigger_page import TriggerPage
from gunfight.tui.parts.bound_screen import BACK
from gunfight.tui.parts.fields import Choice, FormField
from gunfight.tui.parts.form import Form
from gunfight.tui.parts.widgets import Button

_FEET = 5, 10, 15, 20, 30, 40, 60, 80, 100, 150, 200, 300, 500, 1000
_SHOTS = 1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30
_NO_OTHER = "no other"


class RangeForm(Form):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "fire", "pull the trigger", id="menu.start"), BACK]

    def __init__(self) -> None:
        super().__init__("Firing range")
        others = [name for name in rules_names() if name not in builtin_rules() or names_own_file("rules", name)]
        self.view, self.weapon = Choice("Show", VIEWS), Choice("Weapon", ["assault-rifle"])
        self.mode = Choice("Mode", ["single"])
        self.shots = Choice("Shots", _SHOTS, about="Attacks on the target: bullets in d20, bursts in fengshui.")
        self.feet, self.people = Choice("Feet", _FEET, 30), RangeFields()
        self.also = Choice("Also", [_NO_OTHER, *others], about="House rules to put beside the others.")
        self._built: dict[str, Rules] = {}

    def fields(self) -> ComposeResult:
        yield from (self.view, self.weapon, self.mode, self.shots, self.feet, *self.people.fields(), self.also)
        yield Button("Pull the trigger", "fire", classes="main")

    def changed(self, field: FormField[Any]) -> None:
        if field is self.also and field.value != _NO_OTHER:
            self._rules(field.value)

    def fill(self) -> None:
        rulesets = list(self._rulesets())
        self.weapon.offer(name for rules in rulesets for name in rules.stand_ins)
        self.mode.offer(["single", *(mode for rules in rulesets for mode in modes_of(rules, self.weapon.value))])
        self.people.armor.offer(name for rules in rulesets for name in rules.armors)
        self.summary = VIEWS[self.view.value]
        named: dict[str, Rules] = {}
        for rules in rulesets:
            named[f"your {rules.name}" if rules.name in named else rules.name] = rules
        self.preview.depict(partial(depicted, self.view.value, named, self._question()))

    def action_fire(self) -> None:
        self.attempt_to_open(lambda: TriggerPage(list(self._rulesets()), self._question()))

    def _rulesets(self) -> Iterator[Rules]:
        also, usual = self.also.value, [BUNDLED + name for name in builtin_rules()]
        for name in usual if also == _NO_OTHER else [*usual, also]:
            with suppress(Mistake):  # `changed` has said what is wrong with it.
                yield self._rules(name)

    def _rules(self, name: str) -> Rules:
        if name not in self._built:
            self._built[name] = load_rules(name).build()
        return self._built[name]

    def _question(self) -> Question:
        question = self.people.question(self.weapon.value)
        return replace(question, mode=self.mode.value, shots=int(self.shots.value), feet=int(self.feet.value))
