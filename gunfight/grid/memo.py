"""A cache that is bounded in bytes, since a result about a map is as big as the map."""

from collections import OrderedDict
from collections.abc import Hashable
from typing import Any

_SMALL_RESULT_BYTES = 600


class Memo:
    """Results by what they answer. Past its room, those that have gone longest unused are forgotten."""

    def __init__(self, room: int) -> None:
        self.results: OrderedDict[Hashable, Any] = OrderedDict()
        self.room = room
        self.whole: dict[Hashable, Any] = {}
        """Those about the whole board, which are few and always wanted."""

    def keep(self, key: Hashable, result: object) -> None:
        self.results[key] = result
        self.room -= _size_of(result)
        while self.room < 0 and self.results:
            self.room += _size_of(self.results.popitem(last=False)[1])


def _size_of(result: object) -> int:
    return _SMALL_RESULT_BYTES + getattr(result, "nbytes", 0)
