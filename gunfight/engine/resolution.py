"""Rolling an attack in the true world, and applying what comes of it."""

from dataclasses import replace
from typing import assert_never

from gunfight.engine import events as e
from gunfight.engine.attack.odds import TARGET
from gunfight.engine.attack.rolling import Result, roll_out
from gunfight.engine.attack.tree import Drop, Explode, Jam, Pin, Shot, Step
from gunfight.engine.components import (
    Aim,
    Arms,
    Condition,
    Conditions,
    Found,
    Knowledge,
    Out,
    Overwatch,
    Position,
    Turn,
    Waiting,
    Wounds,
    Zone,
)
from gunfight.engine.fight import Fight
from gunfight.engine.fighters import endurance_left, standing
from gunfight.engine.perception import hear, look
from gunfight.engine.plan import Plan
from gunfight.engine.ruleset import Shape
from gunfight.engine.world import Id


def carry_out(fight: Fight, plan: Plan) -> None:
    world, attack = fight.world, plan.declared
    actor, shape = attack.actor, attack.mode.shape
    path = plan.path + plan.bounce
    weapon = attack.weapon.name
    fight.tell(
        e.Attacked(
            actor,
            plan.target,
            attack.position.cell,
            attack.at,
            weapon,
            attack.mode.name,
            shape,
            plan.rules,
            path,
        )
    )
    if shape in (Shape.SHOT, Shape.CONE) and attack.bullet.loud:
        hear(fight, actor)
    if world.find(actor, Turn):
        world.put(actor, plan.turn)
    if not attack.figure.aim:
        world.remove(actor, Aim)
    if plan.zone:
        world.put(actor, replace(plan.zone, known_to=_witnesses(fight, plan)))
    if world.clock.stirred is None:
        world.clock = replace(world.clock, stirred=world.clock.round)
    resolve(fight, plan.step, actor, plan.target)


def resolve(fight: Fight, step: Step, attacker: Id, target: Id | None) -> None:
    """Nobody drops, and nobody's sight changes, until the whole of the step has been rolled."""
    resolution = _Resolution(fight, attacker)
    for subject, result in roll_out(step, fight.dice, attacker, TARGET if target is None else target):
        resolution.apply(subject, result)
    resolution.finish()
    look(fight)


def _witnesses(fight: Fight, plan: Plan) -> tuple[Id, ...]:
    """Sides that see the shooter, or that have someone under the bullets."""
    world = fight.world
    return tuple(
        side
        for side, _ in world.all(Knowledge)
        if fight.in_sight(side, plan.declared.actor)
        or any(world.get(fighter, Position).cell in plan.area for fighter in standing(world, side))
    )


class _Resolution:
    def __init__(self, fight: Fight, attacker: Id) -> None:
        self.fight, self.world, self.attacker = fight, fight.world, attacker
        self.firing = self.bullets = 0
        self.dropping: dict[Id, str] = {}

    def apply(self, subject: Id, result: Result) -> None:
        match result:
            case Shot():
                self.spend(result)
            case e.Rolled():
                self.fight.tell(replace(result, fighter=self.attacker) if subject == TARGET else result)
            case e.Harmed():
                self.wound(result)
            case e.Afflicted():
                self.afflict(result)
            case Pin():
                self.pin(subject)
            case Jam():
                arms = self.world.get(self.attacker, Arms)
                self.world.put(
                    self.attacker,
                    arms.replacing(self.firing, replace(arms.weapons[self.firing], jammed=True)),
                )
                self.fight.tell(e.Jammed(self.attacker))
            case Drop():
                self.dropping[subject] = result.how
            case Explode():
                rubble = self.world.board[result.center].bursts
                if rubble:
                    self.world.board = self.world.board.changed(result.center, rubble)
                self.fight.tell(e.Exploded(result.center, result.feet, drum=bool(rubble)))
            case _:
                assert_never(result)

    def spend(self, shot: Shot) -> None:
        arms = self.world.get(self.attacker, Arms)
        weapon = arms.weapons[shot.weapon]
        self.world.put(
            self.attacker, arms.replacing(shot.weapon, replace(weapon, loaded=weapon.loaded - shot.bullets))
        )
        self.firing = shot.weapon
        self.bullets += shot.bullets

    def wound(self, harmed: e.Harmed) -> None:
        world, victim = self.world, harmed.fighter
        world.put(victim, Wounds(world.get(victim, Wounds).taken + harmed.amount))
        self.fight.tell(harmed)
        if harmed.amount:
            world.clock = replace(world.clock, stirred=world.clock.round)
        if endurance_left(self.fight.rules, world, victim) <= 0:
            self.dropping.setdefault(victim, "out")

    def afflict(self, afflicted: e.Afflicted) -> None:
        held = (self.world.find(afflicted.fighter, Conditions) or Conditions(())).held
        self.world.put(
            afflicted.fighter, Conditions((*held, Condition(afflicted.condition, afflicted.turns)))
        )
        self.fight.tell(afflicted)

    def pin(self, fighter: Id) -> None:
        self.world.put(fighter, Position(self.world.get(fighter, Position).cell, down=True))
        self.world.remove(fighter, Aim, Overwatch)
        self.fight.tell(e.Pinned(fighter))

    def finish(self) -> None:
        if self.bullets:
            self.fight.tell(e.Spent(self.attacker, self.bullets))
        for fighter, how in self.dropping.items():
            self.fight.tell(e.Dropped(fighter, self.attacker, how))
            self.world.put(fighter, Out(how, self.world.get(fighter, Position).cell))
            self.world.remove(fighter, Position, Turn, Waiting, Aim, Overwatch, Zone, Found)
