"""A quick skirmish: any map, or a new one, and squads by era or by hand."""

from gunfight.data.tables import Table
from gunfight.files.content.house_rules import DEFAULT_RULES
from gunfight.files.content.maps import Map, load_map
from gunfight.files.content.scenarios import Scenario
from gunfight.files.content.skirmish import SIDE_NAMES, USUAL_SQUAD, eras, skirmish, squad
from gunfight.files.disk.folders import named_files
from gunfight.grid.generate import KINDS, generate
from gunfight.match.rematch import fresh_seed
from gunfight.tui.menus.fight_form import FightForm
from gunfight.tui.menus.kit import KitForm
from gunfight.tui.parts.form import Item

_SIZES = {"small": (26, 18), "medium": (40, 26), "large": (80, 40)}
_SQUADS = [str(size) for size in range(1, 9)]


class SkirmishForm(FightForm):
    def __init__(self) -> None:
        squads = {f"size {side}": str(USUAL_SQUAD) for side in range(len(SIDE_NAMES))}
        super().__init__("Quick skirmish", Seed=str(fresh_seed() % 1000), **squads)
        self._edited: dict[tuple[int, int], Table] = {}

    def items(self) -> list[Item]:
        items = [self.choice("Map", [*KINDS, *named_files("maps")], "The first three are made anew from the seed.")]
        if self.values["Map"] in KINDS:
            items.append(self.choice("Size", list(_SIZES), "A small map fits an 80x24 terminal."))
            items.append(self.choice("Seed", [str(seed) for seed in range(1000)], "The same seed gives the same map."))
        items += [
            self.choice("Era", list(eras()), "It decides what everyone carries."),
            self.choice("Sides", ["2", "3", "4"]),
        ]
        names = list(SIDE_NAMES[: int(self.values["Sides"])])
        items += [
            self.choice(f"{name} ×", _SQUADS, "How many fighters.", f"size {side}") for side, name in enumerate(names)
        ]
        kits = Item(
            "Edit kits", run=lambda: self.app.push_screen(KitForm(self._fighters(), self.deployment().lineup.rules))
        )
        return [*items, self.rules_item(DEFAULT_RULES), *self.seats(names), Item("Start", run=self.start), kits]

    def changed(self, name: str) -> None:
        if name == "Era":
            self._edited.clear()

    def scenario(self) -> Scenario:
        kind = self.values["Map"]
        if kind not in KINDS:
            return skirmish(load_map(kind), self._squads())
        board = generate(kind, int(self.values["Seed"]), *_SIZES[self.values["Size"]])
        return skirmish(Map(f"{kind.capitalize()} {self.values['Seed']}", board), self._squads())

    def _squads(self) -> list[list[Table]]:
        """Each fighter's table is kept, so that the kit form can change it in place."""
        usual = (
            squad(side, int(self.values[f"size {side}"]), self.values["Era"])
            for side in range(int(self.values["Sides"]))
        )
        return [
            [self._edited.setdefault((side, n), kit) for n, kit in enumerate(kits)] for side, kits in enumerate(usual)
        ]

    def _fighters(self) -> list[Table]:
        return [fighter for fighters in self._squads() for fighter in fighters]
