"""What any gunfire does besides hitting its target: first collateral damage, then ricochets."""

from collections.abc import Collection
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
    bullets = sum(volley.bullets for volley in volleys)
    room = room_fire(attack, lands, bullets) if lands else None
    targets = [*spared] if target is None else [*spared, target]
    whole, earlier = [], 0
    wild_fire: dict[int, Step | None] = {}
    for volley in volleys:
        can_stop = len(volley.shots) > 1 and (attack.rules.written is not None or _can_stop(volley))
        counts = list(accumulate(shot.bullets for shot in volley.shots))
        endings = counts if can_stop else counts[-1:]
        wild_fire |= {fired: collateral(attack, path, fired, targets) for fired in endings if fired not in wild_fire}
        aftermath = tuple(
            each(wild_fire[fired], ricochets(attack, room, earlier, fired)) if fired in endings else None
            for fired in counts
        )
        whole.append(replace(volley, aftermath=aftermath))
        earlier += counts[-1]
    turn = counting_bullets(attack.rules.after_attack(attack.combatant, attack.mode, attack.shots), room, bullets)
    swept = arc_at_risk(attack, max(volley.bullets for volley in volleys))
    return Plan(attack, each(*whole), turn, target, path, area=swept, room=room)


def _can_stop(volley: Volley) -> bool:
    return any(isinstance(step, Jam | Stop) for step in walk(volley))
