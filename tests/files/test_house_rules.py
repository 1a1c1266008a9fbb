"""Laying a house-rules file over the rules that it extends."""

import pytest

from gunfight.data.errors import FileMistake
from gunfight.files.content.house_rules import load_rules


def test_house_rules_merge_tables_and_replace_arrays(write):
    write('extends = "standard"\n[aim]\nbonus = 3\n[weapons."Assault Rifle"]\nrange = [10, 20]', "first.toml")
    figures = load_rules(str(write('extends = "first.toml"\n[aim]\ndamage = 1'))).build().shared
    rifle = figures.weapons["assault-rifle"]
    assert (figures.aim.bonus, figures.aim.damage, figures.aim.attacks) == (3, 1, 2)
    assert (rifle.range, rifle.capacity) == ((10, 20), 30)


def test_rules_are_built_once_and_again_after_any_edit(write):
    def built(bonus):
        return load_rules(str(write(f'extends = "osr"\n[aim]\nbonus = {bonus}'))).build()

    assert built(1) is built(1)
    assert (built(3).shared.aim.bonus, built(1).shared.aim.bonus) == (3, 1)
    with pytest.raises(FileMistake, match="bonus"):
        built("1.5")
