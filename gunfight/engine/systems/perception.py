"""Perception: keeping each side's knowledge up to date with what its fighters see and hear."""

from gunfight.data.record import Record, replace
from gunfight.engine.fight import Fight
from gunfight.engine.queries.attacks.plan import Plan
from gunfight.engine.queries.fighters import eyes_of, in_sight_of, is_pinned, sees, side_of
from gunfight.engine.state.commands import Shape
from gunfight.engine.state.components import (
    Arms,
    Contact,
    Counters,
    Identity,
    Knowledge,
    Noise,
    Out,
    Overwatch,
    Placing,
    Position,
    Unready,
    Wounds,
)
from gunfight.engine.state.events import FoundFallen, Heard, LostSight, Sighted
from gunfight.engine.state.world import Id, Seen, Until, World, component
from gunfight.grid.lines import steps_apart
from gunfight.grid.terrain import Cell

_NOISE_CELLS = 3
_NOISE_ROUNDS = 2


@component("found", "by", seen=Seen.NEVER, until=[Until.FALLEN, Until.WALKED])
class Discovered(Record):
    """The sides that have walked into this fighter, and so know where they hide."""

    by: tuple[Id, ...]


@component("alerted", seen=Seen.NEVER)
class Alerted(Record):
    """The fighter has noticed an attack. It is kept only under rules that have lulls."""


def look(fight: Fight) -> None:
    """Update what every side sees. Call it after anything that could change who sees whom."""
    for side, _ in fight.world.all(Knowledge):
        _look_from(fight, side, eyes_of(fight.world, side))


def look_after_a_step(fight: Fight, mover: Id) -> None:
    """Like `look`, when nothing has changed but where one fighter stands. Other sides need look only for them."""
    world = fight.world
    own, there = side_of(world, mover), world.get(mover, Position)
    for side, knowledge in world.all(Knowledge):
        eyes, in_sight = eyes_of(world, side), knowledge.cells_in_sight
        if side == own or in_sight_of(world, eyes, [there]) != [mover in in_sight]:
            _look_from(fight, side, eyes)
        elif mover in in_sight:
            world.put(side, replace(knowledge, in_sight=tuple((in_sight | {mover: there.cell}).items())))


def hear(fight: Fight, plan: Plan) -> None:
    """An attack alerts the surprised, and tells sides that cannot see the shooter roughly where it came from."""
    world, attack = fight.world, plan.declared
    origin = attack.position.cell
    quiet_feet = fight.rules.shared.awareness.muffled_feet
    gunfire = attack.mode.shape in (Shape.SHOT, Shape.CONE)
    loud = gunfire and max(1, plan.bullets) > attack.bullet.quiet_up_to
    lulls = fight.rules.shared.awareness.lulls
    for fighter, _ in world.all(Identity) if lulls else world.all(Unready):
        near = (at := world.find(fighter, Position)) and world.board.feet(origin, at.cell) <= quiet_feet
        if loud or near or fighter == plan.target or attack.mode.shape is Shape.THROW:
            if world.find(fighter, Unready):
                world.put(fighter, Unready(unaware=False))
            if lulls:
                world.put(fighter, Alerted())
    if not loud:
        return
    x, y = origin
    if not attack.bullet.traced:
        # A sound gives away only the middle of the block of cells that it came from.
        x = x // _NOISE_CELLS * _NOISE_CELLS + 1
        y = y // _NOISE_CELLS * _NOISE_CELLS + 1
    noise = Noise(world.board.nearest((x, y)), world.clock.round)
    for side, knowledge in world.all(Knowledge):
        if not fight.in_sight(side, attack.actor):
            fight.emit_to(side, Heard(noise.near))
            others = tuple(old for old in knowledge.noises if old.near != noise.near)
            world.put(side, replace(knowledge, noises=(*others, noise)))


def bumps_into_someone(fight: Fight, actor: Id, stride: tuple[Cell, ...]) -> bool:
    """Say whether someone unseen is in the way, such as behind a door. If so, the mover's side now sees them."""
    world, side = fight.world, side_of(fight.world, actor)
    for fighter, position in world.all(Position):
        if position.cell in stride and side_of(world, fighter) != side:
            earlier = world.find(fighter, Discovered) or Discovered(())
            world.put(fighter, Discovered((*earlier.by, side)))
            look(fight)
            return True
    return False


def forget_old_noises(fight: Fight) -> None:
    world = fight.world
    for side, knowledge in world.all(Knowledge):
        recent = tuple(n for n in knowledge.noises if world.clock.round - n.round < _NOISE_ROUNDS)
        world.put(side, replace(knowledge, noises=recent))


def forget_pin(fight: Fight, fighter: Id) -> None:
    """Everyone knows that a pin is over once the fighter's turn has gone by.

    The pins of their fallen friends are forgotten too, since one that never lifted would tell of the fall.
    """
    world = fight.world
    over = [fighter, *(fallen for fallen, _ in world.all(Out) if side_of(world, fallen) == side_of(world, fighter))]
    for side, knowledge in world.all(Knowledge):
        if any(contact.pinned for contact in knowledge.contacts):
            contacts = (replace(one, pinned=False) if one.fighter in over else one for one in knowledge.contacts)
            world.put(side, replace(knowledge, contacts=tuple(contacts)))


def hear_of_recovery(fight: Fight, fighter: Id) -> None:
    """Whoever saw a fighter fall hears them being patched up, and so knows that they are back and where."""
    world = fight.world
    for side, knowledge in world.all(Knowledge):
        if fighter in knowledge.fallen:
            contact = _last_seen(world, fighter, world.get(fighter, Position).cell)
            fallen = tuple(other for other in knowledge.fallen if other != fighter)
            world.put(side, replace(knowledge, fallen=fallen, contacts=(*knowledge.contacts, contact)))


def _look_from(fight: Fight, side: Id, eyes: list[Position]) -> None:
    knowledge = _notice_fallen(fight, side, fight.world.get(side, Knowledge), eyes)
    fight.world.put(side, _notice_fighters(fight, side, knowledge, eyes))


def _notice_fallen(fight: Fight, side: Id, knowledge: Knowledge, eyes: list[Position]) -> Knowledge:
    world = fight.world
    for fighter, out in world.all(Out):
        if fighter in knowledge.fallen or side_of(world, fighter) == side:
            continue
        if not fight.in_sight(side, fighter):
            body = Position(out.cell, down=True)
            if not out.leaves_a_body or not any(sees(world, body, eye) for eye in eyes):
                continue
            fight.emit_to(side, FoundFallen(fighter, out.how))
        knowledge = replace(
            knowledge,
            met=_including(knowledge.met, fighter),
            fallen=(*knowledge.fallen, fighter),
            contacts=tuple(contact for contact in knowledge.contacts if contact.fighter != fighter),
        )
    return knowledge


def _notice_fighters(fight: Fight, side: Id, knowledge: Knowledge, eyes: list[Position]) -> Knowledge:
    world = fight.world
    before, now, met = knowledge.cells_in_sight, _seen(world, side, eyes), knowledge.met
    contacts = [_searched(world, contact, eyes) for contact in knowledge.contacts if contact.fighter not in now]
    if now == before and tuple(contacts) == knowledge.contacts:
        return knowledge
    for fighter, cell in now.items():
        if fighter not in before:
            met = _including(met, fighter)
            fight.emit_to(side, Sighted(fighter, cell))
    for fighter, cell in before.items():
        if fighter not in now and fighter not in knowledge.fallen:
            contacts.append(_last_seen(world, fighter, cell))
            fight.emit_to(side, LostSight(fighter, cell))
    return Knowledge(met, tuple(now.items()), tuple(contacts), knowledge.fallen, knowledge.noises)


def _seen(world: World, side: Id, eyes: list[Position]) -> dict[Id, Cell]:
    identities, placing = world.tables[Identity], world.tables.get(Placing, ())
    # Those who have yet to choose where to start are not on the field.
    others = {
        fighter: at
        for fighter, at in world.all(Position)
        if (theirs := identities[fighter].side) != side and theirs not in placing
    }
    found = [fighter for fighter, finders in world.all(Discovered) if side in finders.by]
    in_line = in_sight_of(world, eyes, others.values())
    return {
        fighter: at.cell
        for (fighter, at), seen in zip(others.items(), in_line, strict=True)
        if seen or fighter in found or not world.setup.fog
    }


def _last_seen(world: World, fighter: Id, cell: Cell) -> Contact:
    position = Position(cell, world.get(fighter, Position).down)
    wounds, arms = world.get(fighter, Wounds), world.get(fighter, Arms)
    return Contact(
        fighter,
        position,
        wounds,
        arms,
        world.clock.round,
        watch=world.find(fighter, Overwatch),
        counters=world.find(fighter, Counters),
        pinned=is_pinned(world, fighter),
    )


def _searched(world: World, contact: Contact, eyes: list[Position]) -> Contact:
    """Mark a last-known position as cold once someone stands beside it and sees that it is empty."""
    if contact.cold:
        return contact
    place = contact.position
    for eye in eyes:
        if steps_apart(eye.cell, place.cell) <= 1 and sees(world, eye, place):
            return replace(contact, cold=True)
    return contact


def _including(fighters: tuple[Id, ...], fighter: Id) -> tuple[Id, ...]:
    return fighters if fighter in fighters else (*fighters, fighter)
