"""Setting up a duel: two guns, and the best of three or five."""

from gunfight.engine.ruleset.offers import Loadout, Profile
from gunfight.files.content.house_rules import DEFAULT_RULES, load_rules
from gunfight.files.content.scenarios import Scenario
from gunfight.files.content.skirmish import USUAL_LEVEL, duel
from gunfight.files.saves.format import Series
from gunfight.match.match import Match
from gunfight.tui.menus.fight_form import FightForm
from gunfight.tui.parts.form import Item

_DUELISTS = "West", "East"
_ABOUT = (
    "Each of you picks in secret: a quick draw beats a steady shot, which beats a dive, which beats a quick draw. "
    "If both live, the fight goes on until one falls."
)


class DuelForm(FightForm):
    def __init__(self) -> None:
        usual = {
            f"{key} {name}": value
            for name in _DUELISTS
            for key, value in (("gun", "revolver"), ("level", str(USUAL_LEVEL)))
        }
        super().__init__("Duel", **usual)

    def items(self) -> list[Item]:
        items = [self.rules_item(DEFAULT_RULES), self.choice("Best of", ["3", "5"]), *self.seats(list(_DUELISTS))]
        rules = load_rules(self.values["Rules"]).build()
        owner = rules.sheet(Profile(), "", "")
        guns = [name for name in rules.stand_ins if rules.capacity(rules.weapon(Loadout(name), owner))]
        for name in _DUELISTS:
            items.append(self.choice(f"{name} gun", guns, key=f"gun {name}"))
            items.append(self.choice("  level", [str(level) for level in range(11)], key=f"level {name}"))
        return [*items, Item("Start", run=self.start)]

    def note(self) -> str:
        return self.current.about if self.at else _ABOUT

    def scenario(self) -> Scenario:
        values = self.values
        return duel(
            [{"name": n, "level": int(values[f"level {n}"]), "weapons": [values[f"gun {n}"]]} for n in _DUELISTS]
        )

    def match(self) -> Match:
        match = super().match()
        match.saved.series = Series(int(self.values["Best of"]) // 2 + 1, (0, 0))
        return match
