"""`dice`: the exact distributions of dice, drawn and compared."""

from math import ceil
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gunfight.cli.common import AsJson, print_columns, print_json
from gunfight.data.errors import Mistake

if TYPE_CHECKING:
    from gunfight.dice.distribution import Distribution

_MOST_COMPARED = 8
_MOST_ROWS = 40
_BAR_WIDTH = 40
_TAIL = 0.0005
"""Where there are too many amounts to list, this much is left off each end."""
_LEAST_LISTED = 1e-15


def dice(
    expressions: Annotated[list[str], typer.Argument(metavar="EXPR...", help="Such as 2d6+1, 2d20kh1 or 'd6!'.")],
    as_json: AsJson = False,
) -> None:
    """Draw the exact chances of dice, and compare them."""
    from gunfight.dice.expression import distribution, parse_dice

    if len(expressions) > _MOST_COMPARED and not as_json:
        raise Mistake(f"that is {len(expressions)} to compare; the limit is {_MOST_COMPARED}")
    try:
        solved = [(" ".join(text.split()), distribution(parse_dice(text))) for text in expressions]
    except ValueError as error:
        raise Mistake(f"dice: {error}") from error
    if as_json:
        print_json([_record(text, chances) for text, chances in solved])
        return
    for number, (text, chances) in enumerate(solved):
        typer.echo(f"{chr(10) if number else ''}{text}: mean {round(chances.mean, 2) + 0:.2f}")
        _draw(chances)
    if len(solved) > 1:
        typer.echo("\nThe chance of at least each amount")
        _compare(solved)


def _record(text: str, chances: "Distribution") -> dict[str, Any]:
    pairs = zip(chances.results.tolist(), chances.chances.tolist(), strict=True)
    return {"dice": text, "mean": chances.mean, "chances": {amount: p for amount, p in pairs if p > _LEAST_LISTED}}


def _draw(chances: "Distribution") -> None:
    from gunfight.match.log.wording import percent

    spans = _spans([chances])
    shares = [chances.at_least(low) - chances.at_least(high + 1) for low, high in spans]
    rows = [["amount", "chance", "at least", ""]]
    for (low, high), share in zip(spans, shares, strict=True):
        bar = "#" * round(_BAR_WIDTH * share / max(shares))
        amount = str(low) if low == high else f"{low} to {high}"
        rows.append([amount, percent(share, 1), percent(chances.at_least(low), 1), bar])
    if beyond := chances.at_least(spans[-1][1] + 1):
        rows.append(["more", percent(beyond, 1), "", ""])
    print_columns(rows, left=(3,))


def _compare(solved: list[tuple[str, "Distribution"]]) -> None:
    from gunfight.match.log.wording import percent

    rows = [["amount", *(text for text, _ in solved)]]
    for low, _ in _spans([chances for _, chances in solved]):
        rows.append([str(low), *(percent(chances.at_least(low), 1) for _, chances in solved)])
    print_columns(rows, left=())


def _spans(distributions: list["Distribution"]) -> list[tuple[int, int]]:
    """The amounts that each row stands for. Where there are too many, a row takes several, and the tails go."""
    amounts = sorted({amount for one in distributions for amount in one.results[one.chances > 0].tolist()})
    if len(amounts) > _MOST_ROWS:
        low = min(int(one.results[one.chances.cumsum().searchsorted(_TAIL)]) for one in distributions)
        high = max(int(one.results[one.chances.cumsum().searchsorted(1 - _TAIL)]) for one in distributions)
        amounts = [amount for amount in amounts if low <= amount <= high]
    if len(amounts) <= _MOST_ROWS:
        return [(amount, amount) for amount in amounts]
    step = ceil((amounts[-1] - amounts[0] + 1) / _MOST_ROWS)
    return [(low, low + step - 1) for low in range(amounts[0], amounts[-1] + 1, step)]
