"""A level 3 hero has Guns and Dodge 14, Toughness 6 and Speed 7. Dice are scripted plus die first."""

from functools import partial

import icepool
import pytest
from arena import Arena, armed, named, only
from arena import ask as ask_under
from scripted import ScriptedDice

from gunfight.data.record import replace
from gunfight.dice.swerve import Swerve, swerve_by_omen
from gunfight.engine.state import events as e
from gunfight.engine.state.commands import Draw, Illegal
from gunfight.engine.state.components import Aim, Arms, Initiative
from gunfight.grid.terrain import Cover
from gunfight.lab.trials import roll_trials

ask = partial(ask_under, "fengshui")
fengshui = partial(Arena, rules="fengshui")

LANE = "A...Z"
MOOK = {"level": 0}
ZERO, MISS = [3, 3], [2, 5]


def stats(**figures):
    return {"fengshui": figures}


def schticks(*names, **more):
    return stats(schticks=list(names), **more)


def shots_taken(arena, who, deed):
    before = arena.get(who, Initiative).totals[0]
    deed()
    return before - arena.get(who, Initiative).totals[0]


def test_exact_odds():
    pistol = ask("pistol", feet=20, shooter={"guns": 14}, target={"dodge": 13, "toughness": 6})
    assert (pistol.odds.hit, pistol.odds.mean_damage) == pytest.approx((0.6857, 4.9143), abs=5e-5)
    smg = ask("smg", "auto", shots=3, feet=20, shooter={"guns": 14}, target={"dodge": 8, "mook": True})
    assert (smg.odds.hit, smg.odds.drop) == pytest.approx((0.9048, 0.5714), abs=5e-5)
    for asked in pistol, smg:
        rolled = roll_trials(asked, 6000, seed=1)
        assert (rolled.hit, rolled.drop) == pytest.approx((asked.odds.hit, asked.odds.drop), abs=0.025)
        assert rolled.mean_damage == pytest.approx(asked.odds.mean_damage, rel=0.05)


def test_the_dice_agree_with_icepool():
    more = icepool.d6.explode(depth=12)

    def swerve(plus, minus):
        if plus == minus == 6:
            return icepool.Reroll
        return plus - minus + (more if plus == 6 else 0) - (more if minus == 6 else 0)

    theirs = icepool.map(swerve, icepool.d6, icepool.d6)
    for result in range(-15, 16):
        ours = sum(part.chances[result - part.lowest] for _, part in swerve_by_omen())
        assert ours == pytest.approx(float(theirs.probability(result)), abs=1e-9)


@pytest.mark.parametrize(("faces", "result"), [([2, 4], -2), ([6, 2, 3], 7), ([1, 6, 6, 2], -13), ([6, 6, 5, 1], 4)])
def test_sixes_roll_on_and_boxcars_roll_again(faces, result):
    assert Swerve().roll(ScriptedDice(faces))[1] == result


def test_wounds_are_damage_and_outcome_less_toughness():
    arena = fengshui(LANE, Z=stats(dodge=13))
    arena.attack("A", "Z", dice=[6, 2, 3])
    assert arena.wounds("Z") == 12


@pytest.mark.parametrize(("bursts", "to_hit"), [(1, 0), (2, 0), (3, -1), (6, -2), (10, -3)])
def test_each_burst_adds_a_point_and_each_three_take_one_off(bursts, to_hit):
    asked = ask("smg", "auto", shots=bursts, feet=20)
    assert (asked.bullets, named(asked.headline.harm.modifiers)) == (3 * bursts, {"autofire": bursts})
    assert named(asked.headline.rolls[0].modifiers).get("autofire", 0) == to_hit


@pytest.mark.parametrize(("shots", "bonus"), [(1, 1), (2, 2), (3, 3), (4, 3)])
def test_each_shot_of_aim_is_plus_one_up_to_three(shots, bonus):
    arena = fengshui(LANE)
    assert shots_taken(arena, "A", lambda: [arena.act("A", "aim", "Z") for _ in range(shots)]) == shots
    assert arena.modifiers("A", "Z")[0]["aim"] == bonus


def test_doing_anything_else_loses_aim():
    arena = fengshui(LANE)
    arena.act("A", "aim", "Z")
    arena.play(arena.end("A"))
    assert arena.get("A", Aim) is None


def test_range_cover_and_eagle_eye():
    assert [named(ask("pistol", feet=feet).headline.rolls[0].modifiers).get("range") for feet in (29, 30, 90)] == [
        None,
        -1,
        -3,
    ]
    assert [ask("pistol", cover=cover).headline.rolls[0].against for cover in Cover] == [12, 14, 16, 20]
    keen = [ask("pistol", cover=cover, shooter={"schticks": "eagle-eye+eagle-eye"}) for cover in Cover]
    assert [asked.headline.rolls[0].against for asked in keen] == [12, 12, 12, 16]


@pytest.mark.parametrize(("faces", "out"), [([1, 2], "out"), ([1, 3], None)])
def test_a_mook_drops_to_an_outcome_of_five_and_ignores_less(faces, out):
    arena = fengshui(LANE, Z=MOOK)
    arena.attack("A", "Z", dice=faces)
    assert (arena.out("Z"), arena.wounds("Z")) == (out, 0)


def test_the_named_are_impaired_and_then_make_death_checks():
    arena = fengshui(
        LANE, settings=["weapons.pistol.damage=31", "weapons.holdout.damage=10"], A=armed("pistol", "holdout")
    )
    arena.attack("A", "Z", dice=ZERO)
    assert (arena.wounds("Z"), arena.modifiers("Z", "A")[0]["impaired"]) == (25, -1)
    arena.act("A", "draw holdout (2)")
    arena.attack("A", "Z", dice=ZERO)
    assert (arena.wounds("Z"), arena.modifiers("Z", "A")[0]["impaired"]) == (30, -2)
    arena.attack("A", "Z", dice=[*ZERO, 1, 1])
    assert (arena.wounds("Z"), arena.out("Z")) == (36, None)
    arena.attack("A", "Z", dice=[*ZERO, 4, 3])
    assert arena.out("Z") == "dying"


def test_the_shot_clock_counts_down_and_starts_a_new_sequence():
    arena = fengshui("A.....Z", initiative=[1, 9, 1, 5], Z=stats(speed=3))
    order = []
    while arena.world.clock.round == 1:
        (fighter,) = arena.ready()
        order.append(("AZ"[fighter - 2], arena.world.get(fighter, Initiative).totals[0]))
        last = len(order) == 5
        arena.attack(*("AZ" if fighter == 2 else "ZA"), dice=[*MISS, *[1, 9, 1, 5] * last])
    assert order == [("A", 8), ("A", 5), ("Z", 4), ("A", 2), ("Z", 1)]


def test_a_snapshot_is_a_shot_quicker_unless_one_has_moved():
    arena = fengshui(LANE)
    assert arena.modifiers("A", "Z", "snapshot")[0]["snapshot"] == -2
    assert shots_taken(arena, "A", lambda: arena.attack("A", "Z", "snapshot", dice=MISS)) == 2
    arena.move("A", (1, 0))
    assert shots_taken(arena, "A", lambda: arena.attack("A", "Z", "snapshot", dice=MISS)) == 3


@pytest.mark.parametrize(
    ("gun", "picks", "shots"),
    [("revolver", 0, 1), ("revolver", 1, 0), ("shotgun", 0, 3), ("shotgun", 2, 1), ("shotgun", 3, 0)],
)
def test_drawing(gun, picks, shots):
    arena = fengshui(LANE, A=armed("pistol", gun) | schticks(*["fast-draw"] * picks))
    assert shots_taken(arena, "A", lambda: arena.act("A", f"draw {gun} (2)")) == shots
    assert named(only(e.Rolled, e.perceived_by(0, arena.fight.log))[0].modifiers).get("fast draw", 0) == picks


@pytest.mark.parametrize(
    ("gun", "action", "picks", "shots"),
    [
        ("pistol", "reload", 0, 1),
        ("pistol", "reload", 1, 0),
        ("revolver", "reload", 0, 3),
        ("smg", "reload", 1, 2),
        ("musket", "reload", 0, 6),
        ("shotgun", "load one round", 0, 1),
        ("smg", "load one round", 0, 1),
        ("assault-rifle", "load one round", 0, 1),
    ],
)
def test_reloading(gun, action, picks, shots):
    arena = fengshui(LANE, A=armed(gun) | schticks(*["lightning-reload"] * picks))
    arena.attack("A", "Z", dice=MISS)
    assert shots_taken(arena, "A", lambda: arena.act("A", action)) == shots
    assert arena.gun("A").loaded == arena.rules.capacity(arena.gun("A"))


@pytest.mark.parametrize(
    ("gun", "faces", "fault", "wounds"),
    [
        ("pistol", [1, 6, 6, 3], "", 0),
        ("pistol", [1, 6, 6, 4], "jammed", 0),
        ("pistol", [6, 6, 1, 2], "jammed", 0),
        ("pistol", [6, 6, 2, 1], "", 5),
        ("pistol", [1, 1], "", 4),
        ("smg", [1, 1], "jammed", 4),
    ],
)
def test_a_fumble_jams_and_so_do_snake_eyes_in_an_unreliable_gun(gun, faces, fault, wounds):
    arena = fengshui(LANE, A=armed(gun))
    arena.attack("A", "Z", dice=faces)
    assert (arena.gun("A").fault, arena.wounds("Z")) == (fault, wounds)


@pytest.mark.parametrize(
    ("more", "faces", "fault"),
    [({}, [2, 3], ""), ({}, [2, 4], "damaged"), (schticks("signature-weapon"), [2, 4], "jammed")],
)
def test_clearing_a_jam_is_a_roll_against_the_guns_damage(more, faces, fault):
    arena = fengshui(LANE, A=armed("assault-rifle") | more)
    arena.attack("A", "Z", dice=[6, 6, 1, 2])
    assert shots_taken(arena, "A", lambda: arena.act("A", "clear", dice=faces)) == 3
    assert arena.gun("A").fault == fault


def test_active_defense_costs_a_shot_and_any_aim_for_three_dodge():
    arena = fengshui(LANE)
    arena.act("A", "dodge")
    arena.act("A", "aim", "Z")
    while arena.ready() != [arena.ids["Z"]]:
        arena.act("A", "aim", "Z")
    assert shots_taken(arena, "A", lambda: arena.attack("Z", "A", dice=[5, 3])) == 1
    assert (arena.wounds("A"), arena.get("A", Aim)) == (0, None)


def test_a_signature_weapon_and_a_gunsmith_add_damage():
    harm = ask("pistol", shooter={"schticks": "signature-weapon+gunsmith+gunsmith"}).headline.harm
    assert named(harm.modifiers) == {"signature weapon": 3, "gunsmith": 2}


def test_a_fallen_gun_can_be_picked_up_and_a_tuned_one_jams_at_its_borrowers_first_miss():
    arena = fengshui("AZ...Y", Z=MOOK | armed("shotgun") | schticks("gunsmith"))
    arena.attack("A", "Z", dice=ZERO)
    assert shots_taken(arena, "A", lambda: arena.act("A", "pick up shotgun (1)")) == 3
    assert arena.get("A", Arms).held.name == "shotgun"
    with pytest.raises(Illegal, match="unknown action"):
        arena.act("A", "pick up shotgun (1)")
    arena.attack("A", "Y", dice=MISS)
    arena.act("A", "clear", dice=ZERO)
    assert named(arena.forecast("A", "Y").headline.harm.modifiers) == {}


@pytest.mark.parametrize(("picks", "bonus"), [(1, -2), (2, -1), (3, 0), (4, 1)])
def test_both_guns_blazing(picks, bonus):
    arena = fengshui(LANE, A=armed("pistol", "revolver") | schticks(*["both-guns-blazing"] * picks))
    arena.attack("A", "Z", "both-guns", dice=[5, 1])
    assert arena.wounds("Z") == 10 + 11 + (4 + bonus) - 12
    assert (arena.gun("A", 0).loaded, arena.gun("A", 1).loaded) == (14, 5)


@pytest.mark.parametrize(
    ("faces", "dropped", "spent"), [([1, 3], "", 1), ([1, 2], "Z", 2), ([3, 2], "ZY", 3), ([4, 1], "ZYW", 3)]
)
def test_carnival_of_carnage_goes_on_at_minus_two_a_mook(faces, dropped, spent):
    arena = fengshui("A.ZYW ....V", A=schticks("carnival-of-carnage"), Z=MOOK, Y=MOOK, W=MOOK)
    arena.attack("A", "Z", "carnage", dice=faces)
    assert ("".join(name for name in "ZYWV" if arena.out(name)), arena.gun("A").loaded) == (dropped, 15 - spent)


def test_or_takes_one_mook_in_one_shot():
    arena = fengshui("A.Z.Y", A=schticks("carnival-of-carnage"), Z=MOOK)
    with pytest.raises(Illegal, match="for mooks"):
        arena.attack("A", "Y", "one-mook")
    assert shots_taken(arena, "A", lambda: arena.attack("A", "Z", "one-mook", dice=ZERO)) == 1


def test_a_grenade_is_thrown_with_the_better_skill():
    arena = fengshui("A....Z.YW", A=armed("grenade") | stats(guns=5, martial_arts=15), W=MOOK)
    events = arena.attack("A", "Z", "throw", dice=ZERO)
    assert named(only(e.Rolled, events)[0].modifiers) == {"martial arts": 15}
    assert (arena.wounds("Z"), arena.wounds("Y"), arena.out("W")) == (17, 12, "out")


def test_the_winner_of_the_stare_down_draws_faster():
    arena = fengshui(LANE, scenario={"opening": "duel"})
    arena.play(Draw(arena.ids["A"]))
    events = arena.play(Draw(arena.ids["Z"]), [1, 2, 2, 1, 4, 3, *MISS, *MISS, 1, 1, 2, 2])
    assert [attack.fighter for attack in only(e.Attacked, events)] == [arena.ids["Z"], arena.ids["A"]]


@pytest.mark.parametrize(
    ("weapon", "damage", "capacity", "unreliable"),
    [
        ("holdout", 8, 7, True),
        ("38-revolver", 9, 6, False),
        ("pistol", 10, 15, False),
        ("45-pistol", 10, 7, False),
        ("revolver", 11, 6, False),
        ("44-magnum", 12, 6, False),
        ("smg", 10, 30, True),
        ("shotgun", 13, 7, False),
        ("rifle", 13, 5, False),
        ("assault-rifle", 13, 30, False),
        ("machine-gun", 14, 100, False),
        ("musket", 11, 1, True),
        ("knife", 7, 1, False),
        ("sword", 9, 0, False),
    ],
)
def test_the_weapon_table(weapon, damage, capacity, unreliable):
    asked = ask(weapon, shooter={"guns": 30})
    assert (asked.headline.harm.dice[0].bonus, asked.odds.jam > 1 / 37) == (damage, unreliable)
    assert fengshui(LANE, A=armed(weapon)).gun("A").loaded == capacity


def test_both_guns_blazing_counts_the_second_guns_gunsmithing():
    arena = fengshui(LANE, A=armed("pistol", "revolver") | schticks("both-guns-blazing", "gunsmith"))
    arena.attack("A", "Z", "both-guns", dice=[5, 1])
    assert arena.wounds("Z") == 10 + 11 + 2 + (4 - 2) - 12


def with_gun(arena, **state):
    arms = arena.get("A", Arms)
    arena.world.put(arena.ids["A"], arms.replacing(0, replace(arms.held, **state)))
    return arena


def test_a_revolver_has_no_magazine_to_put_one_round_in():
    with pytest.raises(Illegal, match="load one round"):
        with_gun(fengshui(LANE, A=armed("revolver")), loaded=0).act("A", "load one round")


@pytest.mark.parametrize(("fix_it", "skill", "fault"), [(13, "fix-it", ""), (7, "guns", "damaged")])
def test_fix_it_clears_a_jam_when_it_is_the_better_skill(fix_it, skill, fault):
    arena = with_gun(fengshui(LANE, A=armed("shotgun") | stats(guns=8, fix_it=fix_it)), fault="jammed")
    (roll,) = only(e.Rolled, arena.act("A", "clear", dice=ZERO))
    assert (list(named(roll.modifiers)), arena.gun("A").fault) == ([skill], fault)


@pytest.mark.parametrize(("rules", "kept"), [("fengshui", False), ("osr", True)])
def test_going_down_spoils_aim_under_these_rules_only(rules, kept):
    arena = Arena(LANE, rules)
    arena.act("A", "aim", "Z")
    arena.until("A")
    assert "aim" in arena.modifiers("A", "Z")[0]
    arena.stance("A", down=True)
    assert ("aim" in arena.modifiers("A", "Z")[0]) == kept


@pytest.mark.parametrize(("weapon", "wounds"), [("rock", 4), ("knife", 2)])
def test_a_rock_is_hurled_with_guns_and_a_knife_with_martial_arts(weapon, wounds):
    arena = fengshui(LANE, A=armed(weapon) | stats(guns=14, martial_arts=12), Z=stats(dodge=11))
    arena.attack("A", "Z", "hurl", dice=ZERO)
    assert (arena.wounds("Z"), arena.text()[-1]) == (wounds, f"A hurls the {weapon} at Z and hits for {wounds}.")
    with pytest.raises(Illegal, match="hurl"):
        arena.attack("A", "Z", "hurl")


def test_a_throw_has_no_aim_and_no_jam_and_a_sword_is_not_thrown():
    thrown = ask("knife", "hurl", aim=2)
    assert (thrown.odds.jam, "aim" in named(thrown.headline.rolls[0].modifiers)) == (0, False)
    with pytest.raises(Illegal, match="hurl"):
        fengshui(LANE, A=armed("sword")).attack("A", "Z", "hurl")


class TestFastDraw:
    def quick(self, picks=2):
        return fengshui(LANE, A=armed("pistol", "shotgun") | schticks(*["fast-draw"] * picks))

    def test_the_first_action_must_be_a_draw_or_a_shot(self):
        with pytest.raises(Illegal, match="Fast Draw"):
            self.quick().act("A", "aim", "Z")
        (fired := self.quick()).attack("A", "Z", dice=MISS)
        (drew := self.quick()).act("A", "draw shotgun (2)")
        for arena in fired, drew, self.quick(picks=0):
            assert shots_taken(arena, "A", partial(arena.act, "A", "aim", "Z")) == 1

    def test_waiting_or_only_moving_gives_the_head_start_back(self):
        waits, walks = self.quick(), self.quick()
        walks.move("A", (1, 0))
        taken = [shots_taken(arena, "A", partial(arena.play, arena.end("A"))) for arena in (waits, walks, waits)]
        assert taken == [2, 5, 1]

    def test_it_holds_again_in_each_sequence(self):
        arena = fengshui(LANE, initiative=[1, 9, 1, 1], A=schticks("fast-draw", speed=1), Z=stats(speed=0))
        arena.attack("A", "Z", dice=MISS)
        arena.pass_to("A", dice=[6, 9, 1, 1])
        with pytest.raises(Illegal, match="Fast Draw"):
            arena.act("A", "aim", "Z")


def test_the_log_calls_toughness_by_its_name():
    arena = Arena("A..Z", "fengshui", initiative=[6, 500, 1, 500])
    arena.attack("A", "Z", dice=[5, 1])
    assert any("for toughness" in die for line in arena.log() for die in line.dice)
