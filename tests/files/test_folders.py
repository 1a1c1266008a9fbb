"""Finding the user's files and the bundled ones by name."""

import pytest
from commands import gunfight
from samples import MAP, SCENARIO

from gunfight.files.content.battlefields import open_battlefield
from gunfight.files.content.house_rules import builtin_rules, load_rules, parent_of
from gunfight.files.content.maps import load_map
from gunfight.files.content.scenarios import load_scenario
from gunfight.files.content.skirmish import duel
from gunfight.files.disk.folders import named_files
from gunfight.match.tutorial import lessons


def test_files_in_the_users_folder_are_found_by_name(home):
    (home / "maps").mkdir(parents=True)
    (home / "maps" / "My Lane.toml").write_text(MAP)
    assert load_map("my-lane").name == "Lane"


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
