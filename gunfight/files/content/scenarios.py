"""Scenario files: what they hold, apart from any ruleset."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from gunfight.ai.personality import USUAL_PERSONALITY
from gunfight.data.errors import FileMistake, Mistake
from gunfight.data.model import AnyCase, Model, Name, Prose, Title, check
from gunfight.data.record import Record
from gunfight.data.tables import Table, read_table
from gunfight.engine.state.components import Control, Goal
from gunfight.files.content.bestiary import beast_named, bestiary, with_bestiary
from gunfight.files.content.fighters import MOST_FIGHTERS, FighterEntry
from gunfight.files.content.house_rules import DEFAULT_RULES, rules_named_in
from gunfight.files.content.maps import Map, load_map, map_from
from gunfight.files.disk.folders import as_meant_in, locate
from gunfight.files.disk.kinds import expect_kind, title_of
from gunfight.rules.registry import RulesSpec

MOST_SIDES = 4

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
    placing: bool = False
    goal: GoalEntry = GoalEntry()
    fighter: Annotated[tuple[FighterEntry, ...], Field(min_length=1)]

    @property
    def fights(self) -> bool:
        return self.control is not Control.CIVILIAN

    @property
    def size(self) -> int:
        return sum(entry.count for entry in self.fighter)

    @property
    def roll(self) -> list[int]:
        """For each of its fighters, the index of their entry. An entry with a `count` stands for several."""
        return [index for index, entry in enumerate(self.fighter) for _ in range(entry.count)]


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
    """Whole in itself: it has a name, and holds its map and all that it takes from the bestiary."""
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
    fighters = sum(side.size for side in written.side)
    if fighters > MOST_FIGHTERS:
        raise FileMistake(str(path), [("side", f"has {fighters} fighters, which is over the limit of {MOST_FIGHTERS}")])
    if not 2 <= sum(side.fights for side in written.side) <= MOST_SIDES:
        raise FileMistake(str(path), [("side", f"should list from 2 to {MOST_SIDES} sides, civilians apart")])
    if any(entry.like for side in written.side for entry in side.fighter):
        table = with_bestiary(table, str(path))
        written = check(ScenarioFile, table, str(path))
    field = map_named_in(path, written.map)
    whole = table | {"name": written.name or title_of(path), "map": field.table}
    return Scenario(path, whole, written, field, rules or rules_named_in(path, "rules", written.rules))


def with_foes(scenario: Scenario, foes: Sequence[str]) -> Scenario:
    """Put fighters from the bestiary, each written as "6 wolf", in place of the second side that fights.

    They start where that side did.
    """
    number = [number for number, side in enumerate(scenario.written.side) if side.fights][1]
    sides, first = list(scenario.table["side"]), scenario.written.side[number].fighter[0]
    fighters: list[Table] = []
    for foe in foes:
        if not (parts := re.fullmatch(r"\s*(?:(\d{1,9})\s+)?(\S.*?)\s*", foe)):
            raise Mistake(f'{foe!r} should be a number and a name from the bestiary, such as "6 wolf"')
        beast_named(parts[2], bestiary())
        if not 1 <= (count := int(parts[1] or 1)) <= MOST_FIGHTERS:
            raise Mistake(f"{foe!r}: the number should be from 1 to {MOST_FIGHTERS}")
        fighters.append({"like": parts[2], "count": count})
    if first.at:
        fighters[0]["at"] = list(first.at)
    sides[number] = {"name": "Foes", "fighter": fighters}
    return scenario_from(scenario.table | {"side": sides}, scenario.path, scenario.rules)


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
