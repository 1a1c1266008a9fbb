"""A shot card's figures under five written rules with every cache emptied, against icepool working out the same."""

from functools import partial
from pathlib import Path
from time import process_time

import numpy as np
from measuring import side_by_side
from shot_card import DEPTH, caches, die, forget

from gunfight.files.content.house_rules import load_rules
from gunfight.lab.firing_range import Question, answer

HP, AC, SAVE = 11, 14, 15
FIGHTERS = {"shooter": {"attack": 2}, "target": {"hp": HP, "ac": AC, "save": SAVE, "armor": "padded"}}

# Each card's question, the bonus of each of its attacks, and its damage die. Only the first attack gains +2 for aim.
# A die that explodes on one face is as good as spent after fewer rolls than one that explodes on two.
CARDS = (
    ("one aimed shot", Question("pistol", aim=1, **FIGHTERS), [4], ([6], 17)),
    ("a two-attack burst", Question("smg", "burst", 2, aim=1, **FIGHTERS), [5, 3], ([5, 6], DEPTH)),
)


def card(rules, question):
    asked = answer(rules, question)
    return asked.odds, asked.effects, asked.headline, asked.bullets


def by_icepool(bonuses, explodes_on, depth):
    """The spread of damage, and the chances to hit, to drop, to jam and of each effect."""
    d4, d6, d20 = die(4), die(6), die(20)
    attack, rolled = d20.highest(2, 1), d6.explode(explodes_on, depth=depth)
    plain, body = (rolled - d4).clip(0, None), (rolled + d6 - d4).clip(0, None)

    def place(face, bonus):
        if face == 20:
            return d6.map({1: "leg", 2: "leg", 3: "body", 4: "body", 5: "body", 6: "head"})
        return "jam" if face <= 3 else "hit" if face + bonus >= AC else "miss"

    shots = [attack.map(partial(place, bonus=bonus), star=False) for bonus in bonuses]
    damage = {"jam": 0, "miss": 0, "hit": plain, "leg": plain, "head": plain, "body": body}

    def in_all(amounts):
        """The sum over the string, which a jam ends. `amounts` has what each result of a shot adds."""
        total = shots[-1].map(amounts)
        for shot in reversed(shots[:-1]):
            fires = shot.reroll(["jam"], depth="inf").map(amounts) + total
            total = (shot == "jam").if_else(amounts["jam"], fires)
        return total

    def chance_of(*results):
        return in_all({result: int(result in results) for result in damage}).probability(">", 0)

    def after_each_wound(effect):
        """`effect` is worked out once for each kind of damage."""
        of_plain, of_body = plain.map(effect), body.map(effect)
        return {"jam": 0, "miss": 0, "hit": of_plain, "leg": of_plain, "head": of_plain, "body": of_body}

    fails = d20 < SAVE
    shocks = after_each_wound(lambda amount: fails if amount >= 6 else False)
    # Whatever drops the target counts as all their hit points.
    losses = after_each_wound(lambda amount: fails.if_else(HP, min(amount, HP)) if amount >= 6 else amount)
    spread, struck = in_all(damage), chance_of("hit", "leg", "body", "head")
    odds = struck, in_all(losses | {"head": HP}).probability(">=", HP), chance_of("jam"), spread.mean()
    effects = odds[2], chance_of("leg"), chance_of("body"), chance_of("head"), in_all(shocks).probability(">", 0)
    return spread, odds, effects


def check_agreement(ours, theirs):
    (odds, effects, *_), (spread, their_odds, their_effects) = ours, theirs
    pairs = (
        (odds.damage, [spread.probability(amount) for amount in range(len(odds.damage))]),
        ([odds.hit, odds.drop, odds.jam, odds.mean_damage], their_odds),
        (list(effects.values()), their_effects),
    )
    for solved, reference in pairs:
        np.testing.assert_allclose(solved, [float(figure) for figure in reference], rtol=0, atol=1e-10)


def rows():
    rules = load_rules(str(Path(__file__).with_name("five-rules.toml"))).build()
    for name, question, bonuses, damage_die in CARDS:
        ours, reference = partial(card, rules, question), partial(by_icepool, bonuses, *damage_die)
        check_agreement(ours(), reference())
        times = side_by_side(31, ours, reference, before=partial(forget, caches()), clock=process_time)
        figures = f"{times[0]:.2f} ms", f"icepool, {times[1]:.1f} ms", f"{times[1] / times[0]:.1f} times as fast"
        yield f"An uncached shot card under five written rules, {name}", *figures
