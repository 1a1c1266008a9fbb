"""Saves and replays: JSON that holds the scenario, the rules, the state, the dice, and all that has happened.

A replay is the save of a finished fight. Neither is ever played again from its commands.
"""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from zlib import crc32

from gunfight.ai.player import Memory
from gunfight.data.errors import FileMistake
from gunfight.data.record import Record
from gunfight.data.tables import overlay
from gunfight.dice.source import SeededDice
from gunfight.engine.fight import Fight
from gunfight.engine.world import Id, Terms, World
from gunfight.files.atomic import write_atomically
from gunfight.files.records import (
    Changes,
    Plain,
    changes,
    dump,
    dump_changes,
    dump_entry,
    load,
    load_changes,
    load_entry,
)
from gunfight.files.scenarios import Scenario, scenario_from
from gunfight.rules.registry import RulesSpec, base_spec

FORMAT = 1


class Series(Record):
    """A match of several fights between the same sides."""

    wins_needed: int
    wins: tuple[int, ...]


class Moment(Record):
    """One command of the fight so far."""

    entries: int
    """How long the log was after it."""
    changes: Changes
    why: tuple[str, ...] = ()
    """The AI's best options, if it gave the command."""


@dataclass
class Saved:
    scenario: Scenario
    briefing: str
    seed: int
    spec: RulesSpec
    fight: Fight
    memories: dict[Id, Memory]
    """For each side that the AI plays."""
    moments: list[Moment] = field(default_factory=list)
    caught_up: dict[Id, int] = field(default_factory=dict)
    """How long the log was after each side's last command."""
    series: Series | None = None
    refereed: bool = False

    @property
    def title(self) -> str:
        return self.scenario.name


def write_save(path: Path, saved: Saved) -> None:
    fight = saved.fight
    body = {
        "scenario": saved.scenario.table,
        "own_rules": _rules(saved.scenario.rules),
        "rules": _rules(saved.spec),
        "briefing": saved.briefing,
        # As text, since many JSON readers would round a 64-bit number.
        "seed": str(saved.seed),
        "dice_drawn": fight.dice.drawn,
        "terms": dump(fight.world.terms),
        "world": dump_changes(changes(None, fight.world)),
        "ai": {str(side): dump(memory) for side, memory in saved.memories.items()},
        "events": [dump_entry(entry) for entry in fight.log],
        "moments": [(moment.entries, dump_changes(moment.changes), moment.why) for moment in saved.moments],
        "caught_up": {str(side): length for side, length in saved.caught_up.items()},
        "series": saved.series and dump(saved.series),
        "refereed": saved.refereed,
    }
    text = _text(body)
    write_atomically(path, f'{{"format":{FORMAT},"checksum":{crc32(text.encode())},"fight":{text}}}')


def read_save(path: Path) -> Saved:
    try:
        document = json.loads(path.read_bytes())
        if document["format"] > FORMAT:
            raise FileMistake(str(path), [("", "was saved by a newer gunfight; upgrade to open it")])
        # Damage that leaves valid JSON would otherwise show only later, in the middle of the fight.
        if document["checksum"] != crc32(_text(document["fight"]).encode()):
            raise ValueError("checksum")
        return _saved_from(document["fight"], path)
    except OSError as error:
        raise FileMistake(str(path), [("", f"cannot be read: {error.strerror}")]) from error
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise FileMistake(
            str(path), [("", "is damaged, or is not a saved fight. It has been left as it is")]
        ) from error


def _saved_from(body: dict[str, Any], path: Path) -> Saved:
    spec = _spec(body["rules"])
    scenario, rules = scenario_from(body["scenario"], path, _spec(body["own_rules"])), spec.build(str(path))
    world = World(scenario.map.board, load(Terms, body["terms"]))
    load_changes(body["world"], rules.sheet_type).apply_to(world)
    seed = int(body["seed"])
    fight = Fight(rules, world, SeededDice(seed, drawn=body["dice_drawn"]))
    fight.log = [load_entry(entry) for entry in body["events"]]
    return Saved(
        scenario,
        body["briefing"],
        seed,
        spec,
        fight,
        {int(side): load(Memory, memory) for side, memory in body["ai"].items()},
        [Moment(end, load_changes(changed, rules.sheet_type), tuple(why)) for end, changed, why in body["moments"]],
        {int(side): length for side, length in body["caught_up"].items()},
        body["series"] and load(Series, body["series"]),
        body["refereed"],
    )


def _text(body: object) -> str:
    return json.dumps(body, separators=(",", ":"))


def _rules(spec: RulesSpec) -> Plain:
    return {"lineage": spec.lineage, "figures": spec.table, "source": spec.source, "settings": spec.settings}


def _spec(plain: Plain) -> RulesSpec:
    """Over today's defaults, so that a figure added since the save was made has a value."""
    lineage = tuple(plain["lineage"])
    table = overlay(base_spec(lineage[0]).table, plain["figures"])
    return RulesSpec(lineage, table, plain["source"], tuple(plain["settings"]))
