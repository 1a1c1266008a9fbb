"""Which weapon and which rule did each point of a fight's damage, and felled each of its casualties."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from gunfight.data.record import Record
from gunfight.engine.queries.fighters import hostile
from gunfight.engine.state import events as e
from gunfight.engine.state.world import Id, World

NO_WEAPON = "no weapon"


class Cause(Record):
    weapon: str
    rule: str
    is_on_an_enemy: bool


def harm_by_cause(
    world: World, events: Iterable[e.Event], casualties: Collection[Id]
) -> tuple[Counter[Cause], Counter[Cause]]:
    """The damage, and the falls. Someone who is patched up and falls again counts once, for the second fall."""
    damage, felled_by = Counter[Cause](), dict[Id, Cause]()
    weapons: dict[Id | None, str] = {}
    last_blow: dict[Id, Cause] = {}
    under_way, checked = "", None

    def cause(blow: e.Harmed | e.Rolled | e.Dropped, rule: str) -> Cause:
        # What comes of a fighter's own check or action, such as bleeding, is no weapon's doing.
        weapon = NO_WEAPON if blow.by == checked else weapons.get(blow.by, NO_WEAPON)
        return Cause(weapon, rule, blow.by is not None and hostile(world, blow.by, blow.fighter))

    for event in events:
        match event:
            case e.Attacked():
                weapons[event.fighter], under_way, checked, last_blow = event.weapon, event.mode, None, {}
            case e.CheckBegan():
                under_way, checked, last_blow = event.rule, event.fighter, {}
            case e.Acted():
                under_way, checked, last_blow = event.kind.value, event.fighter, {}
            case e.Harmed():
                last_blow[event.fighter] = cause(event, event.rule)
                damage[last_blow[event.fighter]] += event.amount
            case e.Rolled(kind=e.RollKind.ATTACK, success=True):
                last_blow.setdefault(event.fighter, cause(event, event.rule))  # It may fell them with no damage.
            case e.Dropped():
                felled_by.setdefault(event.fighter, last_blow.get(event.fighter) or cause(event, under_way))
            case e.PatchedUp():
                felled_by.pop(event.fighter, None)
    return +damage, Counter(felled_by[fighter] for fighter in casualties)


def by_weapon(counts: Mapping[Cause, int]) -> Counter[str]:
    return sum((Counter({cause.weapon: count}) for cause, count in counts.items()), Counter())


def by_rule(counts: Mapping[Cause, int]) -> Counter[str]:
    return sum((Counter({cause.rule: count}) for cause, count in counts.items()), Counter())


def on_enemies(counts: Mapping[Cause, int]) -> dict[Cause, int]:
    """Without what was done to friends and civilians, which makes no weapon strong."""
    return {cause: count for cause, count in counts.items() if cause.is_on_an_enemy}
