"""What the forms that start a fight have in common: the rules, who plays each side, and the picture."""

from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from gunfight.ai.levels import DIFFICULTIES
from gunfight.ai.player import DEFAULT_LEVEL
from gunfight.files.content.deployment import Deployment, deploy
from gunfight.files.content.house_rules import DEFAULT_RULES, load_rules, name_of, rules_names
from gunfight.files.content.scenarios import MOST_SIDES, Scenario
from gunfight.files.content.trials import try_out_deployment
from gunfight.match.match import HUMAN, Match
from gunfight.match.rematch import fresh_seed
from gunfight.tui.battle.screen import BattleScreen
from gunfight.tui.parts.bound_screen import BACK
from gunfight.tui.parts.fields import Choice
from gunfight.tui.parts.form import Form
from gunfight.tui.parts.map_preview import map_preview
from gunfight.tui.parts.picture import starting_marks
from gunfight.tui.parts.rules_choice import RulesChoice

OPENINGS = {
    "normal": "Everyone is ready, and initiative decides who goes first.",
    "surprise": "The first side has a round to itself, and the others are unaware.",
    "duel": "The first fighters of the first two sides draw on each other, and then the fight goes on.",
}
_AI = "AI"


class Seats:
    """Who plays each side. The first is the player's unless they say otherwise."""

    def __init__(self, most: int = MOST_SIDES) -> None:
        about = "Two humans make a hot-seat game, and none a fight to watch."
        self.sides = [Choice("", [HUMAN, _AI], _AI if side else HUMAN, about) for side in range(most)]
        self.enemy = Choice(
            "Enemy", DIFFICULTIES, DEFAULT_LEVEL, "Every level rolls the same dice, and sees no more than you."
        )
        self.table = Choice(
            "Table", ["fog", "open"], about="At an open table everyone sees everything, and there is no curtain."
        )

    def fields(self) -> ComposeResult:
        yield from (*self.sides, self.enemy, self.table)

    def name(self, names: list[str]) -> None:
        for number, side in enumerate(self.sides):
            side.display = number < len(names)
            side.relabel(names[number] if side.display else "")
        self.enemy.display = set(self.players) != {HUMAN}
        self.table.display = self.players.count(HUMAN) > 1

    @property
    def players(self) -> list[str]:
        return [HUMAN if side.value == HUMAN else self.enemy.value for side in self.sides if side.display]

    def match(self, deployment: Deployment) -> Match:
        fog = self.players.count(HUMAN) < 2 or self.table.value != "open"
        return Match.seated(deployment, fresh_seed(), self.players, fog=fog)


class FightForm(Form):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "start", "start", id="menu.start"), BACK]

    def __init__(self, title: str) -> None:
        super().__init__(title)
        self.rules = RulesChoice("Rules", rules_names(), DEFAULT_RULES, "Any fight plays under any ruleset.")

    def scenario(self) -> Scenario:
        raise NotImplementedError

    def match(self, deployment: Deployment) -> Match:
        raise NotImplementedError

    def deployment(self) -> Deployment:
        scenario, name = self.scenario(), self.rules.value
        return deploy(scenario, scenario.rules if name == name_of(scenario.rules) else load_rules(name))

    def show_the_field(self) -> Deployment:
        self.preview.depict(None)
        lineup = (deployment := self.deployment()).lineup
        self.preview.depict(partial(map_preview, lineup.board, marks=starting_marks(lineup)))
        return deployment

    def action_start(self) -> None:
        def battle() -> BattleScreen:
            try_out_deployment(deployment := self.deployment())
            return BattleScreen(self.match(deployment))

        self.attempt_to_open(battle)
