"""The player's best result in each scenario, against each level of the AI."""

import json
from contextlib import suppress
from pathlib import Path
from zlib import crc32

from msgspec import DecodeError
from msgspec.json import decode, encode

from gunfight.data.record import Record
from gunfight.engine.queries.fighters import side_of
from gunfight.engine.state.components import Out
from gunfight.files.content.scenarios import Scenario
from gunfight.files.disk.folders import user_folder
from gunfight.files.disk.naming import file_stem
from gunfight.files.disk.writing import write_atomically
from gunfight.match.match import HUMAN, Match, briefed_side


class Result(Record):
    """Its field names are the keys of the file."""

    won: bool
    fell: int
    rounds: int

    @property
    def merit(self) -> tuple[bool, int, int]:
        return self.won, -self.fell, -self.rounds

    def __str__(self) -> str:
        return f"won in {self.rounds}, {self.fell} fell" if self.won else "not yet won"


def best_results(scenario: Scenario) -> dict[str, Result]:
    """By level. A file that is missing or damaged holds none."""
    with suppress(OSError, DecodeError):
        return decode(_path(scenario).read_bytes(), type=dict[str, Result])
    return {}


def record_result(match: Match) -> None:
    """A fight counts if one person played the scenario's own side, under its own rules, against one level."""
    saved, side = match.saved, briefed_side(match.saved.scenario)
    levels = set(match.players) - {HUMAN}
    is_as_written = saved.spec.table == saved.scenario.rules.table and not saved.refereed
    if not match.ending or match.humans != [side] or len(levels) != 1 or not is_as_written:
        return
    world, level, best = saved.fight.world, levels.pop(), best_results(saved.scenario)
    fell = sum(out.is_a_casualty and side_of(world, fighter) == side for fighter, out in world.all(Out))
    result = Result(match.ending.winner == side, fell, match.round)
    if level not in best or result.merit > best[level].merit:
        write_atomically(_path(saved.scenario), encode(best | {level: result}).decode())


def _path(scenario: Scenario) -> Path:
    """A scenario that has been changed is another scenario, with results of its own."""
    checksum = crc32(json.dumps(scenario.table, sort_keys=True, default=str).encode())
    return user_folder() / "results" / f"{file_stem(scenario.name)}-{checksum:08x}.json"
