"""Dice whose faces are given in advance, for pinning a rule down."""


class ScriptedDice:
    def __init__(self, faces=()):
        self.left = list(faces)
        self.drawn = 0

    def face(self, sides):
        if not self.left:
            raise LookupError(f"the script has no face left for a d{sides}")
        if not 1 <= self.left[0] <= sides:
            raise ValueError(f"a d{sides} cannot show {self.left[0]}")
        self.drawn += 1
        return self.left.pop(0)
