"""Seeds C code with faults of kinds that are not covpath's mutations."""

import re
from dataclasses import dataclass
from random import Random
from typing import Callable, Iterator

Lines = list[str]
STATEMENT = re.compile(
    r"\s*(?!return|break|goto|continue|case|default)[\w(*][^\s{}]*"
    r"( *[-+|&<>]*= .*|\(.*\)|\+\+|--);\s*(/\*.*\*/)?$")


@dataclass
class Spot:
    """A line with code, and the variables of its function."""
    lines: Lines
    index: int
    variables: list[str]

    @property
    def code(self) -> str:
        return self.lines[self.index].split("/*")[0]

    def becomes(self, text: str) -> Lines:
        return [*self.lines[:self.index], text, *self.lines[self.index + 1:]]

    def replacing(self, span: tuple[int, int], text: str) -> Lines:
        return self.becomes(self.code[:span[0]] + text + self.code[span[1]:])


def wrong_variables(spot: Spot, rng: Random) -> Iterator[Lines]:
    for name in re.finditer(r"(?<![\w.>'\"%\\])[a-z_]\w*", spot.code):
        others = [one for one in spot.variables if one != name[0]]
        if name[0] in spot.variables and others:
            yield spot.replacing(name.span(), rng.choice(others))


def swapped_arguments(spot: Spot, _: Random) -> Iterator[Lines]:
    one = r"([^(),;]+)"
    for pair in re.finditer(rf"(?=[(,]({one},{one})[,)])", spot.code):
        yield spot.replacing(pair.span(1), f"{pair[3]},{pair[2]}")


def moved_statements(spot: Spot, rng: Random) -> Iterator[Lines]:
    """A statement moves by up to three lines, perhaps into another block."""
    if STATEMENT.match(spot.lines[spot.index]):
        for step in rng.sample([-3, -2, -1, 1, 2, 3], 2):
            lines = list(spot.lines)
            lines.insert(spot.index + step, lines.pop(spot.index))
            yield lines


def added_conditions(spot: Spot, rng: Random) -> Iterator[Lines]:
    if not spot.variables:
        return
    other = rng.choice([*spot.variables, "0", "1", "2", "3"])
    extra = (f"{rng.choice(spot.variables)} "
             f"{rng.choice(['<', '>', '==', '!='])} {other}")
    test = re.search(r"\b(?:if|while) \((.*)\)\s*{?\s*$", spot.code)
    if test:
        yield spot.replacing(
            test.span(1), f"({test[1]}) {rng.choice(['&&', '||'])} {extra}")
    elif STATEMENT.match(spot.lines[spot.index]):
        yield spot.becomes(f"{{ if ({extra}) {spot.code} }}")


KINDS: dict[str, Callable[[Spot, Random], Iterator[Lines]]] = {
    "wrong variable": wrong_variables,
    "swapped arguments": swapped_arguments,
    "moved statement": moved_statements,
    "added condition": added_conditions}


def faults_of(kind: str, spots: list[Spot], rng: Random) -> list[Lines]:
    """In random order. Many do not compile."""
    faults = [lines for spot in spots for lines in KINDS[kind](spot, rng)
              if lines != spot.lines]
    rng.shuffle(faults)
    return faults
