"""The base game's actions under d20. A level 3 fighter has 22 hp, base attack +3, AC 10, Fortitude +3, Reflex +1."""

from functools import partial

import pytest
from arena import Arena, armed, conditions, named, only

from gunfight.ai import levels
from gunfight.ai.player import Memory, Mind
from gunfight.dice.source import SeededDice
from gunfight.engine import loop
from gunfight.engine.attack.tree import Drop
from gunfight.engine.state import events as e
from gunfight.engine.state.commands import Act, Attack, EndTurn, Illegal, Move, Watch
from gunfight.engine.state.components import Aim, Cloud, Turn, Wounds
from gunfight.engine.systems.effects import resolve
from gunfight.tui.battle.field.shot_card import add_shot
from gunfight.tui.battle.field.tokens import Tokens
from gunfight.tui.battle.selection import Selection
from gunfight.tui.battle.threats import threats_on
from gunfight.tui.parts.card import Card

QUIET = "collateral.enabled=false"
SWORD = armed("sword")
ROGUE = {"d20": {"class": "rogue"}}
TOUGH = {"d20": {"hp": 500}}


def d20(grid, settings=(), **more):
    return Arena(grid, "d20", (QUIET, *settings), **more)


def in_round_two(grid, **more):
    """Nobody is flat-footed any more, and it is A's turn."""
    arena = d20(grid, **more)
    arena.pass_to("A")
    return arena


def dice_behind(arena):
    return [die for line in arena.log() for die in line.dice]


def card_at_the_nearest(arena):
    selection, card = Selection(arena.view("A")), Card(60)
    selection.next_target()
    add_shot(card, selection, selection.preview, Tokens(selection.view), {"aim": "a", "split": "V"})
    return ["".join(span.text for span in row) for row in card.rows(40)]


def turn_of_the_ai(arena, who="A", level="veteran"):
    mind, commands = Mind(Memory(level), 0, arena.world.clock.side), []
    arena.fight.dice, began = SeededDice(1), arena.world.clock.round
    while arena.ids[who] in arena.ready() and arena.world.clock.round == began and not arena.world.clock.ending:
        commands.append(levels.choose(arena.view(who), mind))
        loop.play(arena.fight, commands[-1])
    return commands


class TestUnaware:
    HIDE = "Ax..........Z.."
    SNIPER = armed({"name": "rifle", "fittings": ["silencer"]}, down=True)

    def rule_on_rising(self, arena):
        arena.until("A")
        arena.stance("A", down=False)
        return arena.forecast("A", "Z").headline.rolls[0].rule

    @pytest.mark.parametrize("scenario", [{}, {"opening": "surprise"}])
    def test_a_hidden_sniper_can_wait_for_a_later_round(self, scenario):
        arena = d20(self.HIDE, A=self.SNIPER, Z=TOUGH, scenario=scenario, settings=["shock.enabled=false"])
        for _ in range(3):
            arena.pass_to("A")
        assert self.rule_on_rising(arena) == "snipe"
        arena.attack("A", "Z", dice=[10, *[1] * 6, 20])
        assert "A snipes at Z and hits for 6." in arena.text()
        arena.pass_to("A")
        assert arena.forecast("A", "Z").headline.rolls[0].rule == "volley"

    @pytest.mark.parametrize(("to", "rule"), [((13, 0), "snipe"), ((14, 0), "volley")])
    def test_only_someone_at_a_very_slow_walk(self, to, rule):
        arena = d20(self.HIDE, A=self.SNIPER)
        arena.until("Z")
        arena.move("Z", to)
        assert self.rule_on_rising(arena) == rule

    def test_someone_on_watch_is_not_unaware(self):
        arena = d20(self.HIDE, A=self.SNIPER)
        arena.until("Z")
        arena.watch("Z")
        arena.stance("A", down=False, dice=[1])
        assert arena.forecast("A", "Z").headline.rolls[0].rule == "volley"

    def test_a_shot_that_was_heard_is_not_forgotten(self):
        arena = d20("Ax..........Z ############# B............", A=self.SNIPER)
        arena.until("B")
        arena.attack("B", (5, 2))
        for _ in range(4):
            arena.pass_to("A")
        assert self.rule_on_rising(arena) == "volley"

    def test_a_surprised_ai_does_not_hunt_an_enemy_that_it_knows_nothing_of(self):
        arena = d20(self.HIDE, A=self.SNIPER, scenario={"opening": "surprise"})
        arena.until("Z")
        assert turn_of_the_ai(arena, "Z") == [EndTurn(arena.ids["Z"])]


class TestReadyAction:
    DOOR = "A...+Z. ....#.."

    def test_one_shot_at_whoever_comes_through_the_door(self):
        arena = d20(self.DOOR)
        arena.watch("A")
        arena.move("Z", (3, 0), dice=[10, 2, 2])
        assert (arena.wounds("Z"), arena.cell("Z"), arena.gun("A").loaded) == (4, (4, 0), 14)

    def test_it_is_told_as_one_shot_whatever_mode_was_showing(self):
        arena = d20(self.DOOR, A=armed("assault-rifle"))
        arena.watch("A", "auto")
        arena.move("Z", (3, 0), dice=[10, 2, 2])
        assert "A, on overwatch, fires at Z and hits for 4." in arena.text()

    def test_none_once_the_action_is_spent(self):
        arena = d20(self.DOOR)
        arena.attack("A", (2, 0))
        with pytest.raises(Illegal, match="spent"):
            arena.watch("A")


class TestAttacksOfOpportunity:
    def test_firing_between_two_swordsmen_draws_a_flanking_blow_from_each_first(self):
        arena = in_round_two("YAZ", Y=SWORD, Z=SWORD)
        assert sum(row.endswith("gets a free blow: 80% hit") for row in card_at_the_nearest(arena)) == 2
        events = arena.attack("A", "Z", dice=[5, 3, 4, 1])
        assert [attack.rules for attack in only(e.Attacked, events)] == [("attack of opportunity",)] * 2 + [()]
        assert "Z, given an opening, strikes at A with the sword and hits for 3." in arena.text()

    @pytest.mark.parametrize("how", ["fists", "flat-footed", "a blow"])
    def test_what_draws_none(self, how):
        arena = (d20 if how == "flat-footed" else in_round_two)("AZ", Z={} if how == "fists" else SWORD)
        assert len(only(e.Attacked, arena.attack("A", "Z", "strike" if how == "a blow" else "single", dice=[1]))) == 1

    def test_one_who_is_cut_down_never_fires(self):
        arena = in_round_two("B..AZ", Z=SWORD, A={"d20": {"hp": 2}})
        arena.attack("A", "Z", dice=[15, 8])
        assert (arena.out("A"), arena.gun("A").loaded) == ("dying", 15)

    @pytest.mark.parametrize(
        ("hp", "dice", "rules"),
        [(22, [1, 1, 1], [("held aim",), ("attack of opportunity",), ()]), (1, [15, 4, 4, 50], [("held aim",)])],
    )
    def test_a_held_aim_spares_nobody_the_blow_but_one_whom_it_drops(self, hp, dice, rules):
        held_aim = ["overwatch.enabled=true", "overwatch.follows_aim=true"]
        arena = in_round_two("B...... Y....AZ", settings=held_aim, Z=SWORD, A={"d20": {"hp": hp}})
        arena.world.put(arena.ids["Y"], Aim(arena.ids["A"], 1))
        assert [attack.rules for attack in only(e.Attacked, arena.attack("A", "Z", dice=dice))] == rules

    def test_reloading_draws_one(self):
        arena = d20("AZ", Z=SWORD)
        arena.attack("A", "Z", dice=[1])
        arena.pass_to("A")
        arena.act("A", "reload", dice=[15, 2])
        assert (arena.wounds("A"), arena.gun("A").loaded) == (2, 15)

    def test_walking_off_draws_one_a_round_and_the_walk_goes_on(self):
        arena = in_round_two("....A. .....Z", Z=SWORD)
        (threat,) = threats_on(arena.view("A"), arena.ids["A"], ((4, 1), (3, 1)))
        assert threat.doing == "gets a free blow: 70% hit"
        arena.move("A", (2, 0), dice=[15, 2])
        assert (arena.wounds("A"), arena.cell("A")) == (2, (2, 0))
        arena.move("A", (4, 0))
        arena.attack("A", "Z", dice=[1])

    def test_a_step_draws_none_but_ends_the_move(self):
        arena = in_round_two("...AZ", Z=SWORD)
        arena.move("A", (2, 0))
        with pytest.raises(Illegal, match="No movement"):
            arena.move("A", (1, 0))
        with pytest.raises(Illegal, match="careful step"):
            arena.act("A", "run")
        arena.attack("A", "Z", "burst", dice=[1, 1, 1])

    def test_a_step_with_no_enemy_near_can_be_the_start_of_a_run(self):
        arena = in_round_two("A....Z", Z=SWORD)
        arena.move("A", (1, 0))
        arena.act("A", "run")
        assert arena.get("A", Turn).inches == 12 * 55

    @pytest.mark.parametrize("level", ["veteran", "elite"])
    def test_the_ai_steps_back_before_it_fires(self, level):
        arena = in_round_two("...AZ", Z=armed("sword", str=18) | TOUGH)
        first, second, *_ = turn_of_the_ai(arena, level=level)
        assert (first, type(second)) == (Move(arena.ids["A"], (2, 0)), Attack)


class TestCharge:
    def test_two_moves_and_a_blow_at_plus_two_then_minus_two_ac_until_the_next_turn(self):
        arena = in_round_two("A............Z", A=SWORD)
        assert arena.forecast("A", "Z", "charge").odds.hit == pytest.approx(0.8)
        assert "runs to 12,0 first" in card_at_the_nearest(arena)
        arena.attack("A", "Z", "charge", dice=[5, 4])
        assert (arena.cell("A"), arena.wounds("Z")) == ((12, 0), 4)
        assert "A charges at Z with the sword and hits for 4." in arena.text()
        assert named(arena.forecast("Z", "A").headline.rolls[0].defenses) == {"off balance": -2}
        arena.pass_to("A")
        assert conditions(arena, "A") == {}

    @pytest.mark.parametrize(
        ("grid", "why"),
        [("A.Z", "Too near"), ("A.............Z", "Out of range"), ("A.~..Z", "clear ground"), ("A.B..Z", "clear")],
    )
    def test_where_there_is_none(self, grid, why):
        with pytest.raises(Illegal, match=why):
            d20(grid, A=SWORD).attack("A", "Z", "charge")

    def test_a_readied_shot_that_drops_the_charger_stops_it(self):
        arena = d20("A.....Z....Y", Z=SWORD | {"d20": {"hp": 2}})
        arena.watch("A")
        arena.attack("Z", "A", "charge", dice=[15, 2, 2, 50])
        assert (arena.out("Z"), arena.wounds("A")) == ("stable", 0)

    def test_it_is_what_the_cursor_and_the_ai_choose_at_that_range(self):
        arena = d20("A.........Z", A=SWORD)
        selection = Selection(arena.view("A"))
        selection.next_target()
        assert selection.obvious().mode == turn_of_the_ai(arena)[0].mode == "charge"


class TestFlanking:
    @pytest.mark.parametrize(
        ("grid", "friend", "flanks"), [("AZB", SWORD, True), ("AZ. ..B", SWORD, False), ("AZB", {}, False)]
    )
    def test_an_armed_friend_just_opposite_gives_two_and_a_sneak_attack(self, grid, friend, flanks):
        shot = in_round_two(grid, A=SWORD | ROGUE, B=friend).forecast("A", "Z", "strike").headline
        assert (named(shot.rolls[0].modifiers).get("flanking"), len(shot.harm.dice)) == (
            (2, 2) if flanks else (None, 1)
        )

    def test_the_ai_goes_round(self):
        arena = in_round_two("..... ...ZB A....", A=SWORD | ROGUE, B=SWORD, Z=TOUGH)
        turn_of_the_ai(arena)
        assert arena.cell("A") == (2, 1)


class TestSprint:
    @pytest.mark.parametrize(("armor", "feet"), [("none", 120), ("chain", 80), ("plate", 60)])
    def test_four_moves_or_three_in_heavy_armor(self, armor, feet):
        arena = d20("A" + "." * 30 + "Z", A={"armor": armor})
        arena.act("A", "sprint")
        assert arena.get("A", Turn).inches == 12 * feet

    def test_it_goes_straight_on_and_costs_dexterity_until_the_next_turn(self):
        arena = in_round_two("A" + "." * 30 + "Z", A={"dex": 16})
        arena.act("A", "sprint")
        arena.move("A", (10, 0))
        with pytest.raises(Illegal, match="straight on"):
            arena.move("A", (9, 0))
        arena.move("A", (24, 0))
        assert named(arena.forecast("Z", "A").headline.rolls[0].defenses) == {"sprinting": -3}
        arena.pass_to("A")
        assert conditions(arena, "A") == {}

    def test_not_after_a_step(self):
        arena = d20("A...Z")
        arena.move("A", (1, 0))
        with pytest.raises(Illegal, match="no other move"):
            arena.act("A", "sprint")

    def test_a_swordsman_who_has_far_to_go_sprints(self):
        arena = d20("A" + "." * 50 + "Z", A=SWORD)
        assert turn_of_the_ai(arena)[0] == Act(arena.ids["A"], "sprint")


class TestSplitVolley:
    PAIR = "A..Z ...Y"

    def test_every_bullet_takes_the_recoil_of_them_all(self):
        arena = d20(self.PAIR)
        arena.act("A", "split 3")
        rolls = only(e.Rolled, arena.attack("A", "Z", "split-3", 1, dice=[6, 1, 1]))
        with pytest.raises(Illegal, match="must be split"):
            arena.attack("A", "Y")
        with pytest.raises(Illegal, match="From 1 to 2"):
            arena.attack("A", "Y", "split-3", 3)
        rolls += only(e.Rolled, arena.attack("A", "Y", "split-3", dice=[5, 6, 2, 2]))
        assert [named(roll.modifiers)["recoil"] for roll in rolls] == [-3] * 3
        assert (arena.wounds("Z"), arena.wounds("Y"), arena.get("A", Turn).actions) == (2, 4, 0)

    def test_one_bullet_of_it_is_no_snipe(self):
        arena = d20("Ax...Z", A={"down": True})
        arena.pass_to("A")
        arena.stance("A", down=False)
        arena.world.put(arena.ids["A"], Turn(360))
        assert arena.forecast("A", "Z").headline.rolls[0].rule == "snipe"
        arena.act("A", "split 2")
        assert arena.forecast("A", "Z", "split-2", 1).headline.rolls[0].rule == "volley"

    def test_only_its_first_bullet_hits_on_a_twenty_alone(self):
        arena = in_round_two(self.PAIR, Y={"d20": {"ac": 40}})
        arena.act("A", "split 2")
        assert arena.forecast("A", "Y", "split-2", 1).odds.hit == pytest.approx(0.05)
        with pytest.raises(Illegal, match="all of the turn's attacks"):
            arena.play(Watch(arena.ids["A"], "split-2"))
        arena.attack("A", "Z", "split-2", 1, dice=[1])
        assert arena.forecast("A", "Y", "split-2").odds.hit == 0

    def test_blows_are_shared_out_unless_the_striker_walks_off(self):
        staying, leaving = (d20("YAZ ... ...", A=SWORD, settings=["weapons.sword.rate=2"]) for _ in range(2))
        for arena in staying, leaving:
            arena.attack("A", "Z", "strike", 1, dice=[2])
        staying.attack("A", "Y", "strike", dice=[15, 3])
        leaving.move("A", (0, 1))
        with pytest.raises(Illegal, match="full round"):
            leaving.attack("A", "Y", "strike")
        assert staying.wounds("Y") == 3

    def test_the_ai_splits_a_volley_between_two_weak_enemies(self):
        weak = {"d20": {"hp": 1}}
        arena = d20(self.PAIR, A={"level": 10}, Z=weak, Y=weak)
        assert only(Act, turn_of_the_ai(arena, level="elite"))[0].action.startswith("split")
        assert all(map(arena.out, "ZY"))


class TestCover:
    def blast_on(self, grid, dice, **more):
        arena = d20(grid, A=armed("grenade"), **more)
        save = only(e.Rolled, arena.attack("A", (7, 0), "throw", dice=[15, *dice]))[1]
        return arena, named(save.modifiers)

    def test_half_cover_adds_two_to_the_save_against_a_blast(self):
        arena, modifiers = self.blast_on("A.......xZ", [12, *[2] * 4])
        assert (modifiers, arena.wounds("Z")) == ({"reflex": 1, "half cover": 2}, 4)
        assert self.blast_on("A........Zx", [14, *[2] * 4])[1] == {"reflex": 1}

    @pytest.mark.parametrize(("dice", "damage"), [([10], 0), ([9, *[2] * 4, 20], 4)])
    def test_a_slit_adds_four_and_halves_it_again(self, dice, damage):
        assert self.blast_on("A.......:Z", dice)[0].wounds("Z") == damage

    @pytest.mark.parametrize(("kit", "damage"), [({}, 0), ({"level": 1}, 4), ({"armor": "chain"}, 4)])
    def test_evasion_from_a_rogues_second_level_and_out_of_metal(self, kit, damage):
        arena, _ = self.blast_on("A........Z", [20, *[2] * damage], Z=ROGUE | kit)
        assert (arena.wounds("Z"), "Z escapes the blast." in arena.text()) == (damage, not damage)

    def test_a_miss_by_no_more_than_the_cover_strikes_it(self):
        arena = d20("A..oZ", A=armed("rifle"))
        arena.attack("A", "Z", dice=[2, 8, 8])
        assert (arena.wounds("Z"), arena.text()[-1]) == (0, "The crate takes 3.")
        assert any("less 5 for hardness" in die for die in dice_behind(arena))

    def test_a_worse_miss_or_a_wall_takes_no_damage(self):
        assert not only(e.Battered, d20("A..oZ").attack("A", "Z", dice=[3]))
        assert not only(e.Battered, d20("A..xZ").attack("A", "Z", dice=[7]))

    @pytest.mark.parametrize(("grid", "dice"), [("A..xZ", 2), ("A..&Z", 1)])
    def test_concealment_rules_out_a_sneak_attack_but_cover_does_not(self, grid, dice):
        assert len(d20(grid, A=ROGUE).forecast("A", "Z").headline.harm.dice) == dice


class TestTheHelplessAndTheFallen:
    def stunned(self, **more):
        arena = d20("AZ..Y", Z=TOUGH, **more)
        arena.attack("A", "Z", dice=[20, 10, *[2] * 6, 1])
        arena.pass_to("A")
        return arena

    @pytest.mark.parametrize(("dice", "out"), [([12], "dead"), ([13, 20, 1], None)])
    def test_a_coup_de_grace_is_a_critical_and_a_save_against_ten_more(self, dice, out):
        arena = self.stunned()
        assert arena.forecast("A", "Z", "coup-de-grace").odds.hit == 1
        arena.attack("A", "Z", "coup-de-grace", dice=[*[1] * 6, *dice])
        assert (arena.out("Z"), "A aims a coup de grace at Z and hits for 6." in arena.text()) == (out, True)

    def test_it_is_offered_only_at_the_stunned_and_the_ai_takes_it(self):
        for arena, offered in (d20("AZ"), False), (self.stunned(), True):
            selection = Selection(arena.view("A"))
            selection.next_target()
            assert ("coup-de-grace" in [mode.name for mode in selection.direct_modes]) == offered
        assert turn_of_the_ai(arena)[0].mode == "coup-de-grace"
        with pytest.raises(Illegal, match="only for someone who is stunned"):
            d20("AZ").attack("A", "Z", "coup-de-grace")

    def test_an_attack_at_zero_costs_the_last_point_but_a_move_does_not(self):
        arena = d20("A...Z B....")
        arena.world.put(arena.ids["A"], Wounds(22))
        arena.move("A", (1, 0))
        assert any(row.startswith("! the effort will drop") for row in card_at_the_nearest(arena))
        arena.attack("A", "Z", dice=[15, 1, 1])
        assert (arena.wounds("Z"), arena.wounds("A"), arena.out("A")) == (2, 23, "dying")
        assert "The effort hurts A for 1." in arena.text()

    def with_b_dying(self, grid):
        arena = d20(grid, A={"d20": {"heal": 4}})
        resolve(arena.fight, Drop("dying"), arena.ids["Z"], arena.ids["B"])
        return arena

    @pytest.mark.parametrize(("face", "out", "told"), [(11, "stable", "."), (10, "dying", ", and fails.")])
    def test_first_aid_stops_the_bleeding(self, face, out, told):
        arena = self.with_b_dying("AB..Z")
        arena.act("A", "first aid", dice=[face])
        assert (arena.out("B"), f"A gives first aid to B{told}" in arena.text("A")) == (out, True)
        assert any(die.startswith("A, heal check") for die in dice_behind(arena))

    def test_none_from_a_distance(self):
        with pytest.raises(Illegal, match="first aid"):
            self.with_b_dying("A.B..Z").act("A", "first aid")

    @pytest.mark.parametrize(("grid", "tends"), [("AB#.Z", True), ("AB..Z", False)])
    def test_the_ai_gives_it_only_with_no_enemy_in_sight(self, grid, tends):
        arena = self.with_b_dying(grid)
        assert (Act(arena.ids["A"], "first aid") in turn_of_the_ai(arena)) == tends


class TestTheDeadSaveNoMore:
    @pytest.mark.parametrize(
        ("gun", "scenario", "dice", "saves"),
        [
            ("pistol", {"opening": "surprise"}, [15, *[1] * 6, 2], ["snipe"]),
            ("pistol", {"opening": "surprise"}, [15, *[1] * 6, 3, 20, 1, 20], ["snipe", "shock", "poison"]),
            ("heavy-rifle", {}, [20, 15, *[9] * 6, 11], ["massive damage"]),
            ("heavy-rifle", {}, [20, 15, *[9] * 6, 12, 1, 20], ["massive damage", "shock", "poison"]),
            ("heavy-rifle", {}, [20, 15, *[8] * 6, 1, 20], ["shock", "poison"]),
        ],
    )
    def test_shock_and_poison_are_for_those_who_live(self, gun, scenario, dice, saves):
        arena = d20("A..Z.Y", scenario=scenario, A=armed({"name": gun, "ammo": "poison"}), Z=TOUGH)
        rolls = only(e.Rolled, arena.attack("A", "Z", dice=dice))
        assert [roll.rule for roll in rolls if roll.kind is e.RollKind.SAVE] == saves
        assert arena.out("Z") == (None if "poison" in saves else "dead")


class TestPowderSmoke:
    def test_a_musket_leaves_a_cloud_for_two_rounds(self):
        arena = d20("A.....Z", A=armed("musket"), Z={"d20": {"ac": 40}})
        arena.attack("A", "Z", dice=[2])
        assert arena.view("Z").enemies == []
        for clouds in 1, 0:
            arena.pass_to("A")
            assert len(arena.world.all(Cloud)) == clouds

    def test_a_rifle_leaves_none(self):
        arena = d20("A.....Z", A=armed("rifle"))
        arena.attack("A", "Z", dice=[1])
        assert not arena.world.all(Cloud)


class TestWords:
    lane = staticmethod(partial(d20, "A..Z"))

    def test_a_jam_is_the_shooters(self):
        arena = self.lane(A=armed({"name": "pistol", "traits": ["1900s"]}))
        arena.attack("A", "Z", dice=[1, 50])
        assert "jam, A: d100 rolls 50, for a 20% chance: no" in dice_behind(arena)

    def test_damage_reduction_is_not_armor(self):
        arena = self.lane(Z={"d20": {"dr": 5}})
        arena.attack("A", "Z", dice=[15, 4, 4])
        assert "damage to Z: (2d4) rolls 4+4, less 5 for damage reduction = 3" in dice_behind(arena)

    def test_nor_is_it_when_a_written_rule_changes_the_damage(self, tmp_path):
        (mine := tmp_path / "mine.toml").write_text(
            'extends = "d20"\n[rule.heavy]\nwhen = "hit"\ndamage = "damage + 1"\n'
        )
        arena = Arena("A..Z", str(mine), (QUIET,), Z={"d20": {"dr": 5}})
        arena.attack("A", "Z", dice=[15, 4, 4])
        assert any("damage reduction -5" in die for die in dice_behind(arena))

    def test_a_shot_at_a_drum_is_no_throw_and_a_cook_off_comes_after_its_blast(self):
        arena = d20("A......!Z")
        arena.attack("A", (7, 0), dice=[15, 2, *[1] * 4, 20])
        assert arena.text()[-3:] == ["A fuel drum bursts.", "The blast hits Z for 4.", "Z escapes a cook-off."]
        assert [die.partition(":")[0] for die in arena.log()[-4].dice] == ["pistol", "fuel drum"]
