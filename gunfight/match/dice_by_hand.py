"""Playing a command one roll at a time, with the faces that a referee types or forces."""

from collections.abc import Callable, Mapping

from gunfight.data.record import Record
from gunfight.dice.source import DiceSource, SeededDice
from gunfight.engine import loop
from gunfight.engine.fight import Fight
from gunfight.engine.ruleset.book import Tag
from gunfight.engine.state.commands import Command, Illegal
from gunfight.engine.state.events import REFEREE, Event, Harmed, Rolled, RollKind, perceived_by


class LoadedDice:
    """The fight's own dice, but for the faces given by their place in the order of drawing."""

    def __init__(self, own: DiceSource, faces: Mapping[int, int], drawing: Callable[[int], None] | None = None) -> None:
        """`drawing` is told the sides of each die as it is drawn."""
        self._own, self._faces, self._drawing, self.drawn = own, faces, drawing, 0

    def face(self, sides: int) -> int:
        if self._drawing:
            self._drawing(sides)
        self.drawn += 1
        return self._faces.get(self.drawn - 1, self._own.face(sides))


class _Die(Record):
    sides: int
    logged: int
    """How long the log was when it was drawn. The dice of one roll share this."""


class HandRolled:
    """The command is tried on a copy of the fight after each answer, so the fight itself waits unchanged."""

    def __init__(self, fight: Fight, command: Command) -> None:
        self._fight, self.command, self._settled = fight, command, 0
        self.faces: dict[int, int] = {}
        self._try(self.faces)

    @property
    def finished(self) -> bool:
        return self._settled >= len(self._dice)

    @property
    def sides(self) -> int:
        """Of the die that is waited for."""
        return self._dice[self._settled].sides

    @property
    def so_far(self) -> list[Event]:
        return perceived_by(REFEREE, self._trial.log[: None if self.finished else self._dice[self._settled].logged])

    @property
    def waiting(self) -> Rolled | Harmed | None:
        """The roll that the die is for, as it would fall if left alone."""
        later = [] if self.finished else perceived_by(REFEREE, self._trial.log[self._dice[self._settled].logged :])
        return next((event for event in later[:1] if isinstance(event, Rolled | Harmed)), None)

    def type_face(self, face: int) -> None:
        if not 1 <= face <= self.sides:
            raise Illegal(f"A d{self.sides} shows 1 to {self.sides}.")
        self._try(self.faces | {self._settled: face})
        self._settled += 1

    def roll(self) -> None:
        """Let the fight's own dice make the rest of this roll."""
        logged = self._dice[self._settled].logged
        self._settled = sum(die.logged <= logged for die in self._dice)

    def force_critical(self) -> None:
        """The top face, and again for a roll that confirms it."""
        logged = self._dice[self._settled].logged
        self.type_face(self.sides)
        if not self.finished and self._dice[self._settled].logged == logged:
            self.roll()
        roll = self.waiting
        if (
            isinstance(roll, Rolled)
            and roll.kind is RollKind.ATTACK
            and self._fight.rules.book.has(roll.rule, Tag.CONFIRMS)
        ):
            self.type_face(self.sides)

    def force_fumble(self) -> None:
        """A 1 on every die of this roll."""
        logged = self._dice[self._settled].logged
        while not self.finished and self._dice[self._settled].logged == logged:
            self.type_face(1)

    def _try(self, faces: dict[int, int]) -> None:
        """Nothing is kept if a written rule turns out to be at fault with these faces."""
        own = self._fight.dice
        assert isinstance(own, SeededDice)
        dice: list[_Die] = []
        loaded = LoadedDice(
            SeededDice(own.seed, own.stream, own.drawn), faces, lambda n: dice.append(_Die(n, len(trial.log)))
        )
        trial = Fight(self._fight.rules, self._fight.world.copy(), loaded)
        loop.play(trial, self.command)
        self.faces, self._trial, self._dice = faces, trial, dice
