"""Improve `elite`'s judgment by self-play. It starts from gunfight/ai/learned.toml, and writes that file again.

    python benchmarks/train.py [ROUNDS [FIGHTS_A_ROUND [FIRST_SEED]]]

Every decision is a small experiment. The learner finds its best option, and the best under weights that have been
shaken at random, and tosses a coin between them. A value function (critic.py) says how the chance to win moved in the
rounds that followed. Regressing that on how the two options differed gives what each term is really worth.

The dice would drown the signal, so the critic takes out the difference between what happened and what happens on
average.

It sees a hit sooner than the cost of standing in the open, so each run leaves it bolder. Keep a run's result only if
strength.py finds it better.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path
from random import Random

import critic
import numpy as np
from critic import Numbers
from population import GOALS, generated

import gunfight.ai
from gunfight.ai import levels
from gunfight.ai.player import Memory, Mind
from gunfight.ai.skill import Circumstance, Judgment, skills
from gunfight.ai.tactics import tactician
from gunfight.ai.tactics.choice import Choice
from gunfight.ai.tactics.search import Option
from gunfight.ai.terms import Term, weighed
from gunfight.data.garbage import collect_seldom
from gunfight.data.record import Record, replace
from gunfight.dice.source import SeededDice
from gunfight.engine import loop
from gunfight.engine.fight import Fight
from gunfight.engine.state.commands import Command
from gunfight.engine.state.components import Control
from gunfight.files.content.house_rules import builtin_rules
from gunfight.lab.batch import all_cores

LEARNED = Path(gunfight.ai.__file__).with_name("learned.toml")
TERMS, CIRCUMSTANCES = list(Term), list(Circumstance)
NOT_LEARNED = (
    Term.BYSTANDERS, Term.ROUTE, Term.STAYING, Term.DRAWING, Term.ADVANCE, Term.TO_THE_PLACE, Term.HOLDING, Term.JAM,
    Term.WARD_AT_RISK,
)  # fmt: skip
"""Sparing bystanders, varying its route and not dithering are not done to win. Nor is pressing on: left to itself, it
learns to wait, which makes dull fights and loses against the clock. Jams and wards are too rare here to learn from.
"""

SCALES = {
    Term.FOCUS: 0.4, Term.WEAKENED: 0.6, Term.ROUT: 0.7, Term.THREAT_HURT: 0.6, Term.THREAT_DROPPED: 0.8,
    Term.GROUND_DENIED: 0.08, Term.SHOTS_SPOILED: 0.6, Term.SHOTS_SET_UP: 1, Term.AIMED_SHOT: 0.2,
    Term.AIM_DUCKED: 0.25, Term.AIM_UNDER_FIRE: 0.2, Term.HELD_AIM: 1, Term.FIRST_CHOICE: 0.2, Term.EXPOSED: 0.3,
    Term.IN_LINE: 0.2, Term.BY_A_DRUM: 0.2, Term.PINNABLE: 0.08, Term.COVER: 0.04, Term.BETTER_RANGE: 0.2,
    Term.SCOUTING: 0.06, Term.SUPPORT: 0.08, Term.SCORING: 0.4, Term.CONTESTING: 0.5, Term.PRONE: 0.5,
    Term.OWN_ROUT: 0.3, Term.SHARED_CONE: 0.2, Term.SHARED_BLAST: 0.8,
}  # fmt: skip
"""How large each weight might be, where `veteran`'s own weight is no guide or it has none."""

OPPONENTS = ["itself"] * 6 + ["veteran"] * 2 + ["greedy"] * 2
SHARE_UNDER_OTHER_RULES, SHARE_WITH_ANY_GOAL = 0.3, 0.25
SHAKE, MOST_GIVEN_UP = 0.8, 0.4
"""How far weights are shaken, as a share of their size, and the most score that an experiment may give up."""
FADES_A_ROUND = 0.7
"""How much of what happens a round later is put down to a decision."""
DECIDED = 0.97
WIN_CHANCE_A_POINT = 0.14
"""About how much a score of 1 moves the chance to win an even fight."""
DOUBT, DOUBT_BY_CIRCUMSTANCE = 0.45, 0.3
"""How wrong a starting weight may be, as a share of its size."""
KEPT_A_ROUND = 0.9
"""Older experiments count for less, since they were made by a weaker player."""


def table_of(judgment: Judgment) -> Numbers:
    """Indexed [term, circumstance]."""
    return np.array([[judgment.get(term, {}).get(when, 0) for when in CIRCUMSTANCES] for term in TERMS], np.float64)


def judgment_of(table: Numbers) -> Judgment:
    return {term: dict(zip(CIRCUMSTANCES, row, strict=True)) for term, row in zip(TERMS, table.tolist(), strict=True)}


START = table_of(skills()["elite"].judgment)
SIZES = np.array(
    [
        0 if term in NOT_LEARNED else SCALES.get(term) or abs(skills()["veteran"].judgment[term][Circumstance.ALWAYS])
        for term in TERMS
    ]
)


class Lessons(Record, eq=False):
    """What one fight showed. The first three arrays have a row for each experiment."""

    differences: Numbers
    """The terms of the option that was played, less those of the other, by how much the fight was still in doubt."""
    circumstances: Numbers
    gains: Numbers
    states: Numbers
    """Some of the fight's states, as the critic sees them."""
    outcome: float


class Learner:
    """Plays one side, and notes each experiment."""

    def __init__(self, table: Numbers, seed: int, side: int) -> None:
        self.skill = replace(skills()["elite"], judgment=judgment_of(table))
        self.mind, self.chance = Mind(Memory("elite"), seed, side), Random(2 * seed + side)
        self.experiment: tuple[list[float], list[float]] | None = None

    def choose(self, fight: Fight, side: int) -> Command:
        self.experiment = None
        return tactician.choose(self.skill, fight.view(side), self.mind, pick=self._pick)

    def _pick(self, choice: Choice) -> Option:
        best, weights = choice.best, choice.weights
        shaken = {
            term: weights[term] + self.chance.gauss(0, SHAKE * size) for term, size in zip(TERMS, SIZES, strict=True)
        }
        other = next((option for option in choice.ranked_by(shaken) if option.orders != best.orders), None)
        if other is None or best.score - weighed(other.terms, weights) > MOST_GIVEN_UP:
            return best
        played, passed = self.chance.sample([best, other], 2)
        difference = [played.terms.get(term, 0) - passed.terms.get(term, 0) for term in TERMS]
        self.experiment = difference, [choice.circumstances[when] for when in CIRCUMSTANCES]
        return played


def between_ais(seed: int, rules: str, goal: str = "") -> Fight:
    lineup = generated(seed, rules, goal).lineup
    squads = tuple(replace(squad, side=replace(squad.side, control=Control.AI)) for squad in lineup.squads)
    return loop.open_fight(replace(lineup, squads=squads), SeededDice(seed))


def play(table: Numbers, values: Numbers, seed: int) -> Lessons:
    chance = Random(-seed)
    rules = chance.choice(builtin_rules()[1:]) if chance.random() < SHARE_UNDER_OTHER_RULES else "standard"
    goal = chance.choice(GOALS) if chance.random() < SHARE_WITH_ANY_GOAL else ""
    opponent, their_side = chance.choice(OPPONENTS), chance.randrange(2)
    fight = between_ais(seed, rules, goal)
    learners = {side: Learner(table, seed, side) for side in (0, 1) if opponent == "itself" or side != their_side}
    mind = Mind(Memory(opponent), seed, their_side)
    judge = critic.Critic(values, their_side if opponent == "greedy" else None, chance)

    states, changes, rounds, experiments, now = [], [], [], [], judge.value(fight)
    while not fight.world.clock.ending and 1 - DECIDED < now < DECIDED:
        side = fight.world.clock.side
        command = learners[side].choose(fight, side) if side in learners else levels.choose(fight.view(side), mind)
        if side in learners and (experiment := learners[side].experiment):
            experiments.append((len(changes), 1 - 2 * side, 4 * now * (1 - now), *experiment))
        rounds.append(fight.world.clock.round)
        luck = judge.play(fight, command)
        states.append(critic.features(fight, judge.weaker))
        before, now = now, critic.chance(fight, states[-1], values)
        changes.append(now - luck - before)

    fades = FADES_A_ROUND ** (max(rounds, default=1) / max(1, len(rounds)))
    gains = [0.0] * (len(changes) + 1)
    for step in reversed(range(len(changes))):
        gains[step] = changes[step] + fades * gains[step + 1]
    return Lessons(
        np.array([np.multiply(difference, doubt) for _, _, doubt, difference, _ in experiments]).reshape(
            -1, len(TERMS)
        ),
        np.array([when for *_, when in experiments]).reshape(-1, len(CIRCUMSTANCES)),
        np.array([sign * gains[step] for step, sign, *_ in experiments]),
        np.array(states[4:-1:8]).reshape(-1, len(values)),
        now,
    )


def learned(rounds: list[list[Lessons]]) -> Numbers:
    """Ridge regression toward the starting weights, with each circumstance measured from its mean."""
    fights = list(chain(*rounds))
    counts = np.concatenate(
        [np.full(len(one.gains), KEPT_A_ROUND**age) for age, some in enumerate(rounds[::-1]) for one in some][::-1]
    )
    differences, when, gains = (
        np.concatenate([getattr(one, name) for one in fights]) for name in ("differences", "circumstances", "gains")
    )
    differences = differences * WIN_CHANCE_A_POINT / 2
    unexplained = gains - ((differences @ START) * when).sum(axis=1)
    means = np.append(0, when[:, 1:].mean(axis=0))
    doubt = SIZES[:, None] * np.append(DOUBT, np.full(len(means) - 1, DOUBT_BY_CIRCUMSTANCE))
    rows = (differences[:, :, None] * (when - means)[:, None, :] * doubt).reshape(len(gains), -1)
    weighted = rows.T * (counts / unexplained.var())
    change = np.linalg.solve(weighted @ rows + np.eye(doubt.size), weighted @ unexplained).reshape(doubt.shape) * doubt
    change[:, 0] -= change @ means
    return START + change


def write(table: Numbers) -> None:
    lines = [
        "# The judgment of `elite`, which benchmarks/train.py and tune.py learn. skill.py says how it is read.",
        "",
    ]
    for term, figures in judgment_of(table.round(3)).items():
        lines.append(f"{term} = {{ {', '.join(f'{when} = {figure}' for when, figure in figures.items() if figure)} }}")
    LEARNED.write_text("\n".join(lines) + "\n", "utf-8")


def main(rounds: int = 6, fights: int = 300, first: int = 0) -> None:
    table, values, history = START, critic.FIRST_WEIGHTS, []
    with ProcessPoolExecutor(all_cores(), initializer=collect_seldom) as pool:
        for start in range(first, first + rounds * fights, fights):
            history.append(list(pool.map(partial(play, table, values), range(start, start + fights), chunksize=5)))
            every = list(chain(*history))
            outcomes = np.concatenate([np.full(len(one.states), one.outcome) for one in every])
            values = critic.fitted(np.concatenate([one.states for one in every]), outcomes)
            write(table := learned(history))
            print(f"{len(every)} fights, {sum(len(one.gains) for one in every)} experiments", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
