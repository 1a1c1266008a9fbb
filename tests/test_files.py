"""Hand-written files: what loads, and what is said about what does not."""

import json
import os

import pytest
from commands import gunfight
from playing import deployed

from gunfight.data.errors import Mistake
from gunfight.engine.state.commands import EndTurn
from gunfight.files.checking import check_file
from gunfight.files.content.battlefields import open_battlefield
from gunfight.files.content.deployment import deploy
from gunfight.files.content.house_rules import builtin_rules, load_rules, parent_of
from gunfight.files.content.maps import load_map
from gunfight.files.content.scenarios import load_scenario
from gunfight.files.content.skirmish import duel
from gunfight.files.disk.folders import named_files
from gunfight.files.saves.format import read_save
from gunfight.match.autosave import Autosave, last_unfinished
from gunfight.match.match import Match
from gunfight.match.tutorial import lessons

MAP = "name = 'Lane'\ngrid = '''\n1.o.#2\n1....2\n'''\n"
SCENARIO = """map = "lane.toml"
[[side]]
name = "Us"
[[side.fighter]]
name = "Ruth"
weapons = ["assault-rifle", { name = "pistol", reloads = 4 }]
[[side]]
[[side.fighter]]
at = [5, 0]
"""


@pytest.fixture
def write(tmp_path):
    def write(text, name="file.toml"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / name

    write(MAP, "lane.toml")
    return write


@pytest.mark.parametrize("kind", ["maps", "scenarios", "rules"])
def test_every_bundled_file_passes_its_check(kind):
    assert all(check_file(path) for path in named_files(kind).values())


def test_crossroads_is_a_fair_yardstick():
    lineup = deployed("crossroads").lineup
    rows = [row.replace("2", "1") for row in lineup.board.rows]
    assert (lineup.board.width, lineup.board.height) == (26, 18)
    assert rows == [row[::-1] for row in rows]
    west, east = ([(r.sheet, r.arms, r.position.cell[1]) for r in squad.recruits] for squad in lineup.squads)
    assert len(west) == 4
    assert west == east


def test_only_what_has_no_default_is_needed(write):
    us, them = deploy(load_scenario(str(write(SCENARIO)))).lineup.squads
    assert [(squad.side.name, squad.side.control) for squad in (us, them)] == [
        ("Us", "human"),
        ("Side 2", "ai"),
    ]
    assert us.recruits[0].position.cell == (0, 0)
    assert [(gun.name, gun.spare) for gun in us.recruits[0].arms.weapons[:2]] == [
        ("assault-rifle", 60),
        ("pistol", 60),
    ]


@pytest.mark.parametrize(
    "as_saved",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n1", "\n\n    1").replace("2\n", "2  \n"),
        lambda text: text.replace("grid", "Grid").replace("o", "O"),
    ],
)
def test_a_map_as_people_save_it_is_the_same_map(write, as_saved):
    assert load_map(str(write(as_saved(MAP)))) == load_map(str(write(MAP, "clean.toml")))


def test_names_match_in_any_case_with_spaces_or_hyphens(write):
    loud = deploy(load_scenario(str(write('rules = "OSR"\n' + SCENARIO.replace("assault-rifle", "Assault Rifle")))))
    assert (loud.spec.name, loud.lineup.squads[0].recruits[0].arms.held.name) == ("osr", "assault-rifle")


def test_house_rules_merge_tables_and_replace_arrays(write):
    write('extends = "standard"\n[aim]\nbonus = 3\n[weapons."Assault Rifle"]\nrange = [10, 20]', "first.toml")
    figures = load_rules(str(write('extends = "first.toml"\n[aim]\ndamage = 1'))).build().shared
    rifle = figures.weapons["assault-rifle"]
    assert (figures.aim.bonus, figures.aim.damage, figures.aim.attacks) == (3, 1, 2)
    assert (rifle.range, rifle.capacity) == ((10, 20), 30)


def test_a_rulesets_stats_are_read_by_those_that_extend_it(write):
    scenario = load_scenario(str(write(SCENARIO + "osr = { hp = 30, ac = 3 }\nstandard = { ac = 4 }")))
    sheets = [deploy(scenario, load_rules(name)).lineup.squads[1].recruits[0].sheet for name in ("osr", "standard")]
    assert [(sheet.hp, sheet.ac) for sheet in sheets] == [(30, 3), (30, 4)]


def test_a_weapon_that_other_rules_lack_is_stood_in_for_and_the_briefing_says_so(write):
    write('extends = "osr"\n[weapons.zapper]\ndamage = "2d8"\nstand_in = "rifle"', "zap.toml")
    scenario = load_scenario(str(write('rules = "zap.toml"\n' + SCENARIO + 'weapons = ["zapper"]')))
    assert deploy(scenario, load_rules("osr")).briefing == "The rifle stands in for the zapper."


def test_files_in_the_users_folder_are_found_by_name(home):
    (home / "maps").mkdir(parents=True)
    (home / "maps" / "My Lane.toml").write_text(MAP)
    assert load_map("my-lane").name == "Lane"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (MAP.replace("name", "nmae"), "nmae: unknown key 'nmae'; did you mean 'name'?"),
        (MAP.replace("1....2", "1...2"), "has 5 cells; expected 6"),
        (MAP.replace("o", "?"), "unknown glyph '?' at [2, 0]"),
        (MAP + "cell_feet = 0", "cell_feet: should be at least 1"),
        ("grid = '" + "." * 251 + "'", "over the limit of 250x250"),
        ("grid = '''\n...", "is not valid TOML"),
        ("grid = '.'\n#" + "x" * 1_000_000, "over the limit of 1 MB"),
        (b"\ngrid = '\xe9'", "line 2: is not UTF-8"),
        (MAP.replace("name = ", "name =\u00a0"), "has a no-break space"),
        (MAP.replace("'Lane'", "\u201cLane\u201d"), "has curly quotes"),
        (f"```toml\n{MAP}```", "Delete the lines that start with ```"),
        ("gird = '...'", "expected 'grid' for a map"),
        (SCENARIO + "levl = 2", "side[2].fighter[1].levl: unknown key 'levl'; did you mean 'level'?"),
        (SCENARIO + "level = 'high'", "side[2].fighter[1].level: should be a whole number, not 'high'"),
        (SCENARIO + "weapons = ['pistl']", "weapons[1]: unknown weapon 'pistl'; did you mean 'pistol'?"),
        (SCENARIO + "armor = 'vets'", "unknown armor 'vets'; did you mean 'vest'?"),
        (SCENARIO + "osr = { hpp = 3 }", "side[2].fighter[1].osr.hpp: unknown key 'hpp'; did you mean 'hp'?"),
        (SCENARIO + "ors = { hp = 3 }", "did you mean 'osr'?"),
        (SCENARIO + 'name = "\\u001b[2J"', "control characters"),
        (SCENARIO.replace("[5, 0]", "[4, 0]"), "side[2].fighter[1].at: [4, 0] is a stone wall"),
        (SCENARIO.replace("[5, 0]", "[6, 0]"), "[6, 0] is off the map"),
        (SCENARIO + "[[side.fighter]]\nat = [5, 0]", "already taken by Side 2 1"),
        (SCENARIO + "[[side.fighter]]\n" * 2, "no free '2' cell"),
        (SCENARIO + "[[side.fighter]]\n" * 199, "over the limit of 200"),
        (SCENARIO.replace("lane.toml", "nowhere.toml"), "map: there is no map file"),
        ('rules = "standart"\n' + SCENARIO, "rules: unknown ruleset 'standart'; did you mean 'standard'?"),
        ('rules = "lane.toml"\n' + SCENARIO, "looks like a map, but a house-rules file was expected"),
        ('extends = "osr"\n[aim]\nbonsu = 1', "aim.bonsu: unknown key 'bonsu'; did you mean 'bonus'?"),
        ('extends = "osr"\n[ricochets]\nenabled = true', "did you mean 'ricochet'?"),
        ('extends = "osr"\n[weapons.pistol]\ndamage = "lots"', "weapons.pistol.damage: should be dice"),
        ('extends = "osr"\n[weapons.smg]\ndamage = "1d3"', "would explode forever"),
        ('extends = "file.toml"', "goes round in a loop"),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_a_mistake_is_named_with_its_file_and_place(write, text, said):
    with pytest.raises(Mistake) as caught:
        check_file(write(text))
    assert said in str(caught.value)
    assert ".toml: " in str(caught.value)


def test_all_of_a_files_unknown_keys_are_reported_at_once(write):
    with pytest.raises(Mistake) as caught:
        check_file(write('extends = "osr"\n[aim]\nbonsu = 1\n[cover]\nhlaf = 1'))
    assert len(str(caught.value).splitlines()) == 2


class TestAutosave:
    def kept(self, seed=0):
        match, autosave = Match.start(deployed("crossroads"), seed), Autosave()
        match.play_out()
        autosave.keep(match)
        return match, autosave

    def test_resume_takes_the_latest_fight_and_leaves_the_other(self):
        _, first = self.kept(1)
        os.utime(first.path, (1, 1))
        self.kept(2)
        assert last_unfinished()[0].saved.seed == 2
        assert read_save(first.path).seed == 1

    def test_a_crash_while_writing_leaves_the_last_save_whole(self, monkeypatch):
        match, autosave = self.kept()
        before = autosave.path.read_bytes()
        match.play(EndTurn(match.view(0).ready[0]))

        def full_disk(descriptor):
            raise OSError(28, "No space left on device")

        monkeypatch.setattr(os, "fsync", full_disk)
        autosave.keep(match)
        assert "No space left" in autosave.trouble
        assert [path.read_bytes() for path in autosave.path.parent.iterdir()] == [before]

    @pytest.mark.parametrize(("change", "said"), [({"format": 99}, "newer gunfight"), ({"checksum": 3}, "is damaged")])
    def test_a_save_that_cannot_be_opened_is_left_as_it_is(self, change, said):
        _, autosave = self.kept()
        autosave.path.write_text(text := json.dumps(json.loads(autosave.path.read_text()) | change))
        with pytest.raises(Mistake, match=said):
            last_unfinished()
        assert autosave.path.read_text() == text


class TestFilesWithBundledNames:
    @pytest.fixture
    def own(self, home):
        def own(name, text):
            (home / name).parent.mkdir(parents=True, exist_ok=True)
            (home / name).write_text(text)

        return own

    @pytest.mark.parametrize("name", ["gritty", "standard", "osr"])
    def test_the_users_rules_win_and_can_extend_the_bundled_ones(self, own, name):
        bundled = load_rules(name)
        own(f"rules/{name}.toml", f'extends = "{name}"\n[aim]\nbonus = 17')
        assert load_rules(name).table == bundled.table | {"aim": bundled.table["aim"] | {"bonus": 17}}
        assert load_rules(f"bundled:{name}") == parent_of(load_rules(name)) == bundled

    def test_a_file_named_after_a_base_can_extend_another(self, own, write):
        printed = gunfight("rules d20 --toml").out
        own("rules/d20.toml", 'extends = "classic"')
        assert load_rules("D20").lineage == ("classic", "d20")
        again = write(gunfight("rules bundled:d20 --toml").out)
        assert load_rules(str(again)).table == load_rules("bundled:d20").table
        assert again.read_text() == printed.replace('"d20"', '"bundled:d20"', 1)

    def test_the_empty_file_that_a_shell_is_about_to_fill_hides_nothing(self, own):
        own("rules/osr.toml", "")
        assert gunfight("rules osr --toml").out.startswith('extends = "osr"')

    def test_the_users_maps_and_scenarios_win(self, own):
        own("maps/crypt.toml", MAP)
        own("scenarios/the-ford.toml", SCENARIO.replace("lane.toml", "crypt"))
        own("maps/teahouse.toml", MAP)
        fields = load_map("crypt"), open_battlefield("the-ford").map, open_battlefield("teahouse").map
        assert [field.name for field in fields] == ["Lane"] * 3
        assert open_battlefield("bundled:teahouse").rules.name == "fengshui"

    def test_bundled_files_and_the_games_own_uses_are_untouched(self, own):
        def everything():
            scenarios = [load_scenario(name) for name in named_files("scenarios")]
            return (
                [(scenario.map, scenario.rules) for scenario in scenarios],
                parent_of(load_rules("bundled:gritty")),
                parent_of(load_rules("bundled:standard")),
                lessons()[0].start().saved.spec,
                duel([{"name": "Doc"}, {"name": "Ike"}]).map,
                gunfight("odds rifle").out,
            )

        before = everything()
        for name in named_files("maps"):
            own(f"maps/{name}.toml", MAP)
        for name in builtin_rules():
            own(f"rules/{name}.toml", 'extends = "bundled:classic"')
        assert everything() == before
