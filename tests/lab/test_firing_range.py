"""The odds of one attack: every question gets an answer or a reason, and says what it could not use."""

from contextlib import suppress

import pytest
from commands import as_json, gunfight
from screens import playing

from gunfight.dice.expression import D20, Dice, distribution
from gunfight.engine.attack.fate import USUAL_CAP
from gunfight.engine.attack.odds import odds
from gunfight.engine.attack.tree import DAMAGE, Drop, Harm, Jam, Kept, Shot, Volley, chance, each
from gunfight.files.content.house_rules import builtin_rules, load_rules
from gunfight.lab.firing_range import NotInTheseRules, Question, answer, modes_of
from gunfight.rules.kit import KIT_WEAPONS
from gunfight.rules.rolls import save, when_at_least


@pytest.mark.parametrize("name", builtin_rules())
def test_every_weapon_can_be_asked_about_in_every_mode(name):
    rules = load_rules(name).build()
    modes = {"single", "akimbo", *(mode for weapon in rules.stand_ins for mode in modes_of(rules, weapon))}
    unanswered = set(rules.stand_ins)
    assert unanswered >= set(KIT_WEAPONS)
    for weapon in rules.stand_ins:
        for mode in sorted(modes):
            with suppress(NotInTheseRules):
                shot = answer(rules, Question(weapon, mode, feet=10, fittings=("tripod",)))
                assert shot.odds.damage.sum() == pytest.approx(1), (weapon, mode)
                unanswered.discard(weapon)
    assert not unanswered


def test_a_weapon_that_is_worse_than_fists_has_its_own_odds():
    (row,) = as_json("odds sword --rules osr --set weapons.sword.damage=1 --shooter attack=0 --target ac=11")
    assert (row["hit"], row["mean_damage"]) == pytest.approx((0.5, 0.5))


class TestWhatCouldNotBeUsed:
    def test_each_row_names_it(self):
        line = "odds rifle --target ac=17"
        assert [row["rules"] for row in as_json(line) if row["unused"] == ["target ac=17"]] == ["classic", "fengshui"]
        assert gunfight(line).out.count("could not use target ac=17") == 2

    @pytest.mark.parametrize(
        ("options", "unused"),
        [
            ("--rules osr --ammo poison --fitting 1800s", ["poison", "1800s"]),
            ("--rules d20 --ammo poison --fitting 1800s", []),
            ("--rules d20 --ammo ball --target ac=10", []),
            ("--rules d20 --shooter hp=40", ["shooter hp=40"]),
            ("--rules osr --shooter level=9,attack=2", ["shooter level=9"]),
            ("--rules dcc --aim 1", []),
            ("--rules dcc --aim 2", ["aim past 1"]),
            ("--rules dcc --aim 1 --set optional.aim=false", ["aim"]),
            ("--rules osr --cover soft --set cover.soft=0", ["soft cover"]),
        ],
    )
    def test_it_is_whatever_makes_no_difference(self, options, unused):
        assert as_json(f"odds rifle {options}")[0]["unused"] == unused

    async def test_the_screen_names_it(self):
        async with playing() as player:
            await player.choose("Lab")
            await player.choose("Firing range")
            assert "unused" not in await player.text()
            await player.press(*["down"] * 6, "right", "right")
            assert "aim past 1" in await player.text()


class TestHugeDice:
    def test_the_cap_changes_no_figure(self):
        wound = Harm("test", (Dice(9, 1000),), halved=1, soak=7)
        volley = Volley((Shot(0, 1, chance("jam", 10, Jam(), chance("hit", 60, wound))),) * 6)
        short, whole = odds(volley, 3000), odds(volley, 3000, cap=16_384 * 2)
        assert (len(short.damage), len(whole.damage)) == (USUAL_CAP + 1, 6 * 4493 + 1)
        assert short.damage[-1] == pytest.approx(whole.damage[USUAL_CAP:].sum())
        for figure in "hit", "drop", "jam", "mean_damage", "mean_loss":
            assert getattr(short, figure) == pytest.approx(getattr(whole, figure))

    def test_a_certain_drop_is_exactly_certain(self):
        assert odds(each(*[Harm("test", (Dice(30, 100),))] * 2), 60).drop == 1

    def test_what_follows_a_wound_is_solved_as_if_for_each_amount(self):
        dice = Dice(3, 40)
        follows = each(save("shock", Kept(DAMAGE), Drop("dead")), when_at_least("huge", Kept(DAMAGE), 9, Jam()))
        one_by_one = [odds(Harm("test", (Dice(0, 1, amount),), then=follows), 500) for amount in range(3, 121)]
        together, chances = odds(Harm("test", (dice,), then=follows), 500), distribution(dice).chances
        assert together.drop == pytest.approx(chances @ [one.drop for one in one_by_one], abs=1e-12)
        assert together.jam == pytest.approx(chances @ [one.jam for one in one_by_one], abs=1e-12)

    def test_the_mean_grows_with_the_dice(self):
        def mean(dice):
            line = f"odds assault-rifle --rules d20 --mode burst --shots 3 --set weapons.assault-rifle.damage={dice}"
            return as_json(line)[0]["mean_damage"]

        assert mean("90d199") == pytest.approx(4500 * mean("1d3"))

    def test_autofire_that_shares_one_huge_roll(self):
        def mean(dice):
            line = "odds smg --rules dcc --mode auto --set auto.dc=100"
            return as_json(f"{line} --target ref=-100 --set weapons.smg.damage={dice}")[0]["mean_damage"]

        # The mean of the dice goes from 2 to 4, and then to 4,000.
        assert mean("80d99") - mean("1d3") == pytest.approx(1999 * (mean("1d7") - mean("1d3")))

    def test_huge_hit_points_are_refused_only_with_huge_damage(self):
        line = "odds rifle --rules d20 --set classes.rogue.hp=[9000,9000] --target level=9,class=rogue"
        assert as_json(line)[0]["drop"] == 0
        assert "both over the limit of 16,384" in gunfight(f"{line} --set weapons.rifle.damage=70d100").err

    def test_a_huge_deed_die_is_refused(self):
        ran = gunfight("""odds rifle --rules dcc --shooter class=warrior --set 'classes.warrior.deed=["30d30"]'""")
        assert (ran.status, "30d30 is over the limit of 200" in ran.err) == (2, True)

    def test_many_dice_can_be_summed_by_doubling(self):
        assert distribution(D20).times(13).chances == pytest.approx(distribution(Dice(13, 20)).chances)
