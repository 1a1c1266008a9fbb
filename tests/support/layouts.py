"""Writing plain tables as TOML, in any of the layouts that it allows, chosen by a seed."""

import json
import random
import re

STYLES = "headers", "dotted", "inline", "mixed"


def laid_out(table, style, seed):
    """The bytes of a file. Every comment in it is different."""
    writer = _Writer(style, random.Random(seed))
    lines, sections = writer.body(table, [])
    text = "\n".join(lines + writer.shuffled(sections)) + ("\n" if seed % 2 else "")
    text = text.replace("\n", "\r\n") if seed % 3 == 1 else text
    return text.encode("utf-8-sig" if seed % 5 == 2 else "utf-8")


def comments(text):
    return set(re.findall(r"# comment \d+", text))


def _of_tables(value):
    return isinstance(value, list) and value and all(isinstance(item, dict) for item in value)


class _Writer:
    def __init__(self, style, chance):
        self.style, self.chance, self.count = style, chance, 0

    def comment(self):
        self.count += 1
        return f'# comment {self.count} [it\'s = "not" {{toml}},'

    def spelling(self, key):
        return self.chance.choice([key, key, key.upper(), key.title().replace("_", "-"), key.replace("_", " ")])

    def key(self, path):
        quoted = [self.chance.choice([f'"{key}"', f"'{key}'", *[key] * 4 * (" " not in key)]) for key in path]
        return self.chance.choice([".", ".", " . "]).join(quoted)

    def way(self):
        return self.chance.choice(STYLES[:3]) if self.style == "mixed" else self.style

    def line(self, text):
        above = self.comment() + "\n" if self.chance.random() < 0.3 else ""
        aside = "  " + self.comment() if self.chance.random() < 0.3 else ""
        return above + self.chance.choice(["", "", "  ", "\n"]) + text + aside

    def shuffled(self, groups):
        """Each group keeps its own order, but is scattered among the others."""
        groups, merged = [list(group) for group in groups if group], []
        while groups:
            merged.append(self.chance.choice(groups).pop(0))
            groups = [group for group in groups if group]
        return merged

    def body(self, table, header, dotted=()):
        """The lines of a table's own section, and a group of sections for each key that has any."""
        lines, sections = [], []
        for name, value in table.items():
            path, way = [*dotted, self.spelling(name)], self.way()
            if isinstance(value, dict) and value and way == "dotted":
                more_lines, more_sections = self.body(value, header, path)
                lines.append(more_lines)
                sections += more_sections
            elif isinstance(value, dict) and way == "headers":
                sections.append(self.sections(value, header + path, "[{}]"))
            elif _of_tables(value) and way == "headers":
                sections.append([part for item in value for part in self.sections(item, header + path, "[[{}]]")])
            else:
                lines.append([self.line(f"{self.key(path)}{self.chance.choice([' = ', '='])}{self.value(value)}")])
        return self.shuffled(lines), sections

    def sections(self, table, header, brackets):
        lines, inner = self.body(table, header)
        own = ["\n".join([self.line(brackets.format(self.key(header))), *lines])]
        if brackets == "[[{}]]":
            return own + self.shuffled(inner)
        is_implied = inner and not lines and self.chance.random() < 0.7
        has_dotted_keys = any(isinstance(value, dict) for value in table.values()) and lines
        if has_dotted_keys:  # They must come before any header that goes through them.
            return own + self.shuffled(inner)
        return self.shuffled(inner if is_implied else [own, *inner])

    def pairs(self, table, dotted=()):
        for name, value in table.items():
            path = [*dotted, self.spelling(name)]
            if isinstance(value, dict) and value and self.way() == "dotted":
                yield from self.pairs(value, path)
            else:
                yield [f"{self.key(path)} = {self.value(value)}"]

    def value(self, value):
        if isinstance(value, dict):
            return self.chance.choice(["{{ {} }}", "{{{}}}"]).format(", ".join(self.shuffled(self.pairs(value))))
        if isinstance(value, list):
            items = [self.value(item) for item in value]
            last_comma = self.chance.choice(["", ","]) if items else ""
            if self.chance.random() < 0.5:
                return f"[{', '.join(items)}{last_comma}]"
            commas = [","] * (len(items) - 1) + [last_comma]
            return (
                "[\n"
                + "".join(self.line(item + comma) + "\n" for item, comma in zip(items, commas, strict=False))
                + "]"
            )
        if isinstance(value, str) and "'" not in value and self.chance.random() < 0.6:
            return f"'''\n{value}'''" if "\n" in value else f"'{value}'"
        if isinstance(value, str) and self.chance.random() < 0.3:
            return '""' + json.dumps(value).replace("\\n", "\n") + '""'
        return json.dumps(value)
