"""The frozen values that everything is made of."""

from typing import TYPE_CHECKING, dataclass_transform

from msgspec import Struct

if TYPE_CHECKING:
    # mypy checks the field names given to this one, and not those given to its twin.
    from dataclasses import replace
else:
    from msgspec.structs import replace

__all__ = ["Record", "replace"]


@dataclass_transform(frozen_default=True)
class Record(Struct, frozen=True, cache_hash=True, gc=False):
    """Like a frozen dataclass, but made, compared and hashed in C: the AI does little else.

    The garbage collector does not look inside one, so a cycle that runs through one is never freed. A record
    that can lead back to whatever holds it, as a callback may, is declared with `gc=True`.
    """
