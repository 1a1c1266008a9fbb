"""The tutorial's lessons: small fights against targets that do not shoot back."""

from functools import cache
from pathlib import Path

from gunfight.ai.levels import IDLE
from gunfight.data.record import Record
from gunfight.data.tables import packaged_table
from gunfight.files.content.deployment import deploy
from gunfight.files.content.house_rules import DEFAULT_RULES, load_rules
from gunfight.files.content.scenarios import scenario_from
from gunfight.files.disk.folders import BUNDLED
from gunfight.match.match import HUMAN, Match

_SETUP = {"objective": False, "placing": False, "round_limit": 1000}
_RECRUIT = {"name": "Recruit", "level": 3, "weapons": [{"name": "assault-rifle", "reloads": 20}]}
_TARGET = {"level": 6, "standard": {"hp": 60}, "weapons": ["assault-rifle"]}


class Step(Record):
    until: str
    say: str


class Lesson(Record):
    name: str
    grid: str
    steps: tuple[Step, ...]
    enemies: int = 1

    def start(self) -> Match:
        targets = [_TARGET | {"name": f"Dummy {letter}"} for letter in "XYZ"[: self.enemies]]
        sides = [{"name": "You", "fighter": [_RECRUIT]}, {"name": "Dummies", "fighter": targets}]
        table = _SETUP | {"name": self.name, "map": {"grid": self.grid}, "side": sides}
        scenario = scenario_from(table, Path("tutorial"), load_rules(BUNDLED + DEFAULT_RULES))
        return Match.seated(deploy(scenario), 1, [HUMAN, IDLE])


@cache
def lessons() -> list[Lesson]:
    written = packaged_table("gunfight.match", "tutorial.toml")["lesson"]
    return [Lesson(**lesson | {"steps": tuple(Step(**step) for step in lesson["steps"])}) for lesson in written]
