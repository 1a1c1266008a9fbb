"""The referee's dice: one roll at a time, with its rule, and the faces typed in or forced."""

from collections.abc import Mapping

from textual import events

from gunfight.engine.attack.flow import RuleMistake
from gunfight.engine.queries.view import View
from gunfight.engine.state.commands import Illegal
from gunfight.engine.state.events import Applied, Harmed, Rolled, RollKind
from gunfight.match.dice_by_hand import HandRolled
from gunfight.match.log.lines import Narrator
from gunfight.match.log.wording import added, damage_dice, die_name
from gunfight.tui.parts.page import Page
from gunfight.tui.parts.text import Row, Span, wrapped


class DicePage(Page[Mapping[int, int]]):
    """It answers with the faces that were given, or with nothing if the command is called off."""

    def __init__(self, view: View, rolled: HandRolled) -> None:
        keys = {"enter": ("Enter", "roll"), "c": ("c", "critical"), "f": ("f", "fumble"), "a": ("a", "roll all")}
        super().__init__("The dice", keys | {"escape": ("Esc", "call it off")})
        self._narrator, self._rolled, self._typed, self._trouble = Narrator(view), rolled, "", ""

    def type_in(self, event: events.Key) -> bool:
        digit = event.key in tuple("0123456789")
        if digit or event.key == "backspace":
            self._typed = (self._typed + event.key)[:4] if digit else self._typed[:-1]
        return digit or event.key == "backspace"

    def press(self, key: str) -> None:
        rolled, typed = self._rolled, self._typed
        self._typed = self._trouble = ""
        if key in ("escape", "a") or rolled.finished:
            self.dismiss(None if key == "escape" else rolled.faces)
            return
        try:
            if key == "enter" and typed:
                rolled.type_face(int(typed))
            else:
                {"enter": rolled.roll, "c": rolled.force_critical, "f": rolled.force_fumble}[key]()
        except (Illegal, RuleMistake) as why:
            self._trouble = str(why)
        self.redraw()

    def body(self, width: int, height: int) -> list[Row]:
        rolled = self._rolled
        done = self._narrator.dice(event for event in rolled.so_far if isinstance(event, Rolled | Harmed | Applied))
        rows = [spans for line in done for spans in wrapped(line, width, hang="  ")] + ([[]] if done else [])
        if rolled.finished:
            return [*rows, *wrapped("That is every roll. Enter lets it stand.", width, "key")][-height:]
        if roll := rolled.waiting:
            rows += wrapped(self._asked(roll), width, "bold bright", hang="  ")
            names = roll.rule, *(modifier.name for modifier in roll.modifiers)
            for rule in self._narrator.rules(*names)[:2]:
                rows += wrapped(f"{rule.name.capitalize()}: {rule.text}", width, "quiet", "  ", "  ")
        prompt = [Span(f"Type the d{rolled.sides}, or just roll: "), Span(f"{self._typed}_", "bold key")]
        return [*rows, [], prompt, *wrapped(self._trouble, width, "bad")][-height:]

    def _asked(self, roll: Rolled | Harmed) -> str:
        name, more = self._narrator.name(roll.fighter), added(roll.modifiers)
        if isinstance(roll, Harmed):
            return f"Next, damage to {name}: {damage_dice(roll.dice)}{more}"
        targets = {RollKind.TABLE: "", RollKind.CHANCE: f", for a {roll.against}% chance"}
        if roll.kind is RollKind.DAMAGE:
            return f"Next, damage to {name}: {die_name(roll.dice)}"
        target = targets.get(roll.kind, f", {'under' if roll.under else 'against'} {roll.against}")
        return f"Next, {roll.rule} ({name}): {die_name(roll.dice)}{more}{target}"
