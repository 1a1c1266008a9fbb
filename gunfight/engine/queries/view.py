"""What one side knows. It is all that the screens and the AI are given, so neither can leak or cheat."""

import numpy as np

from gunfight.data.record import Record, replace
from gunfight.engine.queries.fighters import enemies_of, eyes_of, fighting_sides, is_civilian, sees, side_of
from gunfight.engine.ruleset.offers import PINNED
from gunfight.engine.ruleset.protocol import Rules
from gunfight.engine.ruleset.shared_figures import TurnOrder
from gunfight.engine.state.components import (
    OUT,
    Aim,
    Arms,
    Condition,
    Conditions,
    Cone,
    Contact,
    Identity,
    Initiative,
    Knowledge,
    Out,
    Position,
    Turn,
)
from gunfight.engine.state.events import REFEREE
from gunfight.engine.state.world import VISIBILITY, Id, Seen, World
from gunfight.grid.board import Mask
from gunfight.grid.field_of_view import field_of_view


class View(Record):
    side: Id
    rules: Rules
    world: World
    """Holds nobody who was never seen. Those out of sight have no position, and their remembered wounds."""
    knowledge: Knowledge
    revealed: bool = False
    """There is no fog: it is the referee's view, or the fight is over."""

    @property
    def home(self) -> Id:
        """The side that counts as friendly. For the referee, that is the first."""
        return fighting_sides(self.world)[0] if self.side == REFEREE else self.side

    @property
    def ready(self) -> list[Id]:
        """This side's fighters who may act now."""
        return [fighter for fighter, _ in self.world.all(Turn) if side_of(self.world, fighter) == self.side]

    @property
    def enemies(self) -> list[Id]:
        """Those in sight."""
        return enemies_of(self.world, self.home)

    def is_own(self, fighter: Id) -> bool:
        return side_of(self.world, fighter) == self.home

    def is_enemy(self, fighter: Id) -> bool:
        return not self.is_own(fighter) and not is_civilian(self.world, fighter)

    def lit(self, *, down_there: bool = False) -> Mask:
        """The cells where this side would see someone who was up, or someone who was down."""
        board = self.world.board
        lit = np.full((board.height, board.width), self.revealed)
        for eye in eyes_of(self.world, self.side):
            lit |= field_of_view(board, eye.cell).seen(down_here=eye.down, down_there=down_there)
        return lit

    def would_see(self, someone: Position) -> bool:
        return self.revealed or any(sees(self.world, eye, someone) for eye in eyes_of(self.world, self.side))

    def copy(self) -> "View":
        """One whose world may be changed, to try something out."""
        return View(self.side, self.rules, self.world.copy(), self.knowledge, self.revealed)

    def contact(self, fighter: Id) -> Contact | None:
        return next((contact for contact in self.knowledge.contacts if contact.fighter == fighter), None)


def revealed_view(rules: Rules, world: World, side: Id) -> View:
    met = (world.find(side, Knowledge) or Knowledge()).met
    everyone = dict.fromkeys([*met, *(fighter for fighter, _ in world.all(Identity))])
    return View(side, rules, world.copy(), Knowledge(met=tuple(everyone)), revealed=True)


def view_of(rules: Rules, world: World, side: Id) -> View:
    if side == REFEREE:
        return revealed_view(rules, world, side)
    knowledge = world.get(side, Knowledge)
    own = {fighter for fighter, identity in world.tables[Identity].items() if identity.side == side}
    in_sight, met, fallen = own.union(knowledge.cells_in_sight), own.union(knowledge.met), own.union(knowledge.fallen)
    exceptions: dict[type, set[Id]] = {rules.sheet_type: met, Out: fallen, Arms: in_sight | fallen}
    if rules.shared.turns.order is TurnOrder.SHOT_CLOCK:
        exceptions[Initiative] = in_sight  # A count on the clock would tell what someone out of sight is doing.
    known = _parts_seen(world, {Seen.BY_ITSELF: {side}, Seen.IN_SIGHT: in_sight, Seen.ONCE_MET: met}, exceptions)
    for fighter in knowledge.fallen:
        # How badly hurt someone on the ground is cannot be told from afar.
        if (out := known.get(fighter, Out)).is_a_casualty:
            known.put(fighter, Out(OUT, out.cell))
    for contact in knowledge.contacts:
        known.put(contact.fighter, contact.wounds, contact.arms)
        if contact.pinned:
            known.put(contact.fighter, Conditions((Condition(PINNED, 1),)))
        if contact.counters:
            known.put(contact.fighter, contact.counters)
    for fighter, aim in known.all(Aim):
        if aim.target not in met:
            known.remove(fighter, Aim)
    for entity, cone in world.all(Cone):
        if side in cone.known_to:
            checked = tuple(fighter for fighter in cone.checked if fighter in in_sight)
            known.put(entity, replace(cone, checked=checked, known_to=()))
    return View(side, rules, known, knowledge)


def _parts_seen(world: World, usual: dict[Seen, set[Id]], exceptions: dict[type, set[Id]]) -> World:
    """A world with each kind of component for those entities whose `usual` visibility, or exception, shows it."""
    known = World(world.board, world.setup, world.clock)
    for kind, table in world.tables.items():
        seen = VISIBILITY.get(kind, Seen.NEVER)
        whose = exceptions[kind] if kind in exceptions else usual.get(seen, set())
        if seen is Seen.ALWAYS or table.keys() <= whose:
            known.tables[kind] = table.copy()
        elif whose and (part := {entity: one for entity, one in table.items() if entity in whose}):
            known.tables[kind] = part
    return known
