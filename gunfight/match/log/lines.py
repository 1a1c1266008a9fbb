"""A line of the log."""

from collections.abc import Iterable
from enum import Enum, auto

from gunfight.data.record import Record
from gunfight.engine.queries.view import View
from gunfight.engine.ruleset.book import BookEntry
from gunfight.engine.state.components import Identity
from gunfight.engine.state.events import Applied, Harmed, Rolled
from gunfight.engine.state.world import Id
from gunfight.match.log.wording import has_words, in_full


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
    rules: tuple[BookEntry, ...] = ()


class Narrator:
    def __init__(self, view: View) -> None:
        self.view, self.book = view, view.rules.book

    def name(self, fighter: Id | None) -> str:
        return "someone unseen" if fighter is None else self.view.world.get(fighter, Identity).name

    def subject(self, fighter: Id | None) -> str:
        return "Someone unseen" if fighter is None else self.name(fighter)

    def fate(self, how: str) -> str:
        """What is said of someone who leaves the fight in that way, such as "surrenders"."""
        return self.book.wording(how).falls or f"is {how}"

    def rules(self, *names: str) -> tuple[BookEntry, ...]:
        return self.book.about(names)

    def dice(self, rolls: Iterable[Rolled | Harmed | Applied], about: str = "") -> tuple[str, ...]:
        told = (roll for roll in rolls if has_words(roll))
        return tuple(in_full(roll, about or self.name(roll.fighter), self.book.soak(roll.rule)) for roll in told)

    def suffering(self, fighter: Id) -> Tone:
        return Tone.GOOD if self.view.is_enemy(fighter) else Tone.BAD
