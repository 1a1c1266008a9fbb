"""What the AI's decisions cost as fights grow. Each size starts with its map's caches cold."""

from statistics import mean
from time import perf_counter

from measuring import slow_end, town, watching_memory

from gunfight.files.content.deployment import deploy
from gunfight.files.content.scenarios import load_scenario
from gunfight.match.match import Match


def whole_fights(deployment, level, fights):
    """Play whole fights, and return the milliseconds that each decision took."""
    times = []
    for seed in range(fights):
        match = Match.seated(deployment, seed, [level] * 2)
        while not match.ending:
            started = perf_counter()
            command = match.think()
            times.append(1000 * (perf_counter() - started))
            match.play(command)
    return times


def whole_turns(deployment, level, fights):
    """Play whole fights, and return the milliseconds that each side's turn took, the engine's share included."""
    times = []
    for seed in range(fights):
        match = Match.seated(deployment, seed, [level] * 2)
        while not match.ending:
            started, turn = perf_counter(), (match.round, match.acting)
            while not match.ending and (match.round, match.acting) == turn:
                match.play(match.think())
            times.append(1000 * (perf_counter() - started))
    return times


def rows():
    small = mean(whole_fights(deploy(load_scenario("crossroads")), "veteran", 10))
    with watching_memory() as memory:
        times = whole_fights(town(80, 60, 40), "veteran", 1)
    work = "A `veteran` decision, 40 a side on 80x60"
    large = mean(times)
    yield work, f"{large:.1f} ms", f"`crossroads`, {small:.1f} ms", f"{large / small:.1f} times as long"
    yield "Memory in that fight", f"{max(memory):.0f} MB", "", ""
    times = whole_turns(town(80, 40, 8), "elite", 5)
    yield "An `elite` side's whole turn, 8 a side on 80x40, 95th percentile", f"{slow_end(times):.0f} ms", "", ""
