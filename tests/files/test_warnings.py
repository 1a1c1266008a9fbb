"""What `check` says of a scenario that opens, but asks for what can never happen."""

import pytest
from commands import gunfight

from gunfight.files.checking import warnings_about
from gunfight.files.content.battlefields import open_battlefield
from gunfight.files.disk.folders import named_files


@pytest.fixture
def warned(tmp_path):
    def warned(grid="1*..2", top="", ours="", theirs="", fighter=""):
        sides = f'[[side]]\n{ours}\nfighter = [{{ {fighter} }}]\n[[side]]\nname = "Them"\n{theirs}\nfighter = [{{}}]'
        (path := tmp_path / "fight.toml").write_text(f'map = {{ grid = "{grid}" }}\n{top}\n{sides}')
        ran = gunfight("check", path)
        assert ran.status == 0, ran.err
        assert open_battlefield(str(path)).name == "fight"
        first, *rest = ran.out.splitlines()
        assert ": ok, " in first
        return "\n".join(line.removeprefix(f"{path}: warning: ") for line in rest)

    return warned


@pytest.mark.parametrize("kind", ["scenarios", "rules"])
def test_no_bundled_file_gets_a_warning(kind):
    paths = named_files(kind).values()
    assert paths
    assert [warning for path in paths for warning in warnings_about(path)] == []


def test_a_mounted_gun_needs_its_tripod_even_when_it_is_not_in_hand(warned):
    said = warned(top='rules = "d20"', fighter='name = "Moe", weapons = ["pistol", "heavy-machine-gun"]')
    assert said.startswith("side[1].fighter[1].weapons: Moe can never use the heavy-machine-gun.")
    assert "tripod" in said
    assert not warned(top='rules = "d20"', fighter='weapons = [{ name = "heavy-machine-gun", fittings = ["tripod"] }]')


def test_spare_weapons_get_no_warning(warned):
    assert not warned(fighter='weapons = ["pistol", "rifle", "grenade", "grenade", "knife", "knife"]')


@pytest.mark.parametrize(
    ("parts", "said"),
    [
        ({"top": "round_limit = 4", "ours": "goal = { hold = 5 }"}, "hold: can never be met: it takes 5 rounds"),
        ({"ours": "goal = { survive = 51 }"}, "round_limit ends the fight after round 50"),
        ({"ours": "goal = { hold = 4 }", "theirs": "goal = { survive = 3 }"}, "Them wins by surviving round 3"),
        ({"grid": "*#1..2", "ours": "goal = { escape = 1 }"}, "only 0 of the side can reach the place"),
        ({"grid": "*#1..2", "ours": "goal = { hold = 1 }"}, "nobody of the side can reach the place"),
        ({"grid": "12" + "." * 99 + "*", "top": "round_limit = 3", "ours": "goal = { hold = 3 }"}, "in time to hold"),
        ({"ours": "goal = { at = [[2, 0]] }"}, "goal.at: has no effect without hold or escape"),
        ({"grid": "1..2", "top": "objective = true"}, "objective: has no effect"),
    ],
)
def test_a_goal_that_can_never_be_met(warned, parts, said):
    assert said in warned(**parts)


@pytest.mark.parametrize("goal", ["hold = 4", "survive = 4", "escape = 1"])
def test_a_goal_that_can_just_be_met_gets_no_warning(warned, goal):
    assert not warned(top="round_limit = 4", ours=f"goal = {{ {goal} }}")
