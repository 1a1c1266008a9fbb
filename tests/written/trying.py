"""Trying a generated file: it must be refused with a clear message, or give odds that agree with rolling.

For a long run: `PYTHONPATH=tests:tests/support python -m written.trying FIRST_SEED COUNT`.
"""

import re
import sys
import traceback
from collections import Counter
from math import comb
from pathlib import Path
from tempfile import TemporaryDirectory

import tomlkit
from arena import armed, deployment
from playing import steps, twin
from written.generating import BASES, Author

from gunfight.data.errors import Mistake
from gunfight.dice.source import SeededDice
from gunfight.engine.loop import open_fight
from gunfight.engine.queries.fighters import combatant_of, hostile
from gunfight.engine.queries.forecast import forecast
from gunfight.engine.state import events as e
from gunfight.engine.state.commands import Attack, Illegal
from gunfight.engine.state.components import Position
from gunfight.engine.systems.effects import resolve
from gunfight.files.checking import check_file, warnings_about
from gunfight.match.log.story import story
from gunfight.match.match import Match

ROOMS = (
    "######## #.B..Y.# #.A..Z.# #....K.# ########",
    "###### #.BY.# #.AZK# ######",
)
WEAPONS = "pistol", "smg", "shotgun", "rifle", "machine-gun", "grenade", "sword"
UNLIKELY = 1e-7
"""Rolled trials disagree with the odds if so large a difference has less than this chance."""


def try_file(seed, folder, most_rules=5, trials=40, commands=0):
    """Says how it went, in a word."""
    author = Author(seed)
    table = author.file(BASES[seed % len(BASES)], most_rules)
    is_spoiled = seed % 3 == 0
    path = Path(folder) / f"generated-{seed}.toml"
    path.write_text(tomlkit.dumps(author.spoiled(table) if is_spoiled else table), encoding="utf-8")
    try:
        check_file(path)
        warnings_about(path)
        weapon = author.pick(WEAPONS)
        fighters = dict.fromkeys("ABZY", armed(weapon, "pistol"))
        deployed = deployment(ROOMS[weapon == "sword" or author.sometimes(0.2)], str(path), control="ai", **fighters)
        compared = _compare_an_attack(open_fight(deployed.lineup, SeededDice(seed)), author, trials)
        _play(deployed, seed, commands)
    except Mistake as mistake:
        if is_spoiled:
            return "refused"
        if not re.search(r"rule\.[\w-]+: .*(limit of|no list of dice)", str(mistake)):
            raise
        return "over a limit"
    return "agreed" if compared else "no attack"


def _compare_an_attack(fight, author, trials):
    world, view = fight.world, fight.view(e.REFEREE)
    if world.clock.ending:
        return False
    actor = fight.view(world.clock.side).ready[0]
    cells = [at.cell for fighter, at in world.all(Position) if hostile(world, actor, fighter)]
    modes = fight.rules.modes(combatant_of(fight.rules, world, actor))
    attacks = [Attack(actor, mode.name, cell, min(mode.most, 4)) for mode in modes for cell in cells]
    author.random.shuffle(attacks)
    for attack in attacks:
        try:
            foreseen = forecast(view, attack)
        except Illegal:
            continue
        _compare(fight, foreseen, trials)
        return True
    return False


def _compare(fight, foreseen, trials):
    assert all(0 < chance <= 1 for chance in foreseen.effects.values())
    assert foreseen.headline is not None
    odds = {fighter: foreseen.odds_for(fighter) for fighter, _ in fight.world.all(Position)}
    seen = Counter()
    for trial in range(trials):
        other = twin(fight, trial)
        resolve(other, foreseen.plan.step, foreseen.command.actor, foreseen.plan.target, foreseen.command.at)
        events = e.perceived_by(e.REFEREE, other.log)
        for fighter, its in odds.items():
            harms = [event for event in events if isinstance(event, e.Harmed) and event.fighter == fighter]
            damage = sum(harm.amount for harm in harms)
            assert its.damage[min(damage, len(its.damage) - 1)] > 0, f"{damage} damage was said to be impossible"
            seen[fighter, "hit"] += any(harm.strikes for harm in harms)
            seen[fighter, "drop"] += other.world.find(fighter, Position) is None
            seen[fighter, "pin"] += e.Pinned(fighter, "pinned") in events
            seen[fighter, "heavy"] += damage > int(its.mean_damage)
    story(other.view(e.REFEREE), events)
    for fighter, its in odds.items():
        assert abs(its.damage.sum() - 1) < 1e-9
        heavy = float(its.damage[min(int(its.mean_damage) + 1, len(its.damage)) :].sum())
        chances = {"hit": its.hit, "drop": its.drop, "pin": its.pin} | ({"heavy": heavy} if heavy else {})
        for what, chance in chances.items():
            count = seen[fighter, what]
            assert _tail(count, trials, chance) > UNLIKELY, f"{what} of {fighter}: {chance:.3f}, but {count}/{trials}"


def _tail(count, trials, chance):
    """The chance of a count at least this far from what is expected, on the same side."""
    counts = range(count, trials + 1) if count > trials * chance else range(count + 1)
    return sum(comb(trials, n) * chance**n * (1 - chance) ** (trials - n) for n in counts)


def _play(deployed, seed, commands):
    if commands:
        match = Match.start(deployed, seed, watch=True)
        list(steps(match, commands))
        fight = match.saved.fight
        story(fight.view(e.REFEREE), e.perceived_by(e.REFEREE, fight.log))


def _main(first, count):
    results = Counter()
    with TemporaryDirectory() as folder:
        for seed in range(first, first + count):
            try:
                results[try_file(seed, folder, trials=100, commands=15 * (seed % 5 == 0))] += 1
            except Exception:
                results["FAILED"] += 1
                print(f"seed {seed}: {traceback.format_exc(limit=-2)}", flush=True)
    print(dict(results))
    return results["FAILED"] > 0


if __name__ == "__main__":
    sys.exit(_main(*map(int, sys.argv[1:])))
