"""Tune some of `elite`'s weights on whole fights. It starts from gunfight/ai/learned.toml, and writes that file again.

    python benchmarks/tune.py [ROUNDS [FIGHTS_A_ROUND [FIRST_SEED]]]

In each fight, each weight in `STEPS` is set a step high or a step low, at random. After a round of fights, each moves
toward the side that won more. This learns more slowly than train.py, but sees what a habit costs much later.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from random import Random

import critic
import numpy as np
from critic import Numbers
from train import CIRCUMSTANCES, START, TERMS, between_ais, judgment_of, write

from gunfight.ai import levels
from gunfight.ai.player import Memory, Mind
from gunfight.ai.skill import Circumstance, skills
from gunfight.ai.tactics import tactician
from gunfight.ai.terms import Term
from gunfight.data.garbage import collect_seldom
from gunfight.data.record import replace
from gunfight.lab.batch import all_cores

STEPS = {
    Circumstance.ALWAYS: {
        Term.DAMAGE: 0.25, Term.DROP: 0.25, Term.FOCUS: 0.35, Term.WEAKENED: 0.4, Term.ROUT: 0.4,
        Term.THREAT_HURT: 0.3, Term.THREAT_DROPPED: 0.25, Term.AMMUNITION: 0.06, Term.AIM: 0.2, Term.READY_GUN: 0.2,
        Term.RETURN_FIRE: 0.06, Term.FLANKED: 0.06, Term.LURKERS: 0.15, Term.FIRST_CHOICE: 0.2, Term.EXPOSED: 0.18,
        Term.COVER: 0.015, Term.SHARED_BURST: 0.3, Term.NEXT_SHOT: 0.1, Term.BETTER_RANGE: 0.15, Term.SCOUTING: 0.02,
        Term.ADVANCE: 0.025, Term.AHEAD_OF_THE_SQUAD: 0.06, Term.DOWN: 0.02, Term.RUNNING: 0.04, Term.PRONE: 0.3,
    },
    Circumstance.HURT: {Term.RETURN_FIRE: 0.3, Term.FLANKED: 0.2, Term.FIRST_CHOICE: 0.45, Term.EXPOSED: 0.35},
    Circumstance.BLIND: {Term.LURKERS: 0.2, Term.COVER: 0.02, Term.AHEAD_OF_THE_SQUAD: 0.08, Term.SCOUTING: 0.03},
    Circumstance.DEADLY: {Term.ADVANCE: 0.04, Term.FIRST_CHOICE: 0.25},
}  # fmt: skip
TUNED = tuple(
    np.transpose([(TERMS.index(term), CIRCUMSTANCES.index(when)) for when, terms in STEPS.items() for term in terms])
)
SIZES = np.array([step for terms in STEPS.values() for step in terms.values()])
PAIRINGS = *[("dcc", "greedy")] * 4, *[("classic", "greedy")] * 3, ("d100", "greedy"), *[("standard", "veteran")] * 2
"""Those in which it is weakest. Its side is drawn at random."""
STEPS_FOR_A_WIN = 25
"""A weight moves by a quarter of a step if a whole step seems to add one win in a hundred."""


def play(table: Numbers, seed: int) -> list[float]:
    """Whether it won, how lucky it was, and then which way each weight was moved."""
    chance, table = Random(-seed), table.copy()
    (rules, opponent), side = chance.choice(PAIRINGS), chance.randrange(2)
    signs = chance.choices([-1, 1], k=len(SIZES))
    table[TUNED] += SIZES * signs
    skill, fight = replace(skills()["elite"], judgment=judgment_of(table)), between_ais(seed, rules)
    own, theirs = Mind(Memory("elite"), seed, side), Mind(Memory(opponent), seed, 1 - side)
    judge, luck = critic.Critic(critic.FIRST_WEIGHTS, 1 - side if opponent == "greedy" else None, chance), 0.0
    while not (ending := fight.world.clock.ending):
        view = fight.view(fight.world.clock.side)
        command = tactician.choose(skill, view, own) if view.side == side else levels.choose(view, theirs)
        luck += judge.play(fight, command)
    return [ending.winner == side, luck * (1 - 2 * side), *signs]


def main(rounds: int = 7, fights: int = 1200, first: int = 0) -> None:
    table = START.copy()
    with ProcessPoolExecutor(all_cores(), initializer=collect_seldom) as pool:
        for start in range(first, first + rounds * fights, fights):
            results = np.array(list(pool.map(partial(play, table), range(start, start + fights), chunksize=5)))
            causes = np.column_stack([np.ones(fights), results[:, 1:]])
            won, _, *gains = np.linalg.lstsq(causes, results[:, 0])[0]
            table[TUNED] += SIZES * STEPS_FOR_A_WIN * gains
            write(table)
            print(f"From seed {start}, it won {won:.1%} with average luck.", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
