"""Where the faces of dice come from."""

from typing import Protocol

from numpy.random import PCG64

_BATCH = 256


class DiceSource(Protocol):
    drawn: int

    def face(self, sides: int) -> int: ...


class SeededDice:
    """The same faces for the same seed on every machine. Its whole state is its three arguments."""

    def __init__(self, seed: int, stream: int = 0, drawn: int = 0) -> None:
        self.seed, self.stream, self.drawn = seed, stream, drawn
        # numpy promises that the raw stream is stable across versions; Generator's methods are not.
        self._bits = PCG64([stream, seed]).advance(drawn)
        self._batch: list[int] = []

    def face(self, sides: int) -> int:
        if not self._batch:
            self._batch = self._bits.random_raw(_BATCH).tolist()[::-1]
        self.drawn += 1
        return (self._batch.pop() * sides >> 64) + 1
