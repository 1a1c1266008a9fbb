"""A fighter and their weapons, as a scenario or a bestiary gives them."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field, model_validator

from gunfight.data.model import AnyCase, Model, Name, Title
from gunfight.data.names import slug
from gunfight.data.tables import Table
from gunfight.dice.formula import LARGEST
from gunfight.engine.ruleset.offers import Loadout, Profile, StatBlock
from gunfight.rules.figures import Speed
from gunfight.rules.kit import Ammo, Fitting, Trait

MOST_FIGHTERS = 200
MOST_WEAPONS = 12

Score = Annotated[int, Field(ge=1, le=30)]


_OrItsName = BeforeValidator(lambda weapon: {"name": weapon} if isinstance(weapon, str) else weapon)


class _WithOwnFigures(Model):
    """Any other key that holds a number is taken for a figure that house rules declare. Deploying checks its name."""

    own_figures: dict[str, Annotated[int, Field(ge=-LARGEST, le=LARGEST)]] = Field(default={}, alias="(own figures)")

    @classmethod
    def key_names(cls) -> list[str]:
        return [
            field.alias or name for name, field in cls.model_fields.items() if not (field.alias or "").startswith("(")
        ]

    @model_validator(mode="before")
    @classmethod
    def _gather_own_figures(cls, entry: Any) -> Any:
        if not isinstance(entry, dict):
            return entry
        own = {key: value for key, value in entry.items() if type(value) is int and key not in cls.key_names()}
        return {key: value for key, value in entry.items() if key not in own} | {"(own figures)": own}


class WeaponEntry(_WithOwnFigures):
    name: Name
    reloads: Annotated[int, Field(ge=0, le=100)] | None = None
    ammo: Annotated[Ammo, AnyCase] | None = None
    other_ammo: dict[Annotated[Ammo, AnyCase], Annotated[int, Field(ge=1, le=100)]] = Field(default_factory=dict)
    fittings: tuple[Annotated[Fitting, AnyCase], ...] = ()
    traits: tuple[Annotated[Trait, AnyCase], ...] = ()

    def loadout(self, name: str) -> Loadout:
        extras, others = (*self.fittings, *self.traits), tuple(self.other_ammo.items())
        return Loadout(name, self.reloads, self.ammo or "", extras, others, tuple(sorted(self.own_figures.items())))


class ProfileEntry(Model):
    level: Annotated[int, Field(ge=0, le=20)] = 1
    strength: Score = Field(10, alias="str")
    dex: Score = 10
    con: Score = 10
    armor: Name = "none"
    role: Name | None = None
    attacks: Annotated[int, Field(ge=1, le=12)] | None = None

    @property
    def stat_block(self) -> StatBlock:
        return StatBlock(self.attacks or 0)

    def profile(self, stats: Table) -> Profile:
        abilities = self.strength, self.dex, self.con
        return Profile(self.level, *abilities, self.armor, stats, self.role or "", self.stat_block)


class FighterEntry(ProfileEntry, _WithOwnFigures):
    name: Title | None = None
    like: Name | None = None
    count: Annotated[int, Field(ge=1, le=MOST_FIGHTERS)] = 1
    at: tuple[int, int] | None = None
    speed: Speed | None = None
    morale: Annotated[int, Field(ge=2, le=12)] | None = None
    down: bool = False
    frozen: bool = False
    weapons: Annotated[tuple[Annotated[WeaponEntry, _OrItsName], ...], Field(max_length=MOST_WEAPONS)] | None = None
    stats: dict[str, Table] = Field({}, alias="(a ruleset's name)")

    @property
    def stat_block(self) -> StatBlock:
        return StatBlock(self.attacks or 0, self.speed or 0, self.morale or 0)

    @model_validator(mode="before")
    @classmethod
    def _gather_stats(cls, entry: Any) -> Any:
        """Any other key that holds a table is some ruleset's stats."""
        if not isinstance(entry, dict):
            return entry
        stats = {
            key: value
            for key, value in entry.items()
            if isinstance(value, dict) and key not in (*cls.model_fields, "(own figures)")
        }
        own = {key: value for key, value in entry.items() if key not in stats}
        return own | {"(a ruleset's name)": {slug(name): table for name, table in stats.items()}}
