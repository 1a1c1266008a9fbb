import pytest
from screens import playing

from gunfight.data.errors import Mistake
from gunfight.engine.state.components import Goal
from gunfight.files.content.battlefields import open_battlefield
from gunfight.files.content.deployment import deploy
from gunfight.files.disk.folders import named_files
from gunfight.files.editing.draft import Draft
from gunfight.tui.editor.screen import Editor

BY_HAND = """# Tonight's game.
Name = "Yard"

[map]
# The shed is on the left.
Grid = '''
.....
.....
'''

[[side]]  # The players.
[[side.fighter]]
At = [0, 0]  # By the door.

[[side]]
fighter = [{ at = [4, 0] }]
"""


@pytest.fixture
def yard(tmp_path):
    (path := tmp_path / "yard.toml").write_text(BY_HAND)
    return path


async def edit(player, draft):
    await player.app.push_screen(editor := Editor(draft))
    await player.settle()
    return editor


def test_every_change_keeps_the_comments(yard):
    draft = Draft(yard)
    draft.paint([(2, 0)], "x")
    draft.place(0, (1, 1))
    draft.place(1, (3, 1))
    draft.change({"at": [0, 1], "level": 5}, 0, 0)
    draft.change({"goal.survive": 4}, 1)
    draft.resize(6, 3)
    draft.save(yard)
    assert all(f"# {line.partition('# ')[2]}" in yard.read_text() for line in BY_HAND.splitlines() if "# " in line)
    lineup = deploy(open_battlefield(str(yard))).lineup
    assert lineup.board.rows == ("..x...", "......", "......")
    assert [[r.position.cell for r in squad.recruits] for squad in lineup.squads] == [
        [(0, 1), (1, 1)],
        [(4, 0), (3, 1)],
    ]
    assert lineup.squads[1].goal == Goal(survive=4)


@pytest.mark.parametrize("name", named_files("scenarios"))
def test_every_bundled_scenario_can_be_repainted_and_saved_elsewhere(name, tmp_path):
    draft, before = Draft.named(name), deploy(open_battlefield(name)).lineup
    draft.resize(before.board.width + 1, before.board.height)
    draft.save(tmp_path / "copy.toml")
    after = deploy(open_battlefield(str(tmp_path / "copy.toml"))).lineup
    assert (after.squads, after.board.width) == (before.squads, before.board.width + 1)


async def test_a_scenario_is_built_from_nothing_saved_played_and_come_back_to(home):
    async with playing() as player:
        await player.choose("Editor")
        await player.press("enter")
        editor = player.app.screen
        await player.press("r", "enter", *"lllljjj", "enter", "k", "h", "v")
        assert "A hard room: 150 sq ft" in await player.text()
        await player.press("v", "1", *"lll", "2")
        assert "Ivo" in await player.text()
        await player.press("k")
        assert "can never meet" in await player.text()
        await player.press("h", "h", "[", "[", "space", "u", "U", "g")
        assert editor.draft.map.board.rows[10][17] != "#"
        await player.set("  survive", "2")
        await player.press("escape", "s", *"My Yard", "enter", "P")
        assert player.match.saved.fight.world.get(0, Goal).survive == 2
        await player.press("M")
        assert player.app.screen is editor
    assert open_battlefield("my-yard").map.board == editor.draft.map.board


async def test_the_mouse_draws_a_line_and_fill_stops_at_it(yard):
    async with playing() as player:
        editor = await edit(player, Draft(yard))
        canvas = editor.query_one("#map")
        await player.press("n")
        await player.pilot.mouse_down(canvas, canvas.place_of((2, 0)))
        await player.pilot.mouse_up(canvas, canvas.place_of((2, 1)))
        await player.press("l", "f", "[", "enter")
        assert editor.draft.map.board.rows == (f"..#{editor.pen.glyph * 2}",) * 2


@pytest.mark.parametrize("key", ["escape", "q", "ctrl+c"])
async def test_it_asks_before_losing_changes(yard, key):
    async with playing() as player:
        editor = await edit(player, Draft(yard))
        await player.press("space", key)
        assert "Leave without saving?" in await player.text()
        await player.press("n")
        assert player.app.screen is editor
        await player.press("escape", "y")
        assert editor not in player.app.screen_stack
    assert yard.read_text() == BY_HAND


async def test_the_palette_finds_a_command_and_quitting_asks_about_a_kit_that_was_changed(yard):
    async with playing() as player:
        editor = await edit(player, Draft(yard))
        editor.pen.point_at((0, 0))
        await player.press(":")
        await player.paste("equip")
        await player.until("equip the fighter")
        await player.app.workers.wait_for_complete()
        await player.press("enter")
        await player.until("Weapon 1")
        await player.press("down", "right", "q")
        assert "Leave without saving?" in await player.text()


async def test_it_asks_before_overwriting_another_file_or_someone_elses_change(yard):
    async with playing() as player:
        await edit(player, Draft(yard))
        yard.write_text(BY_HAND + "# Changed elsewhere.\n")
        await player.press("space", "s")
        assert "Overwrite it?" in await player.text()
        await player.press("n")
        assert "elsewhere" in yard.read_text()


@pytest.mark.parametrize("changes", [{"name": "x" * 61}, {"map": "nowhere"}, {"map.grid": "?\n"}, {"round_limit": 0}])
def test_a_change_that_fails_leaves_the_draft_as_it_was(yard, changes):
    draft = Draft(yard)
    with pytest.raises(Mistake):
        draft.change(changes)
    assert (draft.text, draft.table) == (BY_HAND, Draft(yard).table)
    with pytest.raises(Mistake, match="nothing to undo"):
        draft.step(-1)


def test_a_scenario_that_is_short_of_a_side_is_not_saved_until_it_has_one(yard):
    draft = Draft(yard)
    draft.dismiss((1, 0))
    with pytest.raises(Mistake, match="two sides"):
        draft.save(yard)
    assert yard.read_text() == BY_HAND
    draft.dismiss((0, 0))
    draft.place(0, (1, 0))
    draft.place(1, (2, 0))
    draft.save(yard)
    assert list(Draft(yard).fighters()) == [(1, 0), (2, 0)]


@pytest.fixture
def raid(tmp_path):
    """It names its map and its rules by paths from its own folder."""
    (tmp_path / "lot.toml").write_text("grid = '.....'")
    (tmp_path / "ours.toml").write_text("extends = 'osr'")
    sides = "side = [{ fighter = [{ at = [0, 0] }] }, { fighter = [{ at = [4, 0] }] }]"
    (path := tmp_path / "raid.toml").write_text(f"map = 'lot.toml'\nrules = 'ours.toml'\n{sides}")
    return path


def test_it_is_never_saved_over_its_own_map_or_rules_or_a_file_of_the_game(raid, tmp_path):
    for path in tmp_path / "lot.toml", tmp_path / "ours.toml", named_files("maps")["crossroads"].with_stem("mine"):
        with pytest.raises(Mistake, match="Choose another name"):
            Draft(raid).save(path)
    assert open_battlefield(str(raid)).map.board.rows == (".....",)


def test_saving_in_another_folder_keeps_undo_working_and_changes_nothing_if_it_fails(raid, tmp_path):
    draft = Draft(raid)
    draft.place(None, (2, 0))
    before = draft.text
    with pytest.raises(OSError, match="lot"):
        draft.save(tmp_path / "lot.toml" / "raid.toml")
    assert (draft.text, draft.path) == (before, raid)
    draft.save(moved := tmp_path / "elsewhere" / "raid.toml")
    draft.step(-1)
    draft.save(moved)
    assert len(open_battlefield(str(moved)).written.side) == 2


@pytest.mark.parametrize("typed", ["~/den.toml", "~/den"])
async def test_a_tilde_is_the_home_folder(yard, tmp_path, monkeypatch, typed):
    monkeypatch.chdir(tmp_path)
    for variable in "HOME", "USERPROFILE":
        monkeypatch.setenv(variable, str(tmp_path / "me"))
    async with playing() as player:
        await edit(player, Draft(yard))
        await player.press("S", *typed, "enter")
    assert (tmp_path / "me" / "den.toml").read_text() == BY_HAND
    assert not (tmp_path / "~").exists()
    assert Draft.named("~/den.toml").text == BY_HAND


async def test_unfinished_work_is_saved_with_a_word_that_it_cannot_be_played_yet(yard):
    (draft := Draft(yard)).paint([(2, 0), (2, 1)], "#")
    async with playing() as player:
        await edit(player, draft)
        await player.press("s")
        assert "Saved, though it is not yet playable" in await player.text()
    assert Draft(yard).map.board.rows == ("..#..",) * 2


def test_a_copy_of_a_bundled_scenario_keeps_its_map_though_the_user_has_one_of_that_name(home, tmp_path):
    board = open_battlefield("crossroads").map.board
    (home / "maps").mkdir(parents=True)
    (home / "maps" / "crossroads.toml").write_text("grid = '...'")
    draft = Draft(named_files("scenarios")["crossroads"])
    for path in tmp_path / "copy.toml", tmp_path / "further" / "copy.toml":
        draft.save(path)
        assert open_battlefield(str(path)).map.board == board
