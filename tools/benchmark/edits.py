"""Makes random edits to C and C++ sources. Not all of them compile."""

import random
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Union

Replacement = Union[str, Callable[[re.Match[str]], str]]


def next_number(found: re.Match[str]) -> str:
    return found[1] + str(int(found[2]) + 1)


NUMBER = r"(?<![\w.'\\])(\d+)\b(?!\.)"
STATEMENTS: list[tuple[str, Replacement]] = [
    (r"^( +(?:if|while|return) .*?) == ", r"\1 != "),
    (r"^( +(?:if|while|for) .*?) < ", r"\1 <= "),
    (r"^( +(?:if|return) .*?) && ", r"\1 || "),
    (r"^( +)[\w.>-]+\(.*\);$", r"\1;"),
    (r"^( +)(return\b)",
     r"\1{ volatile int spare = 0; if (spare) spare++; } \2"),
    (r"^( +return )true;", r"\1false;")]
CONSTANTS: list[tuple[str, Replacement]] = [
    (r"^( +[a-zA-Z(][^\"/\n]*?)" + NUMBER, next_number),
    (r"^( +[a-zA-Z][^\"/\n]*\")(\w)", r"\1x\2")]
# None of these adds or removes a line.
RULES: dict[str, list[tuple[str, Replacement]]] = {
    "statement": STATEMENTS,
    "constant": CONSTANTS,
    "header": STATEMENTS + CONSTANTS,
    "test code": STATEMENTS + CONSTANTS,
    "macro": [(r"^(#define \w+.*?)" + NUMBER, next_number),
              (r"^(#define \w+\(.*?)(?<=\S) <(=?) ", r"\1 >\2 ")],
    "field": [(r"^( {2,4})((?!return|delete|break|goto|using|friend|throw)"
               r"(?:\w+ )+\*?\w+;)", r"\1int spare; \2")],
    "initialiser": [(r"^((?:static |const )[^(\n]*= [^\"\n]*?)" + NUMBER,
                     next_number),
                    (r"^( *(?:static |const )[^(\n]*= [^\"\n]*\")", r"\1x"),
                    (r"^( +(?:: )?m_\w+\()false", r"\1true")],
    "overload": [(r"^((?:inline |static )?[\w:]+) (\w+)\(([\w: ]+&?) \w+\) \{",
                  r"\1 \2(\3); template <typename T> \1 \2(T value) "
                  r"{ return \2(static_cast<\3>(value)); } \g<0>")],
    "override": [(r"^class \w+ : public EventHandler \{",
                  r"\g<0> void OnAnchor(const Mark&, const std::string&) "
                  r"override { volatile int spare = 0; (void)spare; }")]}
# These change no code.
HARMLESS: dict[str, list[tuple[str, Replacement]]] = {
    "comment": [(r"^ +(?:if|return)\b.*[^\\]$", r"/* A\n   note. */\n\g<0>")],
    "moved function": [(r"^(\w[^\n;=]*\)[^\n;]*\s\{\n(?:[ #].*\n|\n)*\}\n\n)"
                        r"(\w[^\n;=]*\)[^\n;]*\s\{\n(?:[ #].*\n|\n)*\}\n\n)",
                        r"\2\1")]}


@dataclass(frozen=True)
class Edit:
    kind: str
    file: Path
    line: int
    text: str  # Of the whole file.


def all_edits(kind: str, files: list[Path], rng: random.Random) -> list[Edit]:
    """Every edit of that kind, in random order."""
    found = []
    for file in files:
        text = file.read_text()
        for pattern, change in {**RULES, **HARMLESS}[kind]:
            for match in re.finditer(pattern, text, re.MULTILINE):
                new = (match.expand(change) if isinstance(change, str)
                       else change(match))
                found.append((file, text, match, new))
    return [Edit(kind, file, text.count("\n", 0, match.start()) + 1,
                 text[:match.start()] + new + text[match.end():])
            for file, text, match, new
            in rng.sample(found, min(len(found), 200))]
