"""The firing range: one attack under every ruleset."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import zip_longest
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from gunfight.data.errors import Mistake
from gunfight.engine.ruleset.protocol import Rules
from gunfight.files.content.house_rules import builtin_rules, load_rules, rules_names
from gunfight.files.disk.folders import BUNDLED, names_own_file
from gunfight.grid.terrain import Cover
from gunfight.lab.firing_range import Question, modes_of
from gunfight.tui.lab.range_tiles import VIEWS, tile
from gunfight.tui.lab.trigger_page import TriggerPage
from gunfight.tui.parts.bound_screen import BACK
from gunfight.tui.parts.fields import Choice, FormField
from gunfight.tui.parts.form import Form
from gunfight.tui.parts.text import Row, Span, fitted, width_of
from gunfight.tui.parts.widgets import Button

_FEET = 5, 10, 15, 20, 30, 40, 60, 80, 100, 150, 200, 300, 500, 1000
_SHOTS = 1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30
_LEVELS = range(11)
_NO_OTHER = "no other"
_ACROSS = 3


class RangeForm(Form):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "fire", "pull the trigger", id="menu.start"), BACK]

    def __init__(self) -> None:
        super().__init__("Firing range")
        others = [name for name in rules_names() if name not in builtin_rules() or names_own_file("rules", name)]
        self.view, self.weapon = Choice("Show", VIEWS), Choice("Weapon", ["assault-rifle"])
        self.mode = Choice("Mode", ["single"])
        self.shots = Choice("Shots", _SHOTS, about="Attacks on the target: bullets in d20, bursts in fengshui.")
        self.feet, self.cover = Choice("Feet", _FEET, 30), Choice("Cover", [cover.word for cover in Cover])
        self.aim = Choice("Aim", range(4), about="In each ruleset's own units of aiming.")
        self.level = Choice("Level", _LEVELS, 3, "The shooter's level.")
        self.dex = Choice("Dex", range(3, 19), 10, "The shooter's Dexterity.")
        self.target, self.armor = Choice("Target", _LEVELS, 3, "The target's level."), Choice("Armor", ["none"])
        self.also = Choice("Also", [_NO_OTHER, *others], about="House rules to put beside the others.")
        self._built: dict[str, Rules] = {}

    def fields(self) -> ComposeResult:
        yield from (self.view, self.weapon, self.mode, self.shots, self.feet, self.cover, self.aim)
        yield from (self.level, self.dex, self.target, self.armor, self.also)
        yield Button("Pull the trigger", "fire", classes="main")

    def changed(self, field: FormField[Any]) -> None:
        if field is self.also and field.value != _NO_OTHER:
            self._rules(field.value)

    def fill(self) -> None:
        rulesets = list(self._rulesets())
        self.weapon.offer(name for rules in rulesets for name in rules.stand_ins)
        self.mode.offer(["single", *(mode for rules in rulesets for mode in modes_of(rules, self.weapon.value))])
        self.armor.offer(name for rules in rulesets for name in rules.armors)
        self.summary = VIEWS[self.view.value]
        self.preview.depict(partial(_tiles, self.view.value, rulesets, self._question()))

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
        # What is left at its usual value is not asked for, so no ruleset need say that it cannot use it.
        dex = {"dex": int(self.dex.value)} if self.dex.value != "10" else {}
        armor = {"armor": self.armor.value} if self.armor.value != "none" else {}
        return Question(
            *(self.weapon.value, self.mode.value, int(self.shots.value), int(self.feet.value)),
            cover=Cover[self.cover.value.upper()],
            aim=int(self.aim.value),
            shooter={"level": int(self.level.value)} | dex,
            target={"level": int(self.target.value)} | armor,
        )


def _tiles(view: str, rulesets: list[Rules], question: Question, width: int, height: int) -> list[Row]:
    across = _ACROSS + (len(rulesets) > 2 * _ACROSS)
    room, tall = width // across - 2, height // 2
    tiles = [tile(view, rules, question, room, tall - 1) for rules in rulesets]
    rows: list[Row] = []
    for first in range(0, len(tiles), across):
        lines = zip_longest(*tiles[first : first + across], fillvalue=list[Span]())
        band = [
            [s for part in line for s in (Span("  "), *part, Span(fitted("", room - width_of(part))))] for line in lines
        ]
        rows += band + [[]] * (tall - len(band))
    return rows
