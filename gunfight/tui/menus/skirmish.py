"""A quick skirmish: any map, or a new one, and squads by era or by hand."""

from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen

from gunfight.data.errors import Mistake
from gunfight.data.tables import Table
from gunfight.files.content.deployment import Deployment
from gunfight.files.content.house_rules import RulesSpec, load_rules
from gunfight.files.content.maps import Map, load_map
from gunfight.files.content.scenarios import Scenario
from gunfight.files.content.skirmish import SIDE_NAMES, USUAL_SQUAD, eras, skirmish, squad
from gunfight.files.disk.folders import named_files
from gunfight.files.editing.kit import Kit
from gunfight.grid.generate import KINDS, generate
from gunfight.match.match import Match
from gunfight.match.rematch import fresh_seed
from gunfight.tui.menus.fight_form import OPENINGS, FightForm, Seats
from gunfight.tui.menus.kit import KitScreen
from gunfight.tui.parts.fields import Choice, FormField, Typed
from gunfight.tui.parts.widgets import Button, Label

_SIZES = {"small": (26, 18), "medium": (40, 26), "large": (80, 40)}
_MOST_IN_A_SQUAD, _SEEDS = 8, 1000


class SkirmishForm(FightForm):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("e", "equip", "edit kits", id="skirmish.kits")]

    def __init__(self) -> None:
        super().__init__("Quick skirmish")
        maps = dict.fromkeys(KINDS, "A new map, made from the seed.") | dict.fromkeys(named_files("maps"), "")
        self.map = Choice("Map", maps)
        self.extent = Choice("Size", _SIZES.keys(), about="A small map fits an 80x24 terminal.")
        self.seed = Typed("Seed", str(fresh_seed() % _SEEDS), "The same seed gives the same map.")
        self.era = Choice("Era", eras().keys(), about="It decides what everyone carries. Changing it resets the kits.")
        self.sides = Choice("Sides", range(2, len(SIDE_NAMES) + 1), about="Each is against all the others.")
        sizes = range(1, _MOST_IN_A_SQUAD + 1)
        self.squads = [Choice(f"{name} ×", sizes, USUAL_SQUAD, "How many fighters.") for name in SIDE_NAMES]
        self.opening, self.seats = Choice("Opening", OPENINGS), Seats()
        self._kits: dict[tuple[int, int], Table] = {}
        self._equipped_for: RulesSpec | None = None

    def fields(self) -> ComposeResult:
        yield from (Label("Ground", classes="section"), self.map, self.extent, self.seed)
        yield from (Label("Squads", classes="section"), self.era, self.sides, *self.squads)
        yield from (Label("Play", classes="section"), self.rules, self.opening, *self.seats.fields())
        yield from (Button("Start", "start", classes="main"), Button("Edit kits", "equip"))

    def changed(self, field: FormField[Any]) -> None:
        if field is self.era:
            self._kits, self._equipped_for = {}, None

    def fill(self) -> None:
        self.extent.display = self.seed.display = self.map.value in KINDS
        for side, size in enumerate(self.squads):
            size.display = side < int(self.sides.value)
        self.seats.name(list(SIDE_NAMES[: int(self.sides.value)]))
        deployment = self.show_the_field()
        self.summary = f"{deployment.scenario.name}. {deployment.briefing}"

    def scenario(self) -> Scenario:
        return skirmish(self._field(), self._fighters(), self.opening.value, self._equipped_for)

    def match(self, deployment: Deployment) -> Match:
        return self.seats.match(deployment)

    def action_equip(self) -> None:
        def kit_screen() -> Screen[None]:
            rules = (spec := load_rules(self.rules.value)).build()
            self._equipped_for = spec
            kits = [[Kit(fighter, spec, rules) for fighter in fighters] for fighters in self._fighters()]
            return KitScreen(dict(zip(SIDE_NAMES, kits, strict=False)))

        self.attempt_to_open(kit_screen)

    def _field(self) -> Map:
        kind, seed = self.map.value, self.seed.value.strip() or "0"
        if kind not in KINDS:
            return load_map(kind)
        if not seed.isdecimal() or len(seed) > 9:
            raise Mistake("A seed is a whole number of up to nine digits.")
        return Map(f"{kind.capitalize()} {int(seed)}", generate(kind, int(seed), *_SIZES[self.extent.value]))

    def _fighters(self) -> list[list[Table]]:
        """Each fighter's table is kept, so that the kit screen can change it in place."""
        usual = (squad(side, int(self.squads[side].value), self.era.value) for side in range(int(self.sides.value)))
        return [
            [self._kits.setdefault((side, n), kit) for n, kit in enumerate(kits)] for side, kits in enumerate(usual)
        ]
