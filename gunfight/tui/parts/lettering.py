"""Big letters, for the title and for the verdict of a fight."""

_SHEET = """
A      B      C      D      E      F      G      H      I
.####. #####. .####. #####. ###### ###### .####. ##..## ####
##..## ##..## ##..## ##..## ##...# ##...# ##..## ##..## .##.
##..## ##..## ##.... ##..## ##.... ##.... ##.... ##..## .##.
###### #####. ##.... ##..## ####.. ####.. ##.### ###### .##.
##..## ##..## ##.... ##..## ##.... ##.... ##..## ##..## .##.
##..## ##..## ##.... ##..## ##.... ##.... ##..## ##..## .##.
##..## ##..## ##..## ##..## ##...# ##.... ##..## ##..## .##.
##..## #####. .####. #####. ###### ##.... .##### ##..## ####

L      N       O      R      T      U      V      W       Y
####.. ##...## .####. #####. ###### ##..## ##..## ##...## ##..##
.##... ###..## ##..## ##..## #.##.# ##..## ##..## ##...## ##..##
.##... ####.## ##..## ##..## ..##.. ##..## ##..## ##...## ##..##
.##... ##.#### ##..## #####. ..##.. ##..## ##..## ##.#.## .####.
.##... ##..### ##..## ##.##. ..##.. ##..## ##..## ####### ..##..
.##... ##...## ##..## ##..## ..##.. ##..## ##..## ####### ..##..
.##..# ##...## ##..## ##..## ..##.. ##..## .####. ###.### ..##..
###### ##...## .####. ##..## .####. .####. ..##.. ##...## .####.
"""
_COLUMNS = (
    column for block in _SHEET.strip().split("\n\n") for column in zip(*map(str.split, block.splitlines()), strict=True)
)
_LETTERS = {name: rows for name, *rows in _COLUMNS} | {" ": [".."] * 8}


def in_big_letters(word: str, scale: int = 1, *, ascii_only: bool = False) -> list[str]:
    """Lines of text. A dot is `scale` columns wide, and as many half lines tall."""
    dots = [".".join(row) for row in zip(*(_LETTERS[letter] for letter in word.upper()), strict=True)]
    grown = ["".join(dot * scale for dot in row) for row in dots for _ in range(scale)]
    halves = dict(zip(("..", "#.", ".#", "##"), ' "m#' if ascii_only else " ▀▄█", strict=True))
    pairs = zip(grown[::2], grown[1::2], strict=True)
    return ["".join(halves[top + bottom] for top, bottom in zip(*pair, strict=True)) for pair in pairs]
