"""A cache that is bounded in bytes, since a result about a map is as big as the map."""

from collections import deque
from collections.abc import Hashable
from typing import Any

_SMALL_RESULT_BYTES = 600


class Memo(dict[Hashable, Any]):
    """Results by what they answer. Past its room, the oldest are forgotten, unless they were kept for good."""

    def __init__(self, room: int) -> None:
        self._room, self._used, self._sizes = room, 0, deque[tuple[Hashable, int]]()

    def keep(self, key: Hashable, result: object, *, for_good: bool) -> None:
        self[key] = result
        if not for_good:
            self._sizes.append((key, size := _SMALL_RESULT_BYTES + getattr(result, "nbytes", 0)))
            self._used += size
        while self._used > self._room and self._sizes:
            oldest, size = self._sizes.popleft()
            self.pop(oldest, None)
            self._used -= size

    def forget(self) -> None:
        self.clear()
        self._used, self._sizes = 0, deque()
