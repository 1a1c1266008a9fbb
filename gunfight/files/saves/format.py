"""Saves and replays: JSON that holds the scenario, the rules, the state, the dice, and all that has happened.

A replay is the save of a finished fight. Neither is ever played again from its commands. The keys of the file
are written out here, and those of each record beside the record, with `saved_as`.
"""

import json
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar
from zlib import crc32

from gunfight.ai.player import Memory
from gunfight.data.errors import FileMistake
from gunfight.data.record import Record
from gunfight.data.schema import expect_keys, pack, saved_as, saved_kind, saved_name, unpack
from gunfight.data.tables import Table
from gunfight.dice.source import SeededDice
from gunfight.engine.fight import Fight
from gunfight.engine.state.events import Event, LogEntry
from gunfight.engine.state.world import Clock, Id, Setup, World
from gunfight.files.content.scenarios import Scenario, scenario_from
from gunfight.files.disk.writing import write_atomically
from gunfight.files.saves.changes import Changes, changes
from gunfight.files.saves.migrations import FORMAT, migrated
from gunfight.rules.registry import RulesSpec

T = TypeVar("T")

_FIGHT_KEYS = (
    "scenario", "own_rules", "rules", "briefing", "seed", "dice_drawn", "setup", "world", "ai", "events", "moments",
    "caught_up", "series", "refereed",
)  # fmt: skip


@saved_as("series", "wins_needed wins")
class Series(Record):
    """A match of several fights between the same sides."""

    wins_needed: int
    wins: tuple[int, ...]

    @property
    def is_decided(self) -> bool:
        return max(self.wins) >= self.wins_needed


class Moment(Record):
    """One command of the fight so far."""

    entries: int
    """How long the log was after it."""
    changes: Changes
    why: tuple[str, ...] = ()
    """The AI's best options, if it gave the command."""


@dataclass
class SavedFight:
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


def write_save(path: Path, saved: SavedFight) -> None:
    text = as_json(packed_fight(saved))
    write_atomically(path, f'{{"format":{FORMAT},"checksum":{crc32(text.encode())},"fight":{text}}}')


def packed_fight(saved: SavedFight) -> Table:
    fight = saved.fight
    return {
        "scenario": saved.scenario.table,
        "own_rules": packed_rules(saved.scenario.rules),
        "rules": packed_rules(saved.spec),
        "briefing": saved.briefing,
        # As text, since many JSON readers would round a 64-bit number.
        "seed": str(saved.seed),
        "dice_drawn": fight.dice.drawn,
        "setup": fight.world.setup,
        "world": _packed_changes(changes(None, fight.world)),
        "ai": saved.memories,
        "events": [{"event": entry.event, "audience": entry.audience} for entry in fight.log],
        "moments": [{"entries": m.entries, "changes": _packed_changes(m.changes), "why": m.why} for m in saved.moments],
        "caught_up": saved.caught_up,
        "series": saved.series,
        "refereed": saved.refereed,
    }


def read_save(path: Path) -> SavedFight:
    """A save in an earlier format is brought up to date in memory. The file is left as it is."""

    def refused(problem: str) -> FileMistake:
        return FileMistake(str(path), [("", problem)])

    try:
        document = json.loads(path.read_bytes())
        if "campaign" in document:
            raise refused("is a campaign run, and not one fight; go on with it from the Campaign screen")
        if document["format"] > FORMAT:
            raise refused("was saved by a newer gunfight; upgrade to open it")
        expect_keys("the file", document, ("format", "checksum", "fight"))
        # Damage that leaves valid JSON would otherwise show only later, in the middle of the fight.
        if document["checksum"] != crc32(as_json(document["fight"]).encode()):
            raise ValueError("its checksum is wrong")
        return unpacked_fight(migrated(document["fight"], document["format"]), path)
    except OSError as error:
        raise refused(f"cannot be read: {error.strerror}") from error
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        cause = f" ({error})" if type(error) is ValueError else ""
        raise refused(f"is damaged, or is not a saved fight{cause}. It has been left as it is") from error


def as_json(body: object) -> str:
    return json.dumps(body, separators=(",", ":"), default=pack, check_circular=False)


def unpacked_fight(body: Table, path: Path) -> SavedFight:
    expect_keys("fight", body, _FIGHT_KEYS)
    spec = unpacked_rules(body["rules"])
    # A record is known only once it is imported. The rules bring their sheet, and the loop its systems' components.
    rules = spec.build(str(path))
    import_module("gunfight.engine.loop")
    scenario = scenario_from(body["scenario"], path, unpacked_rules(body["own_rules"]))
    world = World(scenario.map.board, _unpacked(Setup, body["setup"]))
    _unpacked_changes(body["world"]).apply_to(world)
    seed = int(body["seed"])
    fight = Fight(rules, world, SeededDice(seed, drawn=body["dice_drawn"]))
    fight.log = [_unpacked_entry(entry) for entry in body["events"]]
    return SavedFight(
        scenario,
        body["briefing"],
        seed,
        spec,
        fight,
        {int(side): _unpacked(Memory, memory) for side, memory in body["ai"].items()},
        [_unpacked_moment(moment) for moment in body["moments"]],
        unpack(body["caught_up"]),
        None if body["series"] is None else _unpacked(Series, body["series"]),
        body["refereed"],
    )


def _unpacked(kind: type[T], packed: Any) -> T:
    record = unpack(packed)
    if not isinstance(record, kind):
        raise ValueError(f"a record of the kind {saved_name(kind)!r} is missing")
    return record


def _unpacked_entry(packed: Table) -> LogEntry:
    expect_keys("entry", packed, ("event", "audience"))
    event = unpack(packed["event"])
    if not isinstance(event, Event):
        raise ValueError("an entry of the log holds no event")
    return LogEntry(event, tuple(packed["audience"]))


def _unpacked_moment(packed: Table) -> Moment:
    expect_keys("moment", packed, ("entries", "changes", "why"))
    return Moment(packed["entries"], _unpacked_changes(packed["changes"]), tuple(packed["why"]))


def _packed_changes(changed: Changes) -> Table:
    components = {saved_name(kind): table for kind, table in changed.components.items()}
    return {"clock": changed.clock, "components": components, "rows": changed.rows}


def _unpacked_changes(packed: Table) -> Changes:
    expect_keys("changes", packed, ("clock", "components", "rows"))
    components: dict[type, dict[Id, Any]] = {}
    for name, table in packed["components"].items():
        kind = saved_kind(name)
        components[kind] = {int(entity): None if one is None else _unpacked(kind, one) for entity, one in table.items()}
    return Changes(_unpacked(Clock, packed["clock"]), components, tuple(packed["rows"]))


def packed_rules(spec: RulesSpec) -> Table:
    return {"lineage": spec.lineage, "figures": spec.table, "source": spec.source, "settings": spec.settings}


def unpacked_rules(packed: Table) -> RulesSpec:
    """Just as they were saved. A figure that has been added since is given its value by a migration."""
    expect_keys("rules", packed, ("lineage", "figures", "source", "settings"))
    return RulesSpec(tuple(packed["lineage"]), packed["figures"], packed["source"], tuple(packed["settings"]))
