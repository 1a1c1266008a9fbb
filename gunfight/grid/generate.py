"""Maps made from a seed. One quarter is drawn and mirrored both ways, so no corner is better than another."""

from collections.abc import Callable

from gunfight.dice.source import SeededDice
from gunfight.grid.board import Board, board_of
from gunfight.grid.paths import UNREACHABLE, walking_inches
from gunfight.grid.terrain import Cell

_DEPLOYMENT = [(x, y) for y in range(3) for x in range(3)]
_MAP_STREAM = 99
_LEAST_ROOM = 3
"""The fewest cells of floor between two walls indoors."""


class _Quarter:
    def __init__(self, dice: SeededDice, width: int, height: int) -> None:
        self.dice = dice
        self.width, self.height = width, height
        self.cells = [["."] * width for _ in range(height)]

    def between(self, low: int, high: int) -> int:
        return low + self.dice.face(max(1, high - low + 1)) - 1

    def one_of(self, glyphs: str) -> str:
        return glyphs[self.between(0, len(glyphs) - 1)]

    def is_clear(self, left: int, top: int, right: int, bottom: int) -> bool:
        """Say whether the rectangle and a cell all round it are bare floor, away from the deployment corner."""
        rows = self.cells[max(0, top - 1) : bottom + 2]
        return (left > 3 or top > 3) and all(
            glyph == "." for row in rows for glyph in row[max(0, left - 1) : right + 2]
        )

    def is_an_opening(self, cell: Cell) -> bool:
        x, y = cell
        return 0 <= x < self.width and 0 <= y < self.height and self.cells[y][x] in '+/_"'

    def building(self, left: int, top: int, right: int, bottom: int, wall: str, openings: str) -> None:
        """Draw four walls, and put each of `openings` in one. Walls beyond the quarter are left to the mirroring."""
        xs, ys = range(left, min(right + 1, self.width)), range(max(0, top), min(bottom + 1, self.height))
        edge = [(x, y) for y in ys for x in xs if x in (left, right) or y in (top, bottom)]
        for x, y in edge:
            self.cells[y][x] = wall
        faces = [(x, y) for x, y in edge if (x in (left, right)) != (y in (top, bottom))]
        for opening in openings[: len(faces)]:
            x, y = faces.pop(self.between(0, len(faces) - 1))
            self.cells[y][x] = opening

    def fill(self, left: int, top: int, right: int, bottom: int, glyph: str) -> None:
        for y in range(max(0, top), min(bottom + 1, self.height)):
            for x in range(max(0, left), min(right + 1, self.width)):
                self.cells[y][x] = glyph

    def patches(self, tries: int, width: int, height: int, glyph: str) -> None:
        """Lay rectangles of about this size wherever there is room."""
        for _ in range(tries):
            left, top = self.between(0, self.width - width), self.between(0, self.height - height)
            right, bottom = left + width - self.between(1, 2), top + height - 1
            if self.is_clear(left, top, right, bottom):
                self.fill(left, top, right, bottom, glyph)

    def scatter(self, tries: int, glyphs: str) -> None:
        for _ in range(tries):
            glyph = self.one_of(glyphs)
            x, y = self.between(0, self.width - 2), self.between(0, self.height - 2)
            length = self.between(2, 3) if glyph in "xc&~" else 1
            right, bottom = (x + length - 1, y) if self.between(0, 1) else (x, y + length - 1)
            if right < self.width - 1 and bottom < self.height - 1 and self.is_clear(x, y, right, bottom):
                for row in self.cells[y : bottom + 1]:
                    row[x : right + 1] = glyph * (right - x + 1)

    def whole(self) -> tuple[str, ...]:
        for x, y in _DEPLOYMENT:
            self.cells[y][x] = "1"
        self.cells[-1][-1] = "*"
        top = ["".join(row) + "".join(reversed(row)).replace("1", "3") for row in self.cells]
        return (*top, *(row.replace("1", "4").replace("3", "2") for row in reversed(top)))


def _town(quarter: _Quarter) -> None:
    for _ in range(quarter.width * quarter.height // 3):
        left, top = quarter.between(1, quarter.width - 6), quarter.between(1, quarter.height - 5)
        right, bottom = left + quarter.between(3, 6), top + quarter.between(3, 4)
        if right < quarter.width - 1 and bottom < quarter.height - 1 and quarter.is_clear(left, top, right, bottom):
            quarter.building(left, top, right, bottom, quarter.one_of("==%%#"), '+/""')
    quarter.scatter(quarter.width * quarter.height // 4, "ooxxct&")


def _compound(quarter: _Quarter) -> None:
    width, height = quarter.width, quarter.height
    quarter.building(width - 4, height - 3, width, height, "#", '/"')
    yard = width - quarter.between(7, max(7, width // 2 + 1)), height - quarter.between(5, max(5, height // 2 + 1))
    quarter.building(*yard, width, height, quarter.one_of("%x"), "..x")
    quarter.scatter(width * height // 2, "ooxx&&~!")


def _open_ground(quarter: _Quarter) -> None:
    quarter.scatter(quarter.width * quarter.height // 3, "oxxx&&~")


def _indoors(quarter: _Quarter) -> None:
    _partition(quarter, 0, 0, quarter.width - 1, quarter.height - 1)
    quarter.scatter(quarter.width * quarter.height, "ttoox")


def _partition(quarter: _Quarter, left: int, top: int, right: int, bottom: int) -> None:
    """Cut a stretch of floor in two with a wall that has ways through it, and then each part, while it is large."""
    across = right - left > bottom - top
    if across:
        ends = {x: [(x, top - 1), (x, bottom + 1)] for x in range(left + _LEAST_ROOM, right - _LEAST_ROOM + 1)}
    else:
        ends = {y: [(left - 1, y), (right + 1, y)] for y in range(top + _LEAST_ROOM, bottom - _LEAST_ROOM + 1)}
    lines = [line for line, cells in ends.items() if not any(map(quarter.is_an_opening, cells))]
    if not lines:
        return
    line = lines[quarter.between(0, len(lines) - 1)]
    wall = [(line, y) for y in range(top, bottom + 1)] if across else [(x, line) for x in range(left, right + 1)]
    material = quarter.one_of("==%#")
    for x, y in wall:
        quarter.cells[y][x] = material
    for opening in quarter.one_of("+/_") + quarter.one_of('/_""') * (len(wall) > 4):
        x, y = wall.pop(quarter.between(0, len(wall) - 1))
        quarter.cells[y][x] = opening
    if across:
        _partition(quarter, left, top, line - 1, bottom)
        _partition(quarter, line + 1, top, right, bottom)
    else:
        _partition(quarter, left, top, right, line - 1)
        _partition(quarter, left, line + 1, right, bottom)


def _farm(quarter: _Quarter) -> None:
    """A wooden barn, which bullets go through, in a yard with low walls. Round it are sheds and standing crops."""
    width, height = quarter.width, quarter.height
    left, top = width - quarter.between(3, 4), height - 3
    quarter.building(left, top, width, height, "=", quarter.one_of("/+") + '_"')
    quarter.cells[top + 1][quarter.between(left + 2, width - 1)] = quarter.one_of("o.")
    fence = left - quarter.between(3, 4)
    quarter.fill(fence, top + quarter.between(-1, 0), fence, height - 2, "x")
    shed = quarter.between(5, width - 4)
    if top >= 6 and quarter.between(0, 2):
        quarter.building(shed, -1, shed + 3, 3, quarter.one_of("=%"), '_"')
    quarter.patches(width * height // 10, 4, 2, "&")
    quarter.scatter(width * height // 2, "ooxxc")


def _station(quarter: _Quarter) -> None:
    """Two tracks, with steel wagons that cut the long view down them, and a brick hall on each platform."""
    width, height = quarter.width, quarter.height
    track = height - 3
    quarter.fill(0, track, width, track, "~")
    wagon = quarter.between(2, width - 7)
    quarter.fill(wagon, track, wagon + quarter.between(2, 3), track, "[")
    quarter.fill(width - quarter.between(1, 2), track, width, track, quarter.one_of("[c"))
    hall = quarter.between(5, max(5, width - 6))
    is_one_hall = quarter.between(0, 1)
    quarter.building(hall, -1, width if is_one_hall else hall + 4, max(2, track - 3), "%", '_/""')
    quarter.cells[height - 1][quarter.between(2, width - 7)] = quarter.one_of("o!")
    quarter.cells[height - 1][width - quarter.between(3, 4)] = "o"
    quarter.cells[track - 1][quarter.between(width - 6, width - 3)] = quarter.one_of("ox")
    quarter.scatter(width * height, "oootx")


def _keep(quarter: _Quarter) -> None:
    """A stone hall, in which bullets bounce, inside a curtain wall with slits, gates and breaches."""
    width, height = quarter.width, quarter.height
    left, top = max(4, width - quarter.between(7, 8)), max(2, height - 6)
    quarter.building(left, top, width, height, "#", "::_x")
    quarter.fill(left - 1, top - 1, left, top, "#")
    gate_x, gate_y = (left, height - 1) if quarter.between(0, 1) else (width - 1, top)
    quarter.cells[gate_y][gate_x] = "_"
    quarter.building(width - 3, height - 3 + (height < 9), width, height, "#", '_"')
    quarter.cells[quarter.between(top + 2, height - 2)][left + 2] = "o"
    quarter.scatter(width * height, "ooxx&~")


KINDS: dict[str, Callable[[_Quarter], None]] = {
    "town": _town,
    "compound": _compound,
    "open ground": _open_ground,
    "indoors": _indoors,
    "farm": _farm,
    "station": _station,
    "keep": _keep,
}


def generate(kind: str, seed: int, width: int = 26, height: int = 18) -> Board:
    """Make a map on which every standable cell can be walked to. The size should be even, and at least 20x14."""
    dice = SeededDice(seed, _MAP_STREAM)
    while True:
        quarter = _Quarter(dice, width // 2, height // 2)
        KINDS[kind](quarter)
        board = board_of(quarter.whole())
        if (walking_inches(board, ((0, 0),))[board.layer("standable")] < UNREACHABLE).all():
            return board
