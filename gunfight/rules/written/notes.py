"""What the log and the shot card are told when a written rule, or one of its results, comes into play."""

from gunfight.data.names import spoken
from gunfight.engine.attack.tree import Note
from gunfight.rules.written.model import Block, Moment, Rule
from gunfight.rules.written.pattern import Placed

_MORE_HITS = "more hits"


def note_of(placed: Placed, block: Block) -> Note | None:
    rule, is_the_rule = placed.rule, block is placed.rule
    words = _effect_words(block, sometimes=not is_the_rule or rule.condition is not None)
    own_words = "" if is_the_rule else block.says.rstrip(".")
    brief = own_words or ", ".join(_for_the_card(rule, block, words))
    effect = brief and f"{spoken(placed.key)}: {brief}"
    if not is_the_rule:
        told = bool(words or own_words)
        return Note(placed.name, block.says or rule.says, told=told, effect=effect) if told or effect else None
    # A roll, a modifier or a change to the damage shows among the dice, and needs no line of its own.
    shows_in_the_dice = rule.roll is not None or rule.when in (Moment.ATTACK, Moment.HIT)
    told = bool(words or (rule.says and not shows_in_the_dice))
    return Note(placed.name, rule.says, counted=True, told=told, effect=effect)


def _for_the_card(rule: Rule, block: Block, words: list[str]) -> list[str]:
    """`cure` and `set` have lines of their own in the log. The target's `hits` at `roll` wait on the shot's hitting."""
    if rule.when is Moment.ROLL and all(one.who in (None, "target") for one in rule.blocks()):
        words = [word for word in words if word != _MORE_HITS]
    cured = [f"no longer {spoken(block.cure)}"] if block.cure else []
    changed = [f"changes {spoken(path.rpartition('.')[2])}" for path in block.assigns]
    return words or [*cured, *changed]


def _effect_words(block: Block, *, sometimes: bool) -> list[str]:
    """What a block does, in a word or two each. A change to the damage is news only if it happens `sometimes`."""
    words = {
        f"a {block.becomes}": block.becomes,
        "damage": block.damage and sometimes,
        "harm": block.harm,
        _MORE_HITS: block.hits,
        "another attack": block.attack,
        "drop": block.drop,
        "pin": block.pin,
        "knocked down": block.knock_down,
        spoken(block.inflict or ""): block.inflict,
        "broken" if block.jam and block.jam.fault == "broken" else "jam": block.jam,
        "empty": block.unload,
        "stays up": block.hp,
        "no turn": block.skip,
    }
    return [word for word, happens in words.items() if happens]
