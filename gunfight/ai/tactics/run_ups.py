"""Blows that come at the end of a straight run, and so are moves as much as attacks."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from gunfight.ai.tactics.deeds import Deeds, Thinker, as_it_is
from gunfight.ai.terms import Term, weighed
from gunfight.data.record import replace
from gunfight.engine.queries.attacks.planner import plan_attack
from gunfight.engine.state.commands import Attack, Illegal

_OFF_BALANCE = 0.15
"""About how much more of the enemy's reply it takes, for having run in."""


def run_ups(thinker: Thinker) -> Iterator[Deeds]:
    """Each is judged as if it ended on the spot that is nearest to where it really does."""
    if not thinker.ground.targets or not thinker.gaits:
        return
    reach, board = thinker.reach, thinker.ground.world.board
    for mode in thinker.rules.modes(reach.combatant):
        for foe in thinker.ground.targets if mode.run_up and not mode.refusal else ():
            attack = Attack(thinker.actor, mode.name, foe.position.cell)
            try:
                end = plan_attack(thinker.rules, reach.gaits[0].view.world, attack).run_up[-1]
            except Illegal:
                continue
            if deed := thinker.attack(0, attack):
                spot = min(range(len(reach.cells)), key=lambda spot: board.feet(reach.cells[spot], end))
                gains = deed.gains | {Term.RETURN_FIRE: _OFF_BALANCE * thinker.danger.item(0, spot)}
                run = replace(deed, gains=gains, moves_itself=True)
                estimate = np.full((1, 1), weighed(gains, thinker.weights))
                yield Deeds(slice(spot, spot + 1), estimate, partial(as_it_is, run))
