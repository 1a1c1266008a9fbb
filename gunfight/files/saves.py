"""Saves: JSON that holds the map, the rules, the state, the dice and the events so far."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, get_args

from pydantic import TypeAdapter

from gunfight.ai.player import Memory
from gunfight.data.errors import FileMistake
from gunfight.data.tables import overlay
from gunfight.dice.source import SeededDice
from gunfight.engine.components import COMPONENTS
from gunfight.engine.events import Entry, Event
from gunfight.engine.fight import Fight
from gunfight.engine.world import Clock, Id, Terms, World
from gunfight.files.atomic import write_atomically
from gunfight.files.folders import user_folder
from gunfight.grid.board import board_of
from gunfight.rules.registry import RulesSpec, base_spec

FORMAT = 1

_EVENTS = {kind.__name__: kind for kind in get_args(Event)}


@dataclass(frozen=True)
class Saved:
    title: str
    briefing: str
    seed: int
    spec: RulesSpec
    fight: Fight
    memories: dict[Id, Memory]
    """For each side that the AI plays."""


def saves_folder() -> Path:
    return user_folder() / "saves"


def write_save(path: Path, saved: Saved) -> None:
    fight, world = saved.fight, saved.fight.world
    document = {
        "format": FORMAT,
        "title": saved.title,
        "briefing": saved.briefing,
        # As text, since many JSON readers would round a 64-bit number.
        "seed": str(saved.seed),
        "dice_drawn": fight.dice.drawn,
        "rules": {"lineage": saved.spec.lineage, "figures": saved.spec.table},
        "map": {"rows": world.board.rows, "cell_inches": world.board.cell_inches},
        "terms": _dump(world.terms),
        "clock": _dump(world.clock),
        "components": {kind.__name__: {e: _dump(c) for e, c in table.items()} for kind, table in world.tables.items()},
        "ai": {side: _dump(memory) for side, memory in saved.memories.items()},
        "events": [[type(entry.event).__name__, entry.audience, _dump(entry.event)] for entry in fight.log],
    }
    write_atomically(path, json.dumps(document, separators=(",", ":")))


def read_save(path: Path) -> Saved:
    try:
        document = json.loads(path.read_bytes())
        if document["format"] > FORMAT:
            raise FileMistake(str(path), [("", "was saved by a newer gunfight; upgrade to open it")])
        return _saved_from(document, str(path))
    except OSError as error:
        raise FileMistake(str(path), [("", f"cannot be read: {error.strerror}")]) from error
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise FileMistake(str(path), [("", "is damaged, and has been left as it is")]) from error


def _saved_from(document: dict[str, Any], source: str) -> Saved:
    lineage = tuple(document["rules"]["lineage"])
    # Over today's defaults, so that a figure added since the save was made has a value.
    spec = RulesSpec(lineage, overlay(base_spec(lineage[0]).table, document["rules"]["figures"]))
    rules = spec.build(source)
    board = board_of(tuple(document["map"]["rows"]), document["map"]["cell_inches"])
    world = World(board, _load(Terms, document["terms"]), _load(Clock, document["clock"]))
    kinds = {kind.__name__: kind for kind in (*COMPONENTS, rules.sheet_type)}
    for name, table in document["components"].items():
        for entity, component in table.items():
            world.put(int(entity), _load(kinds[name], component))
    seed = int(document["seed"])
    fight = Fight(rules, world, SeededDice(seed, drawn=document["dice_drawn"]))
    fight.log = [Entry(_load(_EVENTS[name], event), tuple(audience)) for name, audience, event in document["events"]]
    memories = {int(side): _load(Memory, memory) for side, memory in document["ai"].items()}
    return Saved(document["title"], document["briefing"], seed, spec, fight, memories)


def _dump(record: object) -> Any:
    kind: type = type(record)
    return _adapter(kind).dump_python(record, mode="json")


def _load(kind: type, plain: Any) -> Any:
    return _adapter(kind).validate_python(plain)


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
