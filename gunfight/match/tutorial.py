"""The tutorial's lessons: drills against targets that stay where they are, and then a small real fight."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from gunfight.ai.levels import IDLE
from gunfight.data.record import Record
from gunfight.data.tables import Table, packaged_table
from gunfight.dice.expression import fixed
from gunfight.engine.attack.tree import Harm
from gunfight.engine.fight import Fight
from gunfight.engine.loop import advance
from gunfight.engine.queries.fighters import endurance_left, standing
from gunfight.engine.state.commands import REAL_RISK, Watch
from gunfight.engine.state.components import Overwatch
from gunfight.engine.systems.effects import resolve
from gunfight.files.content.deployment import deploy
from gunfight.files.content.house_rules import DEFAULT_RULES, load_rules
from gunfight.files.content.scenarios import scenario_from
from gunfight.files.disk.folders import BUNDLED
from gunfight.match.match import HUMAN, Decision, Match

_DRILL = {"objective": False, "placing": False, "round_limit": 20}
_YOU, _THEM = 0, 1
_WATCH_MODE = "single"


class Step(Record):
    until: str
    say: str = ""
    """Left out, the player gets the hints of a first fight."""


class Lesson(Record):
    name: str
    scenario: Table
    steps: tuple[Step, ...]
    opponent: str = IDLE
    seed: int = 1
    rescue: bool = False
    """It opens with the player's last fighter bleeding, and with an enemy who is always on overwatch."""

    def start(self) -> Match:
        table = _DRILL | self.scenario | {"name": self.name}
        deployment = deploy(scenario_from(table, Path("tutorial"), load_rules(BUNDLED + DEFAULT_RULES)))
        match = (_Rescue if self.rescue else Match).seated(deployment, self.seed, [HUMAN, self.opponent])
        if self.rescue:
            match.rule(_stage_the_rescue)
        return match


class _Rescue(Match):
    """A match whose enemy does nothing but go on overwatch."""

    def next_thought(self) -> Callable[[], Decision]:
        watch = Watch(self.view(self.acting).ready[0], _WATCH_MODE)
        return partial(Decision, watch, self.saved.memories[self.acting], ())


def _stage_the_rescue(fight: Fight) -> None:
    friend, sentry = standing(fight.world, _YOU)[-1], standing(fight.world, _THEM)[0]
    wound = fixed(endurance_left(fight.rules, fight.world, friend))
    resolve(fight, Harm("shot", (wound,)), sentry, friend)
    fight.world.put(sentry, Overwatch(_WATCH_MODE, REAL_RISK))
    advance(fight)


@cache
def lessons() -> list[Lesson]:
    written = packaged_table("gunfight.match", "tutorial.toml")["lesson"]
    return [Lesson(**lesson | {"steps": tuple(Step(**step) for step in lesson["steps"])}) for lesson in written]
