"""A computer player: its own dice, its own memory, and a level that decides."""

from collections.abc import Callable
from dataclasses import dataclass, field

from gunfight.ai.personality import USUAL_PERSONALITY
from gunfight.data.record import Record
from gunfight.data.schema import saved_as
from gunfight.dice.source import SeededDice
from gunfight.engine.state.commands import Order
from gunfight.engine.state.world import Id
from gunfight.grid.terrain import Cell

DEFAULT_LEVEL = "veteran"


@saved_as("plan", "orders turn cell in_sight alarms")
class Plan(Record):
    """The rest of one fighter's turn, and what has to stay true for it to be carried on with."""

    orders: tuple[Order, ...]
    turn: tuple[int, ...]
    """The round and the fighter's initiative, which together tell one of their turns from the next."""
    cell: Cell
    """Where the orders so far should have taken them."""
    in_sight: tuple[Id, ...]
    alarms: int
    """A sum that changes if the fighter is hurt, anyone falls, or gunfire is heard."""


@saved_as("memory", "level personality drawn waypoints risen plan route searched guessed their_count")
@dataclass
class Memory:
    """All that carries over from one decision to the next. It is saved with the fight."""

    level: str
    personality: str = USUAL_PERSONALITY
    drawn: int = 0
    waypoints: dict[Id, Cell] = field(default_factory=dict)
    """Where each fighter is searching toward."""
    risen: list[Id] = field(default_factory=list)
    """Those who have got up in this turn, and will not go straight down again at the sight of the enemy."""
    plan: Plan | None = None
    route: int | None = None
    """How far to one side, or below zero to the other, the squad has chosen to come in."""
    searched: str = ""
    """The cells that have been looked into since an enemy was last seen or heard: a bit for each, in hexadecimal."""
    guessed: dict[Id, tuple[Cell, int]] = field(default_factory=dict)
    """Where it now supposes each enemy out of sight to be, and how many of its guesses at them have been wrong."""
    their_count: tuple[int, int] = (0, 0)
    """The rounds that its enemies have scored at an objective, and the round in which it last saw that go up."""


def _no_reasons() -> tuple[str, ...]:
    return ()


class Mind:
    def __init__(self, memory: Memory, seed: int, side: Id) -> None:
        self.memory = memory
        self.reasons: Callable[[], tuple[str, ...]] = _no_reasons
        """Puts its last decision into words, if anyone asks."""
        # Stream 0 is the fight's own, so thinking never changes what is rolled.
        self._dice = SeededDice(seed, stream=side + 1, drawn=memory.drawn)

    def take_reasons(self) -> tuple[str, ...]:
        """Return the reasons for the last decision, and forget them."""
        reasons = self.reasons
        self.reasons = _no_reasons
        return reasons()

    def pick(self, count: int) -> int:
        """An index below `count`, at random."""
        self.memory.drawn += 1
        return self._dice.face(count) - 1
