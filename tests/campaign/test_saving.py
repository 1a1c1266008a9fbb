import json
import shutil
from itertools import count
from pathlib import Path

import pytest
from campaigning import begin, fell, fighter, road, win
from commands import gunfight

from gunfight.campaign.jobs import offers
from gunfight.campaign.market import deals, make_deal
from gunfight.campaign.promotion import promote, promotions
from gunfight.campaign.saving import SavedRun
from gunfight.campaign.story import story
from gunfight.data.errors import FileMistake
from gunfight.data.record import replace

STORED = Path(__file__).parents[1] / "stored" / "runs-1"


class Killed(BaseException):
    pass


def next_command(saved):
    """One step of a script that depends only on what is saved: buy, fight, lose someone, win and promote."""
    run, match = saved.run, saved.match
    if match and len(match.saved.moments) == 1:
        fell(match, [fighter(match, run.squad[0].name)])
        saved.keep(match)
    elif match:
        win(match)
        saved.keep(match)
        saved.keep(match)  # As the battle screen may.
    elif choices := promotions(saved.campaign, run):
        saved.change(promote(saved.campaign, run, choices[0]))
    elif not run.bought:
        saved.change(make_deal(run, deals(saved.campaign, run)[0]))
    else:
        saved.take(offers(saved.campaign, run)[0])


def state(saved):
    return saved.run, saved.match and len(saved.match.saved.moments)


def test_a_run_that_is_given_to_replay_is_not_called_damaged():
    ran = gunfight("replay --transcript", SavedRun.begin(road(), 1, "idle").file)
    assert ran.status
    assert "is a campaign run" in " ".join(ran.err.split())


def test_a_kill_at_any_write_loses_at_most_that_command(home, monkeypatch):
    saved = SavedRun.begin(road(), 1, "idle")
    fresh, states = saved.file.read_bytes(), [state(saved)]
    while not saved.run.chapters or saved.run.promotions:
        next_command(saved)
        states.append(state(saved))
    assert (len(states), len(saved.run.dead), saved.run.money) == (6, 1, 40 + saved.run.chapters[0].pay)
    path, put_in_place = saved.file, Path.replace
    for fatal in range(6):  # The job's last command makes two writes: its replay, and the run.
        writes = count()

        def dying(partial, target, writes=writes, fatal=fatal):
            if next(writes) == fatal:
                raise Killed
            return put_in_place(partial, target)

        path.write_bytes(fresh)
        monkeypatch.setattr(Path, "replace", dying)
        saved, done = SavedRun.read(path), 0
        with pytest.raises(Killed):  # noqa: PT012
            while True:
                next_command(saved)
                done += 1
        saved = SavedRun.read(path)
        assert state(saved) == states[done]
        for expected in states[done + 1 :]:
            next_command(saved)
            assert state(saved) == expected
        assert [len(list((home / shelf).iterdir())) for shelf in ("runs", "replays")] == [1, 1]


def test_starting_another_run_loses_nothing():
    first = SavedRun.begin(road(), 1, "idle")
    second = SavedRun.begin(road(), 1, "idle")
    second.change(replace(second.run, money=7))
    assert [SavedRun.read(one.file).run.money for one in (first, second)] == [100, 7]


def test_two_copies_of_the_game_never_write_over_each_other():
    one = SavedRun.begin(road(), 1, "idle")
    other = SavedRun.read(one.file)
    one.change(replace(one.run, money=1))
    other.change(replace(other.run, money=2))
    assert [SavedRun.read(saved.file).run.money for saved in (one, other)] == [1, 2]


def test_a_folder_that_cannot_be_written_is_reported(home):
    home.mkdir()
    (home / "runs").write_text("in the way")
    assert "The run could not be saved" in SavedRun.begin(road(), 1, "idle").trouble


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"money":100', '"money":900', "checksum is wrong"),
        ('{"format":1', '{"format":2', "newer gunfight"),
        ("{", "", "damaged"),
    ],
)
def test_a_damaged_or_newer_run_is_refused_and_left_alone(old, new, message):
    path = SavedRun.begin(road(), 1, "idle").file
    path.write_text(text := path.read_text().replace(old, new))
    with pytest.raises(FileMistake, match=message):
        SavedRun.read(path)
    assert path.read_text() == text


@pytest.mark.parametrize("name", ["in-a-fight", "finished"])
def test_a_run_that_was_stored_in_format_1_opens_whole_and_plays_on(name, tmp_path):
    facts = json.loads((STORED / "facts.json").read_text())[name]
    saved = SavedRun.read(Path(shutil.copy(STORED / f"{name}.json", tmp_path)))
    run = saved.run
    assert [run.stop, run.money, run.rounds, run.goodwill] == facts["figures"]
    assert [[one.name, one.level, list(one.traits), one.wounds] for one in run.squad] == facts["squad"]
    assert [death.member.name for death in run.dead] == facts["dead"]
    assert all(name in " ".join(story(saved.campaign, run)) for name in facts["dead"])
    assert saved.is_over == (name == "finished")
    if name == "in-a-fight":
        begin(match := saved.match)
        win(match)
        saved.keep(match)
        after = SavedRun.read(saved.file).run
        assert (after.chapters[-1].title, after.money) == ("Stand at Low Cross", run.money + 170)
