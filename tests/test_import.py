"""Small Universal VTT files, in grid squares. Square (x, y) is cell (2x + 1, 2y + 1)."""

import json

import pytest
from commands import as_json, gunfight

from gunfight.files.maps import load_map
from gunfight.grid.paths import UNREACHABLE, walking_inches
from gunfight.grid.rooms import rooms_at

BOX = [(1, 1), (9, 1), (9, 6), (1, 6), (1, 1)]


def points(pairs, origin=(0, 0)):
    return [{"x": x + origin[0], "y": y + origin[1]} for x, y in pairs]


def drawing(walls=(), doors=(), windows=(), objects=(), origin=(0, 0), size=(10, 7)):
    portals = [{"bounds": points(p, origin), "closed": p in doors} for p in (*doors, *windows)]
    return {
        "resolution": {"map_origin": points([origin])[0], "map_size": points([size])[0]},
        "line_of_sight": [points(wall, origin) for wall in walls],
        "objects_line_of_sight": [points(outline, origin) for outline in objects],
        "portals": portals,
    }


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


def test_walls_doors_and_windows_survive_and_the_map_plays_to_a_finish(imported, tmp_path):
    walls = [BOX, [(5, 1), (5, 2)], [(5, 3), (5, 6)]]
    board, _ = imported(walls, doors=[[(5, 2), (5, 3)]], windows=[[(2, 1), (3, 1)]], options="--walls Brick")
    assert [board[cell].name for cell in ((10, 5), (5, 2), (10, 7))] == ["closed door", "window", "brick wall"]
    assert [room.square_feet for room in rooms_at(board, (10, 5))] == [394, 394]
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
