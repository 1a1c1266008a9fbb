"""A shot card's figures with every cache emptied, against icepool working out the same spread of damage."""

import gc
from functools import partial

import numpy as np
from icepool import Die
from measuring import side_by_side

from gunfight.files.content.house_rules import load_rules
from gunfight.lab.firing_range import Question, answer

# To the same depth as gunfight, which follows a die until the chance that it is still rolling is 1 in 10^14.
DEPTH = 29


def die(sides):
    """icepool's own `d` is cached."""
    return Die(range(1, sides + 1))


def osr_burst():
    """Two attacks at +3 against AC 12, each a d6 that explodes on 5 and 6."""
    return 2 @ (die(20) + 3 >= 12).if_else(die(6).explode([5, 6], depth=DEPTH), 0)


def d20_volley():
    """Ten bullets at +8 against AC 15, each 2d6, tripled by a natural 20 that is confirmed."""
    plain = 2 @ die(6)
    threat = (die(20) + 8 >= 15).if_else(6 @ die(6), plain)
    return 10 @ die(20).map(lambda face: threat if face == 20 else plain if face + 8 >= 15 else 0)


BURST = Question("smg", "burst", 2, shooter={"attack": 2}, target={"ac": 12})
VOLLEY = Question("assault-rifle", shots=10, feet=50, shooter={"level": 10, "dex": 15}, target={"ac": 15})
CARDS = ("a two-attack `osr` burst", "osr", BURST, osr_burst), ("a 10-bullet `d20` volley", "d20", VOLLEY, d20_volley)


def card(rules, question):
    asked = answer(rules, question)
    return asked.odds, asked.headline, asked.bullets


def rows():
    for name, ruleset, question, reference in CARDS:
        ours = partial(card, load_rules(ruleset).build(), question)
        damage, theirs = ours()[0].damage, reference()
        assert np.allclose(damage, [float(theirs.probability(n)) for n in range(len(damage))], rtol=0, atol=1e-12)
        times = side_by_side(31, ours, reference, before=partial(forget, caches()))
        figures = f"{times[0]:.2f} ms", f"icepool, {times[1]:.1f} ms", f"{times[1] / times[0]:.1f} times as fast"
        yield f"An uncached shot card, {name}", *figures


def caches():
    found = (thing for thing in gc.get_objects() if hasattr(type(thing), "cache_clear"))
    return [cache for cache in found if cache.__module__.startswith("gunfight")]


def forget(caches):
    for cache in caches:
        cache.cache_clear()
