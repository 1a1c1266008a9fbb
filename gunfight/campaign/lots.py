"""A run's chance. Each purpose at each stop has its own stream, so no choice changes what is drawn for another."""

from collections.abc import Iterable
from typing import TypeVar
from zlib import crc32

from gunfight.dice.source import SeededDice

T = TypeVar("T")


class Lots:
    def __init__(self, seed: int, stop: int, purpose: str) -> None:
        self._dice = SeededDice(seed, stream=crc32(f"{stop} {purpose}".encode()))

    def below(self, limit: int) -> int:
        return self._dice.face(limit) - 1

    def happens(self, percent: int) -> bool:
        return self.below(100) < percent

    def shuffled(self, things: Iterable[T]) -> list[T]:
        left = list(things)
        return [left.pop(self.below(len(left))) for _ in range(len(left))]

    def one_of(self, things: Iterable[T]) -> T:
        listed = list(things)
        return listed[self.below(len(listed))]
