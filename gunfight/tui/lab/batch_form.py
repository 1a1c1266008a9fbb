"""Setting up a batch."""

from gunfight.ai.levels import DEFAULT_LEVEL, LEVELS
from gunfight.files.content.house_rules import load_rules, rules_names
from gunfight.lab.batch import Batch, Variant, variants_of
from gunfight.lab.findings import Findings
from gunfight.tui.lab.batch_page import BatchPage
from gunfight.tui.menus.scenarios import ScenariosForm
from gunfight.tui.parts.form import Item

_NOTHING = "nothing"
_FIGHTS = "30", "100", "200", "500", "1000", "5000"


class BatchForm(ScenariosForm):
    def __init__(self) -> None:
        super().__init__()
        self.heading = "Batches"
        self.values |= {"Fights": "100", "Players": DEFAULT_LEVEL}

    def seats(self, names: list[str]) -> list[Item]:
        change = "Type a house rule, as in aim.bonus=2, to compare with none. Or sweep it: aim.bonus=1,2,3,4"
        return [
            self.choice("Against", [_NOTHING, *rules_names()], "Other rules, to be played on the same seeds."),
            Item("Change", typed=True, about=change),
            self.choice("Fights", _FIGHTS, "Four times the fights halve the intervals."),
            self.choice("Players", list(LEVELS), "The AI that plays every side."),
        ]

    def start(self) -> None:
        values, change = self.values, self.values.get("Change", "").strip()
        specs = [self.deployment().spec]
        if values["Against"] != _NOTHING:
            specs.append(load_rules(values["Against"]))
        variants = variants_of(specs, [change] if change else [])
        if change and not variants[0].swept:
            variants = (*map(Variant, specs), *(Variant(variant.spec, change) for variant in variants))
        batch = Batch(self.scenario(), variants, range(int(values["Fights"])), (values["Players"],))
        self.app.push_screen(BatchPage(Findings(batch)))
