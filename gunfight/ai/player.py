"""A computer player: its own dice, its own memory, and a level that decides."""

from collections.abc import Callable
from dataclasses import dataclass, field

from gunfight.ai.personality import USUAL_PERSONALITY
from gunfight.data.schema import saved_as
from gunfight.dice.source import SeededDice
from gunfight.engine.state.world import Id
from gunfight.grid.terrain import Cell


@saved_as("memory", "level personality drawn waypoints placed ducked risen")
@dataclass
class Memory:
    """All that carries over from one decision to the next. It is saved with the fight."""

    level: str
    personality: str = USUAL_PERSONALITY
    drawn: int = 0
    waypoints: dict[Id, Cell] = field(default_factory=dict)
    """Where each fighter is searching toward."""
    placed: dict[Id, tuple[Cell, int, int]] = field(default_factory=dict)
    """The cell that a fighter chose, how many actions it had left, and how many enemies were in sight."""
    ducked: list[Id] = field(default_factory=list)
    """The fighters who have just gone down to hide, and whose next command is to end their turn."""
    risen: list[Id] = field(default_factory=list)
    """Those who have just got up to fight, and will not change their minds at the sight of the enemy."""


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
