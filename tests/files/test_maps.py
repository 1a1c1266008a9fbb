"""Reading a map."""

import pytest
from samples import MAP

from gunfight.files.content.maps import load_map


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
