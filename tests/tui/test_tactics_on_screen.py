"""Placing, pins, aim, ricochets, smoke, light cover, first aid and the score, as a player sees and uses them."""

import re

import pytest
from arena import Arena, armed, deployment, only, with_goal
from playing import deployed
from screens import playing

from gunfight.engine.state import events as e
from gunfight.engine.state.commands import Act, Attack, EndTurn, SetStance, Watch
from gunfight.engine.state.components import Aim, Cloud, Overwatch, Position
from gunfight.files.content.house_rules import load_rules
from gunfight.files.editing.kit import Kit
from gunfight.match.log.wording import percent
from gunfight.match.match import HUMAN, Match
from gunfight.tui.battle.field.playback import Playback
from gunfight.tui.battle.field.scenery import Scenery
from gunfight.tui.battle.pages.hand_over import Curtain
from gunfight.tui.battle.previews import try_attack
from gunfight.tui.lab.batch_form import BatchForm
from gunfight.tui.menus.kit import KitScreen

PINS = [f"suppression.{key}=true" for key in ("enabled", "pins", "takes_action", "spares_cover")]
HELD_AIM = ["overwatch.enabled=true", "overwatch.follows_aim=true"]
RICOCHETS = ["ricochet.enabled=true", "ricochet.within_feet=20", "ricochet.down_halves=true", "ricochet.bullets_each=2"]
FIRST_AID = ["first_aid.enabled=true", "first_aid.rounds=2", "first_aid.hp=4", "first_aid.fatal=99"]
SMG = armed("smg")


def scene(grid, settings=(), *, placing=False, players=(HUMAN, "idle"), opening="surprise", rules="osr", **fighters):
    """The first side moves first, in a surprise round, and the whole of it moves together."""
    scenario = {"opening": opening, "placing": placing}
    return Match.seated(deployment(grid, rules, ["turns.order=side", *settings], scenario, **fighters), 1, players)


def they_do(match, *commands):
    """Ends the player's turns until the enemy is to act, gives these commands, and lets the rest go by."""
    while match.awaits_human:
        match.play(EndTurn(match.view(0).ready[0]))
    for command in commands:
        match.play(command)
    match.play_out()


def cell_of(match, fighter):
    return match.saved.fight.world.get(fighter, Position).cell


async def card(player):
    """Its words, whatever the line breaks."""
    return " ".join(word for line in (await player.text()).splitlines()[1:19] for word in line[53:].split())


async def field(player):
    return "\n".join(line[:52] for line in (await player.text()).splitlines()[1:19])


async def test_fighters_are_placed_and_swapped_beside_the_briefing_and_one_key_begins_the_fight():
    async with playing(Match.start(deployed("crossroads", placing=True), 1, ["idle"])) as player:
        match = player.match
        first, second, third, _ = player.selection.view.ready
        (x, y), seconds = cell_of(match, first), cell_of(match, second)
        await player.press("k", "enter", "d")
        assert match.saved.fight.world.get(first, Position) == Position((x, y - 1), down=True)
        await player.point_at(seconds)
        assert "Enter swap" in await player.text()
        await player.press("enter")
        assert (cell_of(match, first), cell_of(match, second)) == (seconds, (x, y - 1))
        assert match.saved.briefing[:40] in await card(player)
        assert "e begin the fight" in await player.text()
        await player.press("shift+right", "shift+right", "enter")
        assert "outside the ground" in await player.text()
        await player.press("E")
        assert match.round == 1
        assert third in player.selection.view.ready, "beginning the fight ends nobody's first turn"


async def test_at_one_keyboard_each_side_is_placed_behind_the_curtain_even_in_plain_sight():
    async with playing(scene("A..........Z", placing=True, players=[HUMAN, HUMAN], opening="normal")) as player:
        await player.press("y")
        await player.press("l", "l", "enter", "e")
        assert isinstance(player.app.screen, Curtain)
        await player.press("y")
        assert "Them to place" in await player.text()
        assert Position((2, 0)) not in dict(player.selection.view.world.all(Position)).values()


async def test_a_cone_names_whom_it_pins_and_they_are_marked_even_once_hidden():
    async with playing(scene("A.......xZ B.........", PINS, A=SMG), ascii_only=True) as player:
        await player.press("tab", "s")
        assert "pins 1 Z they go down, and next turn can only crawl" in await card(player)
        await player.press("enter")
        assert not player.selection.view.enemies
        assert "1?!!" in await field(player)
        await player.press("tab")
        assert "Pinned: next turn they can only crawl." in await card(player)


async def test_a_cone_that_falls_short_says_how_far_it_reaches():
    async with playing(scene("A.........Z", [*PINS, "weapons.smg.range=[20,100]"], A=SMG)) as player:
        await player.press("tab", "s")
        assert "pins nobody: reaches 20 ft" in await card(player)


async def test_pinning_a_friend_is_asked_about_even_where_cover_keeps_them_from_harm():
    async with playing(scene("A...xB...Z", [*PINS, "collateral.enabled=false"], A=SMG)) as player:
        await player.press("tab", "s")
        assert "! pins B" in await card(player)
        await player.press("enter")
        assert "B: 100% to be pinned" in await player.text()


async def test_one_key_leaves_all_the_pinned_where_they_are():
    match = scene("AxBx........Z", PINS, Z=SMG)
    they_do(match, Attack(4, "suppress", (2, 0)))
    async with playing(match) as player:
        before = match.round
        assert "Pinned: this turn they can only crawl." in await card(player)
        assert "Enter stay down" in await player.text()
        await player.press("enter")
        assert match.round == before + 1


async def test_the_card_gives_the_very_odds_that_aiming_leads_to():
    async with playing(scene("A.......xZ", HELD_AIM)) as player:
        await player.press("tab")
        promised, now = await card(player), player.selection.preview.forecast.odds
        await player.press("a")
        assert player.selection.view.world.find(2, Aim)
        later = try_attack(player.selection.view, 2, player.selection.mode, (9, 0)).forecast.odds
        assert later.hit > now.hit
        assert f"a aimed {percent(later.hit)} {percent(later.drop)}" in promised


@pytest.mark.parametrize(
    ("order", "warning"),
    [(Act(3, "aim", 2), "! 1 Z is aiming, and will fire"), (Watch(3, "single"), "! 1 Z is watching")],
)
async def test_a_walk_warns_of_held_aim_and_of_overwatch(order, warning):
    match = scene("A.........Z", HELD_AIM)
    they_do(match, order)
    async with playing(match) as player:
        assert ("! Aimed at by 1 Z." in await card(player)) == isinstance(order, Act)
        assert ("─ ─ ─" in await field(player)) == isinstance(order, Act)
        await player.press("l", "l")
        assert warning in await card(player)
        assert "!!" in await field(player)


@pytest.mark.parametrize("keys", [("tab",), ("tab", "t")])
async def test_a_shot_and_smoke_warn_that_held_aim_would_fire_first(keys):
    match = scene("A.........Z", [*HELD_AIM, "smoke.enabled=true"])
    they_do(match, Act(3, "aim", 2))
    async with playing(match) as player:
        assert "Moving or acting draws the shot." in await card(player)
        await player.press(*keys)
        assert "! 1 Z is aiming, and will fire first" in await card(player)


@pytest.mark.parametrize(
    ("grid", "advice"),
    [
        ("Ax........Z B..........", "Press d to go down out of sight."),
        ("A.........Z B..........", "A friend (n) may still break the aim."),
    ],
)
async def test_the_hint_says_how_to_answer_a_held_aim(grid, advice):
    match = scene(grid, [*HELD_AIM, "smoke.enabled=true"])
    they_do(match, Act(4, "aim", 2))
    async with playing(match) as player:
        assert advice in await player.text()
        await player.press("n")
        assert "Smoke (t) on the line could spare them" in await player.text()


async def test_a_long_walk_sets_off_round_a_wall_that_is_too_far_to_climb_this_turn():
    async with playing(scene("........#. Ax......#Z .x......#.", ["fighter.feet=10"])) as player:
        await player.press("shift+right", "enter")
        assert cell_of(player.match, 2) == (1, 0)


async def test_a_hard_room_is_marked_and_fire_into_it_says_what_will_bounce_or_why_nothing_will():
    grid = "........##### A......./..Z# ........#####"
    async with playing(scene(grid, RICOCHETS, A=SMG)) as player:
        assert "°" in await field(player)
        await player.press("tab")
        assert "no ricochets: get within 20 ft of it" in await card(player)
        await player.press("escape", *"lllll", "enter", "tab")
        assert "hard room: 1 ricochet" in await card(player)
        await player.press("-")
        assert "no ricochets: it takes 2 bullets" in await card(player)


@pytest.mark.parametrize(("wall", "is_hard"), [("#", True), ("=", False)])
async def test_a_walk_that_ends_in_a_hard_room_says_how_to_answer_it(wall, is_hard):
    async with playing(scene("..####.. A./..#.Z ..####..".replace("#", wall), RICOCHETS, A=SMG)) as player:
        await player.press(*"lll")
        assert ("Going down (d) halves it." in await card(player)) == is_hard
        assert ("°" in await field(player)) == is_hard


async def test_smoke_is_previewed_with_whom_it_blinds_then_thrown_and_drawn():
    settings = ["smoke.enabled=true", "smoke.each=1", "smoke.rounds=3", "smoke.feet=10"]
    async with playing(scene("A............Z", settings)) as player:
        await player.press("t", "shift+right")
        assert "hides A from 1 Z" in await card(player)
        assert "lasts through round 2" in await card(player)
        await player.press("enter")
        assert [cloud.until for _, cloud in player.selection.view.world.all(Cloud)] == [2]
        assert not player.selection.view.enemies
        assert "§" in await field(player)
        await player.press("t")
        assert "no smoke left" in await player.text()


async def test_the_card_counts_the_bullets_that_light_cover_can_still_take():
    settings = ["light_cover.enabled=true", "light_cover.thick_bullets=9"]
    async with playing(scene("A.......oZ", settings, A=SMG)) as player:
        await player.press("tab")
        left = 9 - player.selection.preview.forecast.plan.bullets
        assert f"leaves the crate {left} bullets from breaking" in await card(player)
        await player.press("m")
        assert "shoots the crate away" in await card(player)
        await player.press("enter")
        assert only(e.Broken, player.match.events())


def with_b_shot(grid):
    match = scene(grid, [*FIRST_AID, "aim.bonus=0", "single.bonus=30", "fighter.hp=[1,1,1,1,1,1,1]"], A={"level": 1})
    they_do(match, Attack(4, "single", cell_of(match, 3)))
    return match


async def test_a_fall_stays_on_the_screen_and_enter_walks_up_and_patches_them():
    async with playing(with_b_shot("A...B....Z")) as player:
        text = await player.text()
        assert "B falls, and is bleeding!" in text
        assert "B: 2 rounds to live" in text
        assert "B2" in await field(player)
        await player.press("shift+tab")
        assert "Enter patch up" in await player.text()
        await player.press("enter")
        assert only(e.PatchedUp, player.match.events())
        assert (cell_of(player.match, 2), cell_of(player.match, 3)) == ((3, 0), (4, 0))
        assert "bleeding!" not in await player.text()


def test_a_fall_and_the_rout_that_follows_each_get_a_banner():
    weak = {"level": 0}
    settings = ["morale.enabled=true", "fighter.morale=2", "morale.surrender_feet=5"]
    arena = Arena("A....ZY", settings=settings, scenario={"placing": False}, control="ai", Z=weak, Y=weak)
    before = Scenery(arena.view("A"))
    events = arena.attack("A", "Z", shots=1, dice=[15, 6, 4, 6, 6])
    banners = [frame.banner for frame in Playback(before, arena.view("A")).frames(events) if frame.banner]
    assert banners == ["Z is out of the fight!", "Rout: Y breaks and flees!"]


async def test_enter_only_walks_toward_a_bleeding_friend_who_is_too_far():
    async with playing(with_b_shot("A..........B..Z")) as player:
        await player.press("tab", "tab")
        assert "Too far to reach in this turn." in await card(player)
        await player.press("enter")
        assert cell_of(player.match, 2) == (6, 0)
        assert not only(e.PatchedUp, player.match.events())


async def test_the_bar_says_who_leads_at_the_objective_and_the_map_shows_what_holds_it():
    async with playing(scene("A*.......#Z ...........", ["objective.hold=4"], opening="normal")) as player:
        assert "◇" in await field(player)
        await player.press("e", "e")
        assert "hold ◆ 2/4, you 2 ahead" in await player.text()


async def test_a_quiet_walk_takes_one_key_for_each_fighter_and_one_for_each_turn():
    grid = " ".join(f"{name}{'.' * 20}#{other}" for name, other in zip("ABDE", "Z...", strict=True))
    async with playing(scene(grid, ["overwatch.enabled=true"])) as player:
        await player.press(*["shift+right"] * 4, *["enter"] * 5)
        assert only(e.Watching, player.match.events())[3:]
        await player.press(*["enter"] * 9)
        assert all(cell_of(player.match, fighter)[0] >= 10 for fighter in (2, 3, 4, 5))
        assert len(only(e.RoundBegan, player.match.events())) == 3
        assert not player.selection.view.world.all(Overwatch)
        assert "Enter all watch" in await player.text()


async def test_a_long_walk_ends_at_the_first_sight_of_an_enemy():
    async with playing(scene("A................... B.#................. ###Z################")) as player:
        await player.press(*["shift+right"] * 3, "enter")
        assert player.selection.view.enemies
        assert (player.selection.fighter, player.selection.cursor) == (2, cell_of(player.match, 2))


async def test_a_duel_at_one_keyboard_has_no_recap_of_what_both_have_watched():
    tough = {"level": 6}
    async with playing(scene("A.....Z", players=[HUMAN, HUMAN], opening="duel", A=tough, Z=tough)) as player:
        for key in "1", "y", "1":
            await player.press(key)
        await player.until("Draw!")
        await player.press("enter")
        for _ in range(2):
            assert player.app.screen is player.battle
            await player.press("tab", "enter")
        assert len(only(e.Attacked, player.match.events())) == 4
        assert player.app.screen is player.battle


async def test_a_role_is_chosen_in_the_kit_screen_and_explained_on_the_card():
    rules, fighter = (spec := load_rules("standard")).build(), {"name": "Ada"}
    role, line = next(iter(rules.roles.items()))
    async with playing() as player:
        await player.app.push_screen(KitScreen({"": [Kit(fighter, spec, rules)]}))
        await player.press("]")
        await player.set("Role", role)
        assert fighter["role"] == role
        await player.set("Role", "none")
        assert "role" not in fighter
        await player.app.push_screen(BatchForm())
        await player.set("Players", "idle")
    async with playing(scene("A.....Z", rules="standard", A={"role": role})) as player:
        assert f"A {role}" in await card(player)
        assert line in await card(player)


def house_rule(tmp_path, rule):
    (path := tmp_path / "house.toml").write_text(f'extends = "osr"\n{rule}')
    return str(path)


def test_a_rule_with_no_words_that_only_changes_a_figure_has_no_line_of_its_own(tmp_path):
    rules = (
        "[rule.heavy]\nwhen = 'hit'\nif = 'feet < 30'\ndamage = 'damage + 2'\n[rule.fleet]\nwhen = 'turn'\nspeed = 40"
    )
    arena = Arena("A...Z", house_rule(tmp_path, rules), scenario={"placing": False})
    arena.attack("A", "Z", shots=1, dice=[15, 3])
    assert arena.text()[-1] == "A fires at Z and hits for 5."
    assert "heavy +2" in arena.log()[-1].dice[-1]
    assert not any("leet" in text for text in arena.text())


@pytest.mark.parametrize(("damage", "is_told"), [(1, True), (99, False)])
def test_a_rule_that_lames_is_not_told_of_someone_whom_the_same_hit_takes_out(tmp_path, damage, is_told):
    rules = f"[rule.big]\nwhen = 'hit'\ndamage = {damage}\n[rule.leg]\nsays = 'Ouch.'\nwhen = 'hurt'\nknock_down = true"
    arena = Arena("A...ZY", house_rule(tmp_path, rules), scenario={"placing": False})
    arena.attack("A", "Z", shots=1, dice=[15, 3])
    assert ("Leg (Z): Ouch." in arena.text()) == is_told


async def test_the_top_line_gives_the_cursors_cell_whatever_is_there():
    async with playing(scene("A..Z")) as player:
        for key, cell in ("escape", "0,0"), ("l", "1,0"), ("tab", "3,0"):
            await player.press(key)
            assert f"{cell} ? help" in (await player.text()).splitlines()[0]


async def test_smoke_warns_of_an_aim_that_it_would_not_block():
    smoke = ["smoke.enabled=true", "smoke.each=1", "smoke.rounds=3", "smoke.feet=10"]
    match = scene("......A.........Z", [*HELD_AIM, *smoke])
    they_do(match, Act(3, "aim", 2))
    async with playing(match) as player:
        await player.press("t", "shift+left")
        assert "! 1 Z would still aim at A" in await card(player)
        await player.press("shift+right", "shift+right")
        assert "hides A from 1 Z" in await card(player)
        assert "still aim" not in await card(player)


async def test_the_card_warns_a_fighter_who_would_get_up_into_a_cone():
    match = scene("Ao.......Z", [*PINS, "suppression.lingers=true"], Z=SMG)
    match.play(SetStance(2, down=True))
    they_do(match, Attack(3, "suppress", (0, 0)))
    async with playing(match) as player:
        assert "! Getting up draws the suppressing fire." in await card(player)
        await player.press("d")
        assert "A is exposed in a cone of fire." in await player.text()
        assert "Getting up draws" not in await card(player)


async def test_the_run_key_says_that_the_rules_have_no_run():
    async with playing(scene("A..Z", rules="standard")) as player:
        await player.press("R")
        assert "These rules offer no run." in await player.text()


@pytest.mark.parametrize(
    ("limit", "goal", "said"),
    [(4, None, ""), (3, None, "3 rounds left"), (1, None, "last round"), (3, {"survive": 3}, "")],
)
async def test_the_last_rounds_before_a_draw_are_counted_down(limit, goal, said):
    grid = "A.#.Z"
    scenario = (with_goal(grid, goal, control="ai") if goal else {}) | {"round_limit": limit}
    async with playing(deployment(grid, "osr", scenario=scenario, control="ai"), ai="idle") as player:
        assert re.findall(r"\d rounds left|last round", await player.text()) == ([said] if said else [])
