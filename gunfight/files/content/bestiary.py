"""The bestiary: fighters that are written once, in the user's folder, for any scenario to be `like`."""

from pathlib import Path

from gunfight.data.errors import FileMistake, Mistake
from gunfight.data.model import Model, Name, check
from gunfight.data.names import slug, spoken, unknown
from gunfight.data.record import Record
from gunfight.data.tables import Table, overlay, read_table
from gunfight.files.content.fighters import FighterEntry
from gunfight.files.content.house_rules import DEFAULT_RULES
from gunfight.files.disk.folders import own_files, user_folder
from gunfight.files.disk.kinds import expect_kind

_FOR_THE_SCENARIO = "like", "count", "at"


class BestiaryFile(Model):
    rules: str = DEFAULT_RULES
    """Those that `check` tries its fighters under."""
    fighter: dict[Name, FighterEntry]


class Beast(Record):
    path: Path
    table: Table
    """A fighter's keys, with a name."""


def bestiary() -> dict[str, Beast]:
    """Every fighter in the user's bestiary, by name. Raises a `FileMistake` for a file that cannot be read."""
    beasts: dict[str, Beast] = {}
    for path in own_files("bestiary").values():
        table = read_table(path)
        bestiary_file_from(table, path)
        for key, fighter in table["fighter"].items():
            if (name := slug(key)) in beasts:
                problem = f"is in {beasts[name].path.name} too; give one of them another name"
                raise FileMistake(str(path), [(f"fighter.{key}", problem)])
            beasts[name] = Beast(path, {"name": spoken(name).capitalize()} | fighter)
    return beasts


def bestiary_file_from(table: Table, path: Path) -> BestiaryFile:
    if isinstance(expect_kind("bestiary", table, path).get("fighter"), list):
        raise FileMistake(str(path), [("fighter", "should give each one a heading of its own, as in [fighter.wolf]")])
    written = check(BestiaryFile, table, str(path))
    if problems := [
        (f"fighter.{name}.{key}", "belongs in a scenario, and not in the bestiary")
        for name, fighter in table["fighter"].items()
        for key in _FOR_THE_SCENARIO
        if key in fighter
    ]:
        raise FileMistake(str(path), problems)
    return written


def beast_named(name: str, beasts: dict[str, Beast]) -> Beast:
    if not beasts:
        raise Mistake(f"there is no {name!r}, since the bestiary is empty; it goes in {user_folder() / 'bestiary'}")
    if slug(name) not in beasts:
        raise Mistake(f"in the bestiary, {unknown('fighter', name, beasts)}")
    return beasts[slug(name)]


def written_out(fighter: Table, beasts: dict[str, Beast]) -> Table:
    """A fighter's table without `like`: the bestiary's keys, with the fighter's own laid over them."""
    if "like" not in fighter:
        return fighter
    own = {key: value for key, value in fighter.items() if key != "like"}
    return overlay(beast_named(fighter["like"], beasts).table, own)


def with_bestiary(scenario: Table, source: str) -> Table:
    """A scenario's table with every `like` written out, so that a save of it needs no bestiary."""
    beasts, sides, problems = bestiary(), [], []
    for number, side in enumerate(scenario["side"], 1):
        fighters = []
        for index, fighter in enumerate(side["fighter"], 1):
            try:
                fighters.append(written_out(fighter, beasts))
            except Mistake as missing:
                problems.append((f"side[{number}].fighter[{index}].like", str(missing)))
        sides.append(side | {"fighter": fighters})
    if problems:
        raise FileMistake(source, problems)
    return scenario | {"side": sides}
