"""Bindings: what is made from them, keys that are not bound, and keys that the player has changed."""

import random

import pytest
from arena import armed, deployment, only
from screens import Player, playing
from textual import events

from gunfight.data.errors import Mistake
from gunfight.engine.state import events as e
from gunfight.files.content.house_rules import builtin_rules
from gunfight.files.editing.draft import Draft
from gunfight.files.preferences import load_preferences, save_preferences
from gunfight.match.match import HUMAN, Match
from gunfight.match.tutorial import lessons
from gunfight.tui.app import GunfightApp
from gunfight.tui.battle.coach import Coach
from gunfight.tui.battle.offers import possible_actions
from gunfight.tui.battle.replay_screen import ReplayScreen
from gunfight.tui.battle.screen import BattleScreen
from gunfight.tui.editor.screen import Editor
from gunfight.tui.menus.keys import KeysScreen
from gunfight.tui.parts.keymap import bindables, clashes, keymap_from


def fight(rules="osr", grid="A.......xZ"):
    scenario = {"opening": "surprise", "placing": False}
    return Match.seated(deployment(grid, rules, scenario=scenario, A=armed("smg")), 1, [HUMAN, "idle"])


def settings(home, text):
    home.mkdir(parents=True, exist_ok=True)
    (home / "settings.toml").write_bytes(text.encode())
    return home / "settings.toml"


async def send(player, key, character=None):
    player.app.post_message(events.Key(key, character))
    await player.settle()


async def test_changed_keys_act_and_are_named_in_the_footer_the_hints_the_card_and_the_help(home):
    own = 'battle.target = "ctrl+t"\n"battle.aim" = "m"\nbattle.Mode = "a"\nbattle.help = ["F1", ","]'
    settings(home, f'animation = "off"\n[keys]\n{own}')
    app = GunfightApp(load_preferences(), lambda: BattleScreen(fight()))
    async with app.run_test(size=(80, 24)) as pilot:
        await (player := Player(app, pilot)).settle()
        assert all(
            words in text for text in [await player.text()] for words in ("Press Ctrl+t", "Ctrl+t target", "F1 help")
        )
        await player.press("tab")
        assert player.selection.cursor == (0, 0)
        await player.press("ctrl+t")
        assert all(words in text for text in [await player.text()] for words in ("m aimed", "aim (m)", "a mode"))
        await player.press("escape", "comma", "pagedown")
        assert "Ctrl+t next target" in await player.text()
        await player.press("f1", "ctrl+t", "m")
        assert only(e.Acted, player.match.events())[0].deed == "takes aim"


async def test_the_tutorial_and_a_briefing_name_changed_keys():
    async with playing() as player:
        player.app.prefer(keys={"battle.target": "T", "cursor.left": "1", "battle.smoke": "F2"})
        coach = Coach([lesson.name for lesson in lessons()].index("Firing and aiming"))
        await player.app.push_screen(BattleScreen(coach.lesson.start(), coach=coach))
        await player.until("Press T to put the cursor on the enemy.")
        match = fight()
        match.saved.briefing = "Use smoke (t)."
        await player.app.switch_screen(BattleScreen(match))
        await player.until("Use smoke (F2).")
        await player.app.switch_screen(BattleScreen((coach := Coach()).lesson.start(), coach=coach))
        await player.until("with 1 ↑ ↓ → or a")


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ('battle.aimm = "y"', "keys.battle.aimm: unknown binding 'battle.aimm'; did you mean 'battle.aim'?"),
        ('battle.aim = "entre"', "keys.battle.aim: unknown key 'entre'; did you mean 'enter'?"),
        ('battle.aim = "cmd+y"', "unknown modifier 'cmd'"),
        ('battle.aim = ""', "should name a key"),
        ('battle.aim = "shift+1"', "write the character"),
        ("battle.aim = 5", "should be text in quotes"),
        ('battle.aim = "F5"\n"battle.aim" = "F6"', "gives battle.aim twice"),
        ('battle.aim = "r"', 'keys.battle.aim: r is also the key for "reload" (battle.reload)'),
        ('battle.aim = "F5"\nbattle.run = "f5"', "F5 is also the key for"),
        ('battle.aim = "ctrl+m"', "Enter is also the key for"),
        ('battle.aim = "ctrl+q"', "which cannot be changed"),
        ('map.zoom-in = "1"', "(replay.seek-1)"),
    ],
)
def test_keys_that_would_not_work_are_refused_by_name_and_the_file_is_left_alone(home, line, told):
    path = settings(home, text := f"[keys]\n{line}\n")
    with pytest.raises(Mistake) as refusal:
        GunfightApp(load_preferences())
    assert told in str(refusal.value)
    assert str(path) in str(refusal.value)
    assert path.read_text() == text


@pytest.mark.parametrize(
    ("written", "keys"),
    [
        ("Shift+F5", ("shift+f5",)),
        ("shift+y", ("Y",)),
        ("ф, Ctrl + G", ("ф", "ctrl+g")),
        (",", ("comma",)),
        ("/", ("slash",)),
    ],
)
def test_a_key_may_be_written_as_people_write_it(written, keys):
    assert keymap_from({"battle.aim": written}, "") == {"battle.aim": keys}


def test_the_usual_keys_do_not_clash_and_a_key_may_serve_on_two_screens():
    assert clashes({name: bindable.usual for name, bindable in bindables().items()}) == []
    assert clashes({"battle.aim": ("5",)}) == []


def test_saving_one_setting_keeps_the_rest_of_a_hand_written_file(home):
    path = settings(home, text := '\ufeffHints = true # mine\r\n\r\n[keys]\r\n# left hand\r\nbattle.aim = "F5"\r\n')
    save_preferences(hints=False)
    assert path.read_bytes().decode() == text.replace("true", "false")
    save_preferences(keys={"battle.aim": "F5", "battle.fire-at": "F6"})
    assert load_preferences().keys == {"battle.aim": "F5", "battle.fire-at": "F6"}


async def test_the_keys_screen_changes_trades_adds_and_resets_keys():
    async with playing() as player:
        await player.app.push_screen(KeysScreen())
        await player.press(*"e.aim", "enter")
        await send(player, "left_shift")
        await player.press("r")
        assert 'r is the key for "reload"' in await player.text()
        await player.press("y", "ctrl+n", "f5")
        assert load_preferences().keys == {"battle.aim": "r, f5", "battle.reload": "a"}
        assert "*r F5" in await player.text()
        await player.press("ctrl+r", "y")
        assert load_preferences().keys == player.app.keymap == {}


async def test_a_key_that_is_not_bound_says_so_and_modifiers_and_chords_do_nothing():
    async with playing(fight()) as player:
        await send(player, "ф", "ф")
        assert "ф is not bound to anything. Is the keyboard set to another alphabet?" in (before := await player.text())
        for key, character in ("left_shift", None), ("caps_lock", None), ("alt+q", "q"), ("alt+e", "e"):
            await send(player, key, character)
        field = player.battle.field
        await player.pilot.click(field.foot, (2, 0), button=3)
        assert await player.text() == before
        await player.pilot.click(field.map, field.map.place_of((3, 0)), button=3)
        assert player.selection.resting_place == (0, 0)
        await send(player, "add", "+")
        assert "not bound" not in await player.text(), "the keypad's plus is a plus"


@pytest.mark.parametrize(
    ("rules", "listed", "left_out"),
    [
        ("standard", {"smoke", "suppress", "aim"}, {"run", "defend", "pick-up", "referee", "pause", "why"}),
        ("d20", {"run", "clear"}, {"smoke", "defend"}),
        ("fengshui", {"defend", "pick-up", "clear"}, {"run", "smoke"}),
    ],
)
async def test_the_help_and_the_palette_list_only_what_the_rules_have(rules, listed, left_out):
    async with playing(fight(rules), (120, 60)) as player:
        offered = {title for _, title, _ in player.battle.palette_entries()}
        await player.press("?")
        text = await player.text()
        for name in listed | left_out:
            words = BattleScreen.CONTROLS[name].help
            assert (words in offered, words[:24] in text) == (name in listed,) * 2, name


@pytest.mark.parametrize("rules", builtin_rules())
def test_every_ruleset_can_be_asked_what_it_offers(rules):
    assert "reload" in {action.kind for action in possible_actions(fight(rules).view(0))}


@pytest.mark.parametrize("rules", ["standard", "d20", "fengshui"])
async def test_the_footer_keeps_up_with_whatever_is_chosen(rules):
    chance = random.Random(3)
    choices = ["left", "right", "up", "down", "target", "mode", "back", "back", "next", "more-shots"]
    async with playing(fight(rules, "AZ.+.. B+..xY")) as player:
        battle, footers = player.battle, set()
        for _ in range(150):
            readies = [] if battle.selection.armed or battle.selection.holds_smoke else ["suppress", "smoke"]
            battle.action_use(chance.choice(choices + readies))
            assert battle.field.foot.rows == [battle.footer()]
            footers.add(tuple(battle.footer()))
        assert len(footers) > 5


async def test_the_keys_of_the_editor_and_the_replay_can_be_changed_too():
    async with playing() as player:
        player.app.prefer(keys={"editor.right": "F3", "replay.back": "F4"})
        await player.app.push_screen(editor := Editor(Draft()))
        x, y = editor.pen.cursor
        await player.press("l", "f3")
        assert editor.pen.cursor == (x + 1, y)
        await player.app.push_screen(ReplayScreen(fight().saved))
        await player.press("escape")
        assert "F4 back" in await player.text()
        await player.press("f4")
        assert player.app.screen is editor
