"""The names and keys under which records are saved.

They are written out beside each record, so renaming a class or a field changes no save. Changing a name or a
key here does, and calls for a new save format with a migration.
"""

from collections.abc import Callable, Collection
from typing import Any, TypeVar

from msgspec import convert

from gunfight.data.names import unknown

T = TypeVar("T", bound=Any)

KIND = "is"
"""The key that says which record a JSON object is."""

_kinds: dict[str, type] = {}
_names: dict[type, str] = {}
_fields: dict[type, dict[str, str]] = {}
"""For each record, the field that each of its keys fills."""


def saved_as(name: str, keys: str = "") -> Callable[[T], T]:
    """Let a record go into saves. `keys` has a word for each of its fields, in their order."""

    def register(kind: T) -> T:
        fields = dict(zip(keys.split(), kind.__match_args__, strict=True))
        if name in _kinds:
            raise TypeError(f"{kind.__name__} and {_kinds[name].__name__} are both saved as {name!r}")
        if any(key != field and key in fields.values() for key, field in fields.items()):
            raise TypeError(f"the keys of {kind.__name__} are not in the order of its fields")
        _kinds[name], _names[kind], _fields[kind] = kind, name, fields
        return kind

    return register


def saved_name(kind: type) -> str:
    return _names[kind]


def saved_kind(name: str) -> type:
    if name not in _kinds:
        raise ValueError(unknown("record", name, _kinds))
    return _kinds[name]


def schema() -> dict[str, list[str]]:
    """The keys of every record that has been imported."""
    return {name: list(_fields[kind]) for name, kind in sorted(_kinds.items())}


def pack(record: object) -> dict[str, Any]:
    """One record as a JSON object. The records inside it are left for the JSON writer to hand back in turn."""
    packed = {KIND: _names[type(record)]}
    for key, field in _fields[type(record)].items():
        packed[key] = getattr(record, field)
    return packed


def unpack(packed: Any) -> Any:
    """Turn JSON back into records. Raises `ValueError` for a key that is unknown or missing, or a wrong type."""
    if isinstance(packed, list):
        return [unpack(item) for item in packed]
    if not isinstance(packed, dict):
        return packed
    values = {key: unpack(value) for key, value in packed.items()}
    if KIND not in values:
        # A table by id, such as the AI's waypoints. No record's key is a number.
        return {int(key): value for key, value in values.items()}
    name = values.pop(KIND)
    kind = saved_kind(name)
    fields = _fields[kind]
    expect_keys(name, values, fields)
    return convert({fields[key]: value for key, value in values.items()}, kind, strict=False)


def expect_keys(what: str, found: Collection[str], expected: Collection[str]) -> None:
    """A key that is left out is never given a default: that would lose what it held, without a word."""
    for key in found:
        if key not in expected:
            raise ValueError(f"{what}: {unknown('key', key, expected)}")
    for key in expected:
        if key not in found:
            raise ValueError(f"{what}: {key!r} is missing")
