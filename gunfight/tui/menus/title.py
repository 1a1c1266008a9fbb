"""The picture over a menu: its title, and two gunfighters in a street at sundown."""

from itertools import groupby
from math import hypot

from gunfight.tui.parts.lettering import in_big_letters
from gunfight.tui.parts.text import Row, Span

Dots = list[list[str]]
"""Colors, with two dots to each line of the terminal."""

_SALOON = """
    ....######........
    ..##########......
    ..##########......
    ..#oo####oo#......
    ..#oo####oo#......
    ..##########..#...
    #############.#.#.
    ..##########..###.
    ###oo#..#oo#...#..
    ###oo#..#oo#...#..
    ######..####...#..
    ######..####...#..
"""
_CHURCH = """
    ..........#.......
    .........###......
    ..........#.......
    .........###......
    ........#####.....
    ........##o##.....
    ........##o##..##.
    .#....############
    .#.#.#############
    ####..#o#####o##o#
    .#....#o##.##o##o#
    .#....####.#######
"""
_GUNFIGHTER = """
    ..###.....
    #######...
    ..###.....
    ..##......
    .########*
    #####..#..
    #.###.....
    ..###.....
    ..#.##....
    .##..#....
    .#...#....
    .##..##...
"""
_SKIES = {
    True: ("page", "room-paper", "enemy-paper", "warn"),
    False: ("page", "reach", "zone-paper", "fire-paper"),
}
_INKS = {
    True: {"#": "page", "o": "key", "*": "bright", "sun": "key+key+bright"},
    False: {"#": "text-plain+wood", "o": "fire-paper", "*": "bad", "sun": "lit"},
}
"""For a dark theme, and for a light one."""
_SHADES = 10
_NAME_WIDTH, _STREET_WIDTH, _STREET_LINES = 56, 72, 6
"""What they take at the smallest scale."""


def title_picture(title: str, width: int, height: int, *, dark: bool, ascii_only: bool) -> list[Row]:
    name = in_big_letters(title, max(1, min(width // _NAME_WIDTH, height // 9)), ascii_only=ascii_only)
    scale = max(1, min(width // _STREET_WIDTH, (height - len(name) - 3) // _STREET_LINES))
    dots = _sundown(width, 2 * height, scale, dark)
    if not (ascii_only and scale % 2):  # Without half blocks, every other row of dots would be lost.
        _build_the_street(dots, width, scale, _INKS[dark])
    first = max(0, (height - len(name) - _STREET_LINES * scale + 1) // 2)
    rows = []
    for line in range(height):
        letters = name[line - first].center(width) if 0 <= line - first < len(name) else " " * width
        cells = [_cell(*dot, ascii_only) for dot in zip(letters, dots[2 * line], dots[2 * line + 1], strict=False)]
        rows.append(
            [Span("".join(glyph for glyph, _ in run), ink) for ink, run in groupby(cells, lambda cell: cell[1])]
        )
    return rows


def _cell(letter: str, top: str, bottom: str, ascii_only: bool) -> tuple[str, str]:
    if letter != " ":
        return letter, "key on key" if letter == "█" else f"key on {top}"  # Some fonts leave gaps between blocks.
    return (" ", f"on {bottom}") if top == bottom or ascii_only else ("▀", f"{top} on {bottom}")


def _sundown(width: int, height: int, scale: int, dark: bool) -> Dots:
    inks, middle = _INKS[dark], width // 2
    dots = [[_sky(_SKIES[dark], y // 2 * 2 / height)] * width for y in range(height)]
    radius = 8 * scale
    for up in range(min(radius, height)):
        for x in range(max(0, middle - radius), min(width, middle + radius)):
            if hypot(x + 0.5 - middle, up + scale) < radius:
                dots[-1 - up][x] = inks["sun"]
    return dots


def _build_the_street(dots: Dots, width: int, scale: int, inks: dict[str, str]) -> None:
    middle, apart = width // 2, 8 * scale + width // 40
    inset = max(0, middle - apart - 28 * scale) // 3
    for sprite, left, flipped in (
        (_SALOON, inset, False),
        (_CHURCH, width - inset - 18 * scale, False),
        (_GUNFIGHTER, middle - apart - 10 * scale, False),
        (_GUNFIGHTER, middle + apart, True),
    ):
        _stand(dots, [row[::-1] if flipped else row for row in sprite.split()], left, scale, inks)


def _sky(colors: tuple[str, ...], down: float) -> str:
    """A mix of the two colors that lie either side of this share of the way down."""
    above, parts = divmod(int(down * (len(colors) - 1) * _SHADES), _SHADES)
    return "+".join([colors[above]] * (_SHADES - parts) + [colors[above + 1]] * parts)


def _stand(dots: Dots, sprite: list[str], left: int, scale: int, inks: dict[str, str]) -> None:
    """On the ground. Whatever lies off the picture is left out."""
    grown = ["".join(dot * scale for dot in row) for row in sprite for _ in range(scale)]
    for line, row in zip(reversed(dots), reversed(grown), strict=False):
        for x, dot in enumerate(row, left):
            if dot in inks and 0 <= x < len(line):
                line[x] = inks[dot]
