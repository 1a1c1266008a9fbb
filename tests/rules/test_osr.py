from functools import partial

import icepool
import pytest
from arena import Arena, armed, only
from arena import ask as ask_under

from gunfight.engine.state import events as e
from gunfight.engine.state.commands import Illegal
from gunfight.engine.state.components import Aim, Conditions
from gunfight.grid.terrain import Cover
from gunfight.lab.trials import roll_trials

LANE = "A...Z"
TOUGH = {"osr": {"hp": 200}}


ask = partial(ask_under, "osr")

TEN_HP = {"ac": 12, "hp": 10}
EXACT = [
    (dict(weapon="pistol", feet=20, target={"ac": 12, "hp": 6}), [2], (6, 1), (0.55, 2.31, 0.0917)),
    (
        dict(weapon="assault-rifle", mode="auto", shots=2, feet=60, cover=Cover.HALF, target=TEN_HP),
        [2, 2],
        (8, 3),
        (0.7975, 7.92, 0.3236),
    ),
    (
        dict(weapon="revolver", mode="fan", shots=6, feet=20, target=TEN_HP),
        [2, 1, 0, -1, -2, -3],
        (6, 1),
        (0.9662, 10.71, 0.4976),
    ),
]  # fmt: skip


@pytest.mark.parametrize(("question", "bonuses", "die", "figures"), EXACT)
def test_exact_odds_agree_with_the_published_figures_icepool_and_trials(question, bonuses, die, figures):
    asked = ask(shooter={"attack": 2}, **question)
    ours = asked.odds
    assert (ours.hit, ours.mean_damage, ours.drop) == pytest.approx(figures, abs=5e-5)

    sides, top = die
    damage = icepool.d(sides).explode(range(sides - top + 1, sides + 1), depth=12)
    theirs = sum((icepool.d20 + bonus >= 12).if_else(damage, 0) for bonus in bonuses)
    assert ours.damage[:13].tolist() == pytest.approx([float(theirs.probability(n)) for n in range(13)], abs=1e-12)

    rolled = roll_trials(asked, 8000, seed=1)
    assert (rolled.hit, rolled.drop) == pytest.approx((ours.hit, ours.drop), abs=0.02)
    assert rolled.mean_damage == pytest.approx(ours.mean_damage, rel=0.05)


@pytest.mark.parametrize(
    ("mode", "faces", "damage", "spent"),
    [
        ("single", [6, 6, 2], 14, 1),
        ("single", [5], 5, 1),
        ("burst", [5, 3], 8, 5),
        ("burst", [4], 4, 5),
        ("auto", [4, 5, 1], 10, 10),
    ],
)
def test_damage_explodes_on_the_top_one_two_or_three_faces(mode, faces, damage, spent):
    arena = Arena(LANE, A=armed("smg"), Z=TOUGH)
    arena.attack("A", "Z", mode, 1, dice=[15, *faces])
    assert (arena.wounds("Z"), arena.gun("A").loaded) == (damage, 30 - spent)


def test_a_burst_handgun_explodes_on_five_and_spends_three_rounds():
    arena = Arena(LANE, A=armed("burst-pistol"), Z=TOUGH)
    arena.attack("A", "Z", "burst", 1, dice=[7, 5, 1])
    assert (arena.wounds("Z"), arena.gun("A").loaded) == (6, 17)


@pytest.mark.parametrize(
    ("sides", "means"),
    [(4, (3.333, 5, 10)), (6, (4.2, 5.25, 7)), (8, (5.143, 6, 7.2)), (10, (6.111, 6.875, 7.857))],
)
def test_mean_damage_of_a_hit_by_die_and_mode(sides, means):
    arena = Arena(LANE, settings=[f"weapons.smg.damage=1d{sides}"], A=armed("smg"))
    odds = [arena.forecast("A", "Z", mode, 1).odds for mode in ("single", "burst", "auto")]
    assert [one.mean_damage / one.hit for one in odds] == pytest.approx(means, abs=5e-4)


@pytest.mark.parametrize(
    ("weapon", "dice", "normal", "far", "capacity", "rate"),
    [
        ("holdout", "1d4", 30, 60, 10, 2),
        ("pistol", "1d6", 30, 90, 15, 2),
        ("burst-pistol", "1d6", 30, 60, 20, 2),
        ("revolver", "1d6", 30, 90, 6, 2),
        ("smg", "1d6", 60, 150, 30, 2),
        ("assault-rifle", "1d8", 150, 450, 30, 2),
        ("battle-rifle", "1d10", 200, 600, 20, 2),
        ("rifle", "1d10", 300, 900, 5, 1),
        ("anti-materiel-rifle", "2d10", 400, 1200, 10, 1),
        ("shotgun", "2d4", 30, 90, 6, 1),
        ("double-barrel", "2d4", 30, 90, 2, 2),
        ("lever-rifle", "1d8", 100, 300, 7, 1),
        ("machine-gun", "1d10", 200, 600, 100, 2),
        ("musket", "1d10", 60, 180, 1, 1),
    ],
)
def test_the_weapon_table(weapon, dice, normal, far, capacity, rate):
    arena = Arena(LANE, A=armed(weapon))
    shot = arena.forecast("A", "Z").headline
    assert (str(shot.harm.dice[0]), len(shot.rolls)) == (dice, rate)
    assert (arena.gun("A").loaded, arena.gun("A").spare) == (capacity, 2 * capacity)
    bonuses = [
        ask(weapon, feet=feet, shooter={"attack": 0}).headline.rolls[0].bonus
        for feet in (normal, normal + 1, far, far + 1)
    ]
    assert bonuses == [0, -2, -2, -4]


def test_beyond_far_takes_two_off_once_and_leaves_one_before_armor():
    far = "A" + "." * 19 + "Z"
    arena = Arena(far, Z=TOUGH)
    arena.attack("A", "Z", dice=[19, 6, 6, 1, 19, 1])
    assert arena.wounds("Z") == 11 + 1
    vested = Arena(far, Z={"armor": "vest"})
    vested.attack("A", "Z", shots=1, dice=[20, 1])
    assert vested.wounds("Z") == 0
    assert "A fires at Z and hits, to no effect." in vested.text()


def test_a_natural_one_misses_and_a_natural_twenty_hits_for_plain_damage():
    arena = Arena(LANE, A={"osr": {"attack": 50}})
    arena.attack("A", "Z", dice=[1, 1])
    armored = Arena(LANE, Z={"osr": {"ac": 90}})
    armored.attack("A", "Z", dice=[19, 20, 3])
    assert (arena.wounds("Z"), armored.wounds("Z")) == (0, 3)


def test_dexterity_and_a_vest_add_to_ac_unless_the_stat_is_set():
    arena = Arena("A...Z ....Y", A={"dex": 16}, Z={"dex": 13, "armor": "vest"}, Y={"dex": 18, "osr": {"ac": 5}})
    assert arena.modifiers("A", "Z")[0] == {"attack": 2, "dexterity": 2}
    assert [arena.forecast("A", target).headline.rolls[0].against for target in "ZY"] == [13, 5]


@pytest.mark.parametrize(
    ("grid", "cover"),
    [("A..&Z", {"soft cover": -1}), ("A..oZ", {"half cover": -2}), ("A..:Z", {"slit cover": -4})],
)
def test_cover(grid, cover):
    assert Arena(grid).modifiers("A", "Z")[0] == {"attack": 2} | cover


def test_being_down_counts_as_soft_cover():
    assert Arena(LANE, Z={"down": True}).modifiers("A", "Z")[0] == {"attack": 2, "target down": -1}


def test_two_barrels_can_be_split_between_two_targets():
    arena = Arena("A...Z ..... ....Y", A=armed("double-barrel"))
    arena.attack("A", "Z", shots=1, dice=[15, 1, 2])
    arena.attack("A", "Y", dice=[15, 3, 3])
    assert (arena.wounds("Z"), arena.wounds("Y"), arena.gun("A").loaded) == (3, 6, 0)


def test_the_turns_attacks_are_all_in_one_mode_and_end_the_move():
    arena = Arena(LANE, A=armed("smg"))
    arena.attack("A", "Z", "burst", 1, dice=[2])
    with pytest.raises(Illegal, match="must be burst"):
        arena.attack("A", "Z", "auto")
    with pytest.raises(Illegal, match="No movement"):
        arena.move("A", (1, 0))
    with pytest.raises(Illegal, match="stays as they are"):
        arena.stance("A", down=True)


def test_each_attack_needs_its_full_cost_in_rounds():
    arena = Arena(LANE, settings=["weapons.smg.capacity=19"], A=armed("smg"))
    arena.attack("A", "Z", "auto", dice=[2])
    arena.until("A")
    with pytest.raises(Illegal, match="takes 10 rounds, and 9 are loaded"):
        arena.attack("A", "Z", "auto")


def test_fanning_takes_one_more_off_each_shot_and_ignores_aim():
    arena = Arena(LANE, A=armed("revolver"))
    arena.act("A", "aim", "Z")
    arena.until("A")
    assert [sum(shot.values()) - 2 for shot in arena.modifiers("A", "Z", "fan")] == [0, -1, -2, -3, -4, -5]
    arena.attack("A", "Z", "fan", dice=[8, 1, 8, 8, 8, 8, 13, 2])
    assert (arena.wounds("Z"), arena.gun("A").loaded) == (3, 0)


def test_only_a_gun_with_a_hammer_fans():
    with pytest.raises(Illegal, match="unknown mode"):
        Arena(LANE).attack("A", "Z", "fan")


@pytest.mark.parametrize(
    ("mode", "bonuses", "left"),
    [
        ("akimbo", [-2, -2, -4, -4], 28),
        ("akimbo-burst", [-3, -3, -5, -5], 20),
        ("akimbo-auto", [-2, -2, -4, -4], 10),
    ],
)
def test_akimbo_fires_both_guns_at_full_rate(mode, bonuses, left):
    arena = Arena(LANE, A=armed("smg", "smg"))
    assert [sum(shot.values()) - 2 for shot in arena.modifiers("A", "Z", mode)] == bonuses
    arena.attack("A", "Z", mode, dice=[2] * 4)
    assert (arena.gun("A", 0).loaded, arena.gun("A", 1).loaded) == (left, left)


def test_a_rifle_cannot_be_one_of_a_pair():
    with pytest.raises(Illegal, match="unknown mode"):
        Arena(LANE, A=armed("pistol", "rifle")).attack("A", "Z", "akimbo")


@pytest.mark.parametrize(("fittings", "bonuses"), [([], [2, 4, 4]), (["scope"], [2, 4, 6])])
def test_aim_adds_up_to_its_cap_on_the_first_shot_only(fittings, bonuses):
    arena = Arena(LANE, A=armed({"name": "pistol", "fittings": fittings}))
    for bonus in bonuses:
        arena.act("A", "aim", "Z")
        arena.until("A")
        assert [shot.get("aim") for shot in arena.modifiers("A", "Z")] == [bonus, None]


def test_aim_is_lost_by_moving_by_changing_target_and_by_waiting():
    def aiming():
        arena = Arena("A...Z ..... ....Y")
        arena.act("A", "aim", "Z")
        arena.until("A")
        assert arena.get("A", Aim)
        return arena

    (moved := aiming()).move("A", (1, 0))
    (switched := aiming()).attack("A", "Y", shots=1, dice=[2])
    (waited := aiming()).pass_to("A")
    assert [arena.get("A", Aim) for arena in (moved, switched, waited)] == [None] * 3


def test_nobody_aims_after_moving():
    arena = Arena(LANE)
    arena.move("A", (1, 0))
    with pytest.raises(Illegal, match="without moving"):
        arena.act("A", "aim", "Z")


@pytest.mark.parametrize(
    ("weapon", "loaded_by_turn"),
    [
        ("pistol", [6]),
        ("shotgun", [3, 6]),
        ("revolver", [3, 6]),
        ({"name": "revolver", "fittings": ["speed-loader"]}, [6]),
        ("machine-gun", [0, 6]),
        ("musket", [0, 0, 6]),
    ],
)
def test_how_long_reloading_takes(weapon, loaded_by_turn):
    name = weapon if isinstance(weapon, str) else weapon["name"]
    arena = Arena(LANE, settings=[f"weapons.{name}.capacity=6", f"weapons.{name}.rate=6"], A=armed(weapon))
    arena.attack("A", "Z", dice=[1] * 6)
    for loaded in loaded_by_turn:
        arena.pass_to("A")
        arena.act("A", "reload")
        assert arena.gun("A").loaded == loaded
        with pytest.raises(Illegal, match="action is spent"):
            arena.attack("A", "Z")
    assert arena.gun("A").spare == 6


def test_a_half_changed_belt_cannot_fire():
    arena = Arena(LANE, A=armed("machine-gun"))
    arena.attack("A", "Z", dice=[1, 1])
    arena.until("A")
    arena.act("A", "reload")
    arena.pass_to("A")
    with pytest.raises(Illegal, match="half reloaded"):
        arena.attack("A", "Z")


def test_suppression_checks_friend_and_foe_at_once_and_spares_full_cover():
    arena = Arena(".......Y A..B..Z. ......oW V.......", A=armed("smg"), W={"down": True})
    arena.attack("A", "Z", "suppress", dice=[14, 6, 2, 15, 3, 4])
    assert [arena.wounds(name) for name in "BZYWV"] == [8, 0, 4, 0, 0]
    assert (arena.gun("A").loaded, arena.cones("A")) == (10, [])


def test_suppression_reaches_normal_range_and_takes_the_whole_turn():
    arena = Arena("A" + "." * 12 + "Z", A=armed("smg"))
    assert not arena.forecast("A", "Z", "suppress").affected
    arena.move("A", (1, 0))
    with pytest.raises(Illegal, match="whole turn"):
        arena.attack("A", "Z", "suppress")


@pytest.mark.parametrize(
    ("grid", "penalties"),
    [
        ("AZ...", {"in melee": -2}),
        ("A..ZB", {"into melee": -2}),
        ("YA.ZB", {"in melee": -2, "into melee": -2}),
    ],
)
def test_the_melee_penalties_stack_but_not_against_ones_sole_opponent(grid, penalties):
    assert Arena(grid).modifiers("A", "Z")[0] == {"attack": 2} | penalties


@pytest.mark.parametrize(("faces", "wounds"), [([11, 3], 3), ([10], 0)])
def test_a_miss_into_melee_hits_another_only_when_strictly_above_their_ac(faces, wounds):
    arena = Arena("A..Z ...B", Z={"osr": {"ac": 18}})
    arena.attack("A", "Z", shots=1, dice=faces)
    assert (arena.wounds("B"), arena.wounds("Z")) == (wounds, 0)


def test_the_unintended_target_is_picked_at_random():
    arena = Arena("...D A..Z ...B", Z={"osr": {"ac": 18}})
    arena.attack("A", "Z", shots=1, dice=[15, 2, 4])
    assert (arena.wounds("B"), arena.wounds("D")) == (0, 4)
    assert "The shot hits D instead for 4." in arena.text()


def test_a_blow_adds_strength_and_neither_explodes_nor_minds_dr():
    arena = Arena("AZ", A=armed("sword", str=16), Z={"armor": "vest"})
    arena.attack("A", "Z", "strike", dice=[8, 8])
    assert arena.wounds("Z") == 10


def test_an_empty_gun_leaves_fists():
    arena = Arena("AZ")
    arena.attack("A", "Z", "strike", dice=[15, 2])
    assert arena.wounds("Z") == 2


def test_a_concealed_draw_helps_initiative_and_the_first_round_only():
    arena = Arena(LANE, initiative=[3, 3], A={"osr": {"concealed_draw": True}})
    assert arena.ready() == [arena.ids["A"]]
    assert arena.modifiers("A", "Z")[0]["concealed draw"] == 1
    arena.pass_to("A")
    assert "concealed draw" not in arena.modifiers("A", "Z")[0]


def test_the_surprised_get_nothing_from_a_concealed_draw():
    arena = Arena(LANE, initiative=[3, 2], scenario={"opening": "surprise"}, Z={"osr": {"concealed_draw": True}})
    arena.until("Z")
    assert arena.world.clock.round == 1
    assert "concealed draw" not in arena.modifiers("Z", "A")[0]


def test_a_fighter_is_out_at_zero_hit_points():
    arena = Arena("A...Z ....Y", Z={"osr": {"hp": 6}})
    arena.attack("A", "Z", shots=1, dice=[15, 5])
    assert not arena.out("Z")
    arena.attack("A", "Z", dice=[15, 1])
    assert arena.out("Z") == "out"


def test_system_shock_when_switched_on_stuns_for_half_of_ones_hit_points():
    arena = Arena(LANE, settings=["system_shock.enabled=true"], Z={"dex": 16, "osr": {"hp": 10}})
    arena.attack("A", "Z", shots=1, dice=[15, 4])
    events = arena.attack("A", "Z", dice=[15, 5, 14, 2])
    assert only(e.Afflicted, events) == [e.Afflicted(arena.ids["Z"], "stunned", 2)]
    assert (arena.world.clock.round, arena.ready()) == (2, [arena.ids["A"]]), "Z's turn was lost"
    assert arena.forecast("A", "Z").headline.rolls[0].against == 10
    arena.pass_to("A")
    assert arena.get("Z", Conditions).held == ()


def test_changing_guns_is_free():
    arena = Arena(LANE, A=armed("rifle", "pistol"))
    arena.act("A", "draw pistol (2)")
    arena.attack("A", "Z", dice=[2, 2])
    assert (arena.gun("A", 0).loaded, arena.gun("A", 1).loaded) == (5, 13)


def test_the_log_opens_to_the_dice_and_the_rule():
    arena = Arena("A..oZ", A=armed("assault-rifle"))
    arena.attack("A", "Z", "burst", dice=[9, 7, 2, 3])
    (line,) = [line for line in arena.log("A") if "fires" in line.text]
    assert line.text == "A fires a burst at Z and hits for 9."
    assert line.dice == (
        "assault rifle: 6 rounds",
        "burst at Z: d20 rolls 9, attack +2, burst +1, half cover -2 = 10, against 10: hit",
        "damage to Z: (1d8, explodes 7+) rolls 7+2 = 9",
        "burst at Z: d20 rolls 3, attack +2, burst +1, half cover -2 = 4, against 10: miss",
    )
    assert "A burst is +1 to hit" in line.rules[0].text


def test_a_single_action_revolver_fires_once_a_turn_unless_it_is_fanned():
    single, double = (Arena("A...Z", A=armed(gun)) for gun in ("single-action-revolver", "revolver"))
    assert (len(single.modifiers("A", "Z")), len(double.modifiers("A", "Z"))) == (1, 2)
    single.attack("A", "Z", "fan", 3, dice=[8, 1, 8, 10, 2])
    assert (single.wounds("Z"), single.gun("A").loaded) == (3, 3)


def hands(arena, target):
    return [shot.get("main hand") or shot["off hand"] for shot in arena.modifiers("A", target, "akimbo")]


def test_the_shots_of_two_guns_may_go_at_several_targets():
    arena = Arena("A...Z ..... ....Y", A=armed("pistol", "pistol"))
    arena.attack("A", "Z", "akimbo", 1, dice=[15, 3])
    assert hands(arena, "Y") == [-2, -4, -4]
    arena.attack("A", "Y", "akimbo", dice=[2, 2, 15, 4])
    assert [arena.wounds("Z"), arena.wounds("Y"), arena.gun("A").loaded, arena.gun("A", 1).loaded] == [3, 4, 13, 13]
    assert arena.ids["A"] not in arena.ready()


def test_a_gun_that_runs_dry_gives_the_other_hand_no_more_shots():
    arena = Arena("A...Z ..... ....Y", settings=["weapons.pistol.capacity=3"], A=armed("pistol", "holdout"))
    arena.attack("A", "Z", dice=[2, 2])
    arena.until("A")
    arena.attack("A", "Z", "akimbo", 2, dice=[2, 2])
    assert hands(arena, "Y") == [-4]


def test_with_splitting_switched_off_two_guns_fire_at_one_target():
    arena = Arena("A...Z ..... ....Y", settings=["akimbo.splits=false"], A=armed("pistol", "pistol"))
    arena.attack("A", "Z", "akimbo", 1, dice=[2])
    assert arena.ids["A"] not in arena.ready()
