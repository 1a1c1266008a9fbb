"""Renaming and deleting saves and replays."""

import pytest
from arena import deployment
from screens import playing

from gunfight.data.errors import Mistake
from gunfight.files.disk.naming import named_path, newest_first, rename
from gunfight.files.saves.format import read_save, write_save
from gunfight.match.autosave import Autosave
from gunfight.match.match import Match


def kept(name, seed=0, shelf="saves"):
    write_save(path := named_path(shelf, name), Match.start(deployment("A...Z"), seed).saved)
    return path


async def test_one_is_found_renamed_but_never_over_another_and_deleted_only_on_a_yes(home):
    kept("dawn", 1), kept("dusk", 2)
    async with playing() as player:
        await player.choose("Saved fights")
        await player.search("daw")
        await player.press("tab", "r", "ctrl+u")
        await player.paste("dusk")
        await player.press("enter")
        assert "There is one called dusk already" in await player.text()
        await player.press("r", "home", "x", "enter")
        assert {path.stem: read_save(path).seed for path in newest_first("saves")} == {"xdawn": 1, "dusk": 2}
        await player.press("d", "enter", "n")
        assert len(newest_first("saves")) == 2
        await player.press("d")
        await player.click_on("delete it")
        assert newest_first("saves") == [home / "saves" / "dusk.json"]


async def test_a_campaigns_replay_is_listed_by_its_job_and_not_by_its_files_name():
    kept("The-Long-Road-20270101-2244-a1b2-job-3", shelf="replays")
    async with playing() as player:
        await player.choose("Replays")
        assert "The Long Road job 3" in await player.text()


async def test_a_damaged_replay_is_named_and_can_be_deleted():
    kept("torn", shelf="replays").write_text("{")
    async with playing() as player:
        await player.choose("Replays")
        assert "damaged" in await player.text()
        await player.press("delete", "y", "d", "r", "enter")
        assert "There are none yet" in await player.text()


@pytest.mark.parametrize(
    ("name", "stem"), [("../../up", "up"), ("NUL", "NUL-"), ("決闘: 1", "決闘-1"), ("Dawn", "Dawn")]
)
def test_a_new_name_is_safe_as_a_file_name(home, name, stem):
    assert rename(kept("dawn"), name) == home / "saves" / f"{stem}.json"
    assert [path.stem for path in (home / "saves").iterdir()] == [stem]


@pytest.mark.parametrize("name", ["", " ?/ "])
def test_a_name_with_nothing_in_it_is_refused(name):
    with pytest.raises(Mistake, match="needs a letter"):
        rename(path := kept("dawn"), name)
    assert path.exists()


def test_an_unfinished_fight_that_is_given_a_name_becomes_a_named_save(home):
    (autosave := Autosave()).keep(Match.start(deployment("A...Z"), 3))
    rename(autosave.path, "ambush")
    assert newest_first("autosaves", "saves") == [home / "saves" / "ambush.json"]
