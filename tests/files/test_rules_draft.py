import pytest
from arena import armed, deployment
from commands import as_json, gunfight
from screens import playing

from gunfight.data.errors import Mistake
from gunfight.data.tables import as_written, flattened
from gunfight.engine.state.components import Arms
from gunfight.files.content.house_rules import builtin_rules, load_rules, with_settings
from gunfight.files.disk.naming import newest_first
from gunfight.files.editing.rules_draft import RulesDraft
from gunfight.files.saves.format import read_save


@pytest.fixture
def mine(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text('extends = "standard"\n\n# Why.\n[Aim]\nBonus = 1  # low\n')
    return path


def test_a_change_keeps_the_files_comments_and_spelling(mine):
    RulesDraft(mine).set("aim.bonus=7")
    assert mine.read_text() == 'extends = "standard"\n\n# Why.\n[Aim]\nBonus = 7  # low\n'


def test_a_change_that_is_a_mistake_leaves_the_file_alone(mine):
    before = mine.read_text()
    with pytest.raises(Mistake, match=r"aim\.bonus"):
        RulesDraft(mine).set("aim.bonus=lots")
    assert mine.read_text() == before


def test_a_key_taken_out_goes_back_to_the_base(mine):
    (draft := RulesDraft(mine)).reset("aim.bonus")
    assert draft.spec.table == load_rules("standard").table


@pytest.mark.parametrize("rules", builtin_rules())
def test_every_value_can_be_typed_as_it_is_shown_and_a_gun_can_be_copied(rules):
    spec = load_rules(rules)
    plain = {key: value for key, value in flattened(spec.table).items() if "{" not in as_written(value)[:2]}
    assert with_settings(spec, [f"{key}={as_written(value)}" for key, value in plain.items()]).table == spec.table
    draft = RulesDraft.start("My Guns", rules)
    draft.copy_row("weapons.pistol", "Peace Maker")
    (copy,), (original,) = (as_json(f"odds {gun} --rules my-guns") for gun in ("peace-maker", "pistol"))
    assert copy == original | {"weapon": "peace-maker"}


def test_new_rules_never_take_the_name_of_others():
    with pytest.raises(Mistake, match="already"):
        RulesDraft.start("Gritty", "osr")


@pytest.mark.parametrize(
    ("example", "said"), [("gritty", "bullets_each = 3 (was 5)"), ("gunsmith", "(new)"), ("every-twenty", "= true")]
)
def test_the_difference_from_the_base_is_shown(example, said):
    assert said in gunfight("rules --diff", example).out


async def test_the_screen_writes_a_file_and_shows_the_difference():
    async with playing() as player:
        await player.choose("Lab")
        await player.choose("House rules")
        await player.press("enter", *"aim", "space", *"bonus", "enter", "9", "9", "enter")
        assert f"aim.bonus = 99 (was {load_rules('standard').table['aim']['bonus']})" in await player.text()
        await player.press("enter", "x", "enter")
        assert "should be a whole number" in await player.text()
    assert load_rules("my-rules").table["aim"]["bonus"] == 99


async def test_a_fight_reads_its_rules_again_and_a_mistake_leaves_the_old_ones(mine):
    fight = deployment("A....Z", str(mine), ["morale.enabled=false"], {"opening": "surprise"}, "ai", A=armed("pistol"))
    async with playing(fight) as player:
        mine.write_text('extends = "standard"\n[aim]\nbonus = "high"')
        await player.press("H")
        assert "aim.bonus" in await player.text()
        assert player.selection.view.rules.shared.aim.bonus == 1
        mine.write_text('extends = "standard"\n[weapons.pistol]\ncapacity = 2\n[fighter]\nhp = [50]')
        await player.press("H")
        assert "The rules change" in await player.text()
        assert "50/50" in await player.text()
        assert player.selection.view.world.get(player.selection.actor, Arms).held.loaded == 2
        assert not player.selection.view.rules.shared.morale.enabled
    assert read_save(newest_first("autosaves")[0]).spec.table["fighter"]["hp"] == [50]


class TestRows:
    @pytest.mark.parametrize(
        ("rules", "row", "meant"),
        [
            ("osr", "weapons.revolvr", "revolver"),
            ("osr", "weapons.shotgnu", "shotgun"),
            ("standard", "weapons.machinegun", "machine-gun"),
            ("classic", "armors.vesst", "vest"),
            ("dcc", "classes.theif", "thief"),
            ("dcc", "conditions.stunner", "stunned"),
            ("gunsmith", "weapons.deringer", "derringer"),
        ],
    )
    def test_a_new_row_one_slip_from_an_old_one_is_refused(self, mine, rules, row, meant):
        mine.write_text(f'extends = "{rules}"\n[{row}]\norigin = "house"')
        for ran in gunfight("check", mine), gunfight(f"rules {rules} --set {row}.origin=house"):
            assert ran.status == 2
            assert f"{row}: there is no such row; did you mean '{meant}'?" in ran.err

    @pytest.mark.parametrize("row", ["armors.kevlar", "armors.vest2", "criticals.26", "fumbles.15"])
    def test_other_new_rows_need_no_mark(self, mine, row):
        mine.write_text(f'extends = "dcc"\n[{row}]\norigin = "house"')
        assert flattened(load_rules(str(mine)).table)[f"{row}.origin"] == "house"

    def test_a_close_name_can_be_meant(self, mine):
        mine.write_text('extends = "osr"\n[armors.vent]\nnew = true\nac = 2')
        by_settings = with_settings(load_rules("osr"), ["armors.vent.ac=2", "armors.vent.new=true"])
        assert load_rules(str(mine)).table["armors"]["vent"] == by_settings.table["armors"]["vent"] == {"ac": 2}

    def test_a_mark_is_true_or_false(self):
        assert "armors.vest.replace: should be" in gunfight("rules osr --set armors.vest.replace=7").err

    def test_a_merged_row_says_what_it_kept_and_a_replaced_one_keeps_nothing(self, mine):
        mine.write_text('extends = "dcc"\n[criticals.16]\ntext = "a graze"\n')
        assert 'criticals.16 keeps damage = "2d6", prone = true\n' in gunfight("rules --diff", mine).out
        mine.write_text(mine.read_text() + "replace = true")
        assert load_rules(str(mine)).table["criticals"]["16"] == {"text": "a graze"}
        assert "criticals.16.prone = nothing (was true)" in gunfight("rules --diff", mine).out
        assert load_rules("dcc").table["criticals"]["16"]["prone"]

    @pytest.mark.parametrize(
        "rules",
        [
            *builtin_rules(),
            "gunsmith",
            "dcc --set armors.hive.new=true --set fumbles.6.replace=true --set fumbles.6.text=click",
        ],
    )
    def test_every_key_as_it_is_printed_loads_as_the_same_rules(self, mine, rules):
        mine.write_text(printed := gunfight(f"rules --toml {rules}").out, "utf-8")
        assert "[weapons.pistol]" in printed
        assert gunfight("rules --toml", mine).out == printed


class TestKeysThatCanHaveNoEffect:
    def test_a_file_opens_with_a_warning(self, mine):
        mine.write_text('extends = "classic"\n[weapons.knife]\ncapacity = 4')
        said = "warning: weapons.knife.capacity: has no effect"
        checked = gunfight("check", mine)
        assert checked.status == 0
        assert checked.out.index("ok, ") < checked.out.index(said)
        for line in "odds knife --json --rules", "rules --toml":
            ran = gunfight(line, mine)
            assert (ran.status, said in ran.err, said in ran.out) == (0, True, False)
        assert gunfight("rules --set weapons.knife.damage=2d4", mine).status == 0

    def test_a_setting_is_refused_unless_a_fight_was_saved_with_it(self):
        with pytest.raises(Mistake, match=r"assault-rifle\.blast: has no effect"):
            with_settings(load_rules("osr"), ["weapons.assault_rifle.blast=5"])
        saved = with_settings(load_rules("osr"), ["weapons.rifle.blast=5", "armors.vent.ac=1"], from_a_save=True)
        assert saved.table["armors"]["vent"] == {"ac": 1}


def test_a_file_named_after_another_base_does_not_take_that_bases_stats(home):
    (home / "rules").mkdir(parents=True)
    (home / "rules" / "d20.toml").write_text('extends = "osr"')
    ran = gunfight("sim full-moon --rules d20 -n 1 --ai greedy")
    assert ran.status == 0
    assert "stats for d20" in ran.out
