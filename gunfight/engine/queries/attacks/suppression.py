"""Suppression: a cone of fire that checks everyone exposed in it, and may linger."""

from functools import partial
from typing import Any

from gunfight.data.record import replace
from gunfight.engine.attack.tree import On, Pin, Step, Volley, each
from gunfight.engine.queries.attacks import penetration
from gunfight.engine.queries.attacks.gunfire import plan_gunfire
from gunfight.engine.queries.attacks.light_cover import light_cover_hit
from gunfight.engine.queries.attacks.plan import DeclaredAttack, Plan
from gunfight.engine.queries.attacks.ricochet import room_fired_into
from gunfight.engine.queries.attacks.weaving import woven
from gunfight.engine.queries.fighters import combatant_of, sees
from gunfight.engine.ruleset.offers import Situation
from gunfight.engine.ruleset.protocol import Rules
from gunfight.engine.state.components import Aim, Cone, Position
from gunfight.engine.state.world import Id, World
from gunfight.grid.board import Board, Mask
from gunfight.grid.field_of_view import field_of_view
from gunfight.grid.templates import cone as cone_template
from gunfight.grid.templates import lane
from gunfight.grid.terrain import Cell, Cover


def plan_cone(attack: DeclaredAttack) -> Plan:
    penetration.refuse_if_hidden(attack)
    rules, world, mode = attack.rules, attack.world, attack.mode
    aimed = world.board.feet(attack.position.cell, attack.at)
    feet = min(mode.reach, aimed + mode.overshoot) if mode.overshoot else mode.reach
    cone = Cone(attack.actor, mode.name, mode.weapon, attack.shots, attack.position, attack.at, mode.degrees, feet)
    cone = replace(cone, width=mode.width)
    caught, swept = caught_in(world, cone), cone_cells(world.board, cone)
    checks = each(*(On(fighter, _check(attack, fighter)) for fighter in caught))
    spent = rules.attack(attack.situation())[0]
    volley = Volley((replace(spent.shots[0], bullets=spent.bullets, step=each(checks, spent.shots[0].step)),))
    plan = plan_gunfire(
        attack,
        (volley,),
        penetration.flight_to(attack, attack.at).cells,
        target=None,
        lands=_lands(attack, swept, caught),
        spared=caught,
    )
    return replace(
        plan,
        area=swept,
        wears=light_cover_hit(attack, (attack.at, *(world.get(fighter, Position).cell for fighter in caught))),
        cone=replace(cone, checked=tuple(caught)) if rules.shared.suppression.lingers else None,
    )


def _lands(attack: DeclaredAttack, swept: Mask, caught: list[Id]) -> Cell | None:
    """Where the cone's bullets go, for ricochets: into the room aimed at, or else one that it catches someone in.

    Fire that is aimed out of the shooter's own room does not bounce in it.
    """
    board = attack.world.board
    for cell in attack.at, *(attack.world.get(fighter, Position).cell for fighter in caught):
        room = room_fired_into(attack, cell)
        if room is None or (cell != attack.at and attack.position.cell in room.cells):
            continue
        if entered := [(x, y) for x, y in room.cells if swept[y, x] and not board[x, y].opaque]:
            return min(entered, key=partial(board.feet, cell))
    return None


def cone_cells(board: Board, cone: Cone) -> Mask:
    swept = cone_template(board, cone.origin.cell, cone.toward, cone.degrees, cone.feet)
    if cone.width:
        swept &= lane(board, cone.origin.cell, cone.toward, cone.width)
    return swept & field_of_view(board, cone.origin.cell).seen(down_here=cone.origin.down)


def caught_in(world: World, cone: Cone) -> list[Id]:
    """Those exposed in the cone, friend or foe, who have not been checked yet."""
    swept = cone_cells(world.board, cone)
    return [
        fighter
        for fighter, position in world.all(Position)
        if swept[position.cell[::-1]]
        and fighter != cone.owner
        and fighter not in cone.checked
        and sees(world, cone.origin, position)
    ]


def lingering_check(rules: Rules, world: World, cone: Cone, fighter: Id) -> Step:
    """The check on someone who comes to be exposed in a cone after it was fired."""
    shooter = cone.owner
    combatant = combatant_of(rules, world, shooter)
    combatant = replace(combatant, arms=replace(combatant.arms, in_hand=cone.weapon), tracking=True)
    mode = next(mode for mode in rules.modes(combatant) if mode.name == cone.mode)
    attack = DeclaredAttack(rules, world, shooter, cone.origin, combatant, mode, cone.shots, cone.toward)
    return woven(attack, _check(attack, fighter), fighter)


def check_in_a_cone(rules: Rules, situation: Situation[Any], *, aiming: bool) -> Step:
    """What a cone does to the situation's target, who may be `aiming` at someone."""
    settings, has_cover = rules.shared.suppression, situation.cover >= Cover.HALF
    holds_steady = settings.spares_aim and has_cover and aiming
    # Otherwise one gun could keep someone in the open from ever acting again.
    is_down_already = settings.takes_action and situation.target is not None and situation.target.down
    return each(
        None if settings.spares_cover and has_cover else rules.suppression(situation),
        Pin() if settings.pins and not holds_steady and not is_down_already else None,
    )


def _check(attack: DeclaredAttack, fighter: Id) -> Step:
    aiming = attack.world.find(fighter, Aim) is not None
    return check_in_a_cone(attack.rules, attack.situation(fighter), aiming=aiming)
