"""What a referee can do to a fight that no command can. Each raises `Illegal` before it changes anything."""

from collections.abc import Mapping

from gunfight.data.names import coordinates
from gunfight.data.record import replace
from gunfight.engine.fight import Fight
from gunfight.engine.lineup import Recruit, enlist
from gunfight.engine.loop import advance
from gunfight.engine.queries.fighters import combatant_of, fighter_at, is_civilian, next_turn, side_of, victim_of
from gunfight.engine.ruleset.protocol import Rules
from gunfight.engine.state.commands import Illegal
from gunfight.engine.state.components import (
    Arms,
    Bleeding,
    Conditions,
    Cone,
    Counters,
    Identity,
    Initiative,
    Knowledge,
    Out,
    Overwatch,
    Position,
    Turn,
    Waiting,
    Wounds,
)
from gunfight.engine.state.events import Ruled, TurnBegan
from gunfight.engine.state.world import Id, Opening, Until, World
from gunfight.engine.systems import initiative, turn_rules
from gunfight.engine.systems.first_aid import Patched
from gunfight.engine.systems.perception import look
from gunfight.grid.terrain import Cell


def move(fight: Fight, fighter: Id, to: Cell) -> None:
    world = fight.world
    _check_free(world, to)
    world.put(fighter, replace(world.get(fighter, Position), cell=to))
    world.expire(fighter, Until.PLACED)
    _announce(fight, f"The referee moves {_name(world, fighter)} to {coordinates(to)}.")


def heal(fight: Fight, fighter: Id) -> None:
    """The fallen get up where they lay, and can be patched up again."""
    world = fight.world
    if out := world.find(fighter, Out):
        _check_free(world, out.cell)
        world.remove(fighter, Out, Bleeding)
        world.put(fighter, Position(out.cell))
        initiative.fall_in(world, fighter)
        for side, knowledge in world.all(Knowledge):
            world.put(side, replace(knowledge, fallen=tuple(other for other in knowledge.fallen if other != fighter)))
    world.put(fighter, Wounds())
    world.remove(fighter, Conditions, Counters, Patched)
    _announce(fight, f"The referee heals {_name(world, fighter)}.")


def rearm(fight: Fight, fighter: Id, arms: Arms) -> None:
    fight.world.put(fighter, arms)
    fight.world.expire(fighter, Until.DISARMED)
    if turn := fight.world.find(fighter, Turn):
        fight.world.put(fighter, replace(turn, mode=""))
    _announce(fight, f"The referee gives {_name(fight.world, fighter)} a fresh {arms.held.name}.")


def add(fight: Fight, side: Id, recruit: Recruit) -> None:
    """They act from the next round, with the first of their side."""
    world = fight.world
    _check_free(world, recruit.position.cell)
    initiative.fall_in(world, enlist(world, side, recruit))
    _announce(fight, f"The referee brings in {recruit.name}.")


def give_turn(fight: Fight, fighter: Id) -> None:
    """Whoever was acting starts their turn again afterwards."""
    world = fight.world
    if (
        is_civilian(world, fighter)
        or not world.all(Initiative)
        or any(t.opening is Opening.DUEL for _, t in world.all(Turn))
    ):
        raise Illegal("Civilians take no turns, and a duel's draw cannot be interrupted.")
    for other, _ in world.all(Turn):
        world.remove(other, Turn)
        world.put(other, Waiting())
    world.expire(fighter, Until.NEXT_TURN)
    turn_rules.forget_speed(fight, fighter)
    world.put(fighter, next_turn(fight.rules, victim_of(fight.rules, world, fighter)))
    world.clock = replace(world.clock, side=side_of(world, fighter))
    fight.emit(TurnBegan(fighter))
    turn_rules.apply_them(fight, fighter)
    _announce(fight, f"The referee gives {_name(world, fighter)} a turn.")


def change_rules(fight: Fight, rules: Rules, sheets: Mapping[Id, object], changes: str) -> None:
    """Nobody falls by it, and no gun keeps more rounds than it now holds."""
    world = fight.world
    if rules.shared.turns.order != fight.rules.shared.turns.order:
        raise Illegal("The turn order cannot change in the middle of a fight.")
    if rules.shared.objective.hold != fight.rules.shared.objective.hold:
        raise Illegal("The rounds that the objective must be held for cannot change in the middle of a fight.")
    for _, arms in world.all(Arms):
        if lost := next((weapon.name for weapon in arms.weapons if weapon.name not in rules.stand_ins), None):
            raise Illegal(f"The new rules have no {lost}, and someone carries one.")
    fight.rules = rules
    for fighter, arms in world.all(Arms):
        world.put(fighter, sheet := sheets.get(fighter, world.get(fighter, rules.sheet_type)))
        guns = (replace(w, loaded=min(w.loaded, rules.capacity(w) or w.loaded)) for w in arms.weapons)
        world.put(fighter, replace(arms, weapons=tuple(guns)))
        if world.find(fighter, Position):
            world.put(fighter, Wounds(min(world.get(fighter, Wounds).taken, rules.endurance(sheet) - 1)))
            _drop_what_is_gone(rules, world, fighter)
    _announce(fight, f"The rules change: {changes}.")


def _drop_what_is_gone(rules: Rules, world: World, fighter: Id) -> None:
    modes = {mode.name for mode in rules.modes(combatant_of(rules, world, fighter))}
    watch = world.find(fighter, Overwatch)
    if watch and not (watch.mode in modes and rules.shared.overwatch.enabled):
        world.remove(fighter, Overwatch)
    for cone in world.owned_by(fighter, Cone):
        if not (world.get(cone, Cone).mode in modes and rules.shared.suppression.lingers):
            world.despawn(cone)


def _check_free(world: World, cell: Cell) -> None:
    terrain = world.board[cell]
    if not terrain.standable or terrain.opaque or fighter_at(world, cell) is not None:
        raise Illegal("Nobody can be put there: it takes a free cell that one can stand on.")


def _name(world: World, fighter: Id) -> str:
    return world.get(fighter, Identity).name


def _announce(fight: Fight, ruling: str) -> None:
    look(fight)
    fight.emit(Ruled(ruling))
    advance(fight)
