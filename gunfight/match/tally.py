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
    """Attack rolls that succeeded, and wounds from suppressing fire that a save decided instead."""
    luck: float | None = None
    """The attack rolls that succeeded, less the number that their odds promised. Nothing, if none was made."""
    dealt: int = 0
    friendly: int = 0
    """Damage done to friends, civilians and oneself."""
    taken: int = 0
    victims: Counter[Id] = field(default_factory=Counter)


def total_of(members: list[Tally]) -> Tally:
    """A side's."""
    luck = [tally.luck for tally in members if tally.luck is not None]
    return Tally(
        bullets=sum(tally.bullets for tally in members),
        hits=sum(tally.hits for tally in members),
        luck=sum(luck) if luck else None,
        dealt=sum(tally.dealt for tally in members),
        friendly=sum(tally.friendly for tally in members),
        taken=sum(tally.taken for tally in members),
    )


def tallies(book: Book, world: World, events: list[e.Event]) -> dict[Id, Tally]:
    counts: dict[Id, Tally] = defaultdict(Tally)
    saving: Id | None = None
    for event in events:
        match event:
            case e.Rolled(rule="suppression", kind=e.RollKind.SAVE):
                saving = event.fighter
            case e.Spent():
                counts[event.fighter].bullets += event.bullets
            case e.Rolled(by=int(by), chance=float(chance)) if _is_at_someone(book, event):
                counts[by].hits += event.success
                counts[by].luck = (counts[by].luck or 0) + event.success - chance
                saving = None
            case e.Harmed(by=int(by)) if not book.has(event.rule, Tag.NOBODYS_DOING):
                if event.rule == "suppression" and event.fighter == saving:
                    counts[by].hits, saving = counts[by].hits + 1, None
                counts[event.fighter].taken += event.amount
                counts[by].victims[event.fighter] += event.amount
                if hostile(world, by, event.fighter):
                    counts[by].dealt += event.amount
                else:
                    counts[by].friendly += event.amount
    return counts


def _is_at_someone(book: Book, roll: e.Rolled) -> bool:
    return not book.has(roll.rule, Tag.CONFIRMS) and not book.has(roll.rule, Tag.AT_NOBODY)
