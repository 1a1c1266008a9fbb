"""A cache that is bounded in bytes, since a result about a map is as big as the map."""

from collections import deque
from collections.abc import Hashable
from typing import Any

_SMALL_RESULT_BYTES = 600


class Memo(dict[Hashable, Any]):
    """Holds up to `room` bytes of results. Past that the oldest are dropped, except for those kept `for_good`."""

    def __init__(self, room: int) -> None:
        self._room = room
        self._used = 0
        self._sizes: deque[tuple[Hashable, int]] = deque()

    def keep(self, key: Hashable, result: object, *, for_good: bool) -> None:
        self[key] = result
        if not for_good:
            size = _SMALL_RESULT_BYTES + getattr(result, "nbytes", 0)
            self._sizes.append((key, size))
            self._used += size
        while self._used > self._room and self._sizes:
            oldest, size = self._sizes.popleft()
            self.pop(oldest, None)
            self._used -= size

    def forget(self) -> None:
        self.clear()
        self._used = 0
        self._sizes = deque()
