"""Python's garbage collector, set for this program."""

import atexit
import gc

_OBJECTS_A_COLLECTION = 250_000


def collect_seldom() -> None:
    """Imports and fights make many small objects and hardly a cycle. At the usual rate it takes a tenth of the time."""
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    atexit.register(gc.freeze)  # Or Python goes through every cached thing on its way out, for most of a second.
