"""Choosing a scenario."""

from gunfight.data.errors import Mistake
from gunfight.files.content.battlefields import open_battlefield
from gunfight.files.content.house_rules import name_of
from gunfight.files.content.scenarios import Scenario
from gunfight.files.disk.folders import named_files
from gunfight.match.match import HUMAN, briefed_side
from gunfight.tui.menus.fight_form import FightForm
from gunfight.tui.parts.form import Item

_FIRST = "crossroads"


class ScenariosForm(FightForm):
    def __init__(self) -> None:
        super().__init__("Scenarios", Scenario=_FIRST)

    def scenario(self) -> Scenario:
        return open_battlefield(str(named_files("scenarios")[self.values["Scenario"]]))

    def changed(self, name: str) -> None:
        if name == "Scenario":
            self.values.pop("Rules", None)

    def items(self) -> list[Item]:
        items = [self.choice("Scenario", list(named_files("scenarios")))]
        try:
            scenario = self.scenario()
        except Mistake:
            return items  # The preview says what is wrong with it.
        sides = [side for side in scenario.written.side if side.fights]
        seats = self.seats([side.name or f"Side {number}" for number, side in enumerate(sides, 1)])
        return [*items, self.rules_item(name_of(scenario.rules)), *seats, Item("Start", run=self.start)]

    def note(self) -> str:
        if self.current.about:
            return self.current.about
        scenario = self.scenario()
        fighting = [number for number, side in enumerate(scenario.written.side) if side.fights]
        humans = {side for seat, side in enumerate(fighting) if self.values.get(f"side {seat}") == HUMAN}
        # Whoever plays another side is looking at this screen too.
        briefing = self.deployment().briefing if humans <= {briefed_side(scenario)} else ""
        return f"{scenario.name}. {briefing}"
