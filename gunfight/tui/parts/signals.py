"""Ending in good order when another program, or the terminal, asks."""

import asyncio
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

# Windows has no SIGHUP.
_ENDINGS = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP", "SIGINT")]


@contextmanager
def ending_on_signals(end: Callable[[int], object]) -> Iterator[None]:
    """`end` is called on the running loop, with the exit status that a shell expects for the signal."""
    loop = asyncio.get_running_loop()

    def caught(number: int, frame: FrameType | None) -> None:
        if os.isatty(sys.stdin.fileno()):
            loop.call_soon_threadsafe(end, 128 + number)
        else:
            # The terminal was closed. There is nothing to restore, and Textual would wait for ever to write to it.
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)

    heeded = [number for number in _ENDINGS if signal.getsignal(number) is not signal.SIG_IGN]
    before = {number: signal.signal(number, caught) for number in heeded}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
