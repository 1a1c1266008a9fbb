"""Setting up a duel: two guns, and the best of three or five."""

from textual.app import ComposeResult

from gunfight.engine.ruleset.offers import Loadout, Profile
from gunfight.files.content.deployment import Deployment
from gunfight.files.content.house_rules import load_rules
from gunfight.files.content.scenarios import Scenario
from gunfight.files.content.skirmish import USUAL_LEVEL, duel
from gunfight.files.saves.format import Series
from gunfight.match.match import Match
from gunfight.tui.menus.fight_form import FightForm, Seats
from gunfight.tui.parts.fields import Choice
from gunfight.tui.parts.widgets import Button, Label

_DUELISTS = "West", "East"
_PICKS = "Each of you picks in secret: a quick draw beats a steady shot, which beats a dive, which beats a quick draw."
_NO_PICKS = "You both stand still and roll for the draw, and the higher fires first."
_AFTERWARDS = "If both live, the fight goes on until one falls."


class DuelForm(FightForm):
    def __init__(self) -> None:
        super().__init__("Duel")
        self.rules.about = ""
        self.bouts, self.seats = Choice("Best of", [3, 5]), Seats(len(_DUELISTS))
        self.guns = [Choice(f"{name} gun", ["revolver"]) for name in _DUELISTS]
        self.levels = [Choice("  level", range(11), USUAL_LEVEL) for _ in _DUELISTS]

    def fields(self) -> ComposeResult:
        yield from (Label("Match", classes="section"), self.rules, self.bouts)
        yield from (Label("Players", classes="section"), *self.seats.fields(), Label("Guns", classes="section"))
        for gun, level in zip(self.guns, self.levels, strict=True):
            yield from (gun, level)
        yield Button("Start", "start", classes="main")

    def fill(self) -> None:
        self.seats.name(list(_DUELISTS))
        rules = load_rules(self.rules.value).build()
        self.summary = f"{_PICKS if rules.shared.duel.picks else _NO_PICKS} {_AFTERWARDS}"
        owner = rules.sheet(Profile(), "", "")
        names = [name for name in rules.stand_ins if rules.capacity(rules.weapon(Loadout(name), owner))]
        for gun in self.guns:
            gun.offer({name: rules.book.row("weapons", name) for name in names})
        self.show_the_field()

    def scenario(self) -> Scenario:
        duelists = zip(_DUELISTS, self.guns, self.levels, strict=True)
        tables = [{"name": name, "level": int(level.value), "weapons": [gun.value]} for name, gun, level in duelists]
        return duel(tables)

    def match(self, deployment: Deployment) -> Match:
        match = self.seats.match(deployment)
        match.saved.series = Series(int(self.bouts.value) // 2 + 1, (0, 0))
        return match
