"""The numpy geometry against plain loops over exact fractions, and against small drawn cases."""

import random
from collections import Counter
from fractions import Fraction
from itertools import pairwise, product

import numpy as np
import pytest

from gunfight.grid.board import board_of, cells_of
from gunfight.grid.bounces import bounce
from gunfight.grid.field_of_view import field_of_view, seen_by_any
from gunfight.grid.generate import generate
from gunfight.grid.lines import fly
from gunfight.grid.paths import UNREACHABLE, routes, step_inches, walking_inches, way
from gunfight.grid.rooms import rooms_at
from gunfight.grid.sightlines import UNSEEN, sightlines
from gunfight.grid.templates import arc, blast, cone
from gunfight.grid.terrain import NEIGHBORS, Cover

HALF = Fraction(1, 2)


def board(grid, cell_inches=60):
    return board_of(tuple(grid.split()), cell_inches)


def boards(count=25, most=10):
    """The same random boards every time, each with a cell to look from. The first three are one cell thin."""
    chance = random.Random(0)
    sizes = [(1, 1), (1, most), (most, 1)]
    sizes += [(chance.randint(2, most), chance.randint(2, most)) for _ in range(count - len(sizes))]
    for width, height in sizes:
        field = board_of(tuple("".join(chance.choices("......##o&:+", k=width)) for _ in range(height)))
        yield field, chance.choice(cells(field))


def cells(field):
    return list(product(range(field.width), range(field.height)))


def crosses(start, end, cell):
    enter, leave = Fraction(0), Fraction(1)
    for a, b, c in zip(start, end, cell, strict=True):
        if a != b:
            low, high = sorted(((c - HALF - a) / (b - a), (c + HALF - a) / (b - a)))
            enter, leave = max(enter, low), min(leave, high)
        elif a != c:
            return False
    return enter < leave


def slowly_sees(field, start, end):
    (ax, ay), (bx, by) = start, end
    box = list(product(range(min(ax, bx), max(ax, bx) + 1), range(min(ay, by), max(ay, by) + 1)))
    if any(field[cell].opaque and cell not in (start, end) and crosses(start, end, cell) for cell in box):
        return False
    for x, y in box:
        if (x + 1, y + 1) in box and (2 * (x - ax) + 1) * (by - ay) == (2 * (y - ay) + 1) * (bx - ax):
            beside = [(x + 1, y), (x, y + 1)] if (bx - ax) * (by - ay) > 0 else [(x, y), (x + 1, y + 1)]
            if all(field[cell].opaque for cell in beside):
                return False
    return True


def slow_cover(field, shooter, target):
    dx, dy = shooter[0] - target[0], shooter[1] - target[1]
    best = Cover.NONE
    for x, y in NEIGHBORS:
        cell = target[0] + x, target[1] + y
        if cell in field and cell != shooter and (dx - x) ** 2 + (dy - y) ** 2 < dx * dx + dy * dy:
            corners = [(x + i) * dy - (y + j) * dx for i, j in product((-HALF, HALF), repeat=2)]
            near = 9 * min(corner**2 for corner in corners) <= dx * dx + dy * dy
            if crosses(shooter, target, cell) or near:
                best = max(best, field[cell].cover)
    return best


def test_sight_and_cover_agree_with_a_plain_loop():
    sight, covers = Counter(), set()
    for field, origin in boards():
        around = field_of_view(field, origin)
        for cell in cells(field):
            assert around.sees(cell) == slowly_sees(field, origin, cell)
            assert around.cover(cell) == slow_cover(field, origin, cell)
            assert around.cover_here[cell[::-1]] == slow_cover(field, cell, origin)
            sight[around.sees(cell)] += 1
            covers.add(around.cover(cell))
    assert min(sight[True], sight[False]) >= 100
    assert covers == set(Cover)


@pytest.mark.parametrize(("a_down", "b_down"), [(False, False), (False, True), (True, True)])
def test_a_sees_b_exactly_when_b_sees_a(a_down, b_down):
    sight = Counter()
    for field, _ in boards():
        for a, b in product(cells(field), repeat=2):
            there = field_of_view(field, a).sees(b, down_here=a_down, down_there=b_down)
            assert there == field_of_view(field, b).sees(a, down_here=b_down, down_there=a_down)
            sight[there] += 1
    assert min(sight[True], sight[False]) >= 1000


def test_no_aim_bends_a_shot_round_a_corner():
    """Whatever is aimed at, a bullet that pierces nothing stops at the first wall on that very line."""
    reached = Counter()
    for field, origin in boards():
        for aim in set(cells(field)) - {origin}:
            flight = fly(field, origin, aim, 0)
            assert flight.reaches == slowly_sees(field, origin, aim)
            far = tuple(o + 20 * (a - o) for o, a in zip(origin, aim, strict=True))
            assert all(crosses(origin, far, cell) and not field[cell].opaque for cell in flight.cells[:-1])
            reached[flight.reaches] += 1
    assert min(reached[True], reached[False]) >= 100


def test_sight_is_right_on_a_map_that_needs_many_words():
    rows = ["".join("#" if (7 * x + 13 * y) % 97 == 0 else "." for x in range(101)) for y in range(67)]
    field = board_of(tuple(rows))
    for origin in (3, 2), (99, 1), (50, 66):
        around = field_of_view(field, origin)
        assert all(around.sees(cell) == fly(field, origin, cell, 0).reaches for cell in cells(field) if cell != origin)


def test_sight_ends_at_80_cells():
    around = field_of_view(board("." * 90), (0, 0))
    assert (around.sees((80, 0)), around.sees((81, 0))) == (True, False)


def test_two_diagonal_walls_block_and_one_does_not():
    assert not field_of_view(board(".# #."), (0, 0)).sees((1, 1))
    assert field_of_view(board(".# .."), (0, 0)).sees((1, 1))


def test_down_behind_low_cover_is_hidden_only_across_it():
    field = board("....o. ...... ......")
    assert not field_of_view(field, (0, 0)).sees((5, 0), down_there=True)
    assert field_of_view(field, (0, 0)).sees((5, 0))
    assert field_of_view(field, (5, 2)).sees((5, 0), down_there=True)


def test_brush_covers_but_does_not_hide():
    around = field_of_view(board("....&."), (0, 0))
    assert around.cover((5, 0)) is Cover.SOFT
    assert around.sees((5, 0), down_there=True)


def test_range_is_between_centers_and_rounded_up():
    assert board("..... .....").feet((0, 0), (4, 0)) == 20
    assert board("..... .....").feet((0, 0), (1, 1)) == 8
    assert board("..... .....", cell_inches=30).feet((0, 0), (4, 0)) == 10


@pytest.mark.parametrize(
    ("grid", "goal", "feet"),
    [
        (".. ..", (1, 1), 7.5),
        (".# ..", (1, 1), 10),
        (".~.", (2, 0), 15),
        (".o.", (2, 0), 15),
        (".+.", (2, 0), 10),
    ],
)
def test_what_steps_cost(grid, goal, feet):
    assert routes(board(grid), (0, 0), 600, ()).stops[goal] == 12 * feet


@pytest.mark.parametrize("grid", [".# #.", ".:. .!."])
def test_there_is_no_way_between_diagonal_walls_or_through_a_slit(grid):
    field = board(grid)
    assert (field.width - 1, 1) not in routes(field, (0, 0), 6000, ()).stops


def test_an_arc_includes_its_edges():
    swept = cells_of(arc(board("... ... ... ... ..."), (0, 2), (2, 2), 90))
    assert set(swept) == {(1, 1), (1, 2), (1, 3), (2, 0), (2, 1), (2, 2), (2, 3), (2, 4)}


def test_a_cone_and_a_blast_stop_at_their_reach_and_at_walls():
    assert cells_of(cone(board("......."), (0, 0), (1, 0), 30, 15)) == ((1, 0), (2, 0), (3, 0))
    assert cells_of(blast(board("..#....."), (3, 0), 15)) == ((2, 0), (3, 0), (4, 0), (5, 0), (6, 0))


def test_a_room_is_enclosed_floor_with_its_doorways():
    field = board('...... .##"#. .#../. .####.')
    (room,) = rooms_at(field, (2, 2))
    assert set(room.cells) == {(2, 2), (3, 2), (4, 2)}
    assert room.square_feet == 50
    assert rooms_at(field, (0, 0)) == []


def test_a_room_is_hard_when_most_walls_stop_this_bullet():
    (room,) = rooms_at(board("%%%% %..% %%%%"), (1, 1))
    assert (room.is_hard(4), room.is_hard(24)) == (True, False)
    (shed,) = rooms_at(board("==== #..# ===="), (1, 1))
    assert not shed.is_hard(1)


def test_a_bounce_mirrors_the_line():
    path = bounce(board("####### ....... ....... ......."), (0, 2), (3, 0), 4)
    assert path.before == ((1, 2), (1, 1), (2, 1), (3, 1))
    assert path.after == ((4, 1), (5, 1), (5, 2), (6, 2))


@pytest.mark.parametrize(
    ("grid", "start"),
    [
        ("####### ....... ....... .......", (2, 3)),
        ("####... ....... .......", (0, 2)),
        ("======= ....... .......", (0, 2)),
    ],
    ids=["too steep", "at a corner", "not hard"],
)
def test_nothing_bounces(grid, start):
    assert bounce(board(grid), start, (3, 0), 1) is None


def test_sight_between_crowds_agrees_with_each_outlook():
    sight = Counter()
    for seed in range(25):
        board, chance = generate("town", seed, 30, 20), random.Random(seed)
        people = [(cell, chance.random() < 0.5) for cell in chance.sample(cells_of(board.layer("standable")), 60)]
        for cell, down in people[:10]:
            slowly = [field_of_view(board, cell).sees(at, down_here=down, down_there=low) for at, low in people]
            assert seen_by_any(board, [(cell, down)], people) == slowly
            assert seen_by_any(board, [(cell, down)], people[:20]) == slowly[:20]  # A few are worked out another way.
            sight.update(slowly)
    assert min(sight[True], sight[False]) >= 1000


@pytest.mark.parametrize("seed", range(25))
def test_the_wave_over_a_whole_map_agrees_with_the_search_from_one_cell(seed):
    board = generate("town", seed, 30, 20)
    inches, found = walking_inches(board, ((0, 0),)), routes(board, (0, 0), 10**6, ()).stops
    assert {cell: inches[cell[::-1]] for cell in cells_of((inches < UNREACHABLE) & board.layer("standable"))} == found
    steps = pairwise([(0, 0), *way(board, (0, 0), (29, 19))])
    assert sum(step_inches(board, *step) for step in steps) == found[29, 19]


def test_only_the_latest_maps_keep_what_was_worked_out_even_if_older_ones_are_still_in_use():
    boards = [generate("town", seed) for seed in range(60)]
    for held in boards:
        assert field_of_view(held, (0, 0)) is field_of_view(held, (0, 0))
    assert [bool(held.memo) for held in boards] == [False] * 12 + [True] * 48


@pytest.mark.parametrize("kind", ["town", "indoors"])
def test_sightlines_agree_with_the_field_of_view_from_every_cell(kind):
    board = generate(kind, 3, 20, 14)
    cells = np.arange(board.width * board.height)
    lines = sightlines(board, cells[:, None], cells)
    for index in cells.tolist():
        around = field_of_view(board, board.cell_at(index))
        assert (lines.feet[index] == around.feet.ravel()).all()
        for down in False, True:
            expected = np.where(around.seen(down_there=down), around.cover_there, UNSEEN)
            assert (lines.cover[int(down), index] == expected.ravel()).all()
