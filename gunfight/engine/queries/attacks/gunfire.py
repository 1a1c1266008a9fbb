"""What any gunfire does besides hitting its target: first collateral damage, then ricochets."""

from collections.abc import Collection
from functools import lru_cache
from itertools import accumulate

from gunfight.data.record import replace
from gunfight.engine.attack.tree import Jam, Step, Stop, Volley, each, walk
from gunfight.engine.queries.attacks.collateral import arc_at_risk, collateral
from gunfight.engine.queries.attacks.plan import DeclaredAttack, Plan
from gunfight.engine.queries.attacks.ricochet import counting_bullets, ricochets, room_fire
from gunfight.engine.state.world import Id
from gunfight.grid.terrain import Cell


def plan_gunfire(
    attack: DeclaredAttack,
    volleys: tuple[Volley, ...],
    path: tuple[Cell, ...],
    *,
    target: Id | None,
    lands: Cell | None,
    spared: Collection[Id] = (),
) -> Plan:
    """`lands` is where the bullets arrive with nothing pierced. `spared` are targets too, not bystanders."""
    counts = [volley.bullets for volley in volleys]
    room = room_fire(attack, lands, sum(counts)) if lands else None
    targets = [*spared] if target is None else [*spared, target]
    wild_fire: dict[int, Step | None] = {}

    def aftermath(earlier: int, fired: int) -> Step | None:
        if fired not in wild_fire:
            wild_fire[fired] = collateral(attack, path, fired, targets)
        bounced = ricochets(attack, room, earlier, fired)
        return each(wild_fire[fired], bounced) if wild_fire[fired] or bounced else None

    whole, earlier = [], 0
    for volley, count in zip(volleys, counts, strict=True):
        # Where all its bullets come to nothing more, so would fewer. The volley's odds are then known already.
        if last := aftermath(earlier, count):
            fewer = list(accumulate(shot.bullets for shot in volley.shots[:-1]))
            can_stop = fewer and (attack.rules.written is not None or any(_can_stop(one.step) for one in volley.shots))
            early = [aftermath(earlier, fired) if can_stop or fired == count else None for fired in fewer]
            whole.append(replace(volley, aftermath=(*early, last)))
        else:
            whole.append(volley)
        earlier += count
    turn = counting_bullets(attack.rules.after_attack(attack.combatant, attack.mode, attack.shots), room, earlier)
    return Plan(attack, each(*whole), turn, target, path, area=arc_at_risk(attack, max(counts)), room=room)


@lru_cache(maxsize=2048)
def _can_stop(shot: Step | None) -> bool:
    return any(isinstance(step, (Jam, Stop)) for step in walk(shot))
