"""Which weapon and which rule did each point of a fight's damage, and felled each of its casualties."""

from collections import Counter
from collections.abc import Collection, Mapping

from gunfight.data.record import Record
from gunfight.engine.state import events as e
from gunfight.engine.state.world import Id

NO_WEAPON = "no weapon"


class Cause(Record):
    weapon: str
    rule: str


def harm_by_cause(events: list[e.Event], casualties: Collection[Id]) -> tuple[Counter[Cause], Counter[Cause]]:
    """The damage, and the falls. Someone who is patched up and falls again counts once, for the second fall."""
    damage, felled_by = Counter[Cause](), dict[Id, Cause]()
    weapons: dict[Id | None, str] = {}
    last_blow: dict[Id, Cause] = {}
    under_way, checked = "", None

    def cause(by: Id | None, rule: str) -> Cause:
        # What comes of a fighter's own check or action, such as bleeding, is no weapon's doing.
        return Cause(NO_WEAPON if by == checked else weapons.get(by, NO_WEAPON), rule)

    for event in events:
        match event:
            case e.Attacked():
                weapons[event.fighter], under_way, checked, last_blow = event.weapon, event.mode, None, {}
            case e.CheckBegan():
                under_way, checked, last_blow = event.rule, event.fighter, {}
            case e.Acted():
                under_way, checked, last_blow = event.kind.value, event.fighter, {}
            case e.Harmed():
                last_blow[event.fighter] = cause(event.by, event.rule)
                damage[last_blow[event.fighter]] += event.amount
            case e.Rolled(kind=e.RollKind.ATTACK, success=True):
                last_blow.setdefault(event.fighter, cause(event.by, event.rule))  # It may fell them with no damage.
            case e.Dropped():
                felled_by.setdefault(event.fighter, last_blow.get(event.fighter) or cause(event.by, under_way))
            case e.PatchedUp():
                felled_by.pop(event.fighter, None)
    return +damage, Counter(felled_by[fighter] for fighter in casualties)


def by_weapon(counts: Mapping[Cause, int]) -> Counter[str]:
    return sum((Counter({cause.weapon: count}) for cause, count in counts.items()), Counter())


def by_rule(counts: Mapping[Cause, int]) -> Counter[str]:
    return sum((Counter({cause.rule: count}) for cause, count in counts.items()), Counter())
