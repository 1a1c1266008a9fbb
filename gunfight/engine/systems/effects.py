"""Effects: applying what a rolled tree yields to the true world."""

from typing import assert_never

from gunfight.data.record import replace
from gunfight.dice.formula import Formula, Number
from gunfight.engine.attack import tree
from gunfight.engine.attack.rolling import Result, roll_out
from gunfight.engine.attack.tree import TARGET, Step
from gunfight.engine.fight import Fight
from gunfight.engine.queries.fighters import (
    conditions_of,
    endurance_left,
    is_civilian,
    is_pinned,
    obstacle_at,
    obstacle_left,
    side_of,
    victim_of,
)
from gunfight.engine.queries.goals import civilians_hurt
from gunfight.engine.ruleset.offers import PINNED, UNARMED
from gunfight.engine.state import events as e
from gunfight.engine.state.components import (
    DEAD,
    NO_COUNTERS,
    OUT,
    Aim,
    Arms,
    Blame,
    Condition,
    Conditions,
    Counters,
    Obstacle,
    Out,
    Position,
    Turn,
    Waiting,
    Weapon,
    Wounds,
    with_count,
)
from gunfight.engine.state.world import Id, Opening, Until, World
from gunfight.engine.systems import first_aid, light_cover
from gunfight.engine.systems.initiative import spend_ticks
from gunfight.engine.systems.perception import look
from gunfight.grid.cover import covering_cell
from gunfight.grid.terrain import Cell


def resolve(
    fight: Fight, step: Step, attacker: Id, target: Id | None, at: Cell | None = None, wears: tuple[Cell, ...] = ()
) -> None:
    """Roll a tree and apply what it yields. With no `target`, its subject is whatever is in the cell `at`.

    The bullets that it fires wear away the light cover in the cells `wears`.
    """
    effects = _Effects(fight, attacker, at)
    effects.roll(step, target)
    effects.finish()
    for cell in wears:
        light_cover.wear(fight, cell, effects.bullets)
    look(fight)


class _Effects:
    """Nobody drops, and nobody's sight changes, until `finish`, so an attack is rolled as it was declared."""

    def __init__(self, fight: Fight, attacker: Id, at: Cell | None) -> None:
        self.fight, self.world, self.rules, self.attacker, self.at = fight, fight.world, fight.rules, attacker, at
        self.firing = self.world.get(attacker, Arms).in_hand
        self.spent = self.bullets = 0
        self.pinned: list[Id] = []
        self.dropping: dict[Id, str] = {}
        self.worn_out: dict[Id, str] = {}
        """Those with no endurance left, and the rule that took the last of it."""

    def roll(self, step: Step | None, target: Id | None) -> None:
        if step is not None:
            for subject, result in roll_out(step, self.fight.dice, self.attacker, TARGET if target is None else target):
                self._apply(subject, result)

    def finish(self) -> None:
        world = self.world
        if self.spent:
            self.fight.emit(e.Spent(self.attacker, self.spent))
        for fighter, rule in list(self.worn_out.items()):
            if fighter in self.dropping:
                continue
            self.dropping[fighter] = OUT
            if not first_aid.applies_to(self.rules, world, fighter):
                weapon = world.get(self.attacker, Arms).weapons[self.firing]
                self.roll(self.rules.falls(victim_of(self.rules, world, fighter), rule, weapon), fighter)
        for fighter, how in self.dropping.items():
            self._take_out(fighter, how)

    def _take_out(self, fighter: Id, how: str) -> None:
        world, position = self.world, self.world.find(fighter, Position)
        out = Out(how, (position or world.get(fighter, Out)).cell)
        if position and out.is_a_casualty and how != DEAD and first_aid.applies_to(self.rules, world, fighter):
            out = replace(out, how=first_aid.fall(self.rules, world, fighter))
        self.fight.emit(e.Dropped(fighter, self.attacker, out.how))
        world.put(fighter, out)
        world.expire(fighter, Until.FALLEN)

    def _apply(self, subject: Id, result: Result) -> None:
        world = self.world
        match result:
            case tree.Shot():
                self._spend(result)
            case e.Rolled() | e.Applied():
                self.fight.emit(replace(result, fighter=self.attacker) if subject == TARGET else result)
            case e.Harmed():
                if subject == TARGET:
                    self._batter(result, self.at)
                else:
                    self._wound(result)
            case e.Afflicted():
                self._afflict(result)
            case tree.Cure():
                held = conditions_of(world, subject)
                world.put(subject, Conditions(tuple(c for c in held if c.name != result.condition)))
            case tree.Pin() | tree.KnockDown():
                self._floor(subject, pinned=isinstance(result, tree.Pin))
            case tree.Delay():
                world.remove(subject, Aim)
                if world.find(subject, Waiting):
                    spend_ticks(world, subject, result.ticks)
            case tree.Stop():
                if turn := world.find(self.attacker, Turn):
                    world.put(self.attacker, turn.with_string_ended())
            case tree.Jam():
                slot = self.firing if result.weapon is None else result.weapon
                self._fault(self.attacker, slot, result.fault, max(1, _known(result.turns)) if result.turns else 0)
            case tree.SetFault():
                arms = world.get(subject, Arms)
                if result.replaces or not arms.held.fault:
                    self._fault(subject, arms.in_hand, result.fault, any_weapon=result.any_weapon)
            case tree.LoseAmmunition():
                arms = world.get(subject, Arms)
                world.put(subject, Arms(tuple(map(self._emptied, arms.weapons)), arms.in_hand))
            case tree.Drop():
                if self.dropping.get(subject) != DEAD:
                    self.dropping[subject] = result.how
            case tree.Explode():
                if rubble := world.board[result.center].bursts:
                    world.board = world.board.changed(result.center, rubble)
                self.fight.emit(e.Exploded(result.center, result.feet, drum=bool(rubble)))
                light_cover.blow_away(self.fight, result.center, result.feet)
            case tree.StrikeCover():
                self._strike_cover(subject, result.harm)
            case tree.Assign() | tree.Rally() | tree.Unload() | tree.SetSpeed() | tree.LoseTurn() | tree.Succumb():
                self._apply_written(subject, result)
            case _:
                assert_never(result)

    def _apply_written(self, subject: Id, effect: tree.Effect) -> None:
        """The effects that only written rules have."""
        world = self.world
        counters, arms = world.find(subject, Counters) or NO_COUNTERS, world.get(self.attacker, Arms)
        match effect:
            case tree.Assign(figure, value, int(slot)):
                gun = arms.weapons[slot]
                world.put(
                    self.attacker,
                    arms.replacing(slot, replace(gun, counts=with_count(gun.counts, figure, _known(value)))),
                )
                self.fight.emit(e.Assigned(self.attacker, figure, _known(value), gun.name))
            case tree.Assign(figure, value):
                world.put(subject, replace(counters, counts=with_count(counters.counts, figure, _known(value))))
                self.fight.emit(e.Assigned(subject, figure, _known(value)))
            case tree.Rally(hp) if world.find(subject, Position):
                world.put(subject, Wounds(self.rules.health(world.get(subject, self.rules.sheet_type)) - _known(hp)))
                self.worn_out.pop(subject, None)
                self.fight.emit(e.Rallied(subject, _known(hp)))
            case tree.Unload(slot) if self.rules.capacity(arms.weapons[slot]):
                world.put(self.attacker, arms.replacing(slot, replace(arms.weapons[slot], loaded=0)))
                self.fight.emit(e.Faulted(self.attacker, arms.weapons[slot].name, "empty"))
            case tree.SetSpeed(feet) if (turn := world.find(subject, Turn)) and not turn.settled:
                inches = 12 * max(0, _known(feet))
                world.put(subject, replace(counters, inches=inches), replace(turn, inches=inches))
            case tree.LoseTurn() if turn := world.find(subject, Turn):
                world.put(subject, replace(turn, inches=0, actions=0, settled=True))
                self.fight.emit(e.Pinned(subject, "unable to act this turn"))

    def _spend(self, shot: tree.Shot) -> None:
        arms = self.world.get(self.attacker, Arms)
        fired = self.rules.after_shot(arms.weapons[shot.weapon], shot)
        self.world.put(self.attacker, arms.replacing(shot.weapon, fired))
        self._interrupt(self.attacker)
        self.firing = shot.weapon
        self.spent += shot.cost
        self.bullets += shot.bullets

    def _wound(self, harmed: e.Harmed) -> None:
        world, victim = self.world, harmed.fighter
        world.put(victim, Wounds(world.get(victim, Wounds).taken + harmed.amount))
        self.fight.emit(harmed)
        if not world.find(victim, Position):
            return
        if harmed.amount:
            _blame(world, self.attacker, victim)
            world.clock = replace(world.clock, last_violence=world.clock.round)
        self._interrupt(victim)
        if endurance_left(self.rules, world, victim) <= 0:
            self.worn_out.setdefault(victim, harmed.rule)

    def _interrupt(self, fighter: Id) -> None:
        arms = self.world.get(fighter, Arms)
        if self.rules.shared.turns.unbroken_reloads and any(weapon.loading for weapon in arms.weapons):
            self.world.put(fighter, Arms(tuple(replace(weapon, loading=0) for weapon in arms.weapons), arms.in_hand))

    def _strike_cover(self, hider: Id, harm: tree.Harm) -> None:
        world = self.world
        cell = covering_cell(world.board, world.get(hider, Position).cell, world.get(self.attacker, Position).cell)
        if cell and self.rules.toughness(world.board[cell].name):
            for _, harmed in roll_out(harm, self.fight.dice, self.attacker, TARGET):
                assert isinstance(harmed, e.Harmed)
                self._batter(harmed, cell)

    def _batter(self, harmed: e.Harmed, cell: Cell | None) -> None:
        world = self.world
        assert cell is not None
        terrain = world.board[cell]
        if not terrain.breaks:
            return
        self.fight.emit(e.Battered(self.attacker, terrain.name, replace(harmed, fighter=self.attacker)))
        obstacle = obstacle_at(world, cell)
        if obstacle is None:
            obstacle = world.spawn(Obstacle(cell))
        battered = world.get(obstacle, Obstacle)
        world.put(obstacle, replace(battered, damage=battered.damage + harmed.amount))
        if obstacle_left(self.rules, world, cell) <= 0:
            light_cover.break_apart(self.fight, cell)

    def _afflict(self, afflicted: e.Afflicted) -> None:
        world, fighter = self.world, afflicted.fighter
        held = conditions_of(world, fighter)
        turn = world.find(fighter, Turn)
        condition = Condition(
            afflicted.condition, afflicted.turns, fresh=turn is not None and turn.opening is not Opening.DUEL
        )
        world.put(fighter, Conditions((*held, condition)))
        self.fight.emit(afflicted)
        fresh = self.rules.fresh_turn(victim_of(self.rules, world, fighter))
        if not fresh.actions:
            world.expire(fighter, Until.DISARMED)
        if turn:
            actions, inches = min(turn.actions, fresh.actions), min(turn.inches, fresh.inches)
            world.put(fighter, replace(turn, actions=actions, inches=inches, settled=turn.settled or fresh.settled))

    def _floor(self, fighter: Id, *, pinned: bool) -> None:
        if pinned and fighter in self.pinned:  # As by a cone, and then by its ricochets.
            return
        if position := self.world.find(fighter, Position):
            if pinned:
                self.pinned.append(fighter)
            self.world.put(fighter, Position(position.cell, down=True))
            self.world.expire(fighter, Until.KNOCKED_DOWN)
            # A civilian takes no turns, so their pin would never lift.
            if pinned and self.rules.shared.suppression.takes_action and not is_civilian(self.world, fighter):
                _take_the_action(self.world, fighter)
            self.fight.emit(e.Pinned(fighter, PINNED if pinned else "knocked down"))

    def _fault(self, fighter: Id, slot: int, fault: str, turns: int = 0, *, any_weapon: bool = False) -> None:
        arms = self.world.get(fighter, Arms)
        weapon = arms.weapons[slot]
        if self.rules.capacity(weapon) or (any_weapon and weapon.name != UNARMED):
            self.world.put(fighter, arms.replacing(slot, replace(weapon, fault=fault, loading=0, clearing=turns)))
            self.fight.emit(e.Faulted(fighter, weapon.name, fault))

    def _emptied(self, weapon: Weapon) -> Weapon:
        return replace(weapon, loaded=0, spare=0, other_ammo=()) if self.rules.capacity(weapon) else weapon


def _take_the_action(world: World, fighter: Id) -> None:
    """A pin lasts until the end of the fighter's turn: this one, if it is theirs, and otherwise the next."""
    if not is_pinned(world, fighter):
        world.put(fighter, Conditions((*conditions_of(world, fighter), Condition(PINNED, 1))))
    if turn := world.find(fighter, Turn):
        world.put(fighter, replace(turn, actions=0))
    world.expire(fighter, Until.DISARMED)


def _blame(world: World, attacker: Id, victim: Id) -> None:
    side = side_of(world, attacker)
    hurt = civilians_hurt(world, side)
    if is_civilian(world, victim) and not is_civilian(world, attacker) and victim not in hurt:
        world.put(side, Blame((*hurt, victim)))


def _known(formula: Formula) -> int:
    """The number that a formula of an effect has become, once the effect is rolled."""
    assert isinstance(formula, Number)
    return formula.value
