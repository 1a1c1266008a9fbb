import json

import pytest
from campaigning import BUNDLED, road

from gunfight.campaign.checking import check_campaign, open_campaign
from gunfight.campaign.saving import SavedRun
from gunfight.cli.main import main
from gunfight.data.errors import FileMistake


def changed(tmp_path, old, new):
    text = BUNDLED.read_text()
    assert old in text
    (path := tmp_path / "mine.toml").write_text(text.replace(old, new, 1))
    return path


def printed(capsys, *arguments):
    with pytest.raises(SystemExit) as stopped:
        main(list(map(str, arguments)))
    out, err = capsys.readouterr()
    return stopped.value.code, out + err


def test_check_reads_a_campaign_and_a_run(capsys):
    status, text = printed(capsys, "check", BUNDLED, SavedRun.begin(road(), 1, "idle").file)
    assert not status
    assert "ok, a campaign of 7 stops, under standard" in text
    assert "ok, a run of The Long Road" in text


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("surgeon =", "surgeom =", "prices.surgeom: unknown key 'surgeom'; did you mean 'surgeon'"),
        ('jobs = ["showdown"', 'jobs = ["showdwn"', r"stop\[1\].jobs: unknown job 'showdwn'"),
        ('["farm", "keep"]', '["barn"]', "jobs.raid.grounds: unknown ground 'barn'"),
        ("shooter.deadeye and ", "", "traits.deadeye.if: should test shooter.deadeye"),
        ("feet > 30", "feat > 30", "traits.deadeye.if: .*feat"),
        ("-2 * shooter.wounds", "-2 * shooter.wonds", ": wounds.to_hit: .*wonds"),
        ('gun = "machine-gun"', 'gun = "cannon"', "jobs.reckoning.leader.gun: unknown gun 'cannon'"),
        ('"Bram"', '"ada"', "names.fighters: has 'ada' twice"),
        ('start = "middle"\nfoes_start = "flanks"', 'start = "far"', "jobs.stand.foes_start: should differ"),
        (
            '["citadel"]\nfoes_start = "flanks"',
            '["citadel"]\nfoes_start = "middle"',
            r"maps.citadel.grid: needs a '\*' cell",
        ),
    ],
)
def test_a_mistake_is_named_by_its_place(tmp_path, old, new, message):
    with pytest.raises(FileMistake, match=message):
        check_campaign(changed(tmp_path, old, new))


def test_a_campaign_in_the_users_folder_is_found_by_name_in_any_spelling(home):
    (home / "campaigns").mkdir(parents=True)
    text = BUNDLED.read_text().replace("[jobs.raid]", '[jobs."Night Raid"]').replace('"raid"', '"night-raid"')
    (home / "campaigns" / "Dust.toml").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert open_campaign("dust").written.stop[0].jobs[1] == "night_raid"


def test_auto_prints_runs_and_won(capsys, tmp_path):
    text = BUNDLED.read_text()
    stops = text[text.index("[[stop]]") : text.index("[maps")]
    only = '[[stop]]\njobs = ["stand"]\nrisks = ["fair"]\nfoes = 0\nlevel = 0\npay = 10\nguns = ["pistol"]\n'
    jobs = (
        text[text.index("[jobs.showdown]") : text.index("[jobs.stand]")],
        text[text.index("[jobs.dash]") : text.index(stops)],
    )
    (path := tmp_path / "short.toml").write_text(text.replace(stops, only).replace(jobs[0], "").replace(jobs[1], ""))
    _, out = printed(capsys, "campaign", path, "--auto", 1, "--as", "idle", "--ai", "idle", "--json")
    assert {"runs": 1, "won": 1, "fights": 1, "as": "idle"}.items() <= json.loads(out).items()
    _, out = printed(capsys, "campaign", path, "--auto", 1, "--as", "idle", "--ai", "idle")
    assert out.startswith("idle won 1 of 1 run against idle.")
    assert printed(capsys, "campaign", "--json") == (2, "--as and --json go with --auto\n")


def test_the_command_goes_on_with_the_newest_run_that_fits_and_otherwise_starts_one(monkeypatch, capsys):
    opened = []
    monkeypatch.setattr("gunfight.tui.campaign.flow.screen_for", opened.append)
    monkeypatch.setattr("gunfight.cli.campaign.run_screens", lambda first, ascii_only: first())
    monkeypatch.setattr("gunfight.campaign.checking.open_campaign", lambda name, rules: road(rules))
    for options in ["--seed", 4], [], ["--seed", 5], ["--seed", 4], ["--seed", 4, "--rules", "osr"], ["--new"]:
        printed(capsys, "campaign", *options)
    files = [saved.file for saved in opened]
    assert [files.index(file) for file in files] == [0, 0, 2, 0, 4, 5]
