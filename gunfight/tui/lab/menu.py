"""The lab's menu."""

from typing import ClassVar

from textual.binding import BindingType

from gunfight.files.content.deployment import Deployment
from gunfight.match.match import Match
from gunfight.match.rematch import fresh_seed
from gunfight.tui.lab.batch_form import BatchForm, CompareForm, MonstersForm, WorthForm
from gunfight.tui.lab.demos import DemoMenu
from gunfight.tui.lab.gun_form import GunForm
from gunfight.tui.lab.house_rules import HouseRulesForm
from gunfight.tui.lab.range_form import RangeForm
from gunfight.tui.menus.doors import Door, DoorsScreen
from gunfight.tui.menus.scenarios import ScenarioChooser
from gunfight.tui.parts.bound_screen import BACK


class RefereeForm(ScenarioChooser):
    def __init__(self) -> None:
        super().__init__("Referee a fight")

    def match(self, deployment: Deployment) -> Match:
        return Match.refereed(deployment, fresh_seed())


class LabMenu(DoorsScreen):
    BINDINGS: ClassVar[list[BindingType]] = [BACK]

    def __init__(self) -> None:
        super().__init__("The lab", "change a rule, and see what it does")

    def doors(self) -> list[Door]:
        return [
            Door("Firing range", "The exact odds of one attack, under every ruleset.", RangeForm),
            Door("Which gun?", "The quickest weapon and mode at each range.", GunForm),
            Door("How deadly?", "Who wins a scenario, who falls, and to what.", BatchForm),
            Door("My monsters", "Set fighters from your bestiary on a party.", MonstersForm),
            Door("Rule or AI?", "Compare rules over hundreds of fights by the AI.", CompareForm),
            Door("Worth using?", "Play again without each tactic, or each written rule.", WorthForm),
            Door("House rules", "Change any figure or table row, and keep it as a file.", HouseRulesForm),
            Door("Referee", "See all, play anyone, give the dice, and rewind.", RefereeForm),
            Door("Demonstrations", "Show a table each ruleset's own examples, one by one.", DemoMenu),
        ]
