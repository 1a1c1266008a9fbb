"""Checking a table against a typed model, with every problem named by its place."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated, Any, TypeVar, get_args

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic_core import ErrorDetails

from gunfight.data.errors import FileMistake
from gunfight.data.names import slug, unknown
from gunfight.data.tables import Table, as_written

_LONGEST_TITLE = 60

# What each of pydantic's kinds of error asks for, in a user's words. The braces are filled from the error.
_EXPECTED = {
    "bool_parsing": "true or false",
    "bool_type": "true or false",
    "dict_type": "a table",
    "enum": "{expected}",
    "finite_number": "an ordinary number",
    "float_parsing": "a number",
    "float_type": "a number",
    "frozen_set_type": "a list",
    "greater_than": "more than {gt}",
    "greater_than_equal": "at least {ge}",
    "int_from_float": "a whole number",
    "int_parsing": "a whole number",
    "int_parsing_size": "a smaller number",
    "int_type": "a whole number",
    "less_than": "less than {lt}",
    "less_than_equal": "at most {le}",
    "list_type": "a list",
    "literal_error": "{expected}",
    "model_type": "a table",
    "string_too_long": "at most {max_length} characters long",
    "string_too_short": "at least {min_length} characters long",
    "string_type": "text in quotes",
    "tuple_type": "a list",
}


class Model(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


def _printable(text: str) -> str:
    # Control characters would reach the terminal as commands.
    if any(unicodedata.category(char) == "Cc" and not char.isspace() for char in text):
        raise ValueError("should not hold control characters")
    return " ".join(unicodedata.normalize("NFC", text).split())


def _fit_for_a_title(text: str) -> str:
    if not text:
        raise ValueError("should not be blank")
    if len(text) > _LONGEST_TITLE:
        raise ValueError(f"should have at most {_LONGEST_TITLE} characters, not {len(text)}")
    return text


AnyCase = BeforeValidator(lambda value: slug(value) if isinstance(value, str) else value)
Several = BeforeValidator(
    lambda value: [name for name in value.split("+") if slug(name) != "none"] if isinstance(value, str) else value
)
"""A list of names may also be written `a+b`, or `none`, as on the command line."""
Prose = Annotated[str, AfterValidator(_printable)]
Title = Annotated[Prose, AfterValidator(_fit_for_a_title)]
Name = Annotated[Title, AnyCase]
Bonus = Annotated[int, Field(ge=-100, le=100)]
Count = Annotated[int, Field(ge=0, le=10_000)]
Positive = Annotated[int, Field(ge=1, le=10_000)]
Percent = Annotated[int, Field(ge=0, le=100)]

M = TypeVar("M", bound=BaseModel)


def check(
    model: type[M],
    table: Table,
    source: str,
    within: str = "",
    also_known: Mapping[tuple[str, ...], Iterable[str]] | None = None,
) -> M:
    """`also_known` has keys that were taken out before the check, by where they go. A misspelling may mean one."""
    try:
        return model.model_validate(table)
    except ValidationError as error:
        details = error.errors()
        # A list whose every entry is faulty is also called too short, which is no news.
        details = [d for d in details if d["type"] != "too_short" or len(d["input"]) < d["ctx"]["min_length"]]
        problems = [(_place(within, detail["loc"]), _problem(model, detail, also_known or {})) for detail in details]
        raise FileMistake(source, problems) from error


def _place(within: str, path: tuple[int | str, ...]) -> str:
    """People count the entries of a list from one. Pydantic adds a step to say that the fault is in a key."""
    steps = (f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in path if step != "[key]")
    return (within + "".join(steps)).removeprefix(".")


def _problem(model: type[BaseModel], detail: ErrorDetails, also_known: Mapping[tuple[str, ...], Iterable[str]]) -> str:
    match detail["type"]:
        case "extra_forbidden":
            *table, key = detail["loc"]
            return unknown("key", str(key), [*_keys_at(model, table), *also_known.get(tuple(map(str, table[:1])), ())])
        case "missing":
            return "is required"
        case "value_error":
            return detail["msg"].removeprefix("Value error, ")
        case "too_long":
            return f"should list at most {detail['ctx']['max_length']}, not {len(detail['input'])}"
        case "too_short":
            return f"should list at least {detail['ctx']['min_length']}, not {len(detail['input'])}"
        case kind if kind in _EXPECTED:
            return f"should be {_EXPECTED[kind].format_map(detail.get('ctx', {}))}, not {_quoted(detail['input'])}"
    return f"cannot be {_quoted(detail['input'])}"


def _quoted(value: object) -> str:
    if isinstance(value, dict):
        return "a table"
    return (repr(value) if isinstance(value, str) else as_written(value))[:60]


def _keys_at(model: type[BaseModel], path: list[int | str]) -> list[str]:
    for step in path:
        if field := model.model_fields.get(str(step)):
            model = next(_models_in(field.annotation), model)
    return [field.alias or name for name, field in model.model_fields.items()]


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)
