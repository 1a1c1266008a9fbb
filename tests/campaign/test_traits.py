import pytest
from arena import Arena
from campaigning import road

from gunfight.data.tables import as_written, flattened
from gunfight.engine.state.components import Turn

NEAR, FAR, IN_COVER = "A..Z", "A.......Z", "A..oZ"


def arena(grid, trait, who, value):
    written = road().written
    rule = written.traits.get(trait, written.wounds)
    settings = [
        f"{key}={as_written(one)}" for key, one in flattened({"stats": {trait: 0}, "rule": {trait: rule}}).items()
    ]
    made = Arena(grid, "osr", settings, **{who: {trait: value}})
    made.until("A")
    return made


@pytest.mark.parametrize(
    ("trait", "who", "grid", "bonus"),
    [
        ("deadeye", "A", FAR, 3),
        ("deadeye", "A", NEAR, None),
        ("planted", "A", NEAR, 3),
        ("hunter", "A", NEAR, 3),
        ("hunter", "A", IN_COVER, None),
        ("wary", "Z", IN_COVER, -3),
        ("wary", "A", IN_COVER, None),
        ("wounds", "A", NEAR, -2),
    ],
)
def test_a_trait_changes_the_roll_as_it_says(trait, who, grid, bonus):
    assert arena(grid, trait, who, 1).modifiers("A", "Z")[0].get(trait) == bonus


@pytest.mark.parametrize(
    ("trait", "who", "grid", "more"),
    [("frugal", "A", FAR, 2), ("brutal", "A", NEAR, 4), ("brutal", "A", FAR, 0), ("tough", "Z", NEAR, -1)],
)
def test_a_trait_changes_the_damage_as_it_says(trait, who, grid, more):
    arenas = (arena(grid, trait, who, value) for value in (0, 1))
    plain, changed = (one.forecast("A", "Z", shots=1).odds_for(one.ids["Z"]) for one in arenas)
    assert (changed.mean_damage - plain.mean_damage) / plain.hit == pytest.approx(more)


def test_the_fleet_move_ten_feet_farther():
    plain, fleet = (arena(FAR, "fleet", "A", value) for value in (0, 1))
    assert [one.world.get(one.ids["A"], Turn).inches // 12 for one in (plain, fleet)] == [30, 40]


@pytest.mark.parametrize(("trait", "who"), [("frugal", "A"), ("tough", "Z")])
def test_the_log_of_a_damage_trait_names_who_hit_whom(trait, who):
    made = arena(NEAR, trait, who, 1)
    made.attack("A", "Z", shots=1, dice=[15, 3])
    assert made.text()[-1].startswith(f"{trait.title()} (A hits Z): ")
