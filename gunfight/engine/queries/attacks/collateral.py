"""Collateral damage: bullets that find someone other than their target."""

from collections.abc import Collection
from functools import lru_cache

from gunfight.data.names import counted
from gunfight.engine.attack.tree import On, Step, chance, each, table
from gunfight.engine.queries.attacks.penetration import is_exposed
from gunfight.engine.queries.attacks.plan import DeclaredAttack
from gunfight.engine.state.world import Id
from gunfight.grid.board import Mask
from gunfight.grid.templates import arc, near_line
from gunfight.grid.terrain import Cell


def arc_at_risk(attack: DeclaredAttack, bullets: int) -> Mask | None:
    """Return the cells in the gun's arc that are in the clear, or None if this is too few bullets to be automatic."""
    settings = attack.rules.shared.collateral
    if not settings.enabled or bullets <= settings.automatic_over:
        return None
    swept = arc(attack.world.board, attack.position.cell, attack.at, attack.bullet.arc)
    return swept & attack.field_of_view.seen(down_here=attack.position.down)


def collateral(attack: DeclaredAttack, path: tuple[Cell, ...], bullets: int, spared: Collection[Id]) -> Step | None:
    settings = attack.rules.shared.collateral
    percent = min(100, bullets * settings.percent_per_bullet)
    if not settings.enabled or not percent:
        return None
    checks = []
    for fighter in _at_risk(attack, path, bullets):
        if fighter not in spared:
            attacks = some_attacks("collateral", attack.unaimed("collateral", fighter), settings.most_attacks, bullets)
            checks.append(On(fighter, chance("collateral", percent, attacks)))
    return each(*checks) if checks else None


@lru_cache(maxsize=1024)
def some_attacks(rule: str, one: Step, die: int, bullets: int) -> Step:
    """Roll a die with `die` sides, and make the attack `one` that many times, but no more than `bullets` times."""
    counts = [min(face, bullets) for face in range(1, die + 1)]
    if counts[-1] == 1:
        return one
    return table(rule, [(counted(count, "bullet"), each(*[one] * count)) for count in counts])


def stray(attack: DeclaredAttack, path: tuple[Cell, ...], target: Id | None) -> On | None:
    """What a miss does to the first other fighter whose cell its line crosses."""
    settings = attack.rules.shared.collateral
    if not (settings.enabled and settings.misses_fly_on):
        return None
    in_line = [
        (path.index(position.cell), fighter)
        for fighter, position in attack.others
        if fighter != target and position.cell in path and is_exposed(attack, position)
    ]
    if not in_line:
        return None
    _, first = min(in_line)
    return On(first, attack.unaimed("stray", first))


def _at_risk(attack: DeclaredAttack, path: tuple[Cell, ...], bullets: int) -> list[Id]:
    world, origin = attack.world, attack.position.cell
    swept = arc_at_risk(attack, bullets)
    feet = attack.rules.shared.collateral.near_feet

    def along(cell: Cell) -> int:
        return (cell[0] - origin[0]) * (attack.at[0] - origin[0]) + (cell[1] - origin[1]) * (attack.at[1] - origin[1])

    at_risk = []
    end = along(path[-1])
    for fighter, position in attack.others:
        x, y = cell = position.cell
        if attack.mode.spread and attack.field_of_view.feet_to(cell) > attack.mode.reach:
            continue
        in_arc = swept is not None and swept[y, x] and attack.can_hit(position)
        if in_arc or (
            near_line(world.board, origin, attack.at, cell, feet)
            and along(cell) <= end
            and is_exposed(attack, position)
        ):
            at_risk.append(fighter)
    return at_risk
