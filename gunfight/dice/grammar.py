"""Reading a formula from text. Nothing that a user writes is ever run as Python."""

import re
import unicodedata
from functools import cache, lru_cache
from importlib.util import cache_from_source
from typing import Any, cast

from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from gunfight.data.names import counted, slug, unknown
from gunfight.data.record import replace
from gunfight.dice.formula import (
    COMPARISONS,
    LARGEST,
    ONE,
    ZERO,
    Apply,
    Formula,
    FormulaMistake,
    Items,
    Name,
    Number,
    Pool,
    Text,
    apply,
    operands_of,
)
from gunfight.dice.pools import settled_pool

MOST_CHARACTERS = 500
MOST_DEPTH = 50

# The suffixes of dice each look behind them, since a space would make `d8! >= 7` a comparison.
_GRAMMAR = r"""
?start: formula
?formula: either | either _IF either _ELSE formula -> choice
?either: both | either _OR both -> either_or
?both: negation | both _AND negation -> both_and
?negation: comparison | _NOT negation -> negated
?comparison: sum | sum COMPARE sum -> operation | sum _IN sum -> among | sum _NOT _IN sum -> not_among
?sum: product | sum (PLUS | MINUS) product -> operation
?product: signed | product (TIMES | OVER) signed -> operation
?signed: indexed | MINUS signed -> negative | PLUS signed -> positive
?indexed: atom | indexed "[" formula "]" -> index
?atom: amount | pool | NAME -> name | TEXT -> text | NAME "(" operands ")" -> call | "[" [operands] "]" -> items
?amount: NUMBER -> number | "(" formula ")"
operands: formula ("," formula)*
pool: [amount] _D (amount | percent) [reroll] [explode] [keep] [successes]
percent: "%"
reroll: REROLL amount
explode: EXPLODE | EXPLODE_FROM amount
keep: KEEP [amount]
successes: SUCCESSES amount

_D.3: /[dw](?=[\d%(])/
REROLL.3: /(?<=[\d%)])ro(<=|>=|<|>|==?)?(?=[\d(])/
EXPLODE_FROM.4: /(?<=[\d%)])![<>]=?(?=[\d(])/
EXPLODE.3: /(?<=[\d%)])!(?!=[^=])/
KEEP.4: /(?<=[\d%)!])[kd][hl]/
SUCCESSES.3: /(?<=[\d%)!hl])cs(<=|>=|<|>|==?)?(?=[\d(])/
COMPARE: "==" | "!=" | "<=" | ">=" | "<" | ">"
PLUS: "+"
MINUS: "-"
TIMES: "*" | /x(?![a-ce-z_])/
OVER: "/"
_IF.2: /if\b/
_ELSE.2: /else\b/
_OR.2: /or\b/
_AND.2: /and\b/
_NOT.2: /not\b/
_IN.2: /in\b/
NUMBER: /[0-9]+/
NAME: /[^\W\d]\w*(\.[^\W\d]\w*)*/
TEXT: /'[^']*'|"[^"]*"/
%ignore /\s+/
"""

# What comes along when a formula is pasted from a book or a word processor.
_PASTED = str.maketrans(
    dict.fromkeys("−–—‐‒", "-")
    | dict.fromkeys("‘’", "'")
    | dict.fromkeys("“”", '"')
    | {"×": "*", "÷": "/", "≥": ">=", "≤": "<=", "≠": "!="}
)

# For text that cannot be read: what it looks like, and what to say.
_LIKELY_SLIPS = {
    r"\d\s+\d": "two numbers have only a space between them; put a + or a - there",
    r"\d\.\d|\.\d": "numbers are whole; for a half, divide by 2",
    r"(?<![=!<>])=(?!=)": "to compare, write ==",
    r"&|\|": "write 'and' or 'or'",
    r"[\d!]\s+(k[hl]|d[hl]|ro|cs|!(?!=))": "a die's suffixes have no spaces before them",
    r"d\d+\S*(k[hl]|d[hl]|ro|cs|!)": "a die's suffixes go in the order ro, !, kh or kl or dh or dl, cs",
    r"[<>]=?[^<>]*[<>]": "compare two things at a time, joined with 'and'",
}

_FUNCTIONS = {"min": (1, 20), "max": (1, 20), "abs": (1, 1), "count": (2, 2)}
"""The fewest and the most operands of each."""


@lru_cache(maxsize=2048)
def parse_formula(text: str) -> Formula:
    """Raises a `FormulaMistake` that says where the text goes wrong."""
    if len(text) > MOST_CHARACTERS:
        raise FormulaMistake(f"is over the limit of {MOST_CHARACTERS} characters for a formula")
    plain = " ".join(tidied(text).split())
    try:
        formula = cast(Formula, _parser().parse(plain))
    except UnexpectedInput as error:
        raise FormulaMistake(_unreadable(plain, error)) from error
    if _depth(formula) > MOST_DEPTH:
        raise FormulaMistake(f"is nested more deeply than the limit of {MOST_DEPTH}")
    return formula


def tidied(text: str) -> str:
    """In lower case, with typographic signs made plain."""
    return unicodedata.normalize("NFKC", text.translate(_PASTED)).casefold()


@cache
def _parser() -> Lark:
    # Its tables take long enough to build to delay the start, so they are kept beside this module's bytecode.
    return Lark(_GRAMMAR, parser="lalr", transformer=_Builder(), cache=f"{cache_from_source(__file__)}.lark")


def _unreadable(text: str, error: UnexpectedInput) -> str:
    ended = getattr(getattr(error, "token", None), "type", "") == "$END"
    at = error.pos_in_stream or 0
    where = "ends too soon" if ended else f"cannot be read from {text[at : at + 12]!r}, at character {at + 1}"
    if text.count("(") != text.count(")") or text.count("[") != text.count("]"):
        return f"{text!r} {where}: a bracket has no partner"
    advice = next((advice for slip, advice in _LIKELY_SLIPS.items() if re.search(slip, text)), "")
    return f"{text!r} {where}" + (f": {advice}" if advice else "")


def _depth(formula: Formula) -> int:
    """Counted level by level, since a tree that is too deep would overflow the stack."""
    level, depth = [formula], 0
    while level:
        level = [operand for node in level for operand in operands_of(node)]
        depth += 1
    return depth


def _sign(suffix: str) -> str:
    """The comparison in a suffix such as `ro<=`. With none, the face must be equal."""
    return suffix[2:] if suffix[2:] in COMPARISONS else "=="


@v_args(inline=True)
class _Builder(Transformer[Token, Formula]):
    """Each method makes the node for the grammar's rule of that name. A suffix gives some of a `Pool`'s fields."""

    def number(self, digits: str) -> Formula:
        if int(digits) > LARGEST:
            raise FormulaMistake(f"{digits} is over the limit of {LARGEST:,}")
        return Number(int(digits))

    def name(self, path: str) -> Formula:
        return {"true": ONE, "false": ZERO}.get(path, Name(str(path)))

    def text(self, quoted: str) -> Formula:
        return Text(slug(quoted[1:-1]))

    def operands(self, *formulas: Formula) -> tuple[Formula, ...]:
        return formulas

    def items(self, formulas: tuple[Formula, ...] | None) -> Formula:
        return Items(formulas or ())

    def index(self, items: Formula, place: Formula) -> Formula:
        return apply("index", items, place)

    def call(self, function: str, operands: tuple[Formula, ...]) -> Formula:
        if function not in _FUNCTIONS:
            raise FormulaMistake(unknown("function", str(function), _FUNCTIONS))
        fewest, most = _FUNCTIONS[function]
        if not fewest <= len(operands) <= most:
            raise FormulaMistake(f"{function}() cannot take {counted(len(operands), 'value')}")
        return Apply(str(function), operands)

    def operation(self, left: Formula, sign: str, right: Formula) -> Formula:
        return apply("*" if sign == "x" else str(sign), left, right)

    def negative(self, sign: str, operand: Formula) -> Formula:
        return Number(-operand.value) if isinstance(operand, Number) else apply("-", ZERO, operand)

    def positive(self, sign: str, operand: Formula) -> Formula:
        return operand

    def among(self, item: Formula, items: Formula) -> Formula:
        return apply("in", item, items)

    def not_among(self, item: Formula, items: Formula) -> Formula:
        return apply("not", apply("in", item, items))

    def negated(self, operand: Formula) -> Formula:
        return apply("not", operand)

    def both_and(self, left: Formula, right: Formula) -> Formula:
        return apply("and", left, right)

    def either_or(self, left: Formula, right: Formula) -> Formula:
        return apply("or", left, right)

    def choice(self, then: Formula, condition: Formula, otherwise: Formula) -> Formula:
        return apply("if", condition, then, otherwise)

    def pool(self, count: Formula | None, sides: Formula, *suffixes: dict[str, Any] | None) -> Formula:
        pool = Pool(count or ONE, sides)
        for fields in filter(None, suffixes):
            pool = replace(pool, **fields)
        match pool:
            case Pool(sides=Number(top), explodes_from=Number(face)) if face > top > 0:
                raise FormulaMistake(
                    f"a d{top} has no face {face} to explode from; to compare, write d{top}! >= {face}"
                )
        if all(isinstance(number, Number) for number in operands_of(pool)):
            settled_pool(pool, [number.value for number in operands_of(pool) if isinstance(number, Number)])
        return pool

    def percent(self) -> Formula:
        return Number(100)

    def reroll(self, suffix: str, face: Formula) -> dict[str, Any]:
        return {"reroll": _sign(suffix), "reroll_face": face}

    def explode(self, suffix: str, face: Formula | None = None) -> dict[str, Any]:
        if suffix not in ("!", "!>="):
            raise FormulaMistake(f"{str(suffix)!r} means different things in different tools; write !>= and a face")
        if face == ZERO:
            raise FormulaMistake("a die that explodes on every face would never stop")
        return {"explodes": True, "explodes_from": face or ZERO}

    def keep(self, suffix: str, count: Formula | None) -> dict[str, Any]:
        return {"keep": str(suffix), "keep_count": count or ONE}

    def successes(self, suffix: str, face: Formula) -> dict[str, Any]:
        return {"success": _sign(suffix), "success_face": face}
