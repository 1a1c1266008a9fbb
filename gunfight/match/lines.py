"""A line of the log."""

from dataclasses import dataclass
from enum import Enum, auto

from gunfight.engine.components import Identity
from gunfight.engine.view import View
from gunfight.engine.world import Id


class Tone(Enum):
    PLAIN = auto()
    QUIET = auto()
    NOTICE = auto()
    GOOD = auto()
    BAD = auto()
    HEADING = auto()


@dataclass(frozen=True)
class Line:
    text: str
    tone: Tone = Tone.PLAIN
    dice: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()


class Narrator:
    def __init__(self, view: View) -> None:
        self.view = view

    def name(self, fighter: Id | None) -> str:
        return "someone unseen" if fighter is None else self.view.world.get(fighter, Identity).name

    def subject(self, fighter: Id | None) -> str:
        return "Someone unseen" if fighter is None else self.name(fighter)

    def rules(self, *names: str) -> tuple[str, ...]:
        return tuple(filter(None, map(self.view.rules.explain, dict.fromkeys(names))))

    def suffering(self, fighter: Id) -> Tone:
        return Tone.GOOD if self.view.is_enemy(fighter) else Tone.BAD
