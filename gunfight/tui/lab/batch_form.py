"""Setting up a batch."""

from textual.app import ComposeResult

from gunfight.ai.levels import DEFAULT_LEVEL, LEVELS
from gunfight.files.content.house_rules import load_rules, rules_names
from gunfight.lab.batch import Batch, Variant, variants_of
from gunfight.lab.findings import Findings
from gunfight.tui.lab.batch_page import BatchPage
from gunfight.tui.menus.scenarios import ScenarioChooser
from gunfight.tui.parts.fields import Choice, Typed

_NOTHING = "nothing"
_FIGHTS = 30, 100, 200, 500, 1000, 5000
_CHANGE = "Type a house rule, as in aim.bonus=2, to compare with none. Or sweep it: aim.bonus=1,2,3,4"


class BatchForm(ScenarioChooser):
    def __init__(self) -> None:
        super().__init__("Batches")
        self.against = Choice("Against", [_NOTHING, *rules_names()], about="Other rules, played on the same seeds.")
        self.change = Typed("Change", about=_CHANGE, placeholder="key=value")
        self.fights = Choice("Fights", _FIGHTS, 100, "Four times the fights halve the intervals.")
        self.players = Choice("Players", LEVELS, DEFAULT_LEVEL, "The AI that plays every side.")

    def more_fields(self) -> ComposeResult:
        yield from (self.against, self.change, self.fights, self.players)

    def action_start(self) -> None:
        self.attempt_to_open(lambda: BatchPage(Findings(self._batch())))

    def _batch(self) -> Batch:
        specs, change = [self.deployment().spec], self.change.box.value.strip()
        if self.against.value != _NOTHING:
            specs.append(load_rules(self.against.value))
        variants = variants_of(specs, [change] if change else [])
        if change and not variants[0].swept:
            variants = (*map(Variant, specs), *(Variant(variant.spec, change) for variant in variants))
        return Batch(self.scenario(), variants, range(int(self.fights.value)), (self.players.value,))
