"""The lab's menu."""

from gunfight.match.match import Match
from gunfight.match.rematch import fresh_seed
from gunfight.tui.lab.batch_form import BatchForm
from gunfight.tui.lab.house_rules import HouseRulesForm
from gunfight.tui.lab.range_form import RangeForm
from gunfight.tui.menus.scenarios import ScenariosForm
from gunfight.tui.parts.form import Form, Item
from gunfight.tui.parts.text import Row, row, wrapped


class RefereeForm(ScenariosForm):
    def __init__(self) -> None:
        super().__init__()
        self.heading = "Referee a fight"

    def seats(self, names: list[str]) -> list[Item]:
        return []

    def match(self) -> Match:
        return Match.refereed(self.deployment(), fresh_seed())


_ROOMS = {
    "Firing range": (RangeForm, "The exact odds of one attack, under every ruleset side by side."),
    "Batches": (BatchForm, "Hundreds of fights by the AI. Compare two rules on the same dice, or sweep a number."),
    "House rules": (HouseRulesForm, "Change any figure, switch or table row, and keep it as a file."),
    "Referee": (RefereeForm, "Show a rule at the table: see all, play anyone, give the dice, and rewind."),
}


class LabMenu(Form):
    WIDTH = 18

    def __init__(self) -> None:
        super().__init__("The lab")

    def items(self) -> list[Item]:
        return [Item(name, run=self._enter, verb="open") for name in _ROOMS]

    def preview(self, width: int, height: int) -> list[Row]:
        rows: list[Row] = []
        for name, (_, about) in _ROOMS.items():
            chosen = name == self.current.label
            rows += [row(f"  {name}", "bold key" if chosen else "bold quiet")]
            rows += [*wrapped(about, width - 1, "" if chosen else "quiet", "  "), []]
        return rows

    def _enter(self) -> None:
        self.app.push_screen(_ROOMS[self.current.label][0]())
