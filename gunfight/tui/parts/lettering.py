"""Big letters, for the title and for the verdict of a fight."""

_SHEET = """
A      C      D      E      F      G      H      I    N       O      R      T      U      V      W       Y
.####. .####. #####. ###### ###### .####. ##..## #### ##...## .####. #####. ###### ##..## ##..## ##...## ##..##
##..## ##..## ##..## ##...# ##...# ##..## ##..## .##. ###..## ##..## ##..## #.##.# ##..## ##..## ##...## ##..##
##..## ##.... ##..## ##.... ##.... ##.... ##..## .##. ####.## ##..## ##..## ..##.. ##..## ##..## ##...## ##..##
###### ##.... ##..## ####.. ####.. ##.### ###### .##. ##.#### ##..## #####. ..##.. ##..## ##..## ##.#.## .####.
##..## ##.... ##..## ##.... ##.... ##..## ##..## .##. ##..### ##..## ##.##. ..##.. ##..## ##..## ####### ..##..
##..## ##.... ##..## ##.... ##.... ##..## ##..## .##. ##...## ##..## ##..## ..##.. ##..## ##..## ####### ..##..
##..## ##..## ##..## ##...# ##.... ##..## ##..## .##. ##...## ##..## ##..## ..##.. ##..## .####. ###.### ..##..
##..## .####. #####. ###### ##.... .##### ##..## #### ##...## .####. ##..## .####. .####. ..##.. ##...## .####.
"""
_NAMES, *_ROWS = (line.split() for line in _SHEET.strip().splitlines())
_LETTERS = {name: [row[place] for row in _ROWS] for place, name in enumerate(_NAMES)} | {" ": [".."] * len(_ROWS)}


def in_big_letters(word: str, scale: int = 1, *, ascii_only: bool = False) -> list[str]:
    """Lines of text. A dot is `scale` columns wide, and as many half lines tall."""
    dots = [".".join(row) for row in zip(*(_LETTERS[letter] for letter in word.upper()), strict=True)]
    grown = ["".join(dot * scale for dot in row) for row in dots for _ in range(scale)]
    halves = dict(zip(("..", "#.", ".#", "##"), ' "m#' if ascii_only else " ▀▄█", strict=True))
    pairs = zip(grown[::2], grown[1::2], strict=True)
    return ["".join(halves[top + bottom] for top, bottom in zip(*pair, strict=True)) for pair in pairs]
