"""A terminal that throws away what it is sent, so that everything up to the escape codes is timed."""

import asyncio
import os
from time import process_time

from textual.drivers.headless_driver import HeadlessDriver
from textual.events import Key


class Terminal(HeadlessDriver):
    is_headless = False
    drawn = 0

    def write(self, data):
        Terminal.drawn += len(data)


class UntilFirstFrame(Terminal):
    def write(self, data):
        if os.environ["FIRST_FRAME_SAYS"] in data:
            os._exit(0)


def running(app, size):
    app.driver_class = Terminal
    return app.run_test(headless=False, size=size)


async def cost_of_key(app, key):
    """The processor time, in milliseconds, from a key until its frame is out and all is quiet."""
    started, drawn = process_time(), Terminal.drawn
    app.post_message(Key(key, key if len(key) == 1 else None))
    while Terminal.drawn == drawn:
        await asyncio.sleep(0.02)
    await asyncio.sleep(0.03)
    return 1000 * (process_time() - started)
