"""Checking a file of any kind."""

import re
from pathlib import Path
from typing import Any

from gunfight.data.errors import FileMistake
from gunfight.data.names import counted, slug
from gunfight.data.tables import Table, read_table
from gunfight.files.content.battlefields import checked
from gunfight.files.content.bestiary import bestiary, bestiary_file_from
from gunfight.files.content.deployment import deploy, try_out_fighters
from gunfight.files.content.house_rules import rules_from, rules_named_in, rules_warnings
from gunfight.files.content.maps import map_from
from gunfight.files.content.scenarios import scenario_from
from gunfight.files.content.trials import doubts_about, try_out_deployment, try_out_rules
from gunfight.files.content.warnings import scenario_warnings
from gunfight.files.disk.folders import own_files
from gunfight.files.disk.kinds import kind_of
from gunfight.files.disk.typed_paths import is_same_file
from gunfight.files.saves.format import read_save
from gunfight.rules.written.tables import WRITTEN_TABLES


def check_file(path: Path) -> str:
    """What the file holds, in a few words. Raises a `FileMistake` with all that keeps it from being played.

    One mistake can hide others, so it looks again without the keys that were at fault.
    """
    if path.suffix.lower() == ".json":
        saved = read_save(path)
        return f"{'a replay' if saved.fight.world.clock.ending else 'a save'} of {saved.title}, under {saved.spec.name}"
    table, problems = read_table(path), list[tuple[str, str]]()
    while True:
        try:
            holds = _contents(table, path)
        except FileMistake as mistake:
            if mistake.source != str(path) and not problems:
                raise
            known = [place for place, _ in problems]
            new = [problem for problem in mistake.problems if problem[0] not in known and mistake.source == str(path)]
            problems += new
            if [place for place, _ in new if place and _take_out(table, place)]:
                continue
        if problems:
            raise FileMistake(str(path), problems)
        return holds


def warnings_about(path: Path) -> list[tuple[str, str]]:
    """For a file that has passed `check_file`: each place that asks for what can never happen, and why."""
    if path.suffix.lower() == ".json":
        return []
    match kind_of(table := read_table(path)):
        case "scenario":
            scenario = scenario_from(table, path)
            of_rules = [("rules", f"{key} {problem}") for key, problem in rules_warnings(scenario.rules.build())]
            return [*of_rules, *scenario_warnings(scenario)]
        case "house-rules file":
            rules = rules_from(table, path).build()
            return [*rules_warnings(rules), *doubts_about(rules)]
    return []


def _contents(table: Table, path: Path) -> str:
    match kind_of(table):
        case "map":
            board = map_from(table, path).board
            return f"a map of {board.width}x{board.height} cells"
        case "scenario":
            scenario = checked(scenario_from(table, path))
            try_out_deployment(deploy(scenario))
            sizes = (side.size for side in scenario.written.side if side.fights)
            return f"a scenario of {' against '.join(map(str, sizes))}, under {scenario.rules.name}"
        case "house-rules file":
            spec = rules_from(table, path)
            try_out_rules(spec.build(), str(path))
            return f"house rules over {spec.lineage[-2]}"
        case "bestiary":
            written = bestiary_file_from(table, path)
            spec = rules_named_in(path, "rules", written.rules)
            try_out_fighters({f"fighter.{name}": entry for name, entry in written.fighter.items()}, spec, path)
            if any(is_same_file(path, own) for own in own_files("bestiary").values()):
                bestiary()  # No other file may have the same names.
            return f"a bestiary of {counted(len(written.fighter), 'fighter')}, under {spec.name}"
    expected = (
        "'grid' for a map, 'map' and 'side' for a scenario, 'extends' for house rules, 'stop' for a campaign, "
        "or 'fighter' for a bestiary"
    )
    found = ", ".join(map(repr, table)) or "nothing"
    raise FileMistake(str(path), [("", f"expected {expected}; found {found}")])


def _take_out(table: Table, place: str) -> bool:
    """Not a key that others depend on, since its absence would make up problems."""
    *steps, key = re.findall(r"[^.\[\]]+", place) or [""]
    holder: Any = table
    try:
        for step in steps:
            holder = holder[int(step) - 1 if isinstance(holder, list) else slug(step, "_")]
        # A written rule's keys lean on each other too.
        needed = steps[:1] in ([title] for title in WRITTEN_TABLES) or key in (
            "grid",
            "map",
            "side",
            "fighter",
            "extends",
            "rules",
            "at",
            "control",
        )
        return not needed and isinstance(holder, dict) and holder.pop(slug(key, "_"), None) is not None
    except (LookupError, TypeError, ValueError):
        return False
