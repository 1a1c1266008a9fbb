"""What each fighter did and suffered, counted from a fight's events."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from gunfight.engine import events as e
from gunfight.engine.fighters import hostile
from gunfight.engine.world import Id, World

_NOT_AT_ANYONE = "critical", "throw", "objects"


@dataclass
class Tally:
    bullets: int = 0
    hits: int = 0
    """Attack rolls that succeeded."""
    expected: float = 0
    dealt: int = 0
    friendly: int = 0
    """Damage done to friends, civilians and oneself."""
    taken: int = 0
    victims: Counter[Id] = field(default_factory=Counter)


def tallies(world: World, events: list[e.Event]) -> dict[Id, Tally]:
    counts: dict[Id, Tally] = defaultdict(Tally)
    for event in events:
        match event:
            case e.Spent():
                counts[event.fighter].bullets += event.bullets
            case e.Rolled(by=int(by), chance=float(chance)) if event.rule not in _NOT_AT_ANYONE:
                counts[by].hits += event.success
                counts[by].expected += chance
            case e.Harmed(by=int(by)) if event.rule != "bleeding":
                counts[event.fighter].taken += event.amount
                counts[by].victims[event.fighter] += event.amount
                if hostile(world, by, event.fighter):
                    counts[by].dealt += event.amount
                else:
                    counts[by].friendly += event.amount
    return counts
