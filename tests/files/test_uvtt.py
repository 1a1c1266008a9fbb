"""Small Universal VTT files, in grid squares. Square (x, y) is cell (2x + 1, 2y + 1)."""

import cmath
import json
import random

import pytest
from commands import as_json, gunfight
from drawings import BOX, drawing

from gunfight.files.content.maps import load_map
from gunfight.grid.board import board_of
from gunfight.grid.paths import UNREACHABLE, walking_inches
from gunfight.grid.rooms import rooms_at


@pytest.fixture
def imported(tmp_path):
    def run(*arguments, options="", **more):
        (tmp_path / "in.dd2vtt").write_text(json.dumps(drawing(*arguments, **more)))
        ran = gunfight(f"import --force {options}", tmp_path / "in.dd2vtt", "-o", tmp_path / "out.toml")
        assert ran.status == 0, ran.err
        return load_map(str(tmp_path / "out.toml")).board, ran.out

    return run


def connected(board, *squares):
    start, *others = ((2 * x + 1, 2 * y + 1) for x, y in squares)
    return all(walking_inches(board, (start,))[y, x] < UNREACHABLE for x, y in others)


def shut(board):
    """With its doors and windows walled up."""
    return board_of(tuple(row.replace("+", "#").replace('"', "#") for row in board.rows), board.cell_inches)


def slab(left, top, right, bottom):
    return [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]


def test_walls_doors_and_windows_survive_and_the_map_plays_to_a_finish(imported, tmp_path):
    walls = [BOX, [(5, 1), (5, 2)], [(5, 3), (5, 6)]]
    board, _ = imported(walls, doors=[[(5, 2), (5, 3)]], windows=[[(2, 1), (3, 1)]], options="--walls Brick")
    assert [board[cell].name for cell in ((10, 5), (5, 2), (10, 7))] == ["closed door", "window", "brick wall"]
    assert [room.square_feet for room in rooms_at(board, (10, 5))] == [394, 394]
    assert board.marked("1")
    assert all(walking_inches(board, board.marked("2"))[y, x] < UNREACHABLE for x, y in board.marked("1"))
    assert "round limit" not in as_json("sim -n 1", tmp_path / "out.toml")[0]["ended"]


@pytest.mark.parametrize("wall", [[(2, 1), (7, 6)], [(4.5, 1), (4.5, 6)], [(4.2, 1), (5.9, 3.5), (4.1, 6)]])
def test_no_wall_leaks_though_it_slants_or_runs_through_the_centers_of_squares(imported, wall):
    board, _ = imported([BOX, wall])
    assert not connected(board, (1, 5), (8, 1))
    assert not connected(board, (1, 5), (0, 0))


def test_a_passage_that_misses_every_center_is_widened_and_does_not_leak_into_the_rock(imported):
    cave = [
        (0.9, 1),
        (3, 1),
        (3, 2.7),
        (7, 2.7),
        (7, 1),
        (9.1, 1),
        (9.1, 6),
        (7, 6),
        (7, 3.3),
        (3, 3.3),
        (3, 6),
        (0.9, 6),
    ]
    board, said = imported([[*cave, cave[0]]])
    assert connected(board, (1, 1), (8, 5))
    assert not connected(board, (1, 1), (0, 0))
    assert "Narrow passages, widened: 1" in said


def test_a_door_too_narrow_for_the_grid_is_kept(imported):
    board, _ = imported([BOX, [(5, 1), (5, 2.7)], [(5, 3.2), (5, 6)]], doors=[[(5, 2.7), (5, 3.2)]])
    assert len(board.marked("+")) == 1
    assert connected(board, (1, 1), (8, 5))


def test_widening_makes_no_hole_in_a_wall_near_the_edge_though_a_door_joins_its_two_sides(imported):
    wall = [(3, 5), (1, 5), (1, 0.3), (3.7, 0.3), (4.5, 0.9), (5.3, 0.3), (8, 0.3), (8, 5), (4, 5)]
    board, _ = imported([wall], doors=[[(3, 5), (4, 5)]])
    assert connected(board, (4, 3), (9, 6))
    assert not connected(shut(board), (4, 3), (9, 6))
    assert connected(shut(board), *((x, 0) for x in (1, 2, 3, 5, 6, 7)))


def test_a_door_that_ends_on_a_wall_makes_no_way_through_it(imported):
    walls = [BOX, [(5, 1), (5, 6)], [(1, 3), (4, 3)]]
    board, _ = imported(walls, doors=[[(4, 3), (5, 3)]])
    assert connected(board, (1, 1), (1, 5))
    assert not connected(board, (1, 1), (8, 1))


def jagged_cave(seed):
    """It has a door, a clear middle at square (7, 7), and arms that reach to the map's edge but not its corners."""
    chance = random.Random(seed)
    reaches = [chance.uniform(6, 7.4) if n % 4 in (1, 2) else chance.uniform(2, 3) for n in range(60)]
    rim = [7.5 + 7.5j + cmath.rect(reach, cmath.tau * n / 60) for n, reach in enumerate(reaches)]
    rim = [(point.real, point.imag) for point in rim]
    return {"walls": [rim], "doors": [[rim[-1], rim[0]]], "size": (15, 15)}


def test_no_jagged_cave_leaks_into_the_rock(imported):
    widened = 0
    for seed in range(12):
        board, said = imported(**jagged_cave(seed))
        assert not any(connected(shut(board), (7, 7), corner) for corner in ((0, 0), (0, 14), (14, 0), (14, 14)))
        assert "left shut" not in said
        widened += "widened" in said
    assert widened > 6


@pytest.mark.parametrize("breach", [".", "+"])
def test_widening_that_would_breach_a_wall_is_caught_and_left_out(imported, monkeypatch, breach):
    def dig_carelessly(digger, way, may_take):
        digger.glyphs[3, 2] = breach
        return True

    monkeypatch.setattr("gunfight.files.uvtt.passages._Digger._dig", dig_carelessly)
    board, said = imported([BOX, [(5, 1), (5, 2.7)], [(5, 3.3), (5, 6)]])
    assert not connected(board, (1, 1), (0, 0))
    assert "left shut" in said


@pytest.mark.parametrize(("shift", "thick"), [(0, 0.1), (0.25, 0.2), (0.4, 0.2), (0.48, 0.1), (0.3, 0.45), (0.2, 0.4)])
@pytest.mark.parametrize("drawn_as", ["slabs", "one outline", "two outlines"])
def test_walls_drawn_as_thin_objects_make_a_room_and_lose_no_floor(imported, drawn_as, shift, thick):
    left, top, right, bottom = 1 + shift, 1 + shift, 8 + shift, 5 + shift
    outer, inner = slab(left, top, right + thick, bottom + thick), slab(left + thick, top + thick, right, bottom)
    jambs = [(3, top), (3, top + thick)], [(4, top + thick), (4, top)]
    outlines = {
        "slabs": [
            slab(left, top, 3, top + thick),
            slab(4, top, right, top + thick),
            slab(left, top + thick, left + thick, bottom),
            slab(right, top, right + thick, bottom),
            slab(left, bottom, right + thick, bottom + thick),
        ],
        "one outline": [[*outer[1:], *jambs[0], *inner[:0:-1], *jambs[1]]],
        "two outlines": [outer, inner],
    }[drawn_as]
    door = [(3, top + thick / 2), (4, top + thick / 2)]
    board, said = imported(doors=[door], objects=[*outlines, slab(4.8, 2.8, 6.2, 3.7)])
    assert "open ground" not in said
    assert (len(board.marked("+")), board[11, 7].name) == (1, "crate")
    assert connected(board, *((x, y) for x in range(10) for y in range(7)))
    assert not connected(shut(board), (3, 3), (0, 0))
    assert sum(connected(shut(board), (3, 3), (x, y)) for x in range(10) for y in range(7)) == 7 * 4


def test_a_thin_object_is_furniture_where_the_walls_are_drawn_as_lines(imported):
    board, _ = imported([BOX], objects=[slab(3, 2.8, 7, 3.2)])
    assert board[9, 6].name == "crate"


@pytest.mark.parametrize(
    ("portals", "row"),
    [
        ({"doors": [[(2, 1), (5, 1)]]}, "#+++++#"),
        ({"windows": [[(2, 1), (5, 1)]]}, '#"""""#'),
        ({"doors": [[(2, 1), (3, 1)], [(3, 1), (4, 1)]]}, "#+++###"),
        ({"doors": [[(2, 1), (2.8, 1)], [(3.2, 1), (4, 1)]]}, "#+#+###"),
        ({"doors": [[(2, 1), (3, 1)]], "windows": [[(3, 1), (4, 1)]]}, '#+#"###'),
    ],
)
def test_a_wide_portal_is_one_opening_and_two_apart_keep_their_post(imported, portals, row):
    assert imported([BOX], **portals)[0].rows[2][4:11] == row


def test_a_wall_that_meets_a_wide_window_still_divides_the_rooms(imported):
    board, _ = imported([BOX, [(5, 1), (5, 6)]], windows=[[(4, 1), (6, 1)]])
    assert board.rows[2][8:13] == '#"#"#'


@pytest.mark.parametrize("key", ["lights", "portals", "line_of_sight", "objects_line_of_sight", "image"])
def test_null_stands_for_none_of_them(tmp_path, key):
    written = drawing([BOX]) | {key: None}
    written["resolution"]["map_origin"] = None
    (tmp_path / "in.uvtt").write_text(json.dumps(written))
    assert gunfight("import", tmp_path / "in.uvtt", "-o", tmp_path / "out.toml").status == 0
    assert load_map(str(tmp_path / "out.toml")).board[2, 2].wall == (key != "line_of_sight")


def test_a_cropped_export_is_clipped_and_says_so(imported):
    plain, _ = imported([BOX])
    cropped, said = imported([BOX, [(-30, 2), (-20, 2)]], origin=(40, 17))
    assert cropped.rows == plain.rows
    assert "beyond the map's edge: 1" in said


def test_no_walls_is_open_ground_and_furniture_is_cover(imported):
    board, said = imported(objects=[[(3.8, 2.8), (5.2, 2.8), (5.2, 3.8), (3.8, 3.8)]])
    assert "open ground" in said
    assert board[9, 7].name == "crate"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (json.dumps(drawing(size=(125, 9))), "limit is from 2 to 124"),
        ("{}", "resolution: is required"),
        ("PNG", "JSON"),
    ],
)
def test_a_file_that_cannot_be_imported_gets_a_message(tmp_path, text, said):
    (tmp_path / "in.uvtt").write_text(text)
    assert said in gunfight("import", tmp_path / "in.uvtt", "-o", tmp_path / "out.toml").err


def test_it_does_not_overwrite_unasked(tmp_path):
    (tmp_path / "out.toml").write_text("mine")
    assert "exists already" in gunfight("import x.uvtt -o", tmp_path / "out.toml").err


@pytest.mark.parametrize("output", ["in.uvtt", "sub/../in.uvtt", "new/../in.uvtt", "link.toml"])
def test_it_never_replaces_its_own_input(tmp_path, output):
    (source := tmp_path / "in.uvtt").write_text(text := json.dumps(drawing([BOX])))
    (tmp_path / "sub").mkdir()
    (tmp_path / "link.toml").hardlink_to(source)
    assert "is the file being imported" in gunfight("import --force", source, "-o", tmp_path / output).err
    assert source.read_text() == text
