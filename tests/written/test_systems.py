"""The four systems that are bundled on `blank`. Their odds are worked out again here, from their own words."""

from itertools import cycle

import pytest
from arena import only
from commands import as_json
from icepool import d, highest
from playing import watched

from gunfight.engine.state.events import Harmed
from gunfight.files.content.house_rules import load_rules
from gunfight.files.disk.folders import bundled_files

SYSTEMS = "2d6", "d100", "dice-pool", "exploding-dice"


def agrees(line, damage):
    """Whether `odds` gives each amount the chance that the icepool die `damage` does."""
    (odds,) = as_json(f"odds {line}")
    shown = {int(amount): chance for amount, chance in odds["damage"].items()}
    expected = {amount: float(damage.probability(amount)) for amount in damage.outcomes()}
    return shown == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_rule_and_mode_says_what_it_does(system):
    spec = load_rules(system)
    assert spec.lineage == ("blank", system)
    assert all(one.get("says") for title in ("rule", "modes") for one in spec.table[title].values())


@pytest.mark.parametrize(("scenario", "system"), list(zip(bundled_files("scenarios"), cycle(SYSTEMS))))
def test_the_systems_take_turns_to_play_the_scenarios_to_their_ends(scenario, system):
    match = watched(scenario, system, 1, "greedy")
    match.play_out()
    assert only(Harmed, match.events()) or match.ending.cause == "quiet rounds"


def test_2d6_adds_the_margin_and_the_burst_to_damage_and_takes_off_armor():
    def damage(face):
        margin = face + 3 - 2 - 2 + 2 - 8  # Guns, range, cover and aim.
        return (2 @ d(6) + margin + 2 - 3).clip(0) if margin >= 0 else 0

    line = "smg --rules 2d6 --mode burst --range 60 --cover half --aim 1 --shooter guns=3 --target armor=vest"
    assert agrees(line, (2 @ d(6)).map(damage))


def test_d100_counts_only_the_armor_where_each_bullet_lands():
    def wound(place):
        if place <= 4:
            return (d(10) + 1) // 2
        return 2 * d(10) if place == 10 else (d(10) - 5).clip(0)

    bullet = d(10).map(wound)
    damage = d(100).map(lambda face: 2 @ bullet if face <= 40 else bullet if face <= 60 else 0)
    assert agrees("smg --rules d100 --mode burst --shooter firearms=70 --target armor=vest", damage)


def test_dice_pool_loses_dice_to_cover_and_stress_and_rolls_armor():
    success = d(6).map(lambda face: int(face >= 5))
    pool = 6 - 2 - 1 + 2  # Shoot, cover, stress and ten rounds.
    damage = (pool @ success).map(lambda successes: (2 + successes - 1 - 3 @ success).clip(0) if successes else 0)
    line = "smg --rules dice-pool --mode burst-10 --cover half --shooter shoot=6,stress=1 --target armor=vest"
    assert agrees(line, damage)


def test_exploding_dice_turn_damage_into_wounds():
    d6, d8 = d(6).explode(depth=12), d(8).explode(depth=12)

    def wounds(total):
        return ((2 @ d6 + 4 * (total >= 8) - 6 - 2) // 5 + 1).clip(0, 3) if total >= 4 else 0

    line = "pistol --rules exploding-dice --shooter hero=1,shooting=8 --target armor=vest,toughness=6,luck=0"
    assert agrees(line, highest(d8, d6).clip(1, 8).map(wounds))
