"""Suppression: a cone of fire that checks everyone exposed in it, and may linger."""

from gunfight.data.record import replace
from gunfight.engine.attack.tree import On, Pin, Step, Volley, each
from gunfight.engine.components import Position, Zone
from gunfight.engine.fighters import figure_of, sees
from gunfight.engine.plan import Declared, Plan
from gunfight.engine.ruleset import Rules
from gunfight.engine.systems import penetration
from gunfight.engine.systems.spray import plan_gunfire
from gunfight.engine.world import Id, World
from gunfight.grid.board import Board, Mask
from gunfight.grid.outlook import outlook
from gunfight.grid.templates import cone


def plan_cone(attack: Declared) -> Plan:
    penetration.refuse_if_hidden(attack)
    rules, world, mode = attack.rules, attack.world, attack.mode
    aimed = world.board.feet(attack.position.cell, attack.at)
    feet = min(mode.reach, aimed + mode.overshoot) if mode.overshoot else mode.reach
    zone = Zone(mode.name, mode.weapon, attack.shots, attack.position, attack.at, mode.degrees, feet)
    caught = caught_in(world, attack.actor, zone)
    checks = each(*(On(fighter, _check(attack, fighter)) for fighter in caught))
    spent = rules.attack(attack.situation())[0]
    volley = Volley((replace(spent.shots[0], bullets=spent.bullets, step=each(checks, spent.shots[0].step)),))
    plan = plan_gunfire(
        attack,
        (volley,),
        penetration.flight_to(attack, attack.at).cells,
        target=None,
        lands=attack.at if attack.outlook.sees(attack.at) else None,
        spared=caught,
    )
    return replace(
        plan,
        area=zone_cells(world.board, zone),
        zone=replace(zone, checked=tuple(caught)) if rules.common.suppression.lingers else None,
    )


def zone_cells(board: Board, zone: Zone) -> Mask:
    swept = cone(board, zone.origin.cell, zone.toward, zone.degrees, zone.feet)
    return swept & outlook(board, zone.origin.cell).seen(down_here=zone.origin.down)


def caught_in(world: World, shooter: Id, zone: Zone) -> list[Id]:
    """Those exposed in the zone, friend or foe, who have not been checked yet."""
    swept = zone_cells(world.board, zone)
    return [
        fighter
        for fighter, position in world.all(Position)
        if swept[position.cell[::-1]]
        and fighter != shooter
        and fighter not in zone.checked
        and sees(world, zone.origin, position)
    ]


def lingering_check(rules: Rules, world: World, shooter: Id, zone: Zone, fighter: Id) -> Step:
    figure = figure_of(rules, world, shooter)
    figure = replace(figure, arms=replace(figure.arms, in_hand=zone.weapon), trained=True)
    mode = next(mode for mode in rules.modes(figure) if mode.name == zone.mode)
    return _check(Declared(rules, world, shooter, zone.origin, figure, mode, zone.shots, zone.toward), fighter)


def _check(attack: Declared, fighter: Id) -> Step:
    pin = Pin() if attack.rules.common.suppression.pins else None
    return each(attack.rules.suppression(attack.situation(fighter)), pin)
