"""The firing range: one attack under every ruleset."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import zip_longest

from gunfight.data.errors import Mistake
from gunfight.engine.ruleset.protocol import Rules
from gunfight.files.content.house_rules import builtin_rules, load_rules, rules_names
from gunfight.files.disk.folders import BUNDLED, names_own_file
from gunfight.grid.terrain import Cover
from gunfight.lab.firing_range import Question, modes_of
from gunfight.tui.lab.range_tiles import VIEWS, tile
from gunfight.tui.lab.trigger_page import TriggerPage
from gunfight.tui.parts.form import Form, Item
from gunfight.tui.parts.text import Row, Span, fitted, width_of

_FEET = 5, 10, 15, 20, 30, 40, 60, 80, 100, 150, 200, 300, 500, 1000
_SHOTS = 1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30
_LEVELS = [str(level) for level in range(11)]
_NO_OTHER = "no other"
_ACROSS = 3


class RangeForm(Form):
    WIDTH, LABEL_WIDTH, NOTE_ROWS = 24, 8, 2

    def __init__(self) -> None:
        super().__init__("Firing range", Weapon="assault-rifle", Feet="30", Level="3", Target="3")
        self._built: dict[str, Rules] = {}

    def items(self) -> list[Item]:
        others = [name for name in rules_names() if name not in builtin_rules() or names_own_file("rules", name)]
        also = self.choice("Also", [_NO_OTHER, *others], "House rules to put beside the others.")
        rulesets = list(self._rulesets())
        weapon = self.choice("Weapon", list(dict.fromkeys(name for rules in rulesets for name in rules.stand_ins)))
        modes = [mode for rules in rulesets for mode in modes_of(rules, self.values["Weapon"])]
        return [
            self.choice("Show", list(VIEWS)),
            weapon,
            self.choice("Mode", list(dict.fromkeys(["single", *modes]))),
            self.choice("Shots", [*map(str, _SHOTS)], "Attacks on the target: bullets in d20, bursts in fengshui."),
            self.choice("Feet", [*map(str, _FEET)]),
            self.choice("Cover", [cover.word for cover in Cover]),
            self.choice("Aim", ["0", "1", "2", "3"], "In each ruleset's own units of aiming."),
            self.choice("Level", _LEVELS, "The shooter's level."),
            self.choice("Dex", ["10", *map(str, range(11, 19)), *map(str, range(3, 10))], "The shooter's Dexterity."),
            self.choice("Target", _LEVELS, "The target's level."),
            self.choice("Armor", list(dict.fromkeys(name for rules in rulesets for name in rules.armors))),
            also,
            Item("Pull the trigger", run=self._fire),
        ]

    def note(self) -> str:
        return self.current.about or VIEWS[self.values["Show"]]

    def preview(self, width: int, height: int) -> list[Row]:
        rulesets = list(self._rulesets())
        across = _ACROSS + (len(rulesets) > 2 * _ACROSS)
        room, tall = width // across - 2, height // 2
        tiles = [tile(self.values["Show"], rules, self._question(), room, tall - 1) for rules in rulesets]
        rows: list[Row] = []
        for first in range(0, len(tiles), across):
            lines = zip_longest(*tiles[first : first + across], fillvalue=list[Span]())
            band = [
                [s for part in line for s in (Span("  "), *part, Span(fitted("", room - width_of(part))))]
                for line in lines
            ]
            rows += band + [[]] * (tall - len(band))
        return rows

    def _rulesets(self) -> Iterator[Rules]:
        also, usual = self.values["Also"], [BUNDLED + name for name in builtin_rules()]
        for name in usual if also == _NO_OTHER else [*usual, also]:
            with suppress(Mistake):  # `changed` has said what is wrong with it.
                yield self._rules(name)

    def _rules(self, name: str) -> Rules:
        if name not in self._built:
            self._built[name] = load_rules(name).build()
        return self._built[name]

    def changed(self, name: str) -> None:
        if name == "Also" and self.values[name] != _NO_OTHER:
            self._rules(self.values[name])

    def _question(self) -> Question:
        values = self.values
        # What is left at its usual value is not asked for, so no ruleset need say that it cannot use it.
        dex = {"dex": int(values["Dex"])} if values["Dex"] != "10" else {}
        armor = {"armor": values["Armor"]} if values["Armor"] != "none" else {}
        return Question(
            *(values["Weapon"], values["Mode"], int(values["Shots"]), int(values["Feet"])),
            cover=Cover[values["Cover"].upper()],
            aim=int(values["Aim"]),
            shooter={"level": int(values["Level"])} | dex,
            target={"level": int(values["Target"])} | armor,
        )

    def _fire(self) -> None:
        self.app.push_screen(TriggerPage(list(self._rulesets()), self._question()))
