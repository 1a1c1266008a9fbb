"""House-rules files made at random from a seed: sound ones, and ones with a slip in them."""

import copy
import random

BASES = "blank", "osr", "d20", "dcc", "classic", "fengshui", "standard"
MOMENTS = "attack", "roll", "hit", "miss", "hurt", "fall", "fired", "turn"

PLAIN_DICE = "1d4", "1d6", "1d3", "2d4", "1d8"
FANCY_DICE = "d4!", "2d6kh1", "3d4dl1", "2d4ro1", "3d6cs>=5", "d6-d6", "(shooter.grit)d4", "max(d4, d6)", "d%/20"
ATTACK_DICE = "2d20kh1", "2d20kl1", "3d6", "d20+d4", "2d10", "d20ro1", "d12+shooter.grit"

_OF_A_FIGHTER = "hp", "max_hp", "level", "down", "grit", "stress"
_ANY_TIME = "aim", "loaded", "moved", "round", "speed", "weapon.heat", "armor.wear"
_OF_A_SHOT = "feet", "shot", "rounds", "bystanders"
_PEOPLE = "target", "shooter", "bystander", "bystanders"
_CONDITIONS = "shaken", "limping"
_ONLY_AT = {"attack": ("to_hit", "to_hit", "die"), "roll": ("becomes",), "hit": ("damage",), "fall": ("hp",)}
_EFFECTS = "harm", "drop", "pin", "knock_down", "inflict", "cure", "jam", "unload", "set", "set", "set"


class Author:
    """With `plain`, its formulas keep to what reads the same in Python, so that `interpreter.py` can play them."""

    def __init__(self, seed, *, plain=False):
        self.random, self.plain = random.Random(seed), plain
        self.pick = self.random.choice

    def sometimes(self, share):
        return self.random.random() < share

    def file(self, base, most_rules=5):
        table = {
            "extends": base,
            "stats": {"grit": "1 + level / 2", "stress": 0},
            "weapon_stats": {"heat": 1},
            "armor_stats": {"wear": 2},
            "modes": {"flurry": {"shots": self.pick([2, 3]), "rounds": self.pick([1, 2])}},
        }
        moments = self.random.choices(MOMENTS, (3, 3, 4, 2, 3, 2, 1, 1), k=self.random.randint(1, most_rules))
        # The first rule gives `luck` a value, so that any rule of the shot may read it.
        rules = {"luck": {"when": "attack", "let": {"luck": self.pick([2, "1d4", "shot"])}}}
        return table | {"rule": rules | {f"rule-{n}": self.rule(when) for n, when in enumerate(moments)}}

    def rule(self, when):
        names = [*_ANY_TIME, *(f"{who}.{key}" for who in ("shooter", "who") for key in _OF_A_FIGHTER)]
        if when != "turn":
            names += [*_OF_A_SHOT, *(f"target.{key}" for key in _OF_A_FIGHTER)]
        if when not in ("turn", "fired"):
            names += ["luck"] * 2
        if when not in ("turn", "fired", "attack"):
            names += ["face", "total", "margin"] * 2
        if when in ("hit", "hurt", "fall"):
            names += ["damage"] * 6
        rule = {"when": when} | self.block(when, names, depth=0)
        if when != "turn" and not self.plain and self.sometimes(0.5):
            rule["for"] = self.random.sample(["shot", "strike", "throw", "unaimed"], self.random.randint(1, 4))
        return rule

    def block(self, when, names, depth):
        block = {}
        if self.sometimes(0.5 if not depth else 0.15):
            block["if"] = self.condition(names)
        if "luck" in names and self.sometimes(0.2):
            block["let"] = {"luck": self.number(names)}
        if when != "turn" and self.sometimes(0.25):
            block["who"] = self.pick(_PEOPLE[:2] if self.plain else _PEOPLE)
        own = ("speed", "skip") if when == "turn" else (*_ONLY_AT.get(when, ()) * 6, "hits", "hits", "attack")
        for key in self.random.choices([*own, *_EFFECTS], k=self.random.randint(0 if not depth else 1, 2)):
            block |= self.effect(key, names)
        if depth < 2 and self.sometimes(0.35):
            block |= self.roll(when, names, depth + 1)
        return block

    def effect(self, key, names):
        match key:
            case "to_hit" | "damage" | "hp" | "harm" | "speed":
                return {key: self.number(names)}
            case "die":
                return {key: self.pick(["1d12", "3d6"] if self.plain else ATTACK_DICE)}
            case "becomes":
                return {key: self.pick(["hit", "miss"])}
            case "hits":
                return {key: self.pick([1, 2, "1d3-1", f"min(2, {self.pick(names)})"])}
            case "inflict":
                return {key: self.pick(_CONDITIONS)} | ({"turns": self.number(names)} if self.sometimes(0.5) else {})
            case "cure":
                return {key: self.pick(_CONDITIONS)}
            case "jam":
                return {key: self.pick([True, "broken", {"turns": "1d3"}])}
            case "set":
                figure = self.pick(["stress", "grit", "shooter.stress", "weapon.heat", "armor.wear"])
                return {key: {figure: f"min(5, {self.number(names)})"}}
        return {key: True}

    def roll(self, when, names, depth):
        def result():
            return self.block(when, [*names, *["result"] * 4], depth)

        if self.sometimes(0.4):
            return {"roll": self.dice(), "table": {"<=1": result(), "2-3": {}, "4+": result()}}
        results = self.pick([["success"], ["failure"], ["success", "failure"]])
        number = {self.pick(["against", "under"]): self.number(names)}
        return {"roll": self.dice()} | number | {key: result() for key in results}

    def dice(self):
        return self.pick(PLAIN_DICE if self.plain or self.sometimes(0.6) else FANCY_DICE)

    def number(self, names, depth=0):
        if depth >= 2 or self.sometimes(0.45):
            listed = [name for name in names if name in ("face", "damage", "result", "luck")]
            if listed and not self.plain and self.sometimes(0.1):
                return self.pick(["{}.dice[0]", "{}.dice[1]", "count({}.dice, 1)", "max({}.dice)"]).format(
                    self.pick(listed)
                )
            return self.pick([self.pick(names), self.pick(names), self.dice(), str(self.random.randint(0, 6))])
        shape = self.pick(["{} + {}", "{} + {}", "{} - {}", "{} / 2", "{} * 2", "min({}, {})", "max({}, {})", "if"])
        first, second = self.number(names, depth + 1), self.number(names, depth + 1)
        if shape == "if":
            return f"({first} if {self.condition(names, depth + 1)} else {second})"
        return f"({shape.format(first, second)})"

    def condition(self, names, depth=0):
        if self.sometimes(0.15):
            owner = self.pick([name.partition(".")[0] for name in names if name.endswith(".hp")])
            return f"'{self.pick(_CONDITIONS)}' {self.pick(['in', 'not in'])} {owner}.conditions"
        if not depth and self.sometimes(0.2):
            return f"{self.condition(names, 1)} {self.pick(['and', 'or'])} {self.condition(names, 1)}"
        sign = self.pick([">=", "<=", ">", "<", "!=", "=="])
        return f"{self.number(names, depth + 1)} {sign} {self.random.randint(0, 8)}"

    def spoiled(self, table):
        """The same file with one value, or one key, that a hurried or a curious designer might have written."""
        table = copy.deepcopy(table)
        holder, key = self.pick([place for place in _places(table) if place[1] != "extends"])
        if self.sometimes(0.25):
            holder[self.pick(_ODD_KEYS)] = holder.pop(key) if self.sometimes(0.5) else self.pick(_ODD_VALUES)
        elif isinstance(text := holder[key], str) and self.sometimes(0.3):
            at = self.random.randrange(len(text))
            holder[key] = text[:at] + self.pick(["", *"()[]!<=.,'d/x9 "]) + text[at + 1 :]
        else:
            holder[key] = self.pick(_ODD_VALUES)
        return table


_ODD_KEYS = (
    "dammage", "when", "table", "roll", "hp", "die", "1-2", "", "let", "set", "for", "turns", "against", "refuse",
    "success", "hits", "harm", "to_hit", "weapons", "who", "a.b",
)  # fmt: skip
_ODD_VALUES = (
    0, -1, 10**9, 10**12, 1.5, True, False, [], [1, "a"], {}, {"a": {}}, "", "hit", "1/0", "6/(feet-15)", "6/(d3-1)",
    "100d1000", "d1000*d1000*d1000", "d6*100000000", "(d100)d(d1000)kh1", "d1!", "d6!>=2", "face.dice", "face.dice[99]",
    "weapon.tags", "cover", "'a'", "weapon.damage", "target.hp * 999999999", "damage * damage * damage", "-d1000",
    "count(face.dice, d6)", "__import__('os')", "shooter.__class__", "(target.hp * 9)d6", "[1, 2][d3]", "{0}", "100",
)  # fmt: skip


def _places(table):
    for key, value in table.items():
        yield table, key
        if isinstance(value, dict):
            yield from _places(value)
