"""Every kind of edit, in every layout of a file, comes to what the same edit does to plain tables."""

from copy import deepcopy

import pytest
from layouts import STYLES, comments, laid_out

from gunfight.data.tables import read_table
from gunfight.files.content.house_rules import load_rules
from gunfight.files.content.skirmish import squad
from gunfight.files.editing.draft import Draft
from gunfight.files.editing.rules_draft import RulesDraft
from gunfight.files.editing.toml_editing import rewritten

SEEDS = range(6)

MAP = {"name": "Shed", "cell_feet": 2.5, "grid": '....\n.#".\n....\n'}
SCENARIO = {
    "briefing": 'It\'s "late" # [side] = {',
    "round_limit": 9,
    "map": MAP,
    "side": [
        {
            "name": "Law",
            "goal": {"survive": 3, "protect": "Wyatt"},
            "fighter": [
                {"name": "Wyatt", "at": [0, 0], "weapons": [{"name": "pistol", "reloads": 1}, {"name": "knife"}]},
                {"name": "Doc", "at": [0, 1], "osr": {"ac": 14}},
                {"name": "Virgil", "at": [0, 2], "weapons": ["rifle"]},
            ],
        },
        {"name": "Strays", "fighter": [{"at": [2, 0]}]},
        {"name": "Gang", "goal": {"survive": 5}, "fighter": [{"name": "Ike", "at": [3, 0]}]},
    ],
}
NAMES_ITS_MAP = SCENARIO | {"map": "shed.toml"}
RULES = {
    "extends": "osr",
    "aim": {"bonus": 3},
    "weapons": {"pistol": {"rate": 3, "damage": "1d8"}, "shotgun": {"rate": 1}},
}
GONE = object()
_STANDARD = load_rules("standard").table


def recruit(side, number, at):
    return squad(side, number)[-1] | {"at": at}


# Each edit is followed by what it does to the plain tables, as values under their dotted keys.
SCENARIO_EDITS = [
    (lambda d: d.paint([(1, 0)], "o"), {"map": MAP | {"grid": '.o..\n.#".\n....\n'}}),
    (lambda d: d.resize(5, 3), {"map.grid": '.o...\n.#"..\n.....\n'}),
    (
        lambda d: d.place(None, (1, 2)),
        {"side.3": {"name": "Civilians", "control": "civilian", "fighter": [{"at": [1, 2]}]}},
    ),
    (lambda d: d.place(0, (2, 2)), {"side.0.fighter.3": recruit(0, 4, [2, 2])}),
    (lambda d: d.place(2, (3, 2)), {"side.2.fighter.1": recruit(2, 2, [3, 2])}),
    (
        lambda d: d.change({"name": "O.K. \\ 'Corral'", "round_limit": 12}),
        {"name": "O.K. \\ 'Corral'", "round_limit": 12},
    ),
    (lambda d: d.change({"briefing": None}), {"briefing": GONE}),
    (
        lambda d: d.change({"goal.hold": 2, "personality": "bold"}, 0),
        {"side.0.goal.hold": 2, "side.0.personality": "bold"},
    ),
    (lambda d: d.change({"goal.protect": None}, 0), {"side.0.goal.protect": GONE}),
    (lambda d: d.change({"goal.escape": 1}, 1), {"side.1.goal": {"escape": 1}}),
    (lambda d: d.change({"goal.survive": None}, 2), {"side.2.goal": GONE}),
    (lambda d: d.change({"at": [4, 1], "dex": 15}, 0, 1), {"side.0.fighter.1.at": [4, 1], "side.0.fighter.1.dex": 15}),
    (lambda d: d.change({"weapons": ["smg", {"name": "knife"}]}, 0, 0), {"side.0.fighter.0.weapons.0": "smg"}),
    (lambda d: d.change({"weapons": []}, 0, 2), {"side.0.fighter.2.weapons": []}),
    (lambda d: d.change({"weapons": ["knife"]}, 0, 2), {"side.0.fighter.2.weapons": ["knife"]}),
    (lambda d: d.dismiss((0, 1)), {"side.0.fighter.1": GONE}),
    (lambda d: d.dismiss((0, 0)), {"side.0.fighter.0": GONE}),
    (lambda d: d.dismiss((1, 0)), {"side.1": GONE}),
    (lambda d: d.dismiss((2, 0)), {"side.2": GONE}),
]
MAP_EDITS = [
    (lambda d: d.paint([(0, 0)], "#"), {"grid": '#...\n.#".\n....\n'}),
    (lambda d: d.change({"name": None}), {"name": GONE}),
    (lambda d: d.change({"name": "Barn"}), {"name": "Barn"}),
    (
        lambda d: (d.place(0, (0, 2)), d.place(1, (3, 0))),
        {
            "grid": GONE,
            "cell_feet": GONE,
            "map": {"cell_feet": 2.5, "grid": '#...\n.#".\n....\n'},
            "side": [
                {"name": "Blue", "fighter": [recruit(0, 1, [0, 2])]},
                {"name": "Red", "fighter": [recruit(1, 1, [3, 0])]},
            ],
        },
    ),
]
RULES_EDITS = [
    (lambda d: d.set("weapons.rifle.rate=2"), {"weapons.rifle": {"rate": 2}}),
    (lambda d: d.set("weapons.shotgun.damage=2d4"), {"weapons.shotgun.damage": "2d4"}),
    (lambda d: d.set("Weapons.Pistol.Rate=1"), {"weapons.pistol.rate": 1}),
    (lambda d: d.set("single.explodes=0"), {"single": {"explodes": 0}}),
    (lambda d: d.set("extends=standard"), {"extends": "standard"}),
    (lambda d: d.reset("weapons.pistol.damage"), {"weapons.pistol.damage": GONE}),
    (lambda d: d.reset("weapons.pistol.rate"), {"weapons.pistol": GONE}),
    (lambda d: d.reset("aim.bonus"), {"aim": GONE}),
    (
        lambda d: d.copy_row("weapons.knife", "Bowie's blade"),
        {"weapons.bowie's_blade": {"stand_in": "knife"} | _STANDARD["weapons"]["knife"]},
    ),
    (lambda d: d.copy_row("armors.vest", "Vests"), {"armors": {"vests": {"new": True} | _STANDARD["armors"]["vest"]}}),
    (lambda d: d.copy_row("armors.vest", "Kevlar"), {"armors.kevlar": _STANDARD["armors"]["vest"]}),
]


def apply(changes, table):
    for dotted, value in changes.items():
        *outer, last = (int(key) if key.isdigit() else key for key in dotted.split("."))
        holder = table
        for key in outer:
            holder = holder[key]
        if value is GONE:
            del holder[last]
        elif isinstance(holder, list):
            holder[last : last + 1] = [deepcopy(value)]
        else:
            holder[last] = deepcopy(value)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(
    ("plain", "opened", "edits"),
    [
        pytest.param(SCENARIO, Draft, SCENARIO_EDITS, id="scenario"),
        pytest.param(NAMES_ITS_MAP, Draft, SCENARIO_EDITS[:3], id="named-map"),
        pytest.param(MAP, Draft, MAP_EDITS, id="map"),
        pytest.param(RULES, RulesDraft, RULES_EDITS, id="rules"),
    ],
)
def test_an_edit_is_made_in_every_layout_and_keeps_the_comments(tmp_path, style, plain, opened, edits):
    (tmp_path / "shed.toml").write_bytes(laid_out(MAP, style, 0))
    commented = 0
    for seed in SEEDS:
        (path := tmp_path / "mine.toml").write_bytes(first := laid_out(plain, style, seed))
        expected = deepcopy(plain)
        assert read_table(path) == expected
        commented += bool(comments(path.read_text("utf-8-sig")))
        for edit, changes in edits:
            before = path.read_text("utf-8-sig")
            edit(draft := opened(path))
            if opened is Draft:
                draft.save(path)
            apply(changes, expected)
            after = path.read_text("utf-8-sig")
            assert read_table(path) == expected, before
            takes_out = GONE in changes.values() or any(".weapons" in key for key in changes)
            if not takes_out:
                assert comments(after) == comments(before), before
        opened(path)
        last = path.read_bytes()
        assert last.startswith(b"\xef\xbb\xbf") == first.startswith(b"\xef\xbb\xbf")
        assert last.count(b"\r\n") == (last.count(b"\n") if b"\r\n" in first else 0)
    assert commented


@pytest.mark.parametrize(
    ("before", "wanted", "after"),
    [
        ("a.b.c = 1\nz = 2", {"a": {"b": {"c": 1}, "d": {"e": 3}}, "z": 2}, "a.b.c = 1\na.d.e = 3\nz = 2\n"),
        ("A = { 'B' = 0x10 }  # why\n", {"a": {"b": 16, "c": True}}, "A = { 'B' = 0x10, c = true }  # why\n"),
        ("a = [\n\t1  # one\n]\n", {"a": [1, 2]}, "a = [\n\t1,  # one\n\t2,\n]\n"),
        ("a = [\n  # first\n  1,  # one\n  2,  # two\n]\n", {"a": [2]}, "a = [\n  # first\n  2,  # two\n]\n"),
        (
            "[a.b]\nc = 1\n\n# of d\n[d]\n",
            {"a": {"b": {"c": 1}, "e": {"f": 2}}, "d": {}},
            "[a.b]\nc = 1\n\n[a.e]\nf = 2\n\n# of d\n[d]\n",
        ),
        ("z = 1\n\n[a]\nb = 1  # of b\n\n# of d\n[d]\n", {"z": 1, "d": {}}, "z = 1\n\n# of d\n[d]\n"),
        ("a = 1  # why\n", {"a": True}, "a = true  # why\n"),
    ],
)
def test_what_is_new_is_written_like_its_neighbors_and_nothing_else_moves(before, wanted, after):
    assert rewritten(before, wanted) == after


def test_a_row_with_a_dot_in_its_name_can_be_changed_and_reset():
    (draft := RulesDraft.start("Mine", "osr")).copy_row("weapons.pistol", "Colt .45")
    draft.set("weapons.colt_.45.rate=1")
    assert load_rules("mine").table["weapons"]["colt_.45"]["rate"] == 1
    draft.reset("weapons.colt_.45.stand_in")
    assert "stand_in" not in read_table(draft.path)["weapons"]["colt_.45"]
