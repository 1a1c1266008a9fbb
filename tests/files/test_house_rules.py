"""Laying a house-rules file over the rules that it extends."""

from gunfight.files.content.house_rules import load_rules


def test_house_rules_merge_tables_and_replace_arrays(write):
    write('extends = "standard"\n[aim]\nbonus = 3\n[weapons."Assault Rifle"]\nrange = [10, 20]', "first.toml")
    figures = load_rules(str(write('extends = "first.toml"\n[aim]\ndamage = 1'))).build().shared
    rifle = figures.weapons["assault-rifle"]
    assert (figures.aim.bonus, figures.aim.damage, figures.aim.attacks) == (3, 1, 2)
    assert (rifle.range, rifle.capacity) == ((10, 20), 30)
