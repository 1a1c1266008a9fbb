"""What each fighter did and suffered, counted from a fight's events."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from gunfight.engine.queries.fighters import hostile
from gunfight.engine.ruleset.book import Book, Tag
from gunfight.engine.state import events as e
from gunfight.engine.state.world import Id, World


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


def tallies(book: Book, world: World, events: list[e.Event]) -> dict[Id, Tally]:
    counts: dict[Id, Tally] = defaultdict(Tally)
    for event in events:
        match event:
            case e.Spent():
                counts[event.fighter].bullets += event.bullets
            case e.Rolled(by=int(by), chance=float(chance)) if _is_at_someone(book, event):
                counts[by].hits += event.success
                counts[by].expected += chance
            case e.Harmed(by=int(by)) if not book.has(event.rule, Tag.NOBODYS_DOING):
                counts[event.fighter].taken += event.amount
                counts[by].victims[event.fighter] += event.amount
                if hostile(world, by, event.fighter):
                    counts[by].dealt += event.amount
                else:
                    counts[by].friendly += event.amount
    return counts


def _is_at_someone(book: Book, roll: e.Rolled) -> bool:
    return not book.has(roll.rule, Tag.CONFIRMS) and not book.has(roll.rule, Tag.AT_NOBODY)
