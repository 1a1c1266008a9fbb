"""Rolling a firing range's attack, by the code that rolls in play."""

from gunfight.data.record import Record
from gunfight.dice.source import SeededDice
from gunfight.engine.attack.rolling import roll_out
from gunfight.engine.attack.tree import SHOOTER, TARGET, Drop, Rally, Succumb
from gunfight.engine.state.events import Applied, Harmed, Rolled
from gunfight.lab.firing_range import Answer


class Pull(Record):
    """One pull of the trigger."""

    hit: bool
    drop: bool
    damage: int
    rolls: tuple[Rolled | Harmed | Applied, ...]


class Counted(Record):
    hit: float
    drop: float
    mean_damage: float


def roll_once(answer: Answer, seed: int) -> Pull:
    return _pull(answer, SeededDice(seed))


def roll_trials(answer: Answer, trials: int, seed: int) -> Counted:
    dice, hits, drops, total = SeededDice(seed), 0, 0, 0
    for _ in range(trials):
        pull = _pull(answer, dice)
        hits, drops, total = hits + pull.hit, drops + pull.drop, total + pull.damage
    return Counted(hits / trials, drops / trials, total / trials)


def _pull(answer: Answer, dice: SeededDice) -> Pull:
    everything = list(roll_out(answer.step, dice, SHOOTER, TARGET))
    results = [result for who, result in everything if who == TARGET]
    harms = [result for result in results if isinstance(result, Harmed)]
    damage = sum(harm.amount for harm in harms)
    worn_out = damage >= answer.endurance and not any(isinstance(result, Rally) for result in results)
    drop = worn_out or any(isinstance(result, Drop | Succumb) for result in results)
    rolls = tuple(result for _, result in everything if isinstance(result, Rolled | Harmed | Applied))
    return Pull(any(harm.strikes for harm in harms), drop, damage, rolls)
