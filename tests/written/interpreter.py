"""A second, slow reading of written rules over `blank`, straight from the manual: it makes no tree and no table.

It plays the files that a `plain` author writes, whose formulas are Python once their dice and divisions are respelt.
"""

import re
from types import SimpleNamespace

MOST_HP = 10
ROWS = {"<=1": range(-999, 2), "2-3": range(2, 4), "4+": range(4, 999)}


class LoadedDice:
    """Each size of die always shows one face, so the order of rolls makes no difference. The d20 changes each time."""

    def __init__(self, seed):
        self.seed, self.drawn = seed, 0

    def face(self, sides):
        self.drawn += sides == 20
        return hash((self.seed, sides, self.drawn if sides == 20 else 0)) % sides + 1


def fighter(name):
    figures = {"hp": MOST_HP, "max_hp": MOST_HP, "level": 3, "down": 0, "grit": 2, "stress": 0, "wear": 2}
    return SimpleNamespace(name=name, conditions=set(), out=False, **figures)


class Interpreter:
    """`shooter` fires a pistol. `now` holds the names of one moment, and `shot` what lasts for one attack roll."""

    def __init__(self, table, dice, shooter, feet):
        self.rules, self.mode, self.dice = table["rule"].values(), table["modes"]["flurry"], dice
        self.shooter, self.feet = shooter, feet
        self.gun = SimpleNamespace(heat=1, loaded=15, fault="")
        self.halted = False

    def string(self, target):
        rounds, number = self.mode["rounds"], 0
        while number < self.mode["shots"] and not self.halted:
            number += 1
            now = {"shot": number, "rounds": rounds, "loaded": self.gun.loaded}
            self.gun.loaded -= rounds
            self.attack(target, now | {"may": {"hit", "attack", "fall"}})
        now = {"shot": number, "rounds": number * rounds, "loaded": 15, "may": {"hit", "attack", "fall"}}
        self.moment("fired", now | {"target": target, "kept": {"luck": 0}}, who=self.shooter)

    def attack(self, target, now):
        kept = {"luck": 0, "to_hit": 0, "die": None, "becomes": None, "hits": 1}
        now = {key: now[key] for key in ("shot", "rounds", "loaded", "may")} | {"target": target, "kept": kept}
        self.moment("attack", now)
        face = self.value(kept["die"] or "1d20", now)
        now |= {"face": face, "total": face + kept["to_hit"], "margin": face + kept["to_hit"] - 10}
        self.moment("roll", now)
        if (kept["becomes"] or ("hit" if now["margin"] >= 0 else "miss")) == "miss":
            self.moment("miss", now)
        for count in range(
            kept["hits"] if kept["becomes"] == "hit" or (not kept["becomes"] and now["margin"] >= 0) else 0
        ):
            self.hit(target, _without(now, "hit") if count else now)

    def hit(self, target, now):
        wound = {"damage": self.value("1d6", now)}
        now = now | {"target": target, "wound": wound}
        self.moment("hit", now)
        self.deal(max(0, wound["damage"]), now, hurts=True)

    def deal(self, amount, now, *, hurts):
        target, now = now["target"], now | {"wound": {"damage": amount}}
        target.hp -= amount
        if amount and hurts:
            self.moment("hurt", now)
        if target.hp <= 0 and not target.out:
            target.out, fall = "fallen", {"hp": 0}
            if "fall" in now["may"]:
                self.moment("fall", _without(now, "fall") | {"fall": fall})
            if fall["hp"] > 0:
                target.hp, target.out = min(fall["hp"], MOST_HP), target.out == "dropped" and "dropped"

    def moment(self, when, now, who=None):
        for rule in self.rules:
            if rule["when"] == when:
                self.block(rule, now | {"when": when, "who": who or now["target"]})

    def block(self, block, now):
        now = now | {"who": {"target": now["target"], "shooter": self.shooter}.get(block.get("who"), now["who"])}
        who = now["who"]
        if not self.value(block.get("if", 1), now):
            return
        for name, formula in block.get("let", {}).items():
            now["kept"][name] = self.value(formula, now)
        keys = "to_hit", "damage", "hp", "harm", "hits", "turns"
        read = {key: self.value(block[key], now) for key in keys if key in block}
        for path, value in [(path, self.value(formula, now)) for path, formula in block.get("set", {}).items()]:
            owner, _, figure = path.rpartition(".")
            setattr({"weapon": self.gun, "shooter": self.shooter}.get(owner, who), figure, value)
        self.on_the_shot(block, read, now)
        self.on_someone(block, read, now)
        if "jam" in block:
            self.gun.fault, self.halted = "broken" if block["jam"] == "broken" else "jammed", True
        if "unload" in block:
            self.gun.loaded, self.halted = 0, True
        if "roll" in block:
            self.roll(block, now)

    def on_the_shot(self, block, read, now):
        now["kept"] |= {key: block[key] for key in ("die", "becomes") if key in block}
        if "to_hit" in read:
            now["kept"]["to_hit"] += read["to_hit"]
        if "damage" in read:
            now["wound"]["damage"] = read["damage"]
        if "hp" in read:
            now["fall"]["hp"] = read["hp"]

    def on_someone(self, block, read, now):
        who = now["who"]
        who.conditions.discard(block.get("cure"))
        if "inflict" in block and read.get("turns", 1) > 0:
            who.conditions.add(block["inflict"])
        if "pin" in block or "knock_down" in block:
            who.down = 1
        if "drop" in block:
            who.out = "dropped"
        if "harm" in read:
            self.deal(max(0, read["harm"]), now | {"target": who}, hurts=False)
        if "hits" in read and "hit" in now["may"]:
            if now["when"] == "roll" and who is now["target"]:
                now["kept"]["hits"] = read["hits"]
            else:
                for _ in range(read["hits"]):
                    self.hit(who, _without(now, "hit"))
        if "attack" in block and "attack" in now["may"]:
            self.attack(who, _without(now, "attack"))

    def roll(self, block, now):
        number = self.value(block.get("against", block.get("under", 0)), now)
        result = self.value(block["roll"], now)
        if "table" in block:
            then = next(row for span, row in block["table"].items() if result in ROWS[span])
        else:
            succeeds = result >= number if "against" in block else result <= number
            then = block.get("success" if succeeds else "failure")
        if then:
            self.block(then, now | {"result": result})

    def value(self, formula, now):
        names = dict.fromkeys(["aim", "moved", "face", "total", "margin", "bystanders"], 0) | {"round": 1, "speed": 30}
        names |= now | now.get("wound", {}) | {"luck": now["kept"]["luck"], "shooter": self.shooter}
        names |= {"weapon": self.gun, "armor": now["target"], "feet": 0 if now["target"] is self.shooter else self.feet}
        names["dice"] = lambda count, sides: sum(self.dice.face(sides) for _ in range(count))
        python = re.sub(r"(\d+)d(\d+)", r"dice(\1, \2)", str(formula)).replace("/", "//")
        return int(eval(python, names))


def _without(now, what):
    return now | {"may": now["may"] - {what}}
