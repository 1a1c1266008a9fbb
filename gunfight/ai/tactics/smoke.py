"""Where to throw smoke, and throwing it to save a friend from a held aim."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from gunfight.ai.skill import Tactic
from gunfight.ai.tactics.deeds import Deed, Deeds, Thinker, as_it_is
from gunfight.ai.terms import Term, weighed
from gunfight.engine.queries.aiming import holding_aim_on
from gunfight.engine.queries.legality import refusal
from gunfight.engine.queries.view import View
from gunfight.engine.state.commands import ThrowSmoke
from gunfight.engine.state.components import Aim, Position
from gunfight.engine.state.world import Id
from gunfight.grid.lines import ray
from gunfight.grid.terrain import Cell

_SHORT_OF_THEM = 2
"""Cells. The cloud hangs just in front of the enemy, where it blinds them to the most ground."""


def throw_between(view: View, actor: Id, enemy: Cell, hidden: Cell) -> ThrowSmoke | None:
    """A throw that would hide one cell from an enemy, if the fighter can make one."""
    line = list(ray(view.world.board, enemy, hidden))
    throws = (ThrowSmoke(actor, cell) for cell in line[_SHORT_OF_THEM : line.index(hidden)])
    return next((throw for throw in throws if not refusal(view, throw)), None)


def for_a_friend(thinker: Thinker) -> Iterator[Deeds]:
    ground, reach, view = thinker.ground, thinker.reach, thinker.reach.gaits[0].view
    if not (thinker.may(Tactic.SMOKE) and thinker.weight(Term.FRIEND_SCREENED)):
        return
    for foe in ground.targets:
        aim = view.world.find(foe.id, Aim)
        if aim and aim.target in ground.friends and foe.id in holding_aim_on(view.rules, view.world, aim.target):
            friend = view.world.get(aim.target, Position)
            if throw := throw_between(view, thinker.actor, foe.position.cell, friend.cell):
                gains = {Term.FRIEND_SCREENED: thinker.stakes.aim_gain(foe, aim), Term.SMOKE_GRENADE: 1}
                yield Deeds(
                    reach.within(reach.combatant.turn.inches),
                    np.array([[weighed(gains, thinker.weights)]]),
                    partial(as_it_is, Deed((throw,), gains, ends_turn=False)),
                    before_moving=True,
                )
