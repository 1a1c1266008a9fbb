"""The referee's dice: one roll at a time, with its rule, and the faces typed in or forced."""

import re
from collections.abc import Callable, Mapping
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup

from gunfight.engine.attack.flow import RuleMistake
from gunfight.engine.queries.view import View
from gunfight.engine.state.commands import Illegal
from gunfight.engine.state.events import Applied, Harmed, Rolled, RollKind
from gunfight.match.dice_by_hand import HandRolled
from gunfight.match.log.lines import Narrator
from gunfight.match.log.wording import added, damage_dice, die_name
from gunfight.tui.parts.dialog import Dialog
from gunfight.tui.parts.text import Row, wrapped
from gunfight.tui.parts.widgets import Flow, Input, Label, Scroller

_OF_FACES = "0123456789 ,"


class _Faces(Input):
    """It leaves letters to the page, whose keys they are."""

    def check_consume_key(self, key: str, character: str | None) -> bool:
        return character is not None and character in _OF_FACES

    def on_key(self, event: events.Key) -> None:
        if not self.check_consume_key(event.key, event.character):
            event.prevent_default()


class DicePage(Dialog[Mapping[int, int]]):
    """It answers with the faces that were given, or with nothing if the command is called off."""

    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "roll", "roll", id="dice.roll"),
        Binding("c", "highest", "critical", id="dice.highest"),
        Binding("f", "lowest", "fumble", id="dice.lowest"),
        Binding("a", "roll_all", "roll all", id="dice.all"),
        Binding("escape", "back", "call it off", id="menu.back"),
    ]

    def __init__(self, view: View, rolled: HandRolled) -> None:
        super().__init__("The dice")
        self._narrator, self._rolled = Narrator(view), rolled
        self._story, self._prompt, self._box = Label(), Label(id="prompt"), _Faces()
        self._given, self._trouble = Label(id="given"), Label(classes="bad")

    def body(self) -> ComposeResult:
        yield from (Scroller(self._story), HorizontalGroup(self._prompt, self._box), self._given, self._trouble)

    def on_mount(self) -> None:
        self.query_one(Scroller).anchor()
        self.draw()

    def draw(self) -> None:
        rolled = self._rolled
        self._story.update(Flow(self._rows))
        self._prompt.update("Enter lets it stand." if rolled.finished else f"Type the d{rolled.sides}, or just roll:")
        self._box.visible = not rolled.finished
        faces = ", ".join(str(face) for _, face in sorted(rolled.faces.items()))
        self._given.update(f"Your dice so far: {faces}" if faces else "Several dice can be typed at once: 3 5 6")

    def action_roll(self) -> None:
        self._give(self._type_in if self._box.value.strip() else self._rolled.roll)

    def action_highest(self) -> None:
        self._give(self._rolled.force_critical)

    def action_lowest(self) -> None:
        self._give(self._rolled.force_fumble)

    def action_roll_all(self) -> None:
        self.dismiss(self._rolled.faces)

    def _give(self, deed: Callable[[], None]) -> None:
        if self._rolled.finished:
            self.action_roll_all()
            return
        try:
            deed()
            self._trouble.update("")
        except (Illegal, RuleMistake) as why:
            self._trouble.update(str(why))
        self._box.clear()
        self.redraw()

    def _type_in(self) -> None:
        if not re.fullmatch(f"[{_OF_FACES}]*", self._box.value):
            raise Illegal("Give each die as a number.")
        for face in re.findall(r"\d+", self._box.value):
            if self._rolled.finished:
                raise Illegal("That was more dice than were needed, so the last were left out.")
            self._rolled.type_face(int(face))

    def _rows(self, width: int) -> list[Row]:
        rolled = self._rolled
        done = self._narrator.dice(event for event in rolled.so_far if isinstance(event, Rolled | Harmed | Applied))
        rows = [spans for line in done for spans in wrapped(line, width, hang="  ")] + ([[]] if done else [])
        if rolled.finished:
            return [*rows, *wrapped("That is every roll.", width, "bold bright")]
        if roll := rolled.waiting:
            rows += wrapped(self._asked(roll), width, "bold bright", hang="  ")
            names = roll.rule, *(modifier.name for modifier in roll.modifiers)
            for rule in self._narrator.rules(*names)[:2]:
                rows += wrapped(f"{rule.name.capitalize()}: {rule.text}", width, "quiet", "  ", "  ")
        return rows

    def _asked(self, roll: Rolled | Harmed) -> str:
        name, more = self._narrator.name(roll.fighter), added(roll.modifiers)
        if isinstance(roll, Harmed):
            return f"Next, damage to {name}: {damage_dice(roll.dice)}{more}"
        targets = {RollKind.TABLE: "", RollKind.CHANCE: f", for a {roll.against}% chance"}
        if roll.kind is RollKind.DAMAGE:
            return f"Next, damage to {name}: {die_name(roll.dice)}"
        target = targets.get(roll.kind, f", {'under' if roll.under else 'against'} {roll.against}")
        return f"Next, {roll.rule} ({name}): {die_name(roll.dice)}{more}{target}"
