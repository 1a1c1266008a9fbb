"""Reading the options of a kit off the models that check them, so that the two cannot differ."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from pydantic import BaseModel

from gunfight.data.names import slug
from gunfight.engine.ruleset.kit_options import KitOption, Takes

_TAKES = {
    "integer": Takes.NUMBER,
    "boolean": Takes.SWITCH,
    "string": Takes.TEXT,
    "array": Takes.SEVERAL,
    "object": Takes.COUNTS,
}


def options_of(model: type[BaseModel], sentences: Mapping[str, str], about: Callable[[str], str]) -> list[KitOption]:
    """One for each key that has a sentence. `about` gives the sentence for a choice."""
    options = []
    for key, schema in _schemas(model).items():
        if (sentence := sentences.get(slug(key))) is None:
            continue
        shape = schema.get("anyOf", [schema])[0]  # The other is "nothing".
        names = shape.get("items", shape.get("propertyNames", shape)).get("enum", ())
        takes = Takes.ONE if "enum" in shape else _TAKES[shape["type"]]
        counted = shape.get("additionalProperties", shape)
        least, most = counted.get("minimum", 0), counted.get("maximum", 0)
        choices = {name: about(name) for name in names}
        options.append(KitOption(key, takes, sentence, choices, least, most, schema.get("default")))
    return options


@cache
def _schemas(model: type[BaseModel]) -> dict[str, Any]:
    schemas: dict[str, Any] = model.model_json_schema()["properties"]
    return schemas
