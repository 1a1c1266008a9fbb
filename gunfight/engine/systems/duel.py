"""The duel that can open a fight: the ruleset's draw decides who is first, and each duelist fires once.

Under rules with picks, each first picks in secret. The picks beat each other in a ring, so none is always best. The
beaten one loses its benefit, and may go wide.
"""

from gunfight.data.record import Record, replace
from gunfight.dice.modifiers import Modifier
from gunfight.engine.attack.rolling import roll_out
from gunfight.engine.attack.tree import Volley, chance, walk
from gunfight.engine.fight import Fight
from gunfight.engine.queries.attacks.plan import Plan
from gunfight.engine.queries.attacks.planner import plain_plan, with_rules_woven_in
from gunfight.engine.queries.fighters import combatant_of, fighting_sides, opening_now, standing
from gunfight.engine.state.commands import BEATS, DIVE, QUICK, STEADY, Attack, Draw, Illegal, Shape
from gunfight.engine.state.components import Aim, Initiative, Position, Turn, Waiting
from gunfight.engine.state.events import Drew, Rolled, StanceChanged
from gunfight.engine.state.world import Id, Opening, Seen, World, component
from gunfight.engine.systems.attacks import carry_out
from gunfight.engine.systems.conditions import count_down
from gunfight.engine.systems.initiative import initiative_total
from gunfight.engine.systems.perception import look


@component("duel pick", "pick", seen=Seen.NEVER)
class DuelPick(Record):
    pick: str


def take_pick(fight: Fight, command: Draw) -> None:
    fight.world.put(command.actor, DuelPick(command.pick))


def face_off(fight: Fight) -> None:
    """In a duel's round, only the duelists have a turn: the first fighter of each of the first two sides."""
    world = fight.world
    if opening_now(world) is Opening.DUEL:
        for place, side in enumerate(fighting_sides(world)[:2]):
            world.put(standing(world, side)[0], Initiative((-place,)), Waiting())


def is_due(world: World) -> bool:
    return bool(world.all(DuelPick))


def shoot_it_out(fight: Fight) -> None:
    world = fight.world
    picks = {fighter: chosen.pick for fighter, chosen in world.all(DuelPick)}
    first, second = picks
    rivals = {first: second, second: first}
    kept = {fighter: "" if BEATS.get(picks[rivals[fighter]]) == pick else pick for fighter, pick in picks.items()}
    for fighter, pick in picks.items():
        world.remove(fighter, DuelPick, Initiative)
        world.put(fighter, Turn(0, opening=Opening.DUEL))
        fight.emit(Drew(fighter, pick, beaten=not kept[fighter]))
    beaten = [fighter for fighter in picks if not kept[fighter]]
    if beaten and fight.rules.shared.duel.decisive:
        winner = rivals[beaten[0]]
        draws = {winner: 1, beaten[0]: 0}  # The pick has settled who is first, so nothing is rolled.
    else:
        winner, edge = None, _stare_down(fight, first, second)
        draws = {fighter: _draw(fight, fighter, kept[fighter], edge.get(fighter)) for fighter in picks}
    for total in sorted(set(draws.values()), reverse=True):
        # Those who tie fire together: both shots are planned before either is rolled.
        firing = [f for f in picks if draws[f] == total and all(world.find(d, Position) for d in picks)]
        plans = [_shot(fight, fighter, rivals[fighter], kept[fighter], won=fighter == winner) for fighter in firing]
        for fighter in firing:
            count_down(fight, fighter)  # This shot is their turn, whether or not they can take it.
        for plan in filter(None, plans):
            carry_out(fight, plan)
    for fighter, pick in picks.items():
        world.remove(fighter, Turn, Aim)
        if pick == DIVE and (position := world.find(fighter, Position)) and not position.down:
            world.put(fighter, Position(position.cell, down=True))
            fight.emit(StanceChanged(fighter, down=True))
    look(fight)


def _stare_down(fight: Fight, *pair: Id) -> dict[Id, Modifier]:
    totals = {}
    for fighter in pair:
        contest = fight.rules.stare_down(fight.world.get(fighter, fight.rules.sheet_type))
        if contest is None:
            return {}
        for _, rolled in roll_out(contest[0], fight.dice, fighter, fighter):
            assert isinstance(rolled, Rolled)
            fight.emit(rolled)
            totals[fighter] = rolled.total, contest[1]
    low, high = sorted(pair, key=lambda fighter: totals[fighter][0])
    return {high: totals[high][1]} if totals[high][0] > totals[low][0] else {}


def _draw(fight: Fight, fighter: Id, pick: str, edge: Modifier | None) -> int:
    """A quick draw takes the better of two rolls, and a steady shot the worse."""
    dice, modifiers = fight.rules.initiative(combatant_of(fight.rules, fight.world, fighter))
    modifiers += (edge,) if edge else ()
    rolls = 2 if pick in (QUICK, STEADY) else 1
    totals = [initiative_total(fight, fighter, dice, modifiers, "duel") for _ in range(rolls)]
    return max(totals) if pick == QUICK else min(totals)


def _shot(fight: Fight, fighter: Id, rival: Id, pick: str, *, won: bool) -> Plan | None:
    """Whoever has `won` a decisive duel's pick has aimed, as with a steady shot."""
    rules, world = fight.rules, fight.world
    if pick == STEADY or won:
        world.put(fighter, Aim(rival, 1))
    modes = rules.modes(combatant_of(rules, world, fighter, rival))
    mode = next((mode for mode in modes if mode.shape is Shape.SHOT and not mode.refusal), None)
    if mode is None:
        return None
    try:
        plan = plain_plan(rules, world, Attack(fighter, mode.name, world.get(rival, Position).cell, 1))
        return with_rules_woven_in(plan if pick else _outguessed(plan))
    except Illegal:
        return None


def _outguessed(plan: Plan) -> Plan:
    """The shot of a duelist whose pick was beaten may go wide before it is rolled."""
    percent = 100 - plan.declared.rules.shared.duel.beaten_percent
    volley = next(step for step in walk(plan.step) if isinstance(step, Volley))
    shots = tuple(replace(shot, step=chance("duel", percent, shot.step)) for shot in volley.shots)
    return replace(plan, step=replace(volley, shots=shots))
