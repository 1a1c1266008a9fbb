"""The rule book: what each rule says, with the figures that are in play."""

from functools import cache

from gunfight.data.names import slug
from gunfight.data.tables import Table, packaged_table
from gunfight.engine.settings import Common

_CREDITS = {
    "article": "the article's rule",
    "d20 article": "from the d20 article",
    "base game": "the base game's rule",
    "ours": "our rule",
}


def explain(package: str, figures: Common, rule: str) -> str:
    entry = _book(package).get(slug(rule, "_"))
    return f"{entry['text'].format_map(dict(figures))} ({_CREDITS[entry['origin']]})" if entry else ""


@cache
def _book(package: str) -> Table:
    return packaged_table("gunfight.rules", "book.toml") | packaged_table(package, "book.toml")
