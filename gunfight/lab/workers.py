"""Worker processes that each play seeds. They can be stopped in mid-fight, and they end with their parent."""

import os
import signal
import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, redirect_stderr, suppress
from multiprocessing import get_context, parent_process, resource_tracker
from multiprocessing.connection import wait
from threading import Event, Thread
from traceback import format_exc
from typing import Any, TypeVar

from gunfight.data.errors import Mistake
from gunfight.data.garbage import collect_seldom

T = TypeVar("T")

_SEEDS_IN_HAND = 2
"""A worker has its next seed before it needs it."""
_SEEDS_AHEAD = 8
"""How far, for each worker, the others may run ahead of a slow fight. It bounds the results that are held."""
_SECONDS_BETWEEN_LOOKS = 0.1


def in_workers(play: Callable[[int], T], seeds: range, count: int, stop: Event) -> Generator[T, None, None]:
    """What `play` gives for each seed, in order, until `stop` is set. Each worker gets a pickled copy of `play`."""
    context = get_context("spawn")
    workers, pipes = [], []
    try:
        # Starting a process needs the real standard error, which a running screen has replaced.
        with redirect_stderr(sys.__stderr__), _ctrl_c_held_back():
            for _ in range(count):
                ours, theirs = context.Pipe()
                worker = context.Process(target=_work, args=(theirs,), daemon=True)
                worker.start()
                theirs.close()
                workers.append(worker)
                pipes.append(ours)
        for pipe in pipes:
            pipe.send(play)
        yield from _in_order(pipes, seeds, stop)
    except (EOFError, ConnectionError) as broken:
        if not stop.is_set():
            raise Mistake("a worker process was ended from outside, perhaps for lack of memory") from broken
    finally:
        for worker in workers:
            worker.kill()
        for worker, pipe in zip(workers, pipes, strict=True):
            worker.join()
            pipe.close()


def _in_order(pipes: list[Any], seeds: range, stop: Event) -> Iterator[Any]:
    in_hand = dict.fromkeys(pipes, 0)
    unsent = seeds.start
    finished: dict[int, Any] = {}
    for wanted in seeds:
        limit = min(seeds.stop, wanted + _SEEDS_AHEAD * len(pipes))
        while wanted not in finished:
            if stop.is_set():
                return
            while unsent < limit and min(in_hand.values()) < _SEEDS_IN_HAND:
                idlest = min(pipes, key=lambda pipe: in_hand[pipe])
                idlest.send(unsent)
                in_hand[idlest] += 1
                unsent += 1
            ready: list[Any] = wait(pipes, _SECONDS_BETWEEN_LOOKS)
            for pipe in ready:
                seed, outcome = pipe.recv()
                finished[seed] = outcome
                in_hand[pipe] -= 1
        outcome = finished.pop(wanted)
        if isinstance(outcome, Exception):
            raise outcome
        yield outcome


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """Block Ctrl+C, except on Windows. A process started meanwhile inherits the block, which protects its imports."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # Left to start with the first worker, it would lift the hold.
    usual = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, usual)


def _work(pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle.
    Thread(target=_end_with_the_parent, daemon=True).start()
    collect_seldom()
    with suppress(EOFError, OSError):  # The parent has gone.
        play = pipe.recv()
        while True:
            seed = pipe.recv()
            try:
                outcome = play(seed)
            except Exception as fault:
                fault.add_note(f"In the worker that played seed {seed}:\n{format_exc()}")
                outcome = fault
            pipe.send((seed, outcome))


def _end_with_the_parent() -> None:
    parent = parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
