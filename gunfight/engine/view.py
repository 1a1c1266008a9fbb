"""What one side knows. It is all that the screens and the AI are given, so neither can leak or cheat."""

import numpy as np

from gunfight.data.record import Record, replace
from gunfight.engine.attack.tree import THING
from gunfight.engine.components import (
    Aim,
    Arms,
    Blame,
    Conditions,
    Contact,
    Goal,
    Identity,
    Initiative,
    Knowledge,
    Out,
    Overwatch,
    Position,
    Scars,
    Side,
    Trained,
    Turn,
    Unready,
    Waiting,
    Wounds,
    Zone,
)
from gunfight.engine.events import REFEREE
from gunfight.engine.fighters import fighting_sides, is_civilian, side_of, standing
from gunfight.engine.ruleset import Rules
from gunfight.engine.world import Id, World
from gunfight.grid.board import Mask
from gunfight.grid.outlook import outlook

_PUBLIC_IN_SIGHT = Position, Wounds, Arms, Conditions, Overwatch, Aim, Trained, Waiting, Turn, Unready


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
        return [fighter for fighter, _ in self.world.all(Position) if self.is_enemy(fighter)]

    def is_own(self, fighter: Id) -> bool:
        return side_of(self.world, fighter) == self.home

    def is_enemy(self, fighter: Id) -> bool:
        return not self.is_own(fighter) and not is_civilian(self.world, fighter)

    def lit(self, *, down_there: bool = False) -> Mask:
        """The cells where this side would see someone who was up, or someone who was down."""
        board = self.world.board
        lit = np.full((board.height, board.width), self.revealed)
        for fighter in standing(self.world, self.side):
            eye = self.world.get(fighter, Position)
            lit |= outlook(board, eye.cell).seen(down_here=eye.down, down_there=down_there)
        return lit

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
    own = [fighter for fighter, identity in world.all(Identity) if identity.side == side]
    in_sight = own + [fighter for fighter, _ in knowledge.in_sight]
    met = [*own, *knowledge.met]
    known = World(world.board, world.terms, world.clock, {Side: dict(world.tables[Side])})

    def share(fighters: list[Id], *kinds: type) -> None:
        for kind in kinds:
            table = world.tables.get(kind, {})
            if shared := {fighter: table[fighter] for fighter in fighters if fighter in table}:
                known.tables.setdefault(kind, {}).update(shared)

    share(met, Identity, rules.sheet_type)
    # A place on a shot clock would tell what someone out of sight is doing.
    share(in_sight if rules.common.turns.order == "shot-clock" else met, Initiative)
    share(in_sight, *_PUBLIC_IN_SIGHT)
    share([*own, *knowledge.fallen], Out, Arms)
    share([THING], Scars)
    share(list(world.tables[Side]), Goal)
    share([side], Blame)
    for fighter in knowledge.fallen:
        # Whether an enemy on the ground is bleeding, or has stopped, cannot be told from afar.
        if (out := known.get(fighter, Out)).how not in ("fled", "surrendered", "escaped"):
            known.put(fighter, Out("out", out.cell))
    for contact in knowledge.contacts:
        known.put(contact.fighter, contact.wounds, contact.arms)
    for fighter, aim in known.all(Aim):
        if aim.target not in met:
            known.remove(fighter, Aim)
    for shooter, zone in world.all(Zone):
        if side in zone.known_to:
            checked = tuple(fighter for fighter in zone.checked if fighter in in_sight)
            known.put(shooter, replace(zone, checked=checked, known_to=()))
    return View(side, rules, known, knowledge)
