"""The part of a ruleset that is only a matter of reading its figures."""

from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache
from typing import ClassVar, Generic, TypeVar

from gunfight.data.model import Model
from gunfight.data.names import slug
from gunfight.data.record import replace
from gunfight.dice.expression import Expression
from gunfight.dice.formula import Formula
from gunfight.engine.attack.tree import Shot, Step
from gunfight.engine.ruleset.book import Book
from gunfight.engine.ruleset.kit_options import KitOption, Takes
from gunfight.engine.ruleset.offers import Bullet, Loadout, Sheet
from gunfight.engine.ruleset.protocol import Ruleset
from gunfight.engine.state.components import Weapon
from gunfight.rules.book import kit_sentences, make_book
from gunfight.rules.figures import Figures
from gunfight.rules.kit import EXPANDING, FRANGIBLE, RELOADS
from gunfight.rules.kit_options import options_of
from gunfight.rules.rolls import morale_check

F = TypeVar("F", bound=Figures)

remembered = lru_cache(maxsize=8192)
"""For a ruleset's methods, whose arguments and results are all frozen."""

_ANY_VOLLEY = 1000


class FromFigures(Ruleset[Sheet], Generic[Sheet, F]):
    stats: ClassVar[type[Model]]
    columns: ClassVar[Mapping[str, tuple[str, ...]]]
    """For each table of its figures that the rule book prints, the fields that get a column."""
    stats_that_name_rows: ClassVar[Mapping[str, str]] = {}
    """For each stat whose value is the name of a row, the table that it is in."""

    __hash__ = object.__hash__

    def __init__(self, name: str, figures: F, base: Callable[[], F]) -> None:
        """`base` gives the figures without house rules."""
        self.name, self.figures, self._base = name, figures, base

    @cached_property
    def shared(self) -> F:
        return self.figures

    @cached_property
    def base_figures(self) -> F:
        return self._base()

    @cached_property
    def book(self) -> Book:
        return make_book(self._package, self.figures, self.base_figures, self.columns)

    @property
    def stand_ins(self) -> Mapping[str, str]:
        return {name: row.stand_in or name for name, row in self.figures.weapons.items()}

    @property
    def armors(self) -> tuple[str, ...]:
        return tuple(self.figures.armors)

    @property
    def stat_names(self) -> tuple[str, ...]:
        return tuple(field.alias or name for name, field in self.stats.model_fields.items())

    @cached_property
    def stat_options(self) -> tuple[KitOption, ...]:
        sentences, choices = (kit_sentences(self._package, title, self.figures) for title in ("stats", "choices"))

        def about(choice: str) -> str:
            return choices.get(choice) or " ".join(entry.text for entry in self.book.about([choice]))

        options = options_of(self.stats, dict.fromkeys(map(slug, self.stat_names), "") | sentences, about)
        return tuple(self._with_its_rows(option) for option in options)

    def _with_its_rows(self, option: KitOption) -> KitOption:
        if not (table := self.stats_that_name_rows.get(option.key)):
            return option
        rows = {name: self.book.row(table, name) for name in getattr(self.figures, table)}
        said = kit_sentences(self._package, table, self.figures)
        # A row that house rules have changed may no longer be what the sentence says.
        usual = {
            name for name in rows if getattr(self.figures, table)[name] == getattr(self.base_figures, table).get(name)
        }
        return replace(option, takes=Takes.ONE, choices=rows | {name: said[name] for name in said if name in usual})

    def extras_for(self, weapon: str) -> Mapping[str, str]:
        return self._extras if self.figures.weapons[weapon].kind == "gun" else {}

    @cached_property
    def _extras(self) -> dict[str, str]:
        return kit_sentences(self._package, "extras", self.figures)

    @property
    def _package(self) -> str:
        return type(self).__module__.rpartition(".")[0]

    def mode_names(self) -> tuple[str, ...]:
        """Every mode of its own that it can offer, for written rules to name."""
        return ("single",)

    def condition_names(self) -> tuple[str, ...]:
        return ()

    def gun_tags(self, name: str) -> Mapping[str, object]:
        """Which of `auto`, `burst` and `one-handed` a gun's row implies."""
        return {}

    def open_formulas(self) -> dict[str, Formula]:
        """Those of its figures that may have names in them, by key. Written rules check and bind them."""
        figures = {"turns.initiative": self.figures.turns.initiative, "first_aid.hp": self.figures.first_aid.hp}
        return {key: dice.formula for key, dice in figures.items() if isinstance(dice, Expression)}

    def weapon(self, loadout: Loadout, owner: Sheet) -> Weapon:
        row = self.figures.weapons[loadout.name]
        if row.kind != "gun":
            return Weapon(loadout.name, loaded=1 + (loadout.reloads or 0) if row.kind == "grenade" else 0)
        spare = row.capacity * (RELOADS if loadout.reloads is None else loadout.reloads)
        others = tuple((ammo, row.capacity * reloads) for ammo, reloads in loadout.other_ammo)
        return Weapon(loadout.name, row.capacity, spare, loadout.ammo, loadout.fittings, other_ammo=others)

    def capacity(self, weapon: Weapon) -> int:
        row = self.figures.weapons[weapon.name]
        return row.capacity if row.kind == "gun" else 0

    def after_shot(self, weapon: Weapon, shot: Shot) -> Weapon:
        muffled = weapon.muffled + (shot.bullets if "silencer" in weapon.fittings else 0)
        return replace(weapon, loaded=max(0, weapon.loaded - shot.cost), muffled=muffled)

    def morale_by_score(self, score: int, breaks: Step) -> Step:
        return morale_check(score, breaks)

    def blast_feet(self, weapon: str) -> int:
        return self.figures.weapons[weapon].blast

    def bullet(self, weapon: Weapon) -> Bullet:
        row, penetration = self.figures.weapons[weapon.name], self.figures.penetration
        pierces = row.pierces
        if weapon.ammo in EXPANDING:
            pierces = pierces * penetration.dumdum_percent // 100
        elif weapon.ammo in FRANGIBLE:
            pierces = min(pierces, penetration.glaser_inches)
        quiet = _ANY_VOLLEY if "silencer" in weapon.fittings else 0
        return Bullet(pierces, row.arc, weapon.ammo not in FRANGIBLE, quiet, traced=weapon.ammo == "tracer")
