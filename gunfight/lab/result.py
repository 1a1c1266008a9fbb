"""What is counted in one fight."""

from collections import Counter
from collections.abc import Iterator

from gunfight.data.record import Record
from gunfight.engine.fight import Fight
from gunfight.engine.queries.fighters import hostile, is_civilian, side_of
from gunfight.engine.ruleset.book import Book, Tag
from gunfight.engine.state import events as e
from gunfight.engine.state.commands import Shape
from gunfight.engine.state.components import FLED, SURRENDERED, Identity, Out, Side
from gunfight.engine.state.events import RollKind
from gunfight.grid.terrain import Cell
from gunfight.lab.harm import Cause, harm_by_cause


class Result(Record):
    seed: int
    winner: str | None
    first: str
    """The side that had the first turn."""
    cause: str
    rounds: int
    casualties: dict[str, int]
    """By side. Those who fled, surrendered or got out are not among them."""
    bullets: int
    friendly_damage: int
    civilian_damage: int
    fired: dict[str, int]
    weapons: dict[str, int]
    """How many attacks were made with each."""
    tactics: dict[str, int]
    """Those of `fired` that a fighter chose to do, and the ricochets that came of it."""
    fell: tuple[Cell, ...]
    fallen: tuple[int, ...]
    """The casualties, by their places in the scenario's list of fighters."""
    fled: dict[str, int]
    """By side, those who ran or surrendered."""
    damage: dict[Cause, int]
    falls: dict[Cause, int]
    differs: bool = False
    """Whether anything at all went otherwise than under the batch's first rules."""


def result_of(seed: int, fight: Fight) -> Result:
    book, world = fight.rules.book, fight.world
    events = [event for event in e.perceived_by(e.REFEREE, fight.log) if not isinstance(event, e.Stepped)]
    ending, names = world.clock.ending, {side: about.name for side, about in world.all(Side)}
    assert ending is not None
    written = fight.rules.written.names if fight.rules.written else ()
    fallen = {fighter: out.cell for fighter, out in world.all(Out) if out.is_a_casualty}
    harms = [event for event in events if isinstance(event, e.Harmed) and not book.has(event.rule, Tag.NOBODYS_DOING)]
    unmeant = [
        (harm.fighter, harm.amount)
        for harm in harms
        if harm.by is not None and not hostile(world, harm.by, harm.fighter)
    ]
    gone = [fighter for fighter, out in world.all(Out) if out.how in (FLED, SURRENDERED)]
    damage, falls = harm_by_cause(world, events, fallen)
    tactics = Counter(tactic for event in events for tactic in _tactics_in(event))
    fired = tactics + Counter(rule for event in events for rule in _rules_in(book, event))
    return Result(
        seed=seed,
        winner=None if ending.winner is None else names[ending.winner],
        first=names[next((side_of(world, event.fighter) for event in events if isinstance(event, e.TurnBegan)), 0)],
        cause=ending.cause,
        rounds=world.clock.round,
        casualties={name: sum(side_of(world, fighter) == side for fighter in fallen) for side, name in names.items()},
        bullets=sum(event.bullets for event in events if isinstance(event, e.Spent)),
        friendly_damage=sum(amount for victim, amount in unmeant if not is_civilian(world, victim)),
        civilian_damage=sum(amount for victim, amount in unmeant if is_civilian(world, victim)),
        fired=dict.fromkeys(written, 0) | fired,
        weapons=dict(Counter(event.weapon for event in events if isinstance(event, e.Attacked))),
        tactics=dict(tactics + Counter(ricochet=fired["ricochet"])),
        fell=tuple(fallen.values()),
        fallen=tuple(place for place, (fighter, _) in enumerate(world.all(Identity)) if fighter in fallen),
        fled={name: sum(side_of(world, fighter) == side for fighter in gone) for side, name in names.items()},
        damage=dict(damage),
        falls=dict(falls),
    )


def _tactics_in(event: e.Event) -> Iterator[str]:
    match event:
        case e.Attacked():
            yield "suppression" if event.shape is Shape.CONE else event.mode
            yield from (rule for rule in event.rules if rule != "penetration")
        case e.Acted() if event.deed != e.KEEPS_AIMING:
            yield event.kind.value
        case e.Smoked():
            yield "smoke"
        case e.PatchedUp():
            yield "first aid"


def _rules_in(book: Book, event: e.Event) -> Iterator[str]:
    """Collateral and ricochets count by the attack roll, so a chance that came to nothing is not counted."""
    match event:
        case e.Pinned():
            yield event.how
        case e.Faulted() if event.fault:
            yield event.fault
        case e.Applied(counted=True):
            yield event.rule
        case e.Broken() if name := book.wording("broken").counted_as:
            yield name
        case e.Harmed() if book.has(event.rule, Tag.COUNTED_BY_DAMAGE):
            yield event.rule
        case e.Rolled() if book.remark_on(event) or book.has(event.rule, Tag.COUNTED_BY_CHANCE):
            yield event.rule
        case e.Rolled(kind=RollKind.ATTACK | RollKind.SAVE) if book.has(event.rule, Tag.COUNTED):
            yield event.rule
