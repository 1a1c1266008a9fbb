"""Clocks, gauges and battlefields that the parts share."""

from contextlib import contextmanager
from statistics import median, quantiles
from threading import Event, Thread
from time import perf_counter

import psutil

from gunfight.files.content.deployment import deploy
from gunfight.files.content.maps import Map
from gunfight.files.content.skirmish import skirmish, squad
from gunfight.grid.generate import generate


def milliseconds(work, clock=perf_counter):
    start = clock()
    work()
    return 1000 * (clock() - start)


def side_by_side(runs, *works, before=lambda: None, clock=perf_counter):
    """The median time of each. They take turns, so that a busy machine slows them alike."""

    def timed(work):
        before()
        return milliseconds(work, clock)

    laps = [[timed(work) for work in works] for _ in range(runs)]
    return [median(times) for times in zip(*laps, strict=True)]


def slow_end(times):
    """The 95th percentile."""
    return quantiles(times, n=20)[-1]


@contextmanager
def watching_memory():
    """Yields readings in megabytes. A thread takes them, so that a peak within one call is not missed."""
    process, readings, done = psutil.Process(), [], Event()

    def watch():
        while not done.wait(0.01):
            readings.append(process.memory_info().rss / 1e6)

    Thread(target=watch, daemon=True).start()
    yield readings
    done.set()


def town(width, height, a_side):
    field = Map("Town", generate("town", 1, width, height))
    return deploy(skirmish(field, [squad(0, a_side), squad(1, a_side)]))
