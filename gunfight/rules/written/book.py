"""Written rules in the rule book: the designer's words, and then the procedure just as it is played."""

import re
from collections.abc import Mapping, Sequence

from gunfight.data.names import spoken
from gunfight.dice.formula import LARGEST
from gunfight.engine.ruleset.book import ORIGINS, Book, BookEntry, BookTable, Wording
from gunfight.engine.ruleset.kit_options import KitOption, Takes
from gunfight.rules.written.facts import Facts
from gunfight.rules.written.model import AddedMode, Block, Moment, OwnRow, Rule, Source
from gunfight.rules.written.pattern import Placed

_WHEN = {
    Moment.ATTACK: "Before the roll of {}",
    Moment.ROLL: "Once the roll of {} is seen",
    Moment.HIT: "On a hit by {}",
    Moment.MISS: "On a miss by {}",
    Moment.HURT: "After any damage",
    Moment.FALL: "When a fighter's endurance runs out",
    Moment.FIRED: "After a string of shots",
    Moment.TURN: "As a fighter's turn starts",
}
_KINDS = {"shot": "a direct shot", "strike": "a blow", "throw": "a throw", "unaimed": "an unaimed bullet"}
_WHO = {
    "target": "the target",
    "shooter": "the shooter",
    "bystander": "one of those beside the target",
    "bystanders": "all who are beside the target",
}


def amended_book(facts: Facts, rules: Sequence[Placed]) -> Book:
    book, program = facts.base.book, facts.program
    entries = [BookEntry(spoken(placed.key), _rule_text(placed.rule), "house") for placed in rules]
    entries += [
        BookEntry(spoken(name), _mode_text(mode), "house") for name, mode in program.modes.items() if mode.enabled
    ]
    if program.roles:
        lines = (f"{spoken(name).capitalize()}: {_as_a_sentence(says)}" for name, says in program.roles.items())
        entries.insert(0, BookEntry("roles", " ".join(lines), "house"))
    if program.stats:
        starts = "; ".join(f"{name} is {source.text}" for name, source in program.stats.items())
        entries.append(BookEntry("stats", f"Unless a fighter is given other figures: {starts}.", "house"))
    wordings = {
        placed.name: Wording(hits=f"{_braces_doubled(spoken(placed.key)).capitalize()} hurts {{}}", see=(placed.key,))
        for placed in rules
    }
    tables = [
        _own_figures("weapons", program.weapon_stats, program.weapons),
        _own_figures("armors", program.armor_stats, program.armors),
    ]
    return Book(book.credit, (*entries, *book.entries), (*book.tables, *filter(None, tables)), book.wordings | wordings)


def declared_options(declared: Mapping[str, Source], book: Book, unless: str = "") -> tuple[KitOption, ...]:
    """A file has no words for a figure that it declares, so the rules that use it speak for it."""
    options = []
    for name, source in declared.items():
        reads = re.compile(rf"\.{re.escape(name)}\b")
        users = ", ".join(entry.name for entry in book.entries if reads.search(entry.text))
        about = f"Left alone, it is {unless}{source.text}." + (f" In the rule book: {users}." if users else "")
        options.append(KitOption(name, Takes.NUMBER, about, least=-LARGEST, most=LARGEST))
    return tuple(options)


def _braces_doubled(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def _rule_text(rule: Rule) -> str:
    kinds = " or ".join(_KINDS[kind] for kind in rule.kinds or ("shot",))
    when = _WHEN[rule.when].format(kinds)
    if rule.kinds and "{}" not in _WHEN[rule.when]:
        when += f", from {kinds}"
    return f"{_as_a_sentence(rule.says)} {when}{',' if rule.condition else ':'} {_procedure(rule)}.".strip()


def _procedure(block: Block) -> str:
    def given(words: str, source: Source | None) -> str:
        return words.format(source.text) if source else ""

    lasting = given(" for {} turns", block.turns)
    deeds = [
        *(f"let {name} be {source.text}" for name, source in block.let.items()),
        given("the attack's dice are {}", block.die),
        given("add {} to hit", block.to_hit),
        block.refuse and f'the attack is refused, with "{block.refuse}"',
        block.becomes and f"it is a {block.becomes}",
        given("the damage is {}", block.damage),
        given("their speed in feet is {}", block.speed),
        block.skip and "they lose the turn",
        given("they stay up with {} hp", block.hp),
        *(f"{name} becomes {source.text}" for name, source in block.assigns.items()),
        block.cure and f"no longer {spoken(block.cure)}",
        block.inflict and f"{spoken(block.inflict)}{lasting}",
        block.pin and "pinned",
        block.knock_down and "knocked down",
        block.drop and "out of the fight",
        given("{} harm, whatever the armor", block.harm),
        given("hits: {}", block.hits),
        block.attack and "one more attack roll",
        block.jam and f"the gun is {block.jam.fault}" + given(", and takes {} turns to clear", block.jam.turns),
        block.unload and "the gun is emptied",
        given("roll {}", block.roll) + given(" against {}", block.against) + given(", for {} or less", block.under),
    ]
    text = "; ".join(deed for deed in deeds if isinstance(deed, str) and deed) or "nothing"
    if block.who:
        text = f"for {_WHO[block.who]}, {text}"
    results = [_result(key, result) for key, result in block.results().items()]
    text += f" ({'. '.join(results)})" if results else ""
    return given("if {}: ", block.condition) + text


def _result(key: str, block: Block) -> str:
    label = key.removeprefix("table.").capitalize()
    return f"{label}: {block.says.rstrip('.')}, {_procedure(block)}" if block.says else f"{label}: {_procedure(block)}"


def _mode_text(mode: AddedMode) -> str:
    offered = f" It is offered if {mode.condition.text}." if mode.condition else ""
    rounds = " or ".join(source.text for source in mode.rounds)
    figures = f"Shots a turn: {mode.shots.text}. Rounds a shot: {rounds}."
    return f"{_as_a_sentence(mode.says)} A fire mode. {figures}{offered}".strip()


def _as_a_sentence(text: str) -> str:
    return f"{text}." if text and text[-1].isalnum() else text


def _own_figures(title: str, declared: Mapping[str, Source], rows: Mapping[str, OwnRow]) -> BookTable | None:
    if not declared and not rows:
        return None
    origin = ORIGINS["house"]
    lines = [
        (
            name,
            *(str((row.model_extra or {}).get(key, source.text)) for key, source in declared.items()),
            ", ".join(row.tags),
            origin,
        )
        for name, row in rows.items()
    ]
    usual = ("all others", *(source.text for source in declared.values()), "", origin)
    return BookTable(f"{title}: own figures and tags", ("name", *declared, "notes", "from"), (*lines, usual))
