"""What is said about a hand-written file that does not load."""

import pytest
from samples import MAP, SCENARIO

from gunfight.data.errors import Mistake
from gunfight.files.checking import check_file
from gunfight.files.disk.folders import named_files


@pytest.mark.parametrize("kind", ["maps", "scenarios", "rules"])
def test_every_bundled_file_passes_its_check(kind):
    paths = named_files(kind).values()
    assert paths
    assert all(check_file(path) for path in paths)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (MAP.replace("name", "nmae"), "nmae: unknown key 'nmae'; did you mean 'name'?"),
        (MAP.replace("1....2", "1...2"), "has 5 cells; expected 6"),
        (MAP.replace("o", "?"), "unknown glyph '?' at [2, 0]"),
        (MAP + "cell_feet = 0", "cell_feet: should be at least 1"),
        ("grid = '" + "." * 251 + "'", "over the limit of 250x250"),
        ("grid = '''\n...", "is not valid TOML"),
        pytest.param("cell_feet = 0x" + "f" * 5000, "has a number that is too long", id="a huge number"),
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
