"""A shot at a cell: at a fighter, through an obstacle, off a wall, or at a fuel drum."""

from typing import Any

from gunfight.data.record import replace
from gunfight.engine.attack.tree import Volley, each, subjects
from gunfight.engine.queries.attacks import bank_shot, blasts, penetration
from gunfight.engine.queries.attacks.collateral import stray
from gunfight.engine.queries.attacks.gunfire import plan_gunfire
from gunfight.engine.queries.attacks.light_cover import light_cover_hit
from gunfight.engine.queries.attacks.plan import DeclaredAttack, Plan
from gunfight.engine.queries.attacks.spread import crowd, spread_cells
from gunfight.engine.queries.fighters import fighter_at, opponents
from gunfight.engine.ruleset.offers import Situation
from gunfight.engine.state.components import Position
from gunfight.engine.state.world import Id
from gunfight.grid.board import mask_of
from gunfight.grid.bounces import Bounce
from gunfight.grid.lines import Flight
from gunfight.grid.terrain import Cover


def plan_shot(attack: DeclaredAttack) -> Plan:
    penetration.refuse_if_hidden(attack)
    if bounce := bank_shot.bounce_of(attack):
        return _off_a_wall(attack, bounce)
    flight = penetration.flight_to(attack, attack.at)
    penetration.refuse_if_blocked(attack, flight)
    if attack.is_through_smoke:
        attack = replace(attack, combatant=replace(attack.combatant, aim=0))
    if attack.world.board[attack.at].bursts:
        return _at_a_drum(replace(attack, shots=1), flight)
    return _at_a_cell(attack, flight)


def _at_a_cell(attack: DeclaredAttack, flight: Flight) -> Plan:
    rules, world, board = attack.rules, attack.world, attack.world.board
    target = fighter_at(world, attack.at)
    through = list(flight.pierced)
    remark = ""
    if target is not None and (screen := penetration.screen_of(attack, world.get(target, Position))):
        if board[screen].stops <= flight.pierces_left:
            through.append(screen)
        else:
            target, remark = None, f"the {board[screen].name} stops it"

    area = spread_cells(attack, flight.cells)
    caught = crowd(attack, area, target)
    situation = _situation(attack, flight, target, caught)
    if (through or attack.is_through_smoke) and target is not None:
        volleys = rules.attack(replace(situation, cover=Cover.SLIT, blind=True))
        volleys = tuple(penetration.fired_blind(attack, volley, situation.on_miss) for volley in volleys)
        remark = f"through the {board[through[0]].name if through else 'smoke'}"
    else:
        volleys = rules.attack(situation)
    spared = subjects(each(*volleys)).intersection(caught) if caught else ()
    lands = None if flight.pierced else attack.at
    plan = plan_gunfire(attack, volleys, flight.cells, target=target, lands=lands, spared=spared)
    # Only what the terrain alone shows may be announced: the rest would give away someone hiding.
    announced = ("penetration",) if flight.pierced else ()
    wears = light_cover_hit(attack, (*flight.pierced, attack.at))
    return replace(plan, rules=announced, remark=remark, area=mask_of(board, area) if area else plan.area, wears=wears)


def _situation(attack: DeclaredAttack, flight: Flight, target: Id | None, caught: list[Id]) -> Situation[Any]:
    rules, world = attack.rules, attack.world
    melee = [] if target is None else [other for other in opponents(rules, world, target) if other != attack.actor]
    on_miss = stray(attack, flight.cells, target)
    if on_miss and on_miss.subject in melee + caught:
        on_miss = None  # The ruleset's own rule already covers them.
    company = [fighter for fighter, _ in attack.others if fighter != target] if attack.mode.company else []
    return replace(
        attack.situation(target),
        engaged=bool(opponents(rules, world, attack.actor)),
        melee=tuple(map(attack.bystander, melee)),
        on_miss=on_miss,
        crowd=tuple(map(attack.bystander, caught)),
        company=tuple(map(attack.bystander, company)),
    )


def _off_a_wall(attack: DeclaredAttack, bounce: Bounce) -> Plan:
    target = bank_shot.first_in_line(attack, bounce)
    volleys = tuple(bank_shot.banked(attack, volley, target) for volley in attack.rules.attack(attack.situation()))
    plan = plan_gunfire(attack, volleys, (*bounce.before, attack.at), target=target, lands=bounce.before[-1])
    remark = f"off the {attack.world.board[attack.at].name}"
    return replace(plan, bounce=(bounce.before[-1], *bounce.after), rules=("bank shot",), remark=remark)


def _at_a_drum(attack: DeclaredAttack, flight: Flight) -> Plan:
    rules, situation = attack.rules, attack.situation()
    weapon = rules.shared.throwing.drums_burst_as
    burst = blasts.Blasts(rules, attack.world).at(attack.at, weapon)
    shot = rules.attack(situation)[0].shots[0]
    roll = rules.throw(situation, lambda near_miss: burst, stray(attack, flight.cells, None))
    volley = Volley((replace(shot, step=roll),))
    if attack.is_through_smoke:
        volley = penetration.fired_blind(attack, volley, None)
    plan = plan_gunfire(attack, (volley,), flight.cells, target=None, lands=None if flight.pierced else attack.at)
    return replace(plan, area=blasts.blast_cells(rules, attack.world, attack.at, weapon), remark="it bursts if hit")
