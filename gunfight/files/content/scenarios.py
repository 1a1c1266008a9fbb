"""Scenario files: what they hold, apart from any ruleset."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, model_validator

from gunfight.ai.personality import USUAL_PERSONALITY
from gunfight.data.errors import FileMistake, Mistake
from gunfight.data.model import AnyCase, Model, Name, Prose, Title, check
from gunfight.data.names import slug
from gunfight.data.record import Record
from gunfight.data.tables import Table, read_table
from gunfight.dice.formula import LARGEST
from gunfight.engine.ruleset.offers import Loadout, Profile
from gunfight.engine.state.components import Control, Goal
from gunfight.files.content.house_rules import DEFAULT_RULES, rules_named_in
from gunfight.files.content.maps import Map, load_map, map_from
from gunfight.files.disk.folders import as_meant_in, locate
from gunfight.files.disk.kinds import expect_kind, title_of
from gunfight.rules.kit import Ammo, Fitting, Trait
from gunfight.rules.registry import RulesSpec

MOST_FIGHTERS = 200
MOST_SIDES = 4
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

    def profile(self, stats: Table) -> Profile:
        return Profile(self.level, self.strength, self.dex, self.con, self.armor, stats, self.role or "")


class FighterEntry(ProfileEntry, _WithOwnFigures):
    name: Title | None = None
    at: tuple[int, int] | None = None
    down: bool = False
    frozen: bool = False
    weapons: Annotated[tuple[Annotated[WeaponEntry, _OrItsName], ...], Field(max_length=MOST_WEAPONS)] | None = None
    stats: dict[str, Table] = Field({}, alias="(a ruleset's name)")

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


Rounds = Annotated[int, Field(ge=0, le=1000)]


class GoalEntry(Model):
    hold: Rounds = 0
    escape: Annotated[int, Field(ge=0, le=MOST_FIGHTERS)] = 0
    survive: Rounds = 0
    protect: Title | None = None
    at: tuple[tuple[int, int], ...] = ()
    spare: Annotated[int, Field(ge=0, le=MOST_FIGHTERS)] = Goal().spare


class SideEntry(Model):
    name: Title | None = None
    control: Annotated[Control, AnyCase] | None = None
    personality: Name = USUAL_PERSONALITY
    goal: GoalEntry = GoalEntry()
    fighter: Annotated[tuple[FighterEntry, ...], Field(min_length=1)]

    @property
    def fights(self) -> bool:
        return self.control is not Control.CIVILIAN


class ScenarioFile(Model):
    name: Title | None = None
    briefing: Prose = ""
    rules: str = DEFAULT_RULES
    opening: Annotated[Literal["normal", "surprise", "duel"], AnyCase] = "normal"
    round_limit: Annotated[int, Field(ge=1, le=1000)] = 50
    objective: bool | None = None
    placing: bool = True
    map: Any
    side: tuple[SideEntry, ...]


class Scenario(Record):
    path: Path
    table: Table
    """Whole in itself: it has a name, and holds its map."""
    written: ScenarioFile
    map: Map
    rules: RulesSpec
    """Its own. It plays under any other too."""

    @property
    def name(self) -> str:
        return self.written.name or title_of(self.path)


def load_scenario(name: str) -> Scenario:
    path = locate("scenarios", name)
    return scenario_from(expect_kind("scenario", read_table(path), path), path)


def scenario_from(table: Table, path: Path, rules: RulesSpec | None = None) -> Scenario:
    written = check(ScenarioFile, table, str(path))
    fighters = sum(len(side.fighter) for side in written.side)
    if fighters > MOST_FIGHTERS:
        raise FileMistake(str(path), [("side", f"has {fighters} fighters, which is over the limit of {MOST_FIGHTERS}")])
    if not 2 <= sum(side.fights for side in written.side) <= MOST_SIDES:
        raise FileMistake(str(path), [("side", f"should list from 2 to {MOST_SIDES} sides, civilians apart")])
    field = map_named_in(path, written.map)
    whole = table | {"name": written.name or title_of(path), "map": field.table}
    return Scenario(path, whole, written, field, rules or rules_named_in(path, "rules", written.rules))


def map_named_in(path: Path, written: object) -> Map:
    if isinstance(written, dict):
        return map_from(written, path, "map")
    if not isinstance(written, str):
        raise FileMistake(str(path), [("map", "should be a map's name, a path, or a [map] table")])
    try:
        return load_map(as_meant_in(path, written), path.parent)
    except FileMistake:
        raise
    except Mistake as missing:
        raise FileMistake(str(path), [("map", str(missing))]) from missing
