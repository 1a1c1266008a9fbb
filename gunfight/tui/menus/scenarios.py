"""Choosing a scenario."""

from contextlib import suppress
from pathlib import Path

from textual.app import ComposeResult

from gunfight.ai.levels import DIFFICULTIES
from gunfight.data.errors import Mistake
from gunfight.data.names import spoken
from gunfight.data.tables import read_table
from gunfight.files.content.battlefields import open_battlefield
from gunfight.files.content.deployment import Deployment
from gunfight.files.content.house_rules import DEFAULT_RULES, name_of, rules_names
from gunfight.files.content.scenarios import Scenario
from gunfight.files.disk.folders import named_files
from gunfight.match.match import HUMAN, Match, briefed_side
from gunfight.match.results import best_results
from gunfight.tui.menus.fight_form import FightForm, Seats
from gunfight.tui.parts.search_list import Entry, SearchList
from gunfight.tui.parts.widgets import Button, Label

_FIRST = "crossroads"


class ScenarioChooser(FightForm):
    """A list of the scenarios, over the rules and whatever other fields a subclass has."""

    AUTO_FOCUS = "SearchList OptionList"

    def __init__(self, title: str) -> None:
        super().__init__(title)
        files = named_files("scenarios")
        self._paths, self._shown = list(files.values()), -1
        entries = [Entry(spoken(name).capitalize(), _rules_named_in(path)) for name, path in files.items()]
        self.list = SearchList(entries, list(files).index(_FIRST), browsed=True)

    def more_fields(self) -> ComposeResult:
        yield from ()

    def fields(self) -> ComposeResult:
        yield from (self.list, self.rules, *self.more_fields(), Button("Start", "start", classes="main"))

    def scenario(self) -> Scenario:
        if self.list.index is None:
            raise Mistake("No scenario has that in its name.")
        scenario = open_battlefield(str(self._paths[self.list.index]))
        if self._shown != self.list.index:
            self._shown, own = self.list.index, name_of(scenario.rules)
            self.rules.offer([own, *rules_names()], own)
        return scenario

    def fill(self) -> None:
        deployment = self.show_the_field()
        self.summary = f"{deployment.scenario.name}. {self.briefing(deployment)}"

    def briefing(self, deployment: Deployment) -> str:
        return deployment.briefing

    def on_search_list_chosen(self) -> None:
        self.action_start()


def _rules_named_in(path: Path) -> str:
    """Nothing for the usual ones, or if it cannot be read. Choosing it then says what is wrong."""
    with suppress(Mistake):
        if (name := read_table(path).get("rules", DEFAULT_RULES)) != DEFAULT_RULES:
            return Path(str(name)).stem
    return ""


class ScenariosForm(ScenarioChooser):
    def __init__(self) -> None:
        super().__init__("Scenarios")
        self.seats, self._best = Seats(), Label(id="best")

    def more_fields(self) -> ComposeResult:
        return self.seats.fields()

    def fields(self) -> ComposeResult:
        scenarios, *others = super().fields()
        yield from (scenarios, self._best, *others)

    def deployment(self) -> Deployment:
        deployment = super().deployment()
        best = best_results(deployment.scenario)
        self._best.update("\n".join(f"{level:8}{best[level]}" for level in DIFFICULTIES if level in best))
        self._best.display = any(level in best for level in DIFFICULTIES)
        self.seats.name([squad.side.name for squad in deployment.lineup.squads if squad.side.fights])
        return deployment

    def briefing(self, deployment: Deployment) -> str:
        """Whoever plays another side is looking at this screen too."""
        fighting = [number for number, squad in enumerate(deployment.lineup.squads) if squad.side.fights]
        humans = {side for side, player in zip(fighting, self.seats.players, strict=True) if player == HUMAN}
        return deployment.briefing if humans <= {briefed_side(deployment.scenario)} else ""

    def match(self, deployment: Deployment) -> Match:
        return self.seats.match(deployment)
