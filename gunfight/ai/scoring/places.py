"""What each cell within reach is worth to end a turn on, whatever is done there."""

import numpy as np

from gunfight.ai.beliefs.enemies import Beliefs
from gunfight.ai.personality import Personality
from gunfight.ai.scoring.exposure import evenly_spaced
from gunfight.ai.scoring.ground import Ground
from gunfight.ai.scoring.gunnery import Scores
from gunfight.ai.scoring.intent import Intent
from gunfight.ai.scoring.option import Terms
from gunfight.ai.skill import Skill
from gunfight.data.record import Record
from gunfight.engine.queries.fighters import standing
from gunfight.engine.queries.routes import reachable
from gunfight.engine.state.components import Cone, Position, Turn
from gunfight.engine.state.world import Id
from gunfight.grid.terrain import Cell

_CROWD_FEET = 10
"""Friends this close together could be caught by one grenade or cone."""
_ONE_CONE = 4
"""How much worse crowding is where one cone can take the turns of all who stand together."""
WHIMS, _A_WHIM = 997, 0.05
_ONE_ROOM = 12
"""How much worse it is to share a hard room with a friend than to stand close to one."""
_FAIR_LEAD = 0.5
"""How far ahead of the squad, in moves, a fighter may get at no cost, since someone has to go first."""
_STAYING = 0.01
"""A small bonus for not moving, so that a fighter does not shuffle between equally good cells."""
_GETTING_UP = 0.02
"""The least that going down counts against a fighter, because getting up again will take half a move."""


class Thinker(Record):
    """The fighter who is deciding, with everything that shapes the decision."""

    actor: Id
    skill: Skill
    weights: Personality
    intent: Intent
    may_hide: bool = True
    rising: bool = False
    """It is down, and is weighing what it could do by getting up."""
    whim: int = 0
    """Any number but 0 gives each cell a small worth of its own, so that an approach is not the same every time."""


class Places:
    """Every array is indexed like `cells`, and the first of those is the fighter's own."""

    def __init__(self, beliefs: Beliefs, thinker: Thinker, *, may_move: bool) -> None:
        actor, weights, intent = thinker.actor, thinker.weights, thinker.intent
        world = beliefs.view.world
        here = world.get(actor, Position)
        reach = reachable(world, actor) if may_move else {here.cell: 0}
        weighed = dict(evenly_spaced(list(reach.items()), thinker.skill.cells))
        self.ground = ground = Ground(beliefs, actor, weighed, weights, thinker.skill.vantages)
        self.cells = ground.cells
        self._is_down = here.down

        moves_to_go = ground.pick(intent.inches_to_go) / beliefs.view.rules.speed(ground.victims[actor])
        self._terms: dict[str, Scores] = {
            "progress": intent.advance * (moves_to_go[0] - moves_to_go),
            "outrunning the squad": -weights.cohesion * _lead(ground, intent),
            "fire on the way": -ground.fire_on_the_way(rising=thinker.rising),
            "crowding": -weights.spacing * _crowding(ground),
            "a whim": _whims(self.cells, thinker.whim),
            "next turn's shot": weights.prospects * ground.prospects() if weights.prospects else 0 * moves_to_go,
            "staying put": _STAYING * (np.arange(len(self.cells)) == 0),
        }
        caution = intent.caution * (moves_to_go >= 0)  # Whoever reaches an exit is gone before the enemy can answer.
        threats = {enemy: caution * ground.threat(enemy) for enemy in ground.enemies}
        self._danger = sum(threats.values(), np.zeros((2, len(self.cells))))
        self.reliefs = {enemy: weights.relief * threat[int(here.down)] for enemy, threat in threats.items()}
        """For each enemy, the harm that the fighter would be spared in each cell by dropping them."""
        self._getting_up = np.full(len(self.cells), max(_GETTING_UP, intent.advance / 2 * intent.restless))
        if intent.stake and beliefs.view.rules.shared.objective.must_stand:
            self._getting_up += intent.stake * (moves_to_go == 0)

        up, down = sum(self._terms.values()) - self._danger
        may_hide = thinker.may_hide and not world.get(actor, Turn).settled
        self.hides = (down - self._getting_up > up) & may_hide | here.down
        """Where it would rather end a turn down than up."""
        self.exposed: Scores = down if here.down else up
        """Each cell's score for a fighter who has fired, and so cannot change stance."""
        self.resting: Scores = np.where(self.hides, down - self._getting_up, up)

    def terms(self, index: int, *, hides: bool) -> Terms:
        return {
            "harm expected back": -self._danger[int(hides or self._is_down), index],
            **{name: scores[index] for name, scores in self._terms.items()},
            "getting up again": -self._getting_up[index] if hides else 0.0,
        }


def _crowding(ground: Ground) -> Scores:
    near = _ONE_CONE if ground.rules.shared.suppression.takes_action else 1
    return near * ground.friends_within(_CROWD_FEET) + _ONE_ROOM * ground.friends_in_a_hard_room()


def _whims(cells: list[Cell], whim: int) -> Scores:
    if not whim:
        return np.zeros(len(cells))
    # Whole numbers, so that every machine has the same whims.
    scrambled = np.array([(whim * (37 * x + 101 * y + 1) ** 2) % WHIMS for x, y in cells], np.float64)
    return scrambled * (_A_WHIM / WHIMS)


def _lead(ground: Ground, intent: Intent) -> Scores:
    """How many moves too far ahead of the others each cell is. Under a friend's covering fire, none is."""
    view, to_go = ground.beliefs.view, intent.inches_to_go
    if not ground.squad or any(view.world.owned_by(friend, Cone) for friend in standing(view.world, view.side)):
        return np.zeros(len(ground.cells))
    theirs = sum(to_go.item(y, x) for x, y in ground.squad) / len(ground.squad)
    ahead: Scores = (theirs - ground.pick(to_go)) / view.rules.speed(ground.victims[ground.actor])
    return np.maximum(ahead - _FAIR_LEAD, 0)
