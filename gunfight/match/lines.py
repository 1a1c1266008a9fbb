"""A line of the log."""

from collections.abc import Iterable
from enum import Enum, auto

from gunfight.data.record import Record
from gunfight.engine.book import Entry
from gunfight.engine.components import Identity
from gunfight.engine.events import Harmed, Rolled
from gunfight.engine.view import View
from gunfight.engine.world import Id
from gunfight.match.wording import harm_in_full, roll_in_full


class Tone(Enum):
    PLAIN = auto()
    QUIET = auto()
    NOTICE = auto()
    GOOD = auto()
    BAD = auto()
    HEADING = auto()


class Line(Record):
    text: str
    tone: Tone = Tone.PLAIN
    dice: tuple[str, ...] = ()
    rules: tuple[Entry, ...] = ()


class Narrator:
    def __init__(self, view: View) -> None:
        self.view = view

    def name(self, fighter: Id | None) -> str:
        return "someone unseen" if fighter is None else self.view.world.get(fighter, Identity).name

    def subject(self, fighter: Id | None) -> str:
        return "Someone unseen" if fighter is None else self.name(fighter)

    def rules(self, *names: str) -> tuple[Entry, ...]:
        return self.view.rules.book.about(names)

    def dice(self, rolls: Iterable[Rolled | Harmed], about: str = "") -> tuple[str, ...]:
        return tuple(
            roll_in_full(roll, self.name(roll.fighter))
            if isinstance(roll, Rolled)
            else harm_in_full(roll, about or self.name(roll.fighter))
            for roll in rolls
        )

    def suffering(self, fighter: Id) -> Tone:
        return Tone.GOOD if self.view.is_enemy(fighter) else Tone.BAD
