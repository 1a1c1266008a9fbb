"""What the forms that start a fight have in common: the rules, who plays each side, and the picture."""

from gunfight.ai.levels import DEFAULT_LEVEL, DIFFICULTIES
from gunfight.files.content.deployment import Deployment, deploy
from gunfight.files.content.house_rules import load_rules, name_of, rules_names
from gunfight.files.content.scenarios import Scenario
from gunfight.files.content.trials import try_out_deployment
from gunfight.match.match import HUMAN, Match
from gunfight.match.rematch import fresh_seed
from gunfight.tui.battle.screen import BattleScreen
from gunfight.tui.parts.form import Form, Item
from gunfight.tui.parts.picture import picture, starting_marks
from gunfight.tui.parts.text import Row

_AI = "AI"


class FightForm(Form):
    def __init__(self, title: str, **values: str) -> None:
        super().__init__(title, Enemy=DEFAULT_LEVEL, **values)

    def scenario(self) -> Scenario:
        raise NotImplementedError

    def deployment(self) -> Deployment:
        scenario = self.scenario()
        own = name_of(scenario.rules)
        name = self.values.get("Rules", own)
        return deploy(scenario, scenario.rules if name == own else load_rules(name))

    def rules_item(self, own: str) -> Item:
        return self.choice("Rules", list(dict.fromkeys([own, *rules_names()])), "Any fight plays under any ruleset.")

    def seats(self, names: list[str]) -> list[Item]:
        """The first side is the player's unless they say otherwise."""
        about = "Two humans make a hot-seat game, and none a fight to watch."
        items = [
            self.choice(name, [_AI, HUMAN] if side else [HUMAN, _AI], about, key=f"side {side}")
            for side, name in enumerate(names)
        ]
        seated = [self.values[item.name] for item in items]
        if _AI in seated:
            items.append(
                self.choice("Enemy", DIFFICULTIES, "Every level rolls the same dice, and sees no more than you.")
            )
        if seated.count(HUMAN) > 1:
            items.append(
                self.choice(
                    "Table", ["fog", "open"], "At an open table everyone sees everything, and there is no curtain."
                )
            )
        return items

    def match(self) -> Match:
        deployment = self.deployment()
        try_out_deployment(deployment)
        sides = range(sum(squad.side.fights for squad in deployment.lineup.squads))
        players = [HUMAN if self.values[f"side {side}"] == HUMAN else self.values["Enemy"] for side in sides]
        fog = players.count(HUMAN) < 2 or self.values.get("Table") != "open"
        return Match.seated(deployment, fresh_seed(), players, fog=fog)

    def start(self) -> None:
        self.app.push_screen(BattleScreen(self.match()))

    def preview(self, width: int, height: int) -> list[Row]:
        lineup = self.deployment().lineup
        return picture(lineup.board, width, height, starting_marks(lineup))
